"""Lays out the cells of an HTML table in rows and columns."""

import re
from functools import lru_cache
from itertools import groupby
from typing import Any

from hf_l2i.hybrid_qa.document.cells import EMPTY, CellValue, Grid, text_cell
from hf_l2i.hybrid_qa.document.shapes import MAX_CELLS, check_size

from .page_text import INLINE, INVISIBLE, LINE_BREAK, NONE, Shown, all_text, display_of, one_line
from .spans import places
from .xbrl import TagReader

# Filings spend several empty columns on each real one, so the limit on cells is applied in full only after tidying.
_MOST_PLACES = 10 * MAX_CELLS
_MOST_PLACES_IN_PAGE = 30 * MAX_CELLS
_WIDEST_SPAN = 1000  # As in the HTML standard.
_DIGITS = re.compile(r"\s*\+?(\d{1,9})")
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
        known = self._cells
        # This loop is most of the time that a filing takes, so its usual cases call as little as they can.
        for top, (row, group_end, is_visible) in enumerate(rows):
            line: list[CellValue] = []
            left = 0
            for cell in row.iter("td", "th"):
                get = cell.get
                is_plain, across, down = _layout(get(b"style"), get(b"hidden"), get(b"colspan"), get(b"rowspan"))
                if not is_plain and shown.display(cell) == NONE:
                    continue
                while free_from and free_from.get(left, 0) > top:
                    left += 1
                if left + across > widest:
                    across = self._make_room(len(rows), widest, left, across)
                    widest = max(widest, left + across)
                value = EMPTY
                if len(cell) or cell.text:
                    written = shown.text(cell, is_visible and (is_plain or shown.display(cell) != INVISIBLE))
                    value = known.get(written) or known.setdefault(written, text_cell(_cell_text(written)))
                    if shown.figures and self._tags and value.text:
                        value = _tagged(value, shown.figures, self._tags)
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
        self._places += rows * (left + across - widest)
        if self._places > _MOST_PLACES_IN_PAGE:
            raise ValueError(f"The page's tables are past the limit of {_MOST_PLACES_IN_PAGE:,} cells in all.")
        return min(across, _WIDEST_SPAN)


def _rows(table: Any, shown: Shown) -> list[tuple[Any, int, bool]]:
    """Each row that takes a place, with the end of its row group and whether it is visible."""
    groups = [(group, list(rows)) for group, rows in groupby(table.iter("tr"), lambda row: row.getparent())]
    found: list[tuple[Any, int, bool]] = []
    # A footer may be written before the body.
    for group, rows in sorted(groups, key=lambda pair: pair[0].tag == "tfoot"):
        outer = INLINE if group is table else shown.display(group)
        displays = [(row, max(outer, shown.display(row)) if row.keys() else outer) for row in rows]
        kept = [(row, display) for row, display in displays if display != NONE]
        end = len(found) + len(kept)
        found += [(row, end, display != INVISIBLE) for row, display in kept]
    return found


def _place_tall_cells(grid: Grid, tall: list[tuple[CellValue, range, range]]) -> None:
    """Text that stands beside amounts is a label, in whichever column. Alone in a row, it would start a section."""
    if not tall:
        return
    tops = {down[0] for value, down, _ in tall if value.is_amount}
    with_amounts = tops | {index for index, row in enumerate(grid) if any(cell.is_amount for cell in row)}
    filled = tops | {index for index, row in enumerate(grid) if row}
    for value, down, across in tall:
        is_label = not across[0] or down[0] in with_amounts
        is_in_body = is_label and not with_amounts.isdisjoint(down)
        for row, column in places(value, down, across, is_label):
            if row in filled or not is_in_body:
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
    tag = tags.read(first, digits)
    for figure in figures[1:]:
        if (inner := tags.read(figure, digits)) and (not tag or len(inner.dimensions) < len(tag.dimensions)):
            tag = inner
    return value._replace(tag=tag)


@lru_cache(maxsize=8192)
def _layout(style: str | None, hidden: str | None, colspan: str | None, rowspan: str | None) -> tuple[bool, int, int]:
    """Whether a cell is surely shown, and its spans. A rowspan of 0 reaches to the end of its row group."""
    across, down = _span(colspan), _span(rowspan)
    return hidden is None and display_of("td", style) < INVISIBLE, across or 1, down


def _span(written: str | None) -> int:
    digits = _DIGITS.match(written) if written else None
    return int(digits[1]) if digits else 1
