"""Checks a table's size, and that its rows fit its header."""

from .cells import Grid, filled_texts
from .grids import header_length
from .listing import listed

MAX_CELLS = 100_000


def check_size(cells: int, exact: bool = True) -> None:
    """`cells` need not be `exact` where a reader stops counting at the limit."""
    if cells > MAX_CELLS:
        raise ValueError(
            f"The table {f'has {cells:,} cells,' if exact else 'is'} past the limit of {MAX_CELLS:,} cells."
        )


def check_area(grid: Grid) -> None:
    """Empty places count for a tenth, as filings spend several empty columns on each real one."""
    check_size(len(grid) * max(map(len, grid), default=0) // 10, exact=False)


def check_shape(grid: Grid) -> list[str]:
    """Refuse a row that overruns the header, as its numbers would land in the wrong columns. Warn of short ones."""
    if not any(map(filled_texts, grid)):
        raise ValueError("The table is empty.")
    # Titles and section names are often a single cell.
    lines = [(number, row) for number, row in enumerate(grid, 1) if filled_texts(row[1:])]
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
