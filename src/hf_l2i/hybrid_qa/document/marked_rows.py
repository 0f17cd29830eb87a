"""The rows of strings that the public `read_table` returns, marked with what plain strings would lose.

The marks exist only outside the package: `to_marked_rows` puts them on, and `from_python_rows` takes them off.
"""

import math
import numbers
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from .cells import EMPTY, CellValue, RawTable, number_cell, text_cell


class _NumberText(str):
    """A cell that its file holds as a number. Its format may give it a `scale` that the text does not show."""

    scale = ""


class _SemicolonRows(list[list[str]]):
    """Rows from a file with semicolons."""


def to_marked_rows(table: RawTable) -> list[list[str]]:
    rows = [[_marked(cell) if cell.given_as_number else cell.text for cell in row] for row in table.rows]
    return _SemicolonRows(rows) if table.semicolons else rows


def from_python_rows(rows: Iterable[Iterable[Any]]) -> RawTable:
    """Rows of strings, marked or not, and of numbers, dates and None."""
    return RawTable([[_cell(value) for value in row] for row in rows], semicolons=isinstance(rows, _SemicolonRows))


def _marked(cell: CellValue) -> _NumberText:
    text = _NumberText(cell.text)
    if cell.quantity and cell.quantity.scale:
        text.scale = cell.quantity.scale
    return text


def _cell(value: Any) -> CellValue:
    if isinstance(value, _NumberText):
        cell = text_cell(str(value))._replace(given_as_number=True)
        return (
            cell._replace(quantity=replace(cell.quantity, scale=value.scale)) if cell.quantity and value.scale else cell
        )
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        is_nan = not isinstance(value, numbers.Integral) and math.isnan(value)
        return EMPTY if is_nan else number_cell(Decimal(str(value)))
    if isinstance(value, date):
        return text_cell(f"{value:%B} {value.day}, {value.year}")
    return EMPTY if value is None else text_cell(str(value).encode(errors="replace").decode())
