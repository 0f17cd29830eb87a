"""The structure of a grid of cells: header rows, spanning headers, sections and line items."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from .cells import EMPTY, Grid, is_marked_year
from .quantities import MONTH, Quantity, is_year, stated_scale
from .tags import Tag
from .words import years

_TOTAL = re.compile(r"\b(?:sub-?)?totals?\b|^full year$", re.IGNORECASE)
_DEDUCTION = re.compile(
    r"\b(?:less|costs?|expenses?|tax(?:es)?|returns|refunds|discounts?|allowances?|accumulated|depreciation|charges?"
    r"|impairments?|restructuring|write-?(?:offs?|downs?))\b",
    re.IGNORECASE,
)
_MONTH_AND_DAY = re.compile(rf"\b{MONTH}\.? ?\d|\d ?{MONTH}\b", re.IGNORECASE)
_HEADING = re.compile(r"\b(?:years?|ended|ending|as (?:of|at)|fiscal|period)\b", re.IGNORECASE)
_MISSING = re.compile(r"n/a|n\.a\.?|n/m|n\.m\.?|nan|null|tb[cd]|#[a-z/0]+[!?]?", re.IGNORECASE)


@dataclass(frozen=True)
class Cell:
    """A cell in its place."""

    row: int
    column: int
    text: str
    quantity: Quantity | None = field(default=None, compare=False, repr=False)
    tag: Tag | None = field(default=None, compare=False, repr=False)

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


def names_total(label: str) -> bool:
    return _TOTAL.search(label) is not None


def names_deduction(label: str) -> bool:
    return _DEDUCTION.search(label) is not None


def is_missing(text: str) -> bool:
    """Whether a cell says that its number is not there."""
    return _MISSING.fullmatch(text) is not None


def read_structure(grid: Grid) -> Table:
    """Tell headers, sections and line items apart. Short rows are padded on the right."""
    width = max(map(len, grid), default=0)
    lines = [
        tuple(Cell(r, c, " ".join(value.shown.split()), value.quantity, value.tag) for c, value in enumerate(row))
        for r, row in enumerate(row + [EMPTY] * (width - len(row)) for row in grid)
    ]
    lines = [line for line in lines if any(cell.text for cell in line)]
    start = _header_length(lines)
    notes = [line[0] for line in lines[:start] if line[0].text]
    header_lines = [line for line in lines[:start] if _filled(line)]
    headers = _header_paths(header_lines, width)
    rows: list[Row] = []
    # A dated section ("2018") outlasts the totals inside it; a plain one ("Revenue:") ends at its total.
    dated: tuple[Cell, ...] = ()
    section: tuple[Cell, ...] = ()
    pending: list[tuple[Cell, ...]] = []
    last_filled = max((line[0].row for line in lines if _filled(line)), default=0)
    for index, line in enumerate(lines[start:], start):
        if _filled(line) and not (_repeats_header(line, header_lines) or _starts_table(lines, index)):
            if pending:
                header_lines = _replace_header(header_lines, pending)
                headers, pending = _header_paths(header_lines, width), []
            rows.append(Row(line[0].row, line, dated + section, headers))
            section = () if rows[-1].is_total else section
            continue
        if _filled(line):
            pending.append(line)
        if stated_scale(line[0].text) and (not rows or line[0].row > last_filled):
            notes.append(line[0])
        elif years(line[0].text):
            dated, section = (line[0],), ()
        elif line[0].text:
            section = (line[0],)
    return Table(tuple(rows), tuple(notes))


def _filled(line: tuple[Cell, ...]) -> list[Cell]:
    return [cell for cell in line[1:] if cell.text]


def _has_amounts(line: tuple[Cell, ...]) -> bool:
    return any(
        (cell.quantity and not is_marked_year(cell.text) and not stated_scale(cell.text))
        or (line[0].text and is_missing(cell.text))
        for cell in _filled(line)
    )


def _header_length(lines: list[tuple[Cell, ...]]) -> int:
    """How many leading lines are header. Trailing lines with only a label are sections, not header."""
    length = 0
    for index, line in enumerate(lines):
        if (_has_amounts(line) and (index or line[0].text)) or _amounts_like_years(line, lines[:length]):
            return length
        if _filled(line):
            length = index + 1
    if len(lines) == 1 and _years_in_a_run(_filled(lines[0])):
        return 1
    # With no amounts anywhere, only the first line can be told from the body.
    return min(1, len(lines) - 1) if lines and len(lines[0]) > 1 else 0


def _amounts_like_years(line: tuple[Cell, ...], header: list[tuple[Cell, ...]]) -> bool:
    """Whether a line such as "Rent, 2000, 2010" is data: it is if the header above it already names its columns."""
    label, cells = line[0].text, _filled(line)
    if not label or not cells or not all(cell.quantity for cell in cells):
        return False
    above = [cell for upper in header for cell in _filled(upper)]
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


def _repeats_header(line: tuple[Cell, ...], header_lines: list[tuple[Cell, ...]]) -> bool:
    if _has_amounts(line):
        return False
    texts = [cell.text for cell in _filled(line)]
    if all(map(is_year, texts)) and len(texts) > 1:
        dated = [cell for above in header_lines for cell in _filled(above)]
        if not _years_in_a_run(_filled(line)) and not _years_in_a_run(_filled(line) + dated):
            return False
    if not line[0].text or any(texts == [cell.text for cell in _filled(above)] for above in header_lines):
        return True
    return all(map(stated_scale, texts)) or (all(map(years, texts)) and _HEADING.search(line[0].text) is not None)


def _starts_table(lines: list[tuple[Cell, ...]], index: int) -> bool:
    """Whether a line heads a second table: it follows a blank row, and names each column of the amounts under it."""
    line, cells = lines[index], _filled(lines[index])
    if not index or line[0].row - lines[index - 1][0].row < 2 or _has_amounts(line):
        return False
    below = next(filter(_filled, lines[index + 1 : index + 3]), None)
    if not below or not _has_amounts(below) or {c.column for c in _filled(below)} - {c.column for c in cells}:
        return False
    if any(is_year(cell.text) for cell in cells):
        return _years_in_a_run(cells)
    return len({cell.text for cell in cells}) == len(cells) > 1


def _replace_header(old: list[tuple[Cell, ...]], new: list[tuple[Cell, ...]]) -> list[tuple[Cell, ...]]:
    """A header in mid-table replaces the old one; a lone caption replaces only the old captions."""
    if any(len(_filled(line)) > 1 for line in new):
        return new
    return new + [line for line in old if len(_filled(line)) > 1]


def _header_paths(lines: list[tuple[Cell, ...]], width: int) -> tuple[tuple[Cell, ...], ...]:
    paths: list[list[Cell]] = [[] for _ in range(width)]
    for index, line in enumerate(lines):
        below = sorted({cell.column for lower in lines[index + 1 :] for cell in _filled(lower)})
        for column, cell in _spread(_filled(line), below, width).items():
            paths[column].append(cell)
    return tuple(tuple(path) for path in paths)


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
