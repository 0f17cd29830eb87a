"""A workbook's cell as its number format displays it, but at its full precision."""

import operator
import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from openpyxl.utils.datetime import from_excel

from hf_l2i.hybrid_qa.document.cells import EMPTY, CellValue, number_cell, retexted, text_cell
from hf_l2i.hybrid_qa.document.quantities import plain
from hf_l2i.hybrid_qa.document.scale_marks import SCALE_MARK, usual_suffix

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*]|[_*].')
_SECTION = re.compile(rf"((?:{_LITERAL.pattern}|[^;])*)(?:;|$)")
_CONDITION = re.compile(r"\[\s*(<>|[<>]=?|=)\s*(-?\d*\.?\d+(?:[eE][-+]?\d{1,3})?)\s*]")
_COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt},
    **{">=": operator.ge, "=": operator.eq, "<>": operator.ne},
}
_SCALE_AFTER = re.compile(rf"[ )]*[$€£]?({SCALE_MARK})")
# In front of a number, a single letter is more likely a currency.
_SCALE_BEFORE = re.compile(rf"[ (-]*(?![A-Za-z][ (-]*$|[BT]\$)({SCALE_MARK})[ $€£(-]*")
_PERIOD_BEFORE = re.compile(r"(?:fy|q|h|y|year|quarter|month|week|period) ?", re.IGNORECASE)
# The built-in formats that are dates in Chinese, Japanese, Korean or Thai. openpyxl takes them for "General".
_EAST_ASIAN_DATES = frozenset((*range(27, 32), *range(34, 37), *range(50, 59), *range(71, 75), 77, 81))
_LAST_DATE = 2_958_465
_SCALES_BY_COMMAS = {",": "thousand", ",,": "million", ",,,": "billion"}


class _Section(NamedTuple):
    """One of a format's parts between semicolons.

    Attributes:
        codes: Its placeholders and date codes, in lower case.
        before, after: The text that it shows around the digits.
    """

    condition: tuple[str, Decimal] | None
    codes: str
    before: str
    after: str
    currency: str

    @property
    def has_digits(self) -> bool:
        return re.search(r"[0#?]|general", self.codes) is not None

    @property
    def shows_minus(self) -> bool:
        return "-" in self.before or "−" in self.before or ("(" in self.before and ")" in self.after)


def displayed(cell: Any) -> CellValue:
    """`cell` is one of a read-only sheet of openpyxl's."""
    value = cell.value
    if value is None:
        return EMPTY
    if isinstance(value, bool) or not isinstance(value, int | float | date):
        return text_cell(str(value))
    sections = _sections(cell.number_format)
    if isinstance(value, date):
        return text_cell(_date(value, sections[0].codes))
    if cell.style_array.numFmtId in _EAST_ASIAN_DATES and 1 <= value <= _LAST_DATE:
        return text_cell(_date(from_excel(value, cell.parent.parent.epoch), "d"))
    # A spreadsheet keeps 15 digits; the rest is noise from binary fractions.
    return _number(Decimal(f"{value:.15g}"), sections)


def _number(number: Decimal, sections: tuple[_Section, ...]) -> CellValue:
    section = _section_for(number, sections)
    # A format that puts the minus on the positive numbers shows every sign reversed.
    if len(sections) > 1 and sections[0].shows_minus and not (sections[0].condition or sections[1].shows_minus):
        number = -number
    if "%" in section.codes:
        return number_cell(number * 100, suffix="%")
    # Commas at the end show a number in thousands or millions.
    if commas := re.search(r"[0#?]\.?(,+)(?![0#?,])", section.codes):
        number = number.scaleb(-3 * len(commas[1]))
    if _PERIOD_BEFORE.fullmatch(section.before):
        return text_cell(section.before + plain(number))
    scale = _SCALE_AFTER.match(section.after) or _SCALE_BEFORE.fullmatch(section.before)
    suffix, currency = usual_suffix(scale[1]) if scale else ("%" if "%" in section.after else "", "")
    cell = number_cell(number, currency=section.currency or currency, suffix=suffix, grouped="#,#" in section.codes)
    if commas and cell.quantity and not suffix:
        cell = cell._replace(quantity=replace(cell.quantity, scale=_SCALES_BY_COMMAS.get(commas[1], "")))
    # With a section for each sign, the sign already tells a debit from a credit.
    is_marked = section.after.strip(" .").lower() in ("cr", "dr") and len(sections) == 1
    return retexted(cell, f"{cell.text} {section.after.strip()}") if is_marked else cell


def _section_for(number: Decimal, sections: tuple[_Section, ...]) -> _Section:
    """A section that shows no digits, as a dash for zero does, leaves the unit to the first."""
    defaults = [(">", Decimal(0)) if len(sections) > 2 else (">=", Decimal(0)), ("<", Decimal(0))]
    chosen = sections[-1]
    for section, default in zip(sections[:-1], defaults, strict=False):
        sign, bound = section.condition or default
        if _COMPARISONS[sign](number, bound):
            chosen = section
            break
    if chosen.condition and not _COMPARISONS[chosen.condition[0]](number, chosen.condition[1]):
        return _sections("General")[0]
    return chosen if chosen.has_digits else sections[0]


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> tuple[_Section, ...]:
    """Those for numbers. A fourth, or one with "@", is for text."""
    sections = [_section(text) for text in _SECTION.findall(number_format)[:-1] or [""]][:3]
    return tuple(sections[:1] + [section for section in sections[1:] if "@" not in section.codes])


def _section(text: str) -> _Section:
    condition = _CONDITION.search(text)
    # With its literals blanked out, the digits' place can be found.
    masked = _LITERAL.sub(lambda literal: " " * len(literal[0]), text)
    digits = re.search(r"(?i:general)|[0#?](?:.*[0#?])?[.,]*", masked)
    before, after = (text[: digits.start()], text[digits.end() :]) if digits else (text, "")
    before, after = (_LITERAL.sub(_shown, part) for part in (before, after))
    currency = next((sign for sign in "€£$" if sign in before + after), "")
    limit = (condition[1], Decimal(condition[2])) if condition else None
    return _Section(limit, _LITERAL.sub("", text).lower(), before, after, currency)


def _shown(literal: re.Match[str]) -> str:
    text = literal[0]
    if text.startswith("[$"):
        return text[2:-1].split("-")[0]
    return text[1:-1] if text[0] == '"' else text[1:] if text[0] == "\\" else ""


def _date(value: date, codes: str) -> str:
    if "d" in codes:
        return f"{value:%B} {value.day}, {value.year}"
    return f"{value:%b %Y}" if "m" in codes else str(value.year)
