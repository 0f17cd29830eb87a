"""The structure of a grid of cells: header rows, spanning headers, sections and line items."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .addresses import Address
from .cells import EMPTY, Grid, is_marked_year, texts_of
from .period_headers import is_corner_word, is_period
from .quantities import MONTH, Quantity, is_year, stated_scale
from .sections import Line, find_sections
from .tags import Tag
from .words import years

_TOTAL = re.compile(r"\b(?:sub-?)?totals?\b")
_DEDUCTION = re.compile(
    r"\b(?:less|costs?|expenses?|tax(?:es)?|returns|refunds|discounts?|allowances?|accumulated|depreciation|charges?"
    r"|impairments?|restructuring|write-?(?:offs?|downs?))\b",
    re.IGNORECASE,
)
_MONTH_AND_DAY = re.compile(rf"\b{MONTH}\.? ?\d|\d ?{MONTH}\b", re.IGNORECASE)
_HEADING = re.compile(r"\b(?:years?|ended|ending|as (?:of|at)|fiscal|period)\b", re.IGNORECASE)
_PART_OF_YEAR = re.compile(rf"\b(?:{MONTH}|months?|quarters?|weeks|half|q[1-4]|h[12])\b", re.IGNORECASE)
_MISSING = re.compile(r"n/a|n\.a\.?|n/m|n\.m\.?|nan|null|tb[cd]|#[a-z/0]+[!?]?", re.IGNORECASE)


@dataclass(frozen=True, init=False)
class Cell:
    """A cell in its place."""

    row: int
    column: int
    text: str
    quantity: Quantity | None = field(default=None, compare=False, repr=False)
    tag: Tag | None = field(default=None, compare=False, repr=False)
    address: Address | None = field(default=None, compare=False, repr=False)

    def __init__(
        self,
        row: int,
        column: int,
        text: str,
        quantity: Quantity | None = None,
        tag: Tag | None = None,
        address: Address | None = None,
    ) -> None:
        # A frozen dataclass's own takes three times as long, and a filing has ten thousand cells.
        vars(self).update(row=row, column=column, text=text, quantity=quantity, tag=tag, address=address)

    @cached_property
    def id(self) -> str:
        return f"r{self.row}c{self.column}"


@dataclass(frozen=True)
class Row:
    """A line item. `headers[c]` is the path of header cells above its column `c`, outermost first."""

    index: int
    cells: tuple[Cell, ...]
    sections: tuple[Cell, ...]
    headers: tuple[tuple[Cell, ...], ...]

    @property
    def label(self) -> str:
        return self.cells[0].text

    @property
    def cells_with_headings(self) -> tuple[Cell, ...]:
        return (*self.cells, *self.sections, *(cell for path in self.headers for cell in path))

    @cached_property
    def is_total(self) -> bool:
        return not self.label or names_total(self.label)


@dataclass(frozen=True)
class Table:
    """`notes` are the titles and unit lines that belong to no column."""

    rows: tuple[Row, ...]
    notes: tuple[Cell, ...]


class _Line(NamedTuple):
    """A row that is not yet known to be a header, a heading or a line item. `filled` leaves out its label."""

    cells: tuple[Cell, ...]
    filled: list[Cell]
    has_amounts: bool
    has_periods: bool

    @property
    def row(self) -> int:
        return self.cells[0].row

    @property
    def label(self) -> str:
        return self.cells[0].text

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.label, *(cell.text for cell in self.filled))

    @property
    def names_columns(self) -> bool:
        """Whether it tells columns apart, as a caption does not."""
        return len({cell.text for cell in self.filled}) > 1

    @property
    def is_unit(self) -> bool:
        return all(stated_scale(cell.text) and not years(cell.text) for cell in self.filled)


_Paths = tuple[tuple[Cell, ...], ...]


def names_total(label: str) -> bool:
    lower = label.lower()
    return lower == "full year" or ("total" in lower and _TOTAL.search(lower) is not None)


def names_deduction(label: str) -> bool:
    return _DEDUCTION.search(label) is not None


def is_missing(text: str) -> bool:
    """Whether a cell says that its number is not there."""
    return _MISSING.fullmatch(text) is not None


def read_structure(grid: Grid) -> Table:
    """Tell headers, sections and line items apart. Short rows are padded on the right."""
    width = max(map(len, grid), default=0)
    parts: list[list[_Line]] = [[]]
    for r, row in enumerate(grid):
        if row and row[0].starts_table:
            parts.append([])
        if not any(texts_of(row)):
            continue
        cells = tuple(
            [
                Cell(
                    r,
                    c,
                    " ".join((value.shown if value.doubt else value.text).split()),
                    value.quantity,
                    value.tag,
                    value.address,
                )
                for c, value in enumerate(row + [EMPTY] * (width - len(row)))
            ]
        )
        filled = [cell for cell in cells[1:] if cell.text]
        if filled or cells[0].text:
            has_amounts = _has_amounts(cells[0].text, filled) or any(value.doubt for value in row)
            has_periods = not has_amounts and any(value.role == "period" for value in row[1:])
            parts[-1].append(_Line(cells, filled, has_amounts, has_periods))
    tables = [_read_part(lines, width) for lines in parts]
    return tables[0] if len(tables) == 1 else _one_table(tables)


def _read_part(lines: list[_Line], width: int) -> Table:
    start = _header_length(lines)
    notes = [line.cells[0] for line in lines[:start] if line.label]
    # A model's row of checks says True over every column.
    header = [line for line in lines[:start] if not {*line.texts[1:]} <= {"True", "False"}]
    known = {line.texts for line in header}
    paths = _header_paths(header, width)
    outline: list[Line] = []
    places: list[tuple[_Line, _Paths]] = []
    pending: list[_Line] = []
    has_items = False
    last_filled = max((line.row for line in lines if line.filled), default=0)
    for index, line in enumerate(lines[start:], start):
        starts_table = bool(line.filled) and not line.has_amounts and _starts_table(lines, index)
        if line.filled and not (starts_table or _repeats_header(line, header)):
            if pending:
                header = _replace_header(header, pending)
                paths, pending = _header_paths(header, width), []
            is_total = not line.label or names_total(line.label)
            outline.append(Line("total" if is_total else "item", line.label, [cell.quantity for cell in line.cells]))
            places.append((line, paths))
            has_items = True
            continue
        if line.filled:
            pending.append(line)
        # After a page break the section goes on.
        if line.texts in known:
            continue
        if starts_table and len(pending) == 1 and outline and outline[-1].kind != "heading":
            outline.append(Line("start", ""))
            places.append((line, paths))
        if stated_scale(line.label) and (not has_items or line.row > last_filled):
            notes.append(line.cells[0])
        elif line.label:
            outline.append(Line("heading", line.label))
            places.append((line, paths))
    sections = find_sections(outline)
    rows = (
        Row(line.row, line.cells, tuple(places[heading][0].cells[0] for heading in sections[index]), paths)
        for index, (line, paths) in enumerate(places)
        if outline[index].kind in ("item", "total")
    )
    return Table(tuple(rows), tuple(notes))


def _one_table(parts: list[Table]) -> Table:
    """A part's title heads its rows where their labels do not tell them apart. So does a unit line of its own."""
    labels = Counter(label for part in parts for label in {row.label for row in part.rows})
    # Inputs above a table have no header, and leave the notes to it.
    main = next((part for part in parts if any(any(row.headers) for row in part.rows)), parts[0])
    rows: list[Row] = []
    for part in parts:
        is_alike = any(labels[row.label] > 1 for row in part.rows)
        titles = [note for note in part.notes if is_alike and not is_corner_word(note.text)][-1:]
        units = [note for note in part.notes if part is not main and stated_scale(note.text) and note not in titles]
        rows += [replace(row, sections=(*units, *titles, *row.sections)) for row in part.rows]
    above = [note for part in parts[: parts.index(main)] for note in part.notes]
    return Table(tuple(rows), (*main.notes, *above))


def _has_amounts(label: str, filled: list[Cell]) -> bool:
    for cell in filled:
        if cell.quantity and not is_marked_year(cell.text) and not stated_scale(cell.text):
            return True
    return bool(label) and any(is_missing(cell.text) for cell in filled)


def _header_length(lines: list[_Line]) -> int:
    """How many leading lines are header. Trailing lines with only a label are sections, not header."""
    length = 0
    for index, line in enumerate(lines):
        if (line.has_amounts and (index or line.label)) or _amounts_like_years(line, lines[:length]):
            return length
        if line.filled:
            length = index + 1
    if len(lines) == 1 and _years_in_a_run(lines[0].filled):
        return 1
    # With no amounts anywhere, only the first line can be told from the body.
    return min(1, len(lines) - 1) if lines and len(lines[0].cells) > 1 else 0


def _amounts_like_years(line: _Line, header: list[_Line]) -> bool:
    """Whether a line such as "Rent, 2000, 2010" is data: it is if the header above it already names its columns."""
    label, cells = line.label, line.filled
    if not label or not cells or not all(cell.quantity for cell in cells):
        return False
    above = [cell for upper in header for cell in upper.filled]
    if any(years(cell.text) for cell in above):
        return True
    if above and not _years_in_a_run(cells) and not stated_scale(label) and len(cells) > 1:
        return all(is_year(cell.text) for cell in cells)
    named = {cell.column for cell in above if not _HEADING.search(cell.text) and not _MONTH_AND_DAY.search(cell.text)}
    return all(cell.column in named for cell in cells) and not (stated_scale(label) or _HEADING.search(label))


def _years_in_a_run(cells: list[Cell]) -> bool:
    """Whether cells hold several neighbouring years, as headers do and amounts seldom would."""
    found = {year for cell in cells for year in years(cell.text)}
    return len(found) > 1 and max(found) - min(found) <= len(found)


def _repeats_header(line: _Line, header: list[_Line]) -> bool:
    if line.has_amounts:
        return False
    texts = line.texts[1:]
    if all(map(is_year, texts)) and len(texts) > 1 and not line.has_periods:
        dated = [cell for above in header for cell in above.filled]
        if not _years_in_a_run(line.filled) and not _years_in_a_run(line.filled + dated):
            return False
    if line.has_periods or not line.label or any(texts == above.texts[1:] for above in header):
        return True
    return all(map(stated_scale, texts)) or (all(map(years, texts)) and _HEADING.search(line.label) is not None)


def _starts_table(lines: list[_Line], index: int) -> bool:
    """Whether a line heads a second table: it follows a blank row, and names each column of the amounts under it."""
    cells = lines[index].filled
    # Its titles may stand between the blank row and it.
    above = next((i for i in reversed(range(max(index - 3, 0), index)) if lines[i].filled), max(index - 3, 0))
    if lines[index].row - lines[above].row == index - above:
        return False
    below = next(
        (lower for lower in lines[index + 1 : index + 4] if lower.has_amounts or (lower.filled and lower.label)), None
    )
    if not below or not below.has_amounts or {c.column for c in below.filled} - {c.column for c in cells}:
        return False
    if any(is_year(cell.text) for cell in cells):
        return _years_in_a_run(cells)
    return len({cell.text for cell in cells}) == len(cells) > 1


def _replace_header(old: list[_Line], new: list[_Line]) -> list[_Line]:
    """A header in mid-table replaces the old one, but a caption, merged or not, replaces only the old captions."""
    if {line.texts[1:] for line in new} <= {line.texts[1:] for line in old} and new[-1].texts == old[-1].texts:
        return old
    if any(line.names_columns for line in new):
        return new
    caption = new[-1].texts[1]
    if len(new[-1].filled) == 1 and not _names_period(caption):
        return new + [line for line in old if len(line.filled) > 1]
    named = [line for line in old if line.names_columns]
    if len(new[-1].filled) > 1 and years(caption) and any(years(text) for line in named for text in line.texts[1:]):
        return new
    if _names_period(caption):
        return new + [line for line in old if line.names_columns or (len(line.filled) > 1 and line.is_unit)]
    # It is a new unit, such as "pence" for the figures per share.
    return [line for line in old if not line.is_unit and (line.names_columns or _names_period(line.texts[1]))] + new


def _names_period(text: str) -> bool:
    return bool(_HEADING.search(text) or _PART_OF_YEAR.search(text) or years(text))


def _header_paths(lines: list[_Line], width: int) -> _Paths:
    paths: list[tuple[Cell, ...]] = [() for _ in range(width)]
    below: set[int] = set()
    for line in reversed(lines):
        spans = _spread(line.filled, sorted(below), width)
        if len(line.filled) == 1:
            spans = _beside_years(line.filled[0], spans, paths)
        for column, cell in spans.items():
            paths[column] = (cell, *paths[column])
        below.update(cell.column for cell in line.filled)
    return tuple(paths)


def _beside_years(caption: Cell, spans: dict[int, Cell], below: list[tuple[Cell, ...]]) -> dict[int, Cell]:
    """A caption such as "Change" that stands beside the columns of years is not theirs."""
    dated = [column for column in spans if any(is_period(cell.text) for cell in below[column])]
    if caption.column in dated or stated_scale(caption.text):
        return spans
    if _HEADING.search(caption.text) or _PART_OF_YEAR.search(caption.text) or is_period(caption.text):
        return spans
    left = max((column for column in dated if column < caption.column), default=0)
    right = min((column for column in dated if column > caption.column), default=len(below))
    return {column: caption for column in spans if left < column < right}


def _spread(cells: list[Cell], below: list[int], width: int) -> dict[int, Cell]:
    """Assign a header line's cells to columns. A spanning cell may sit at the left, middle or right of its span."""
    own = {cell.column: cell for cell in cells}
    if len(cells) == 1 and stated_scale(cells[0].text):
        return dict.fromkeys(range(1, width), cells[0])
    spanning = [cell for cell in cells if cell.column in below]
    # A merged cell is repeated over its span, which leaves nothing to guess.
    merged = any(a.text == b.text and a.column + 1 == b.column for a, b in pairwise(cells))
    if not spanning or merged:
        return own
    size, remainder = divmod(len(below), len(spanning))
    groups = [below[i * size : (i + 1) * size] for i in range(len(spanning))]
    if not remainder and all(cell.column in group for cell, group in zip(spanning, groups, strict=True)):
        return {column: cell for cell, group in zip(spanning, groups, strict=True) for column in group} | own
    return {c: next((cell for cell in reversed(spanning) if cell.column <= c), spanning[0]) for c in below} | own
