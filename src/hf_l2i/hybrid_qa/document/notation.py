"""Settles a table's notation, such as 1.234,5 or 1'234.5, and shows its numbers in the usual one: 1,234.5."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .cells import CellValue, Grid, cell_with, left_out, texts_of
from .quantities import is_negative, parse_cell, quantity_from_parts
from .scale_marks import SCALE_MARK, usual_suffix

DECIMALS = ("point", "comma")

CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫฿₱]|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|INR|ZAR|BRL|MXN"
    r"|kr\.?|zł|Kč|Fr\.|Rs\.?"
)
_DIGITS = r"\d+(?:[., '’]\d+)*|[.,]\d+"
_CELL = re.compile(
    rf"""(?P<before>[-−–‐‑‒+( ]*)(?P<currency>{CURRENCY})?(?P<signs>[-−–‐‑‒+( ]*)
    (?P<digits>{_DIGITS})
    (?P<gap>[ )]*)(?P<suffix>%|{SCALE_MARK})?(?P<after>[ )]*)
    (?P<unit>{CURRENCY})?(?P<minus>[-−])?(?P<close>[ )]*?)
    (?:\ ?(?:[*†‡§]|\(\w\w?\)|\[\w\w?\]))*""",
    re.VERBOSE,
)
# Such as "12,5 bps" and "1,5x", whose unit is left as it is.
_WITH_UNIT = re.compile(rf"\D{{0,4}}?(?P<digits>{_DIGITS})\D{{1,20}}")
_USUAL = re.compile(r"[$€£(-]{0,2}(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?[%)]{0,2}")
# A whole part, with one kind of separator between its thousands, and any decimals.
_FORMS = {
    decimal: re.compile(rf"(\d*|[1-9]\d{{0,2}}([{other} '’])(?:\d{{2,3}}\2)*\d{{3}})(?:{mark}(\d+))?")
    for decimal, mark, other in (("point", r"\.", ","), ("comma", ",", "."))
}
NUMBER_IN_TEXT = re.compile(
    r"(?<![\w.,'’])\d{1,3}(?:[\u00a0\u202f\u2009'’ ]\d{3})+(?:[.,]\d+)?(?!\d)|(?<![\w.,])\d+(?:[.,]\d+)+"
)
_DIGIT = re.compile(r"\d")
_REFERENCES = re.compile(r"\(?\d\d?,\d\d?\)?")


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
            readings = readings_of(digits)
            if self.decimal == "comma" and len(set(readings.values())) > 1:
                warnings.append(f'"{match[0]}" was read as {readings["comma"]}, as the table has decimal commas.')
            return readings.get(self.decimal) or readings.get("point") or match[0]

        return NUMBER_IN_TEXT.sub(rewritten, text), warnings


class _Written(NamedTuple):
    """A cell's text in its parts, and what `readings_of` gives for its digits."""

    match: re.Match[str]
    readings: dict[str, str]

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def settle_notation(grid: Grid, decimal: str | None) -> tuple[Grid, Notation]:
    """Without `decimal`, the cells that can be read only one way settle the others."""
    if decimal not in (None, *DECIMALS):
        raise ValueError(f"decimal must be point or comma, not {decimal!r}.")
    cells = [cell for row in grid for cell in row[1:] if cell.text and not (cell.given_as_number or cell.role)]
    # Tags show how their table writes its numbers.
    tagged = (_tagged_readings(cell) for cell in cells if cell.tag and ("," in cell.text or "." in cell.text))
    decimal = decimal or next((mark for readings in tagged if len(readings) == 1 for mark in readings), None)
    texts = dict.fromkeys(cell.text for cell in cells if not cell.tag and _DIGIT.search(cell.text))
    written = {text: own for text in texts if (own := _written(text))}
    is_settled = decimal or any(len(own.readings) == 1 for own in written.values())
    doubtful = None if is_settled else next((text for text, own in written.items() if own.is_ambiguous), None)
    mark = decimal or _settle(written, grid)
    spaced = {text for text, own in written.items() if " " in own.match["digits"]}
    # Beside "1,415", "640 585" may be two numbers that have run into one cell.
    separator = re.compile(r"\d,\d{3}" if mark == "point" else r"\d\.\d{3}")
    run_together = spaced if spaced and any(separator.search(cell.text) for cell in cells) else set()

    def settled(cell: CellValue) -> CellValue:
        if cell.given_as_number or cell.role:
            return cell
        if cell.tag:
            return _as_tagged(cell)
        if not (own := written.get(cell.text)):
            return cell
        if cell.text in run_together:
            return left_out(cell, "each may be two numbers in one cell")
        if digits := own.readings.get(mark):
            return _in_usual_notation(cell, own.match, digits)
        # Left out and reported, rather than read with the decimal point that the table does not use.
        return left_out(cell) if mark == "comma" else cell

    unusual = {cell.text for cell in cells if mark == "comma" or not _is_usual(cell)}
    rows = [
        row
        if unusual.isdisjoint(texts_of(row))
        else [row[0], *(settled(c) if c.text in unusual else c for c in row[1:])]
        for row in grid
    ]
    return rows, Notation(mark, bool(spaced - run_together), doubtful)


def readings_of(digits: str) -> dict[str, str]:
    """The number in the usual notation, for each decimal mark under which it is one."""
    if digits.isdigit():
        return dict.fromkeys(DECIMALS, digits)
    readings = {}
    for decimal, form in _FORMS.items():
        if match := form.fullmatch(digits):
            whole = f"{int(''.join(filter(str.isdigit, match[1]))[:40]):,}" if match[2] else match[1]
            readings[decimal] = f"{whole}.{match[3]}" if match[3] else whole
    return readings


@lru_cache(maxsize=4096)
def _written(text: str) -> _Written | None:
    match = _CELL.fullmatch(text)
    if not match and (match := _WITH_UNIT.fullmatch(text)) and not parse_cell(_with_digits(match, "1")):
        return None
    return _Written(match, readings) if match and (readings := readings_of(match["digits"])) else None


def _is_usual(cell: CellValue) -> bool:
    return cell.quantity is not None and _USUAL.fullmatch(cell.text) is not None


def _with_digits(match: re.Match[str], digits: str) -> str:
    return match.string[: match.start("digits")] + digits + match.string[match.end("digits") :]


def _in_usual_notation(cell: CellValue, match: re.Match[str], digits: str) -> CellValue:
    """The cell with `digits` for its own, its signs in front and no footnotes."""
    if match.re is _WITH_UNIT:
        text = _with_digits(match, digits)
        return cell_with(text, parse_cell(text))._replace(tag=cell.tag, address=cell.address)
    suffix, currency = usual_suffix(match["suffix"] or "")
    currency = (match["currency"] or match["unit"] or currency)[-1:]
    if currency and currency not in "$€£¥":
        currency = "¤"
    minus = "-" if match["minus"] else ""
    before = re.sub("[‐‑‒]", "-", f"{minus}{match['before']}{currency}{match['signs']}")
    after = (match["gap"] + suffix + match["after"]).rstrip() + match["close"]
    text = before + digits + after
    if text == cell.text:
        return cell
    # A bracket needs its partner, and only one may follow a suffix.
    if ("(" in before) != (")" in after) or (suffix and after.partition(suffix)[2].count(")") > 1):
        return cell_with(text, None)._replace(tag=cell.tag, address=cell.address)
    return cell_with(text, quantity_from_parts(digits, is_negative(before), suffix, currency))._replace(
        tag=cell.tag, address=cell.address
    )


def _tagged_readings(cell: CellValue) -> dict[str, str]:
    """The readings that give its tag's value."""
    if not (cell.tag and (own := _written(cell.text))):
        return {}
    shown = abs(cell.tag.value).scaleb(-cell.tag.scale)
    return {mark: digits for mark, digits in own.readings.items() if Decimal(digits.replace(",", "")) == shown}


def _as_tagged(cell: CellValue) -> CellValue:
    own, digits = _written(cell.text), next(iter(_tagged_readings(cell).values()), None)
    return _in_usual_notation(cell, own.match, digits) if own and digits else cell


def _settle(written: dict[str, _Written], grid: Grid) -> str:
    # Cells by the only decimal mark that fits them, or by their one separator if both fit.
    cells: dict[str, list[str]] = defaultdict(list)
    for text, own in written.items():
        if len(own.readings) == 1:
            cells[next(iter(own.readings))].append(text)
        elif own.is_ambiguous:
            cells["," if "." in own.readings["comma"] else "."].append(text)
    points, commas = len(cells["point"]), len(cells["comma"])
    if points > commas or not (commas or (cells["."] and not cells[","])):
        return "point"
    # One slip such as "12,5" must not turn every 18,400 into 18.4.
    if commas > points and commas + len(cells["."]) >= len(cells[","]):
        return "comma"
    # A rate of "2.875%" is not in the thousands.
    if (not commas and all("%" in text for text in cells["."])) or _are_strays(cells["comma"], cells[","], grid):
        return "point"
    examples = " and ".join(f'"{cells[kind][0]}"' for kind in ("comma", "point", ",", ".") if cells[kind])
    raise ValueError(
        f"The table's numbers, such as {examples}, may have decimal points or decimal commas; say which with "
        '--decimal point or --decimal comma (decimal="point" in Python).'
    )


def _are_strays(commas: list[str], grouped: list[str], grid: Grid) -> bool:
    """Whether the cells that seem to have decimal commas are references such as "2,3", among amounts such as 6,652."""
    if not grouped or not all(map(_REFERENCES.fullmatch, commas)):
        return False
    if len(grouped) >= 10 * len(commas) or any(text.lstrip("(-").startswith(("$", "£")) for text in grouped):
        return True
    # References have a column of their own, where the others are small whole numbers.
    strays = set(commas)
    columns = {index for row in grid for index, cell in enumerate(row) if cell.text in strays}
    others = [row[index].text for row in grid for index in columns if row[index].is_amount]
    whole = [text for text in others if text not in strays]
    return bool(whole) and all(re.fullmatch(r"\(?\d\d?\)?", text) for text in whole)
