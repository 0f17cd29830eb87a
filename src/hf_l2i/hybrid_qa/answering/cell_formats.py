"""A changed number, written the way that its cell or sentence wrote the old one."""

import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

from ..document.quantities import currency_sign
from .display import number

_WRITTEN = re.compile(r"(?P<before>\D*?)(?P<digits>\d[\d,]*(?:\.\d+)?|(?<![^\W\d])\.\d+)(?P<after>.*)", re.DOTALL)
_MINUS = re.compile(r"[-−–]|(?:negative|minus)\s", re.IGNORECASE)
_BASIS_POINTS = re.compile(r"[\s)]*(?:bp|basis)", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"\(?-?[\d.]+\)?")
# More decimals than this are a workbook's full precision, not a format.
_MOST_DECIMALS = 6


def in_cell_format(change: Mapping[str, Any]) -> str:
    """The new value of one of a result's `changes`, with the old one's currency, separators, brackets and decimals."""
    written = _WRITTEN.fullmatch(change["text"])
    if written is None:
        # A dash or a number in words has no digits to follow.
        before, after = currency_sign(change["text"]), "%" if change["scale"] == "percent" else ""
        if change["old"] and change["scale"] not in ("", "percent"):
            after = f" {change['scale']}"
        return _signed(before, number(abs(change["new"]), short=True), after, change["new"])
    before, digits, after = written.groups()
    old, new = (Decimal(f"{change[key]:.15g}") for key in ("old", "new"))
    if _BASIS_POINTS.match(after):
        old, new = old * 100, new * 100
    whole, _, decimals = digits.partition(".")
    is_stated = change["cause"] == "assumed" and _BARE_NUMBER.fullmatch(change["formula"]) is not None
    shown = _rounded(new, old, len(decimals), is_stated)
    # Under a thousand, a cell does not show whether it has separators, and most do.
    is_grouped = "," in whole or len(whole) <= 3
    return _signed(before, f"{abs(shown):,f}" if is_grouped else f"{abs(shown):f}", after, change["new"])


def _rounded(new: Decimal, old: Decimal, decimals: int, is_stated: bool) -> Decimal:
    """With more decimals only where rounding would hide the change, show a zero, or alter a number that was typed."""
    if decimals > _MOST_DECIMALS:
        decimals = 2 if abs(new) >= 1 else 4
    for places in range(decimals, _MOST_DECIMALS + 1):
        with localcontext(rounding=ROUND_HALF_UP):
            shown = Decimal(f"{new:.{places}f}")
        if shown == new or not (is_stated or shown in (old, 0)):
            break
    return shown


def _signed(before: str, digits: str, after: str, value: float) -> str:
    """`before` and `after` stood around the old digits, and have the old sign."""
    if "(" in before or _MINUS.search(before):
        if value < 0:
            return before + digits + after
        after = re.sub(r"\s*\)", "", after, count=1) if "(" in before else after
        return _MINUS.sub("", re.sub(r"\(\s*", "", before)) + digits + after
    return f"-{before.replace('+', '')}{digits}{after}" if value < 0 else before + digits + after
