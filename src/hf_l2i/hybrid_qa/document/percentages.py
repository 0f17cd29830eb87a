"""Printed tables leave out most percent signs. This finds the cells that are percentages without one."""

import re
from collections.abc import Mapping

from .kinds import Kind
from .tables import Cell, Row

_RATIOS_HEADING = re.compile(r"\b(?:ratios|margins|rates|returns|yields|percent(?:ages?)?)\b|%", re.IGNORECASE)
_RATIO = re.compile(
    r"\b(?:return on|ratio|yield|to (?:average|total)|(?:interest|operating|net|profit|ebit\w*) margin)\b|\brate\W*$",
    re.IGNORECASE,
)
_MULTIPLE = re.compile(r"\b(?:current ratio|quick|cover(?:age)?|turnover|times|multiple|days|years)\b|\dx|\(x\)", re.I)
_BARE = re.compile(r"[(−–-]? ?(?:\d{1,3}(?:\.\d+)?|\.\d+) ?\)?")
_YEAR = re.compile(r"(?:19|20)\d\d")


def rate_columns(rows: tuple[Row, ...]) -> set[int]:
    """Those with the sign only at their top and bottom, where a column of amounts has its currency sign."""
    marked = [{cell.column for cell in row.cells[1:] if _is_marked(cell)} for row in (*rows[:1], *rows[-1:])]
    framed = marked[0] & marked[-1] if rows else set()
    # A row of 100s is the base of a common-size statement, whose costs may be many times its revenue.
    has_base = len(framed) > 1 and any(all(_is_hundred(row.cells[column]) for column in framed) for row in rows)
    columns = set()
    for column in framed:
        stated = [quantity for row in rows if (quantity := row.cells[column].quantity) and quantity.value]
        bare = [quantity for quantity in stated if quantity.scale != "percent"]
        look_alike = len({quantity.value.as_tuple().exponent for quantity in stated}) == 1
        are_small = has_base or all(abs(quantity.value) < 200 for quantity in bare)
        could_be_rates = are_small and not any(quantity.currency or quantity.scale for quantity in bare)
        if look_alike and could_be_rates and (rows[-1].is_total or 2 * len(bare) >= len(stated) > 4):
            columns.add(column)
    return columns


def rate_rows(rows: tuple[Row, ...], kinds: Mapping[int, Kind]) -> set[int]:
    """Those with the sign only in some columns, and the ratios under such a row, which have none."""
    found = set()
    above: Row | None = None
    for row in rows:
        figures = [cell for cell in row.cells[1:] if cell.quantity and cell.quantity.value]
        marked = [cell for cell in figures if _is_marked(cell)]
        if not figures or not (marked or above):
            continue
        bare = [cell for cell in figures if not _is_marked(cell)]
        if bare and (kinds[row.index] not in ("", "rate") or not all(map(_is_bare, bare))):
            above = None
        elif marked:
            above = row if all(_is_like(cell, marked[0], row, rows) for cell in bare) else None
        elif above and not _continues(row, bare, above):
            above = None
        if above and bare and (marked or not _MULTIPLE.search(row.label)):
            found.add(row.index)
    return found


def _is_marked(cell: Cell) -> bool:
    return cell.quantity is not None and cell.quantity.scale == "percent"


def _is_hundred(cell: Cell) -> bool:
    return cell.quantity is not None and cell.quantity.value == 100


def _is_bare(cell: Cell) -> bool:
    return cell.quantity is not None and not cell.quantity.scale and _BARE.fullmatch(cell.text) is not None


def _decimals(cell: Cell) -> int:
    assert cell.quantity
    return -int(cell.quantity.value.as_tuple().exponent)


def _is_like(bare: Cell, marked: Cell, row: Row, rows: tuple[Row, ...]) -> bool:
    """Whether two cells are one measure in two periods, and not an amount with its change or its share."""
    own, other = (" ".join(header.text for header in row.headers[cell.column]) for cell in (bare, marked))
    if own != other and _YEAR.sub("", own) == _YEAR.sub("", other):
        return True
    if marked.column > bare.column or _decimals(bare) != _decimals(marked):
        return False
    column = (line.cells[marked.column] for line in rows if line.headers is row.headers)
    return any(cell.quantity and not _is_marked(cell) and not _is_bare(cell) and cell.quantity.value for cell in column)


def _continues(row: Row, bare: list[Cell], above: Row) -> bool:
    if row.sections != above.sections or row.headers is not above.headers:
        return False
    if not all(above.cells[cell.column].quantity for cell in bare):
        return False
    first = next(cell for cell in above.cells[1:] if _is_marked(cell))
    # Nothing marks the end of a block, and a whole number under percentages with decimals is something else.
    if _decimals(first) and not any(map(_decimals, bare)):
        return False
    return bool(_RATIO.search(row.label) or any(_RATIOS_HEADING.search(cell.text) for cell in row.sections[-1:]))
