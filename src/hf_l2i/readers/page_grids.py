"""Lays out the cells of an HTML table in rows and columns."""

import re
from functools import lru_cache
from itertools import groupby
from typing import Any

from hf_l2i.hybrid_qa.document.cells import EMPTY, CellValue, Grid, text_cell
from hf_l2i.hybrid_qa.document.shapes import MAX_CELLS, check_size

from .page_text import LINE_BREAK, Display, Shown, all_text, one_line
from .spans import places
from .xbrl import TagReader

# Filings spend several empty columns on each real one, so the limit on cells is applied in full only after tidying.
_MOST_PLACES = 10 * MAX_CELLS
_MOST_PLACES_IN_PAGE = 50 * MAX_CELLS
_WIDEST_SPAN = 1000  # As in the HTML standard.
_SPACED_NUMBER = re.compile(r"\W{0,4}\d{1,3}(?: \d{3})+(?:[.,]\d+)?\W{0,4}")


class GridReader:
    """Reads the tables of one page, which share a limit on their size."""

    def __init__(self, tags: TagReader | None) -> None:
        self._tags = tags
        self._cells: dict[str, CellValue] = {}
        self._places = 0

    def read(self, table: Any, shown: Shown) -> Grid:
        rows = _rows(table, shown)
        grid: Grid = []
        tall: list[tuple[CellValue, range, range]] = []
        # For each column that a cell from above reaches into, the row at which it is free again.
        free_from: dict[int, int] = {}
        widest = 0
        for top, (row, group_end, is_visible) in enumerate(rows):
            line: list[CellValue] = []
            left = 0
            for cell in row.iter("td", "th"):
                display = shown.display(cell)
                if display is Display.NONE:
                    continue
                while free_from and free_from.get(left, 0) > top:
                    left += 1
                across, down = _span(cell.get("colspan")) or 1, _span(cell.get("rowspan"))
                if left + across > widest:
                    across = self._make_room(len(rows), widest, left, across)
                    widest = max(widest, left + across)
                value = EMPTY
                if len(cell) or cell.text:
                    value = self._value(cell, shown, is_visible and display is not Display.INVISIBLE)
                if down != 1:
                    bottom = min(top + down, group_end) if down else group_end
                    free_from |= dict.fromkeys(range(left, left + across), bottom)
                    if value.text:
                        tall.append((value, range(top, bottom), range(left, left + across)))
                elif value.text:
                    # As `places` has it, without its cost for each of a filing's cells.
                    line += [EMPTY] * (left - len(line))
                    line += [value] * (1 if value.is_amount or not left else across)
                left += across
            grid.append(line)
        _place_tall_cells(grid, tall)
        width = max(map(len, grid), default=0)
        return [line + [EMPTY] * (width - len(line)) for line in grid]

    def _make_room(self, rows: int, widest: int, left: int, across: int) -> int:
        """The span of a cell that widens its table."""
        if rows * (left + across) > _MOST_PLACES:
            check_size(rows * (left + across), exact=False)
        across = min(across, _WIDEST_SPAN)
        self._places += rows * max(left + across - widest, 0)
        if self._places > _MOST_PLACES_IN_PAGE:
            raise ValueError(f"The page's tables are past the limit of {_MOST_PLACES_IN_PAGE:,} cells in all.")
        return across

    def _value(self, cell: Any, shown: Shown, is_visible: bool) -> CellValue:
        written = shown.text(cell, is_visible)
        value = self._cells.get(written)
        if value is None:
            value = self._cells[written] = text_cell(_cell_text(written))
        if shown.figures and self._tags and value.text:
            return _tagged(value, shown.figures, self._tags)
        return value


def _rows(table: Any, shown: Shown) -> list[tuple[Any, int, bool]]:
    """Each row that takes a place, with the end of its row group and whether it is visible."""
    groups = [(group, list(rows)) for group, rows in groupby(table.iter("tr"), lambda row: row.getparent())]
    found: list[tuple[Any, int, bool]] = []
    # A footer may be written before the body.
    for group, rows in sorted(groups, key=lambda pair: pair[0].tag == "tfoot"):
        outer = Display.INLINE if group is table else shown.display(group)
        displays = [(row, max(outer, shown.display(row))) for row in rows]
        kept = [(row, display) for row, display in displays if display is not Display.NONE]
        end = len(found) + len(kept)
        found += [(row, end, display is not Display.INVISIBLE) for row, display in kept]
    return found


def _place_tall_cells(grid: Grid, tall: list[tuple[CellValue, range, range]]) -> None:
    """Text that stands beside amounts is a label, in whichever column."""
    with_amounts = {top for top in {down[0] for _, down, _ in tall} if any(cell.is_amount for cell in grid[top])}
    with_amounts |= {down[0] for value, down, _ in tall if value.is_amount}
    for value, down, across in tall:
        for row, column in places(value, down, across, is_label=not across[0] or down[0] in with_amounts):
            grid[row] += [EMPTY] * (column + 1 - len(grid[row]))
            grid[row][column] = value


def _cell_text(written: str) -> str:
    text = one_line(written)
    # On two lines, 100 and 500 are not the 100 500 of a table that groups its thousands with spaces.
    if LINE_BREAK in written and _SPACED_NUMBER.fullmatch(text):
        lines = [line for line in map(one_line, written.split(LINE_BREAK)) if line]
        if sum(any(map(str.isdigit, line)) for line in lines) > 1:
            return " / ".join(lines)
    return text


def _tagged(value: CellValue, figures: list[Any], tags: TagReader) -> CellValue:
    """A figure inside a label or a range is not the cell's. Nested tags give one figure several meanings."""
    first = figures[0]
    if len(figures) > 1 and any(first not in figure.iterancestors() for figure in figures[1:]):
        return value
    digits = (all_text(first) if len(first) else first.text or "").strip()
    if not (value.is_amount or value.quantity or digits == value.text):
        return value
    found = [tag for figure in figures if (tag := tags.read(figure, digits))]
    return value._replace(tag=min(found, key=lambda tag: len(tag.dimensions))) if found else value


@lru_cache(maxsize=256)
def _span(written: str | None) -> int:
    digits = re.match(r"\s*\+?(\d{1,9})", written or "")
    return int(digits[1]) if digits else 1
