"""Checks a table's size, and that its rows fit its header."""

import re
from itertools import groupby, islice

from .cells import CellValue, Grid, filled_cells, filled_texts, has_amounts, left_out
from .grids import header_length
from .listing import listed
from .period_headers import is_period
from .tables import is_missing

MAX_CELLS = 100_000
_LONGEST_GAP = 1000

_TEXT_HEADING = re.compile(r"comment\w*|remarks?|description|memo|status|owner|reason|explanation", re.IGNORECASE)
_NOTES_HEADING = re.compile(r"notes?", re.IGNORECASE)
_SPLIT_NUMBER = re.compile(r"\|[-($€£]{0,2}[1-9]\d{0,2}\|\d{3}(?:\.\d+)?\)?\|")


def check_size(cells: int, exact: bool = True) -> None:
    """`cells` need not be `exact` where a reader stops counting at the limit."""
    if cells > MAX_CELLS:
        raise ValueError(
            f"The table {f'has {cells:,} cells,' if exact else 'is'} past the limit of {MAX_CELLS:,} cells."
        )


def check_area(grid: Grid) -> None:
    """Empty places count for a tenth, as filings spend several empty columns on each real one."""
    check_size(len(grid) * max(map(len, grid), default=0) // 10, exact=False)


def without_long_gaps(grid: Grid) -> Grid:
    """Every later stage would go through each of a hundred thousand empty lines."""
    if len(grid) <= _LONGEST_GAP:
        return grid
    return [row for is_filled, run in groupby(grid, bool) for row in islice(run, None if is_filled else _LONGEST_GAP)]


def check_shape(grid: Grid, first_row: int = 1) -> list[str]:
    """Refuse a row that overruns the header, as its numbers would land in the wrong columns. Warn of short ones."""
    if not any(map(filled_texts, grid)):
        raise ValueError("The table is empty.")
    if len(set(map(len, grid))) == 1:
        return []
    # Titles and section names are often a single cell.
    lines = [(number, row) for number, row in enumerate(grid, first_row) if filled_texts(row[1:])]
    rows = [row for _, row in lines]
    start = header_length(rows)
    width = max(map(len, rows[: start if 0 < start < len(rows) else 1]), default=0)
    for number, row in lines:
        if filled_texts(row[width:]):
            raise ValueError(
                f"The table's rows are uneven: row {number} has {len(row)} cells but the header has {width}; in a CSV "
                'file, a number with a comma needs quotes, as in "1,200".'
            )
    used = max((index + 1 for row in rows for index, cell in enumerate(row) if cell.text), default=0)
    short = [str(number) for number, row in lines[start:] if len(row) < used]
    return [f"The table's rows are uneven; these were padded on the right: row {listed(short)}."] if short else []


def without_spilled_rows(grid: Grid) -> Grid:
    """Leaves out the amounts of a row whose last one stands under a column of text, as an unquoted 1,410 makes it."""
    start = header_length(grid)
    header = next((row for row in reversed(grid[:start]) if filled_texts(row[1:])), [])
    headings = filled_cells(header)
    if len(headings) < 2 or is_period(headings[-1].text) or headings[-1].role:
        return grid
    last = max(c for c, cell in enumerate(header) if cell.text)
    under = {index: row[last] for index, row in enumerate(grid[start:], start) if len(row) > last and row[last].text}
    numbers = [index for index, cell in under.items() if cell.quantity]
    texts = sum(not (cell.quantity or cell.is_amount or is_missing(cell.text)) for cell in under.values())
    is_named = _TEXT_HEADING.fullmatch(headings[-1].text) is not None
    if _NOTES_HEADING.fullmatch(headings[-1].text):
        # Short numbers refer to notes, and a column that is full of long ones holds notes payable.
        numbers = [index for index in numbers if len(under[index].text) > 2]
        is_named = 2 * len(numbers) <= sum(map(has_amounts, grid))
    if not (is_named or texts >= len(numbers)):
        return grid
    rows = list(grid)
    doubt = f'a number in their row stands under "{headings[-1].text}"; in a CSV file, 1,200 needs quotes'
    for index in numbers:
        if _has_spilled(grid[index][: last + 1], header, is_named):
            rows[index] = [grid[index][0], *(left_out(c, doubt) if c.quantity else c for c in grid[index][1:])]
    return rows


def _has_spilled(row: list[CellValue], header: list[CellValue], is_named: bool) -> bool:
    """Whether a number seems split at its comma, or the row's numbers have slid to the right."""
    if any(cell.given_as_number for cell in row):
        return False
    has_slid = is_named and any(head.text and not cell.text for head, cell in zip(header[1:], row[1:], strict=False))
    return has_slid or _SPLIT_NUMBER.search("|".join(cell.text for cell in row) + "|") is not None
