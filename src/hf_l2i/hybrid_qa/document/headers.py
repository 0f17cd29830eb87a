"""Which lines of a table are its header, and which columns each header cell stands over."""

import re
from itertools import pairwise

from .grid_lines import Cell, GridLine
from .period_headers import is_period
from .quantities import MONTH, is_year, stated_scale
from .words import years

_MONTH_AND_DAY = re.compile(rf"\b{MONTH}\.? ?\d|\d ?{MONTH}\b", re.IGNORECASE)
_HEADING = re.compile(r"\b(?:years?|ended|ending|as (?:of|at)|fiscal|period)\b", re.IGNORECASE)
_PART_OF_YEAR = re.compile(rf"\b(?:{MONTH}|months?|quarters?|weeks|half|q[1-4]|h[12])\b", re.IGNORECASE)

HeaderPaths = tuple[tuple[Cell, ...], ...]


def count_header_lines(lines: list[GridLine]) -> int:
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


def _amounts_like_years(line: GridLine, header: list[GridLine]) -> bool:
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


def repeats_header(line: GridLine, header: list[GridLine]) -> bool:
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


def heads_new_table(lines: list[GridLine], index: int) -> bool:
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


def replace_header(old: list[GridLine], new: list[GridLine]) -> list[GridLine]:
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


def header_paths(lines: list[GridLine], width: int) -> HeaderPaths:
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
