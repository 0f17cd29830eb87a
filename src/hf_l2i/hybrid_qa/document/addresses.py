"""A cell's place in a workbook, written as a spreadsheet writes it: 'Income Statement'!E28."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

_CELL = r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,6})"
# One cell or a range. A sheet's name has at most 31 characters.
ADDRESS = re.compile(rf"('(?:[^'\n]|''){{1,31}}'|[\w.]{{1,31}})!{_CELL}(?::{_CELL})?(?!\w)")
_NEEDS_NO_QUOTES = re.compile(r"(?![A-Za-z]{1,3}\d+$)[^\W\d]\w*")


class Address(NamedTuple):
    """Rows and columns are counted from 1."""

    sheet: str
    row: int
    column: int

    def __str__(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{_quoted(self.sheet)}!{letters}{self.row}"


class Area(NamedTuple):
    """A range, by its top left and bottom right cells. For one cell they are the same."""

    first: Address
    last: Address

    def holds(self, cell: Address) -> bool:
        first, last = self
        in_rows = cell.sheet == first.sheet and first.row <= cell.row <= last.row
        return in_rows and first.column <= cell.column <= last.column


class AddressIndex:
    """Finds those of some cells that lie in an area, without a look at the others."""

    def __init__(self, cells: Iterable[Address]) -> None:
        self._sheets: dict[str, dict[int, list[Address]]] = {}
        for cell in sorted(set(cells)):
            self._sheets.setdefault(cell.sheet, {}).setdefault(cell.column, []).append(cell)

    def within(self, area: Area) -> list[Address]:
        first, last = area
        found = []
        for column, cells in self._sheets.get(first.sheet, {}).items():
            if first.column <= column <= last.column:
                top, bottom = (first.sheet, first.row, column), (first.sheet, last.row, column)
                found += cells[bisect_left(cells, top) : bisect_right(cells, bottom)]
        return found


def parse_range(text: str, sheet: str = "") -> Area | None:
    """None if it is no address. Given a `sheet`, the text need not name one."""
    if sheet and "!" not in text:
        text = f"{_quoted(sheet)}!{text}"
    if not (match := ADDRESS.fullmatch(text)):
        return None
    sheet = match[1][1:-1].replace("''", "'") if match[1].startswith("'") else match[1]
    top, bottom = sorted((int(match[3]), int(match[5] or match[3])))
    left, right = sorted((_column(match[2]), _column(match[4] or match[2])))
    return Area(Address(sheet, top, left), Address(sheet, bottom, right))


def _quoted(sheet: str) -> str:
    return sheet if _NEEDS_NO_QUOTES.fullmatch(sheet) else "'" + sheet.replace("'", "''") + "'"


def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
