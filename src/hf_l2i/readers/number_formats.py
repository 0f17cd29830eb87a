"""A workbook's cell as its number format displays it, but at its full precision."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from hf_l2i.hybrid_qa.document.cells import EMPTY, CellValue, number_cell, text_cell
from hf_l2i.hybrid_qa.document.quantities import plain

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*]|[_*].')
_SCALE_SUFFIX = re.compile(r"[0#?,] ?[$€£]?(k|m[mn]?|mil|bn?|thousand|million|billion)\b", re.IGNORECASE)


def displayed(cell: Any) -> CellValue:
    """`cell` is one of openpyxl's."""
    value = cell.value
    if value is None:
        return EMPTY
    if isinstance(value, bool) or not isinstance(value, int | float | date):
        return text_cell(str(value))
    whole = cell.number_format.split(";")[0]
    pattern = _LITERAL.sub("", whole).lower()
    if isinstance(value, date):
        return text_cell(_date(value, pattern))
    # A spreadsheet keeps 15 digits; the rest is noise from binary fractions.
    number = Decimal(f"{value:.15g}")
    if "%" in pattern:
        return number_cell(number * 100, suffix="%")
    literals = "".join(_LITERAL.findall(whole)).lower()
    # Commas at the end show a number in thousands or millions, which a suffix or the sheet's heading states.
    if commas := re.search(r"[0#?](,+)(?![0#?,])", pattern):
        number = number.scaleb(-3 * len(commas[1]))
    if literals.strip('"\\ ') == "fy":
        return text_cell(f"FY{plain(number)}")
    scale = _SCALE_SUFFIX.search(re.sub(r'["\\]|\[[^]]*]|[_*].', "", whole))
    suffix = scale[1] if scale else "%" if "%" in literals else ""
    currency = next((sign for sign in "€£$" if sign in re.sub(r"\[\$", "[", whole)), "")
    return number_cell(number, currency=currency, suffix=suffix, grouped="#,#" in pattern)


def _date(value: date, pattern: str) -> str:
    if "d" in pattern:
        return f"{value:%B} {value.day}, {value.year}"
    return f"{value:%b %Y}" if "m" in pattern else str(value.year)
