"""Tables whose columns are lined up with spaces, in plain text or in an HTML page's <pre>."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hf_l2i.hybrid_qa.document.cells import text_cell
from hf_l2i.hybrid_qa.document.quantities import stated_scale
from hf_l2i.hybrid_qa.document.shapes import check_size

from .assembling import Found
from .lines import PAGE_END, Kind, Line, kind_of
from .plain_text import with_few_blank_lines

_WIDEST, _MOST_COLUMNS, _SAMPLE = 400, 60, 300_000
_FIGURE = (
    r"[-−]?\(?(?:[$€£¥₹] *)?\(? *[-−]?(?:\d[\d,.']*|\.\d+)(?: ?%)?\)?%?-?|(?:[$€£¥₹] *)?(?:-{1,3}|[–—])|(?i:n/[am])"
)
_FIGURES = re.compile(rf"(?=\S)(?:{_FIGURE})(?= |$)")
# A piece of a line ends at two spaces, but a currency sign or a bracket may stand further from its digits.
_PIECE = re.compile(r"(?:[$€£¥₹(] +(?=[-–—(.\d])|\S| (?=\S)(?<=\S ))+")
_LEADER = re.compile(r"(?: ?\.){3,}|\.\.(?= )")
_RULE = re.compile(r"[-=_─═ +]*[-=_─═]{4}[-=_─═ +]*")
_SPACED_NUMBER = re.compile(r"\W*\d{1,3}(?: \d{3})+(?:[.,]\d+)?\W*")
# The marks of a filing in plain text.
_MARKS = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|TEXT|DOCUMENT)>", re.IGNORECASE)
_DELIMITED = re.compile(r"[|\t]|;\s*\S?\d|[^\d\s] *,\"?[-($]?\d|, {2,}\S?\d|\d *, +\S?\d+ *,|^ *,|,,")
_LONGEST_PAUSE, _MOST_HEADER_LINES = 8, 10
# A heading may be this much wider than the figures under it.
_OVERHANG = 12
_FULL_LINE = 55


class _Piece(NamedTuple):
    start: int
    end: int
    text: str = ""

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def overlaps(self, other: "_Piece") -> bool:
        return self.start < other.end and other.start < self.end


class _Item(NamedTuple):
    """A line with figures."""

    label: str
    cells: list[_Piece]


def is_fixed_width(text: str) -> bool:
    """Whether more of its first lines are lined up with spaces than are parted by a delimiter."""
    lines = [line for line in text[:_SAMPLE].splitlines() if len(line) <= _WIDEST and re.search(r"\d", line)]
    delimited = sum(bool(_DELIMITED.search(line)) for line in lines)
    if 2 * delimited >= len(lines):
        return False
    items = sum(bool(_item(line)) for line in lines if ("  " in line or ".." in line) and not _DELIMITED.search(line))
    return items > delimited and bool(find_tables(text[:_SAMPLE])[0])


def find_tables(text: str) -> tuple[list[Found], list[Line]]:
    """The tables, and the lines after the last one, the last first."""
    text = _MARKS.sub(lambda mark: " " * len(mark[0]), with_few_blank_lines(text)).replace("\xa0", " ")
    lines = [line.expandtabs().rstrip(" ") for line in text.replace("\f", "\n<PAGE>\n").split("\n")]
    found: list[Found] = []
    done = 0
    for items in _runs(lines):
        first, last = min(items), max(items)
        columns = _columns(list(items.values()))
        if not columns:
            continue
        top, header = _header(lines, done, first, columns)
        if len(items) < 2 and not (header or (found and len(columns) > 1)):
            continue
        check_size(len(items) * len(columns), exact=False)
        start = max(header, default=first - 1) + 1
        rows = [header[index] for index in sorted(header)] + _body(lines, range(start, last + 1), items, columns)
        found.append(
            Found([[text_cell(text) for text in row] for row in rows], _paragraphs(lines[done:top]), is_late=True)
        )
        done = last + 1
    return found, _paragraphs(lines[done:])


def _pieces(line: str) -> list[_Piece]:
    line = _LEADER.sub(lambda dots: " " * len(dots[0]), line) if "." in line else line
    return [part for match in _PIECE.finditer(line) for part in _figures(match)]


def _figures(piece: re.Match[str]) -> list[_Piece]:
    """Wide figures may have only one space between them."""
    whole = [_Piece(*piece.span(), " ".join(piece[0].split()))]
    if " " not in piece[0] or _SPACED_NUMBER.fullmatch(piece[0]) or _FIGURES.sub("", piece[0]).strip():
        return whole
    figures = _FIGURES.finditer(piece.string, *piece.span())
    return [_Piece(*figure.span(), " ".join(figure[0].split())) for figure in figures]


def _item(line: str, in_table: bool = False) -> _Item | None:
    """Right under another item, numbers that look like years are figures too."""
    if len(line) > _WIDEST or not ("  " in line or ".." in line) or _RULE.fullmatch(line):
        return None
    pieces = _pieces(line)
    if len(pieces) > _MOST_COLUMNS:
        return None
    cells = [text_cell(piece.text) for piece in pieces]
    is_figure = [bool(cell.is_amount or cell.quantity or _FIGURES.fullmatch(cell.text)) for cell in cells]
    # A code or a year at the margin is part of the label.
    at_margin = bool(pieces) and (not is_figure[0] or pieces[0].start < _OVERHANG // 2)
    first = next((index for index in range(at_margin, len(pieces)) if is_figure[index]), None)
    if first is None or 2 * sum(is_figure[first:]) <= len(pieces) - first:
        return None
    if not (any(cell.is_amount for cell in cells[first:]) or (in_table and first)):
        return None
    if not first and len(pieces) == 1 and not in_table:  # A page's number.
        return None
    return _Item(" ".join(piece.text for piece in pieces[:first]), pieces[first:])


def _runs(lines: list[str]) -> Iterator[dict[int, _Item]]:
    """Each table's items by their lines. Only rules, blank lines and the names of sections stand between them."""
    items: dict[int, _Item] = {}
    last = edge = 0
    for index, line in enumerate(lines):
        if not line or (len(line) <= _WIDEST and _RULE.fullmatch(line)):
            continue
        is_next = bool(items) and all(lines[last:index]) if index - last < 3 else False
        if item := _item(line, is_next):
            edge = max(edge, item.cells[0].end) if items else item.cells[0].end
            items[last := index] = item
        elif items and (index - last > _LONGEST_PAUSE or not _is_label(line, edge)):
            yield items
            items = {}
    if items:
        yield items


def _is_label(line: str, edge: int) -> bool:
    text = line.strip()
    if len(line) >= edge or "   " in _LEADER.sub("", text) or text.upper().startswith("<PAGE>"):
        return False
    kind = kind_of(Line(text))
    return kind is not Kind.PAGE_NUMBER and not (
        kind is Kind.DETAIL and stated_scale(text) and "shares" not in text.lower()
    )


def _columns(items: list[_Item]) -> list[_Piece]:
    """The stretches that the figures fill; none if two figures of a line would share one."""
    columns: list[_Piece] = []
    for piece in sorted(cell for item in items for cell in item.cells):
        if columns and piece.start < columns[-1].end:
            columns[-1] = _Piece(columns[-1].start, max(columns[-1].end, piece.end))
        else:
            columns.append(_Piece(piece.start, piece.end))
    pairs = (pair for item in items for pair in pairwise(item.cells))
    if not any(_nearest(left, columns) == _nearest(right, columns) for left, right in pairs):
        return columns
    # Ragged lines are still plain if each has a figure for every column.
    return [_Piece(cell.start, cell.end) for cell in items[0].cells] if len({len(i.cells) for i in items}) == 1 else []


def _nearest(piece: _Piece, columns: list[_Piece]) -> int:
    after = bisect(columns, piece.middle, key=lambda column: column.start)
    if not after or (
        after < len(columns) and columns[after].start - piece.middle < piece.middle - columns[after - 1].end
    ):
        return after
    return after - 1


def _header(lines: list[str], limit: int, first: int, columns: list[_Piece]) -> tuple[int, dict[int, list[str]]]:
    """The table's first line, and the rows of its header by their lines."""
    rows: dict[int, list[str]] = {}
    top = first
    for index in range(first - 1, max(limit, first - _MOST_HEADER_LINES - _LONGEST_PAUSE) - 1, -1):
        line = lines[index]
        if len(line) > _WIDEST:
            break
        if not line or _RULE.fullmatch(line):
            continue
        pieces = _pieces(line)
        has_corner = bool(pieces) and pieces[0].end <= columns[0].start and (len(pieces) > 1 or not rows)
        has_corner = has_corner and (len(pieces) > len(columns) or pieces[0].start < columns[0].start - _OVERHANG)
        corner, headings = (pieces[0].text, pieces[1:]) if has_corner else ("", pieces)
        if not headings and not rows and _is_label(line, columns[0].end):
            continue  # The first section's name.
        if not headings or not _are_headings(headings, columns, is_apart=not lines[index + 1], is_lowest=not rows):
            break
        rules = [_Piece(*rule.span()) for rule in re.finditer(r"\S+", lines[index + 1])]
        rows[index] = [corner, *_spread(headings, columns, rules if _RULE.fullmatch(lines[index + 1]) else [])]
        top = index
    return top, rows


def _are_headings(pieces: list[_Piece], columns: list[_Piece], is_apart: bool, is_lowest: bool) -> bool:
    """A centred title, or a page's number, may stand over the columns too."""
    if len(pieces) > len(columns):
        return False
    if len(pieces) > 1:
        return pieces[0].middle > columns[0].start - _OVERHANG
    kind = kind_of(Line(pieces[0].text))
    if is_apart and not is_lowest and stated_scale(pieces[0].text):
        return False
    if pieces[0].start < columns[0].start - _OVERHANG or kind in (Kind.PAGE_NUMBER, Kind.FURNITURE):
        return False
    return (
        kind is Kind.DETAIL
        or (pieces[0].start >= columns[0].start - 2 and not is_apart)
        or (is_lowest and len(columns) == 1)
    )


def _spread(headings: list[_Piece], columns: list[_Piece], rules: list[_Piece]) -> list[str]:
    """Each column's heading. One spans the columns that its rule does, or those that it is centred over."""
    if len(headings) == len(columns):
        return [heading.text for heading in headings]
    texts = [""] * len(columns)
    size, rest = divmod(len(columns), len(headings))
    for place, heading in enumerate(headings):
        own = [rule for rule in rules if rule.overlaps(heading) and sum(map(rule.overlaps, headings)) == 1]
        is_ruled = len(own) == 1 and own[0].start >= columns[0].start - _OVERHANG
        covered = [index for index, column in enumerate(columns) if column.overlaps(own[0] if is_ruled else heading)]
        nearest, group = _nearest(heading, columns), range(place * size, (place + 1) * size)
        middle = (columns[group[0]].start + columns[group[-1]].end) / 2
        is_centred = abs(heading.middle - middle) <= abs(heading.middle - columns[nearest].middle) + 1
        is_caption = len(headings) == 1 and kind_of(Line(heading.text)) is Kind.DETAIL and not heading.text.isdigit()
        for index in group if not (is_ruled or rest) and (is_centred or is_caption) else covered or [nearest]:
            texts[index] = heading.text
    return texts


def _body(lines: list[str], span: range, items: dict[int, _Item], columns: list[_Piece]) -> list[list[str]]:
    rows: list[list[str]] = []
    is_open = False  # Whether the last row is a label that this line may finish.
    for index in span:
        item = items.get(index) or _Item(" ".join(piece.text for piece in _pieces(lines[index])), [])
        if not lines[index] or _RULE.fullmatch(lines[index]):
            is_open = False
            continue
        label = item.label
        if is_open and (label[:1].islower() or re.search(r"(?:,|\b(?:and|of|in|to|for|from|by|before))$", rows[-1][0])):
            label = f"{rows.pop()[0]} {label}"
        texts = [cell.text for cell in item.cells]
        if len(texts) < len(columns):
            placed = {_nearest(cell, columns): cell.text for cell in item.cells}
            texts = [placed.get(column, "") for column in range(len(columns))]
        rows.append([label, *texts])
        is_open = not item.cells and not label.endswith(":")
    return rows


def _paragraphs(lines: list[str]) -> list[Line]:
    """The last first. A line that fills the page's width runs on into the next."""
    paragraphs: list[list[str]] = []
    runs_on = False
    for line in lines:
        text = " ".join(line.split())
        if text.upper().startswith("<PAGE>"):
            paragraphs.append([])
            text = ""
        elif not text.strip("-=_─═ +"):
            text = ""
        elif runs_on:
            paragraphs[-1].append(text)
        else:
            paragraphs.append([text])
        runs_on = len(text) >= _FULL_LINE and not text.isupper()
    return [Line(" ".join(texts), texts[0].isupper()) if texts else PAGE_END for texts in reversed(paragraphs)]
