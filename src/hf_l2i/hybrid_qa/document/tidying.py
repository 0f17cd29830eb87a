"""Takes a table's cells from the layout and the notation that they were saved in to those that are read."""

from .blocks import side_by_side, stacked
from .cells import Grid
from .characters import with_plain_characters, without_duplicate_marks
from .grids import gather_notes, tidy
from .ledgers import without_ledger_marks
from .long_format import in_wide_format
from .notation import Notation, settle_notation
from .period_headers import with_period_headers
from .shapes import check_area, check_shape, without_long_gaps, without_spilled_rows


def tidy_table(grid: Grid, decimal: str | None) -> tuple[Grid, Notation, list[str]]:
    """The tidy rows, the notation that they came in, and warnings."""
    check_area(grid)
    grid = with_plain_characters(without_long_gaps(grid))
    grid, warnings = without_ledger_marks([*map(without_duplicate_marks, grid[:1]), *grid[1:]])
    grid, end_of_inputs = gather_notes(grid)
    inputs, grid = grid[:end_of_inputs], with_period_headers(grid[end_of_inputs:])
    warnings += check_shape(grid, first_row=end_of_inputs + 1)
    first, *others = side_by_side(grid)
    parts = [tidy(in_wide_format(part)) for part in (without_spilled_rows(first), *map(with_period_headers, others))]
    grid, notation = settle_notation(stacked([tidy(inputs), *parts] if inputs else parts), decimal)
    return grid, notation, warnings
