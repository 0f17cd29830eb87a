"""Columns of account codes and row numbers, which name a row and are no figures."""

import re

from .cells import CellValue, Grid, filled_cells, filled_texts
from .period_headers import is_period
from .quantities import MONTH

_NUMBER = r"(?:#|no\.?|nr\.?|num(?:ber)?\.?)"
_NUMBERED = r"(?:g/?l[ _-]?)?(?:account|acc?t\.?|a/c|g/?l|ledger|(?:sach)?konto|compte|cuenta|cost cent(?:er|re)|sku)"
_CODE_HEADING = re.compile(
    r"(?:.*[ _.-])?(?:code|id|ref\.?)"
    rf"|(?:{_NUMBERED}|invoice|order|customer|vendor|item|part)[ _-]?(?:{_NUMBER}|code|id)",
    re.IGNORECASE,
)
# These may head amounts too, as when a ledger is reconciled with a bank statement.
_ACCOUNT_HEADING = re.compile(_NUMBERED, re.IGNORECASE)
_ROW_NUMBER_HEADING = re.compile(rf"|index|line|nominal|{_NUMBER}", re.IGNORECASE)
_CODE = re.compile(r"\d[\d.-]*")
_ACCOUNT = re.compile(r"(\d{3,})(?:\.0)?")
# Capitals that a number is joined to, unless they name a period or a version of a plan: "FY2024", "BUD-2025".
_REFERENCE = re.compile(
    rf"(?:\b(?!(?:[FC]YE?|[PLNTC]Y|YE|YTD|[TL]TM|H[YF]|ACT|BUD|EST|FC|FCST|PLAN|MID|END|PRE|POST|(?i:{MONTH}))(?![A-Z]))"
    r"[A-Z]{2,4}[-/_]?|#\s?)\d{4}[\d/-]*"
)


def without_references(label: str) -> str:
    """The number of a reference such as "INV-2044" or "#2019" is no year."""
    return _REFERENCE.sub("", label)


def holds_codes(heading: str, cells: list[CellValue], before_labels: bool = False) -> bool:
    """`cells` are the filled ones of a column's body. Left of the labels, less evidence is needed."""
    # A column that is dropped must hold nothing else.
    if not all(_CODE.fullmatch(cell.text) or not (cell.is_amount or before_labels) for cell in cells):
        return False
    if _CODE_HEADING.fullmatch(heading):
        return True
    is_account = _ACCOUNT_HEADING.fullmatch(heading) is not None
    if before_labels and (is_account or _ROW_NUMBER_HEADING.fullmatch(heading)):
        return True
    matches = [_ACCOUNT.fullmatch(cell.text) for cell in cells]
    codes = [match[1] for match in matches if match]
    if not all(matches) or len(set(map(len, codes))) != 1:
        return False
    is_chart = len(codes) > 2 and len(codes[0]) > 3 and codes == sorted(set(codes)) and not is_period(codes[0])
    return is_account or (before_labels and is_chart and not re.search(r"\d", heading) and not is_period(heading))


def with_codes_marked(columns: Grid, start: int) -> Grid:
    """Codes after the labels keep their column, as text. `start` is the first row of the body."""

    def marked(column: list[CellValue]) -> list[CellValue]:
        headings = filled_texts(column[:start])
        heading = headings[-1] if headings else ""
        if not (_CODE_HEADING.fullmatch(heading) or _ACCOUNT_HEADING.fullmatch(heading)):
            return column
        if not holds_codes(heading, filled_cells(column[start:])):
            return column
        return column[:start] + [CellValue(cell.text, role="code") if cell.text else cell for cell in column[start:]]

    return [*columns[:1], *map(marked, columns[1:])]
