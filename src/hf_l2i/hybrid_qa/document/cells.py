"""What a cell holds, and a table of such cells as a reader gives it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter
from typing import Literal, NamedTuple

from .addresses import Address
from .quantities import MONTH, Quantity, parse_cell, plain, quantity_from_parts
from .tags import Tag

_AMOUNT_LIKE = re.compile(r"\W{0,4}(?:[A-Z]{3} )?\d[\d\s.,'’]{0,60}\W{0,4}(?:[A-Z]{3}|kr)?")
# Later years are taken for amounts, unless `with_period_headers` finds them in a header.
_MARKED_YEAR = re.compile(r"[ *]*(?:19[89]\d|20[0-4]\d)[ *]*(?:\(.*)?", re.DOTALL)
_DATE = rf"\d\d?\.\d\d?\.(?:\d{{2,4}})?|\d{{4}}\.\d\d?\.\d\d?\.?|{MONTH} \d.*|\d[\d .]*{MONTH}"
_NO_AMOUNT = re.compile(rf"{_MARKED_YEAR.pattern}|{_DATE}|\W*000\W*", re.DOTALL | re.IGNORECASE)
_TEXT, _IS_AMOUNT = itemgetter(0), itemgetter(2)

NOT_IN_NOTATION = "they are not numbers in the table's notation"


class CellValue(NamedTuple):
    """A cell's content, wherever it stands. Make one with `text_cell` or `number_cell`.

    Attributes:
        quantity: Read with a decimal point, until the table's notation is settled.
        is_amount: Whether it looks like a figure in any notation. A year, a date and a unit such as "$000" do not.
        given_as_number: Whether it came as a number rather than as text, so that its notation is not in doubt.
        doubt: Why it has no quantity though it is written like a number, as a clause for a warning.
        role: What its digits are, if tidying has found that they are no amount.
        starts_table: Whether its row is the first of another table of the same sheet. Only a row's first cell says so.
        parts: For a label that was joined from several text columns, the text of each.
    """

    text: str
    quantity: Quantity | None = None
    is_amount: bool = False
    given_as_number: bool = False
    doubt: str = ""
    tag: Tag | None = None
    role: Literal["", "period", "code"] = ""
    starts_table: bool = False
    address: Address | None = None
    parts: tuple[str, ...] = ()

    @property
    def shown(self) -> str:
        """The text, with a question mark where it would otherwise pass for a number that was read."""
        return f"{self.text} ?" if self.doubt else self.text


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


@lru_cache(maxsize=8192)
def text_cell(text: str) -> CellValue:
    """The one place where a cell's text is parsed."""
    return cell_with(text, parse_cell(text)) if text else EMPTY


def retexted(cell: CellValue, text: str) -> CellValue:
    """The same figure with another text, such as one with its "$". What its file says about it is kept."""
    parsed = text_cell(text)
    quantity = parsed.quantity
    # A number format may give a scale that the text does not show.
    if cell.given_as_number and cell.quantity and quantity and not quantity.scale:
        quantity = replace(quantity, scale=cell.quantity.scale)
    return CellValue(text, quantity, parsed.is_amount, cell.given_as_number, tag=cell.tag, address=cell.address)


def left_out(cell: CellValue, doubt: str = NOT_IN_NOTATION) -> CellValue:
    return cell._replace(quantity=None, doubt=doubt)


def number_cell(value: Decimal, *, currency: str = "", suffix: str = "", grouped: bool = False) -> CellValue:
    """`suffix` is "%" or a scale such as "k". `grouped` shows commas between the thousands."""
    digits = plain(value.copy_abs())
    digits = f"{Decimal(digits):,f}" if grouped else digits
    text = f"{'-' if value < 0 else ''}{currency}{digits}{suffix}"
    return cell_with(text, quantity_from_parts(digits, value < 0, suffix, currency), given_as_number=True)


def cell_with(text: str, quantity: Quantity | None, *, given_as_number: bool = False) -> CellValue:
    """A cell whose quantity is already known."""
    is_amount = bool(quantity or _AMOUNT_LIKE.fullmatch(text)) and not _NO_AMOUNT.fullmatch(text)
    return CellValue(text, quantity, is_amount, given_as_number)


def is_marked_year(text: str) -> bool:
    """Whether it is a year, perhaps with a footnote, as in "2024 (1)"."""
    return _MARKED_YEAR.fullmatch(text) is not None


def has_amounts(row: Sequence[CellValue]) -> bool:
    """Whether a row has an amount after its label."""
    return any(map(_IS_AMOUNT, row[1:]))


def texts_of(cells: Iterable[CellValue]) -> Iterator[str]:
    return map(_TEXT, cells)


def filled_texts(cells: Iterable[CellValue]) -> list[str]:
    return list(filter(None, map(_TEXT, cells)))


def filled_cells(cells: Iterable[CellValue]) -> list[CellValue]:
    return list(filter(_TEXT, cells))
