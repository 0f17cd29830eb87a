"""Settles a table's notation, such as 1.234,5 or 1'234.5, and shows its numbers in the usual one: 1,234.5."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from .cells import CellValue, Grid, cell_with
from .quantities import is_negative, quantity_from_parts

DECIMALS = ("point", "comma")

_CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫฿₱]|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|INR|ZAR|BRL|MXN"
    r"|kr\.?|zł|Kč|Fr\.|Rs\.?"
)
_CELL = re.compile(
    rf"""(?P<before>[-−–‐‑‒+( ]*)(?P<currency>{_CURRENCY})?(?P<signs>[-−–‐‑‒+( ]*)
    (?P<digits>\d+(?:[., '’]\d+)*|[.,]\d+)
    (?P<after>[ )]*(?P<suffix>%|(?i:k|m|mn|bn|b|thousand|million|billion|lakhs?|lacs?|crores?)\b)?[ )]*)
    (?P<unit>{_CURRENCY})?(?P<minus>[-−])?(?P<close>[ )]*?)
    (?:\ ?(?:[*†‡§]|\(\w\w?\)|\[\w\w?\]))*""",
    re.VERBOSE,
)
# A whole part, with one kind of separator between its thousands, and any decimals.
_FORMS = {
    decimal: re.compile(rf"(\d*|[1-9]\d{{0,2}}([{other} '’])(?:\d{{2,3}}\2)*\d{{3}})(?:{mark}(\d+))?")
    for decimal, mark, other in (("point", r"\.", ","), ("comma", ",", "."))
}
_IN_TEXT = re.compile(
    r"(?<![\w.,'’])\d{1,3}(?:[\u00a0\u202f\u2009'’ ]\d{3})+(?:[.,]\d+)?(?!\d)|(?<![\w.,])\d+(?:[.,]\d+)+"
)


@dataclass(frozen=True)
class Notation:
    """
    Attributes:
        decimal: One of `DECIMALS`.
        spaced: Whether ordinary spaces part the thousands.
        assumed_for: A cell such as "18,400", if nothing but custom settled its reading.
    """

    decimal: str = "point"
    spaced: bool = False
    assumed_for: str | None = None

    def rewrite(self, text: str) -> tuple[str, list[str]]:
        """Running text in the usual notation, with a warning for each number that could be read the other way too."""
        warnings = []

        def rewritten(match: re.Match[str]) -> str:
            digits = re.sub(r"\s", " ", match[0])
            # "In 3 120 stores" may be two numbers, but none starts with a zero.
            if " " in match[0] and not self.spaced and " 0" not in match[0]:
                return match[0]
            readings = _readings(digits)
            if self.decimal == "comma" and len(set(readings.values())) > 1:
                warnings.append(f'"{match[0]}" was read as {readings["comma"]}, as the table has decimal commas.')
            return readings.get(self.decimal) or readings.get("point") or match[0]

        return _IN_TEXT.sub(rewritten, text), warnings


def settle_notation(grid: Grid, decimal: str | None) -> tuple[Grid, Notation]:
    """Without `decimal`, the cells that can be read only one way settle the others."""
    if decimal not in (None, *DECIMALS):
        raise ValueError(f"decimal must be point or comma, not {decimal!r}.")
    cells = (cell.text for row in grid for cell in row[1:] if cell.text and not (cell.given_as_number or cell.tag))
    matches = {text: match for text in cells if (match := _CELL.fullmatch(text))}
    readings = {text: _readings(match["digits"]) for text, match in matches.items()}
    tagged = {cell: _tagged_readings(cell) for row in grid for cell in row[1:] if cell.tag}
    # Tags show how their table writes its numbers.
    marks = {mark for options in tagged.values() if len(options) == 1 for mark in options}
    decimal = decimal or (marks.pop() if len(marks) == 1 else None)
    is_settled = decimal or any(len(options) == 1 for options in readings.values())
    doubtful = None if is_settled else next((t for t, own in readings.items() if len(set(own.values())) > 1), None)
    decimal = decimal or _settle(readings)
    spaced = any(" " in matches[text]["digits"] for text in matches if readings[text])

    def settled(cell: CellValue) -> CellValue:
        if cell.tag:
            own = next(iter(tagged[cell].values()), None)
            return _in_usual_notation(cell, found, own) if own and (found := _CELL.fullmatch(cell.text)) else cell
        if cell.given_as_number or not readings.get(cell.text):
            return cell
        if digits := readings[cell.text].get(decimal):
            return _in_usual_notation(cell, matches[cell.text], digits)
        # Left out and reported, rather than read with the decimal point that the table does not use.
        return cell._replace(quantity=None, wrong_notation=True) if decimal == "comma" else cell

    return [row[:1] + list(map(settled, row[1:])) for row in grid], Notation(decimal, spaced, doubtful)


def _in_usual_notation(cell: CellValue, match: re.Match[str], digits: str) -> CellValue:
    """The cell with `digits` for its own, its signs in front and no footnotes."""
    currency = (match["currency"] or match["unit"] or "")[-1:]
    if currency and currency not in "$€£¥":
        currency = "¤"
    minus = "-" if match["minus"] else ""
    before = re.sub("[‐‑‒]", "-", f"{minus}{match['before']}{currency}{match['signs']}")
    after, suffix = match["after"].rstrip() + match["close"], match["suffix"] or ""
    text = before + digits + after
    if text == cell.text:
        return cell
    # A bracket needs its partner, and only one may follow a suffix.
    if ("(" in before) != (")" in after) or (suffix and after.partition(suffix)[2].count(")") > 1):
        return cell_with(text, None)._replace(tag=cell.tag)
    return cell_with(text, quantity_from_parts(digits, is_negative(before), suffix, currency))._replace(tag=cell.tag)


def _tagged_readings(cell: CellValue) -> dict[str, str]:
    """The readings that give its tag's value."""
    if not (cell.tag and (match := _CELL.fullmatch(cell.text))):
        return {}
    shown = abs(cell.tag.value).scaleb(-cell.tag.scale)
    return {mark: own for mark, own in _readings(match["digits"]).items() if Decimal(own.replace(",", "")) == shown}


def _readings(digits: str) -> dict[str, str]:
    """The number in the usual notation, for each decimal mark under which it is one."""
    readings = {}
    for decimal, form in _FORMS.items():
        if match := form.fullmatch(digits):
            whole = f"{int(re.sub(r'[^0-9]', '', match[1])[:40]):,}" if match[2] else match[1]
            readings[decimal] = f"{whole}.{match[3]}" if match[3] else whole
    return readings


def _settle(readings: dict[str, dict[str, str]]) -> str:
    # Cells by the only decimal mark that fits them, or by their one separator if both fit.
    cells: dict[str, list[str]] = defaultdict(list)
    for text, options in readings.items():
        if len(options) == 1:
            cells[next(iter(options))].append(text)
        elif len(set(options.values())) > 1:
            cells["," if "." in options["comma"] else "."].append(text)
    points, commas = len(cells["point"]), len(cells["comma"])
    if points > commas or not (commas or (cells["."] and not cells[","])):
        return "point"
    # One slip such as "12,5" must not turn every 18,400 into 18.4.
    if commas > points and commas + len(cells["."]) >= len(cells[","]):
        return "comma"
    examples = " and ".join(f'"{cells[kind][0]}"' for kind in ("comma", "point", ",", ".") if cells[kind])
    raise ValueError(
        f"The table's numbers, such as {examples}, may have decimal points or decimal commas; say which with "
        '--decimal point or --decimal comma (decimal="point" in Python).'
    )
