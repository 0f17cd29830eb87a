"""The structure of a grid of cells: header rows, spanning headers, sections and line items."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from .cells import EMPTY, Grid, is_marked_year, texts_of
from .grid_lines import Cell, GridLine
from .headers import HeaderPaths, count_header_lines, header_paths, heads_new_table, repeats_header, replace_header
from .period_headers import is_corner_word
from .quantities import stated_scale
from .sections import Line, find_sections

__all__ = ["Cell", "Row", "Table", "is_missing", "names_deduction", "names_total", "read_structure"]

# A total return swap or fund is an ordinary line.
_TOTAL = re.compile(r"\b(?:sub-?)?totals?\b(?! return (?:\w+ ){0,2}(?:swaps?|funds?|index)\b)")
_DEDUCTION = re.compile(
    r"\b(?:less(?! than)|costs?|expenses?|tax(?:es)?|returns|refunds|discounts?|allowances?|accumulated|depreciation"
    r"|charges?|impairments?|restructuring|write-?(?:offs?|downs?))\b",
    re.IGNORECASE,
)
_MISSING = re.compile(r"n/a|n\.a\.?|n/m|n\.m\.?|nan|null|tb[cd]|#[a-z/0]+[!?]?", re.IGNORECASE)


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
    parts: list[list[GridLine]] = [[]]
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
                    value.parts,
                )
                for c, value in enumerate(row + [EMPTY] * (width - len(row)))
            ]
        )
        filled = [cell for cell in cells[1:] if cell.text]
        if filled or cells[0].text:
            has_amounts = _has_amounts(cells[0].text, filled) or any(value.doubt for value in row)
            has_periods = not has_amounts and any(value.role == "period" for value in row[1:])
            parts[-1].append(GridLine(cells, filled, has_amounts, has_periods))
    tables = [_read_part(lines, width) for lines in parts]
    return tables[0] if len(tables) == 1 else _one_table(tables)


def _read_part(lines: list[GridLine], width: int) -> Table:
    start = count_header_lines(lines)
    notes = [line.cells[0] for line in lines[:start] if line.label]
    # A model's row of checks says True over every column.
    header = [line for line in lines[:start] if not {*line.texts[1:]} <= {"True", "False"}]
    known = {line.texts for line in header}
    paths = header_paths(header, width)
    outline: list[Line] = []
    places: list[tuple[GridLine, HeaderPaths]] = []
    pending: list[GridLine] = []
    has_items = False
    last_filled = max((line.row for line in lines if line.filled), default=0)
    for index, line in enumerate(lines[start:], start):
        starts_table = bool(line.filled) and not line.has_amounts and heads_new_table(lines, index)
        if line.filled and not (starts_table or repeats_header(line, header)):
            if pending:
                header = replace_header(header, pending)
                paths, pending = header_paths(header, width), []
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
