"""A cell's place in a workbook, written as a spreadsheet writes it: 'Income Statement'!E28."""

import re
from typing import NamedTuple

_CELL = r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,6})"
# One cell or a range. A sheet's name has at most 31 characters.
ADDRESS = re.compile(rf"('(?:[^'\n]|''){{1,31}}'|[\w.]{{1,31}})!{_CELL}(?::{_CELL})?(?!\w)")
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d]\w*")


class Address(NamedTuple):
    """Rows and columns are counted from 1."""

    sheet: str
    row: int
    column: int

    def __str__(self) -> str:
        sheet = self.sheet if _NEEDS_NO_QUOTES.fullmatch(self.sheet) else "'" + self.sheet.replace("'", "''") + "'"
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{sheet}!{letters}{self.row}"


def parse_range(text: str) -> tuple[Address, Address] | None:
    """The top left and bottom right cells, which for one cell are the same. None if it is no address."""
    if not (match := ADDRESS.fullmatch(text)):
        return None
    sheet = match[1][1:-1].replace("''", "'") if match[1].startswith("'") else match[1]
    top, bottom = sorted((int(match[3]), int(match[5] or match[3])))
    left, right = sorted((_column(match[2]), _column(match[4] or match[2])))
    return Address(sheet, top, left), Address(sheet, bottom, right)


def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
