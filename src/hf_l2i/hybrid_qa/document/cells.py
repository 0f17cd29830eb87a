"""What a cell holds, and a table of such cells as a reader gives it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from .quantities import Quantity, is_year, parse_cell, plain, quantity_from_parts
from .tags import Tag

_AMOUNT_LIKE = re.compile(r"\W{0,4}(?:[A-Z]{3} )?\d[\d\s.,'’]{0,60}\W{0,4}(?:[A-Z]{3}|kr)?")
_DATE, _UNIT = re.compile(r"\d\d?\.\d\d?\.\d{2,4}"), re.compile(r"\W*000\W*")


class CellValue(NamedTuple):
    """A cell's content, wherever it stands. Make one with `text_cell` or `number_cell`.

    Attributes:
        quantity: Read with a decimal point, until the table's notation is settled.
        is_amount: Whether it looks like a figure in any notation. A year, a date and a unit such as "$000" do not.
        given_as_number: Whether it came as a number rather than as text, so that its notation is not in doubt.
        wrong_notation: Whether it has no quantity because it is written in another notation than its table.
    """

    text: str
    quantity: Quantity | None = None
    is_amount: bool = False
    given_as_number: bool = False
    wrong_notation: bool = False
    tag: Tag | None = None

    @property
    def shown(self) -> str:
        """The text, with a question mark where it would otherwise pass for a number that was read."""
        return f"{self.text} ?" if self.wrong_notation else self.text


EMPTY = CellValue("")

Grid = list[list[CellValue]]


@dataclass(frozen=True)
class RawTable:
    """Rows of cells, with what their reader knows about them. Headers and line items are not yet told apart.

    Attributes:
        semicolons: Whether it was saved with semicolons, as countries with decimal commas save their tables.
        title: The heading above it, or its sheet's name.
        number: Its number among its file's tables, counted from 1; 0 if it came from no file.
    """

    rows: Grid
    semicolons: bool = False
    title: str = ""
    number: int = 0

    def texts(self) -> list[list[str]]:
        return [[cell.shown for cell in row] for row in self.rows]


def text_cell(text: str) -> CellValue:
    """The one place where a cell's text is parsed."""
    return cell_with(text, parse_cell(text)) if text else EMPTY


def retexted(cell: CellValue, text: str) -> CellValue:
    """The same figure with another text, such as one with its "$". What its file says about it is kept."""
    return text_cell(text)._replace(given_as_number=cell.given_as_number, tag=cell.tag)


def number_cell(value: Decimal, *, currency: str = "", suffix: str = "", grouped: bool = False) -> CellValue:
    """`suffix` is "%" or a scale such as "k". `grouped` shows commas between the thousands."""
    digits = plain(value.copy_abs())
    digits = f"{Decimal(digits):,f}" if grouped else digits
    text = f"{'-' if value < 0 else ''}{currency}{digits}{suffix}"
    return cell_with(text, quantity_from_parts(digits, value < 0, suffix, currency), given_as_number=True)


def cell_with(text: str, quantity: Quantity | None, *, given_as_number: bool = False) -> CellValue:
    """A cell whose quantity is already known."""
    is_amount = bool(quantity or _AMOUNT_LIKE.fullmatch(text)) and not (
        is_marked_year(text) or _DATE.fullmatch(text) or _UNIT.fullmatch(text)
    )
    return CellValue(text, quantity, is_amount, given_as_number)


def is_marked_year(text: str) -> bool:
    """Whether it is a year, perhaps with a footnote, as in "2024 (1)"."""
    return is_year(text.split("(")[0].strip(" *"))


def has_amounts(row: list[CellValue]) -> bool:
    """Whether a row has an amount after its label."""
    return any(cell.is_amount for cell in row[1:])


def filled_texts(cells: list[CellValue]) -> list[str]:
    return [cell.text for cell in cells if cell.text]
