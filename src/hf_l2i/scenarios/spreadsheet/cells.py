"""A sheet as plain data, between the code that lays it out and the code that saves it."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from openpyxl.utils import get_column_letter

Style = Literal["plain", "heading", "input", "assumed", "answer", "faint"]


@dataclass(frozen=True)
class Cell:
    """With a `formula`, `value` is what it comes to, for the viewers that do not calculate."""

    value: Decimal | str | None
    formula: str | None = None
    style: Style = "plain"
    number_format: str = "General"


@dataclass
class Sheet:
    """Rows and columns count from 1. `notes` go under the cells."""

    title: str
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    hidden_columns: tuple[int, ...] = ()


def address(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"


def stored(value: Decimal, scale: str) -> Decimal:
    """A percentage is stored as a fraction, since that is what Excel makes of a typed "12%"."""
    return value / 100 if scale == "percent" else value


def number_format(places: int, scale: str, signed: bool = False) -> str:
    digits = "#,##0" + ("." + "0" * places if places else "") + ("%" if scale == "percent" else "")
    return f"+{digits};-{digits};{digits}" if signed else digits
