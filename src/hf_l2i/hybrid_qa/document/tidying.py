"""Takes a table's cells from the layout and the notation that they were saved in to those that are read."""

from .blocks import side_by_side, stacked
from .cells import Grid
from .characters import with_plain_characters, without_duplicate_marks
from .grids import gather_notes, tidy, without_spare_columns
from .ledgers import without_ledger_marks
from .long_format import in_wide_format
from .notation import Notation, settle_notation
from .period_headers import with_period_headers
from .shapes import check_area, check_shape, without_long_gaps, without_spilled_rows


def tidy_table(grid: Grid, decimal: str | None) -> tuple[Grid, Notation, list[str]]:
    """The tidy rows, the notation that they came in, and warnings."""
    check_area(grid)
    grid = with_plain_characters(without_spare_columns(without_long_gaps(grid)))
    # A filing's tables have none of the layouts of spreadsheets.
    is_tagged = any(cell.tag for row in grid for cell in row)
    grid, warnings = without_ledger_marks([*map(without_duplicate_marks, grid[:1]), *grid[1:]])
    grid, end_of_inputs = gather_notes(grid)
    inputs, grid = grid[:end_of_inputs], with_period_headers(grid[end_of_inputs:])
    warnings += check_shape(grid, first_row=end_of_inputs + 1)
    parts = list(map(tidy, [grid] if is_tagged else _rearranged(grid)))
    grid, notation = settle_notation(stacked([tidy(inputs), *parts] if inputs else parts), decimal)
    return grid, notation, warnings


def _rearranged(grid: Grid) -> list[Grid]:
    first, *others = side_by_side(grid)
    return [in_wide_format(part) for part in (without_spilled_rows(first), *map(with_period_headers, others))]
