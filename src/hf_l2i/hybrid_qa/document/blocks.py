"""Parts a sheet into the tables that it holds: inputs above a table, and tables side by side."""

from collections.abc import Sequence
from itertools import groupby

from .cells import EMPTY, CellValue, Grid, filled_cells, filled_texts
from .period_headers import is_period
from .tables import is_missing

# Each cut reads the sheet again.
_MOST_CUTS = 20


def side_by_side(grid: Grid) -> list[Grid]:
    """The first keeps its rows' places. The others follow from left to right."""
    parts, done = [grid], 0
    while done < len(parts) <= _MOST_CUTS:
        if halves := _cut(parts[done]):
            parts[done] = halves[0]
            parts.append(halves[1])
        else:
            done += 1
    return parts


def stacked(parts: list[Grid]) -> Grid:
    """One under the other, each marked where it starts."""
    if len(parts) == 1:
        return parts[0]
    width = max(len(row) for part in parts for row in part)
    rows: Grid = []
    for part in parts:
        start = len(rows)
        rows += [row + [EMPTY] * (width - len(row)) for row in part]
        if 0 < start < len(rows):
            rows[start][0] = rows[start][0]._replace(starts_table=True)
    return rows


def _cut(grid: Grid) -> tuple[Grid, Grid] | None:
    """The sheet without one table that stands at the right of another, and that table."""
    if not _has_text_after_amount(grid):
        return None
    width = max(map(len, grid))
    rows = [row + [EMPTY] * (width - len(row)) for row in grid]
    runs = groupby(range(len(rows)), lambda index: bool(filled_texts(rows[index])))
    bands = [list(indices) for is_filled, indices in runs if is_filled]
    for number, band in enumerate(bands):
        column = _second_table([rows[index] for index in band])
        # A merged header that reaches over both sides makes them one table.
        if column is None or any(_is_label(row[column]) and row[column].text == row[column - 1].text for row in rows):
            continue
        first = last = number
        while first and _goes_with(rows, bands[first - 1], column, is_above=True):
            first -= 1
        while last + 1 < len(bands) and _goes_with(rows, bands[last + 1], column, is_above=False):
            last += 1
        span = range(bands[first][0], bands[last][-1] + 1)
        left = [row[:column] if index in span else row for index, row in enumerate(rows)]
        return left, [[EMPTY], *(rows[index][column:] for index in span)]
    return None


def _has_text_after_amount(grid: Grid) -> bool:
    """A quick test that passes over most tables."""
    for row in grid:
        seen = False
        for cell in filled_cells(row):
            if cell.is_amount:
                seen = True
            elif seen and len(cell.text) > 1 and _is_label(cell):
                return True
    return False


def _is_label(cell: CellValue) -> bool:
    if _is_figure(cell) or is_missing(cell.text) or not any(map(str.isalpha, cell.text)):
        return False
    # Such as "pts." and "nm" are a figure's unit, or stand for one.
    return len(cell.text) > 4 or (len(cell.text) > 1 and not cell.text.islower())


def _is_figure(cell: CellValue) -> bool:
    return cell.is_amount or cell.quantity is not None


def _second_table(rows: Grid) -> int | None:
    """The column of labels at which a second table starts, in rows that no blank row parts."""
    columns = list(zip(*rows, strict=True))
    filled = [c for c, column in enumerate(columns) if filled_texts(column)]
    with_amounts = [c for c in filled[1:] if any(cell.is_amount for cell in columns[c])]
    for c in filled:
        if not with_amounts or not with_amounts[0] < c < with_amounts[-1]:
            continue
        first = next(index for index in with_amounts if index > c)
        lines = [row for row in rows if row[first].is_amount and row[c].text]
        labels = {row[c].text for row in lines if _is_label(row[c])}
        has_gap = c - 1 not in filled
        if len(labels) > 1 and 3 * len(labels) > 2 * len(lines) and 2 * len(lines) >= _count(columns[first]):
            # Filings leave a gap beside every column, and a list of records may have text in any.
            is_only_gap = has_gap and filled.index(c) == c - filled[0] - _gap(filled, c)
            is_apart = has_gap and (lines[0][first].given_as_number or _is_independent(rows, c))
            if is_only_gap or is_apart or _repeats_headings(rows, filled, c):
                return c
        elif has_gap and len(lines) > 1:
            # In a sheet's table of cases, the heading of the labels may have a number beside it.
            are_numbers = not labels or (len(labels) == 1 and lines[0][first].given_as_number)
            if are_numbers and _has_own_header(rows, c):
                return c
    return None


def _count(column: Sequence[CellValue]) -> int:
    return sum(cell.is_amount for cell in column)


def _gap(filled: list[int], column: int) -> int:
    return column - filled[filled.index(column) - 1] - 1


def _repeats_headings(rows: Grid, filled: list[int], column: int) -> bool:
    """As in "Income, 2024, 2023, Costs, 2024, 2023"."""
    for row in rows[:3]:
        left = [row[c].text for c in filled[1:] if c < column]
        right = [row[c].text for c in filled if c > column][: len(left)]
        if left == right and all(left) and len(set(left)) == len(left) and not any(cell.is_amount for cell in row):
            return True
    return False


def _is_independent(rows: Grid, column: int) -> bool:
    """Whether the lines at the right run on where those at the left have no labels."""
    lines = [row for row in rows if _is_label(row[column]) and any(cell.is_amount for cell in row[column:])]
    return sum(not filled_texts(row[:column]) for row in lines) > 1


def _has_own_header(rows: Grid, column: int) -> bool:
    """Whether a table whose labels are numbers has its header beside the amounts of the first."""
    top = next(row for row in rows if row[column].text)
    beside = [row for row in rows if _is_label(row[column]) and any(cell.is_amount for cell in row[:column])]
    return _is_label(top[column]) and bool(beside) and not is_period(top[column].text) and "$" not in filled_texts(top)


def _goes_with(rows: Grid, band: list[int], column: int, is_above: bool) -> bool:
    """Whether a neighbouring band holds more of the table at `column`: its header above, or its lines below."""
    lines = [rows[index] for index in band]
    if not any(row[column].text or (is_above and filled_texts(row[column:])) for row in lines):
        return False
    if is_above:
        return not any(cell.is_amount for row in lines for cell in row[column:])
    is_labelled = not any(_is_figure(row[column]) for row in lines)
    return is_labelled and any(_is_label(row[column]) and any(map(_is_figure, row[column:])) for row in lines)
