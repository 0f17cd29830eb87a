"""The figures that a page tags with inline XBRL."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from hf_l2i.hybrid_qa.document.tags import Tag

# An HTML parser gives names in lower case, with whatever prefix the page chose.
FIGURE = ":nonfraction"

_NUMBER = re.compile(r"\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}")
_SCALE = re.compile(r"-?\d\d?")
_GROUPING = re.compile(r"[\s,.'’`´]")
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = {
    **{word: value for value, word in enumerate(_SMALL)},
    **{word: 10 * tens for tens, word in enumerate(_TENS, 2)},
    **dict.fromkeys(("no", "none", "nil", "and"), 0),
}
_POWERS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}


_Dimensions = tuple[tuple[str, str], ...]
_Context = tuple[date | None, date, _Dimensions]
# What many figures share: a tag's fields from its scale on.
_Setting = tuple[int, str, date | None, date, _Dimensions]


class TagReader:
    """Contexts and units are read as figures first refer to them."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self._resources: dict[str, Any] | None = None
        self._contexts: dict[str, _Context | None] = {}
        self._units: dict[str, str] = {}
        self._settings: dict[tuple[str, str, str], _Setting] = {}

    def read(self, figure: Any, shown: str) -> Tag | None:
        """None if the tag is broken, or its context is in another file."""
        get = figure.get
        setting = self._settings.get(key := (get(b"contextref"), get(b"unitref"), get(b"scale", "0")))
        if setting is None and (setting := self._setting(figure, *key)) is None:
            return None
        digits = _digits(shown, get(b"format", ""))
        if digits is None and get(b"xsi:nil") not in ("true", "1"):
            return None
        value = Decimal(digits or 0).scaleb(setting[0])
        return Tag(get(b"name", ""), -value if get(b"sign") == "-" else value, *setting)

    def _setting(self, figure: Any, context_id: str, unit_id: str, scale: str) -> _Setting | None:
        if self._resources is None:
            lists = self._root.iter(figure.tag.replace(FIGURE, ":resources"))
            self._resources = {entry.get(b"id"): entry for entries in lists for entry in entries}
        if context_id not in self._contexts:
            self._contexts[context_id] = _context(self._resources.get(context_id))
        if unit_id not in self._units:
            self._units[unit_id] = _unit(self._resources.get(unit_id))
        if (context := self._contexts[context_id]) is None or not _SCALE.fullmatch(scale):
            return None
        return self._settings.setdefault((context_id, unit_id, scale), (int(scale), self._units[unit_id], *context))


def _digits(shown: str, number_format: str) -> str | None:
    """The number with a decimal point and no grouping. Each edition of the formats spells their names its own way."""
    if "dot-decimal" in number_format and _NUMBER.fullmatch(digits := shown.replace(",", "")):  # Nearly all are.
        return digits
    name = number_format.rpartition(":")[2].replace("-", "")
    if name in ("", "numdotdecimal", "numcommadot", "numspacedot", "numdotdecimalin", "numdotdecimalapos"):
        whole, mark, fraction = shown.partition(".")
    elif name in ("numcommadecimal", "numdotcomma", "numspacecomma", "numcomma", "numcommadecimalapos"):
        whole, mark, fraction = shown.partition(",")
    elif name in ("fixedzero", "zerodash", "numdash"):
        return "0"
    elif name == "numwordsen":
        return _from_words(shown)
    elif name.startswith("numunitdecimal") and (match := re.fullmatch(r"([\d\s.,'’]+)\D+(\d\d?)\D*", shown)):
        whole, mark, fraction = match[1], ".", match[2].zfill(2)  # As in "5 dollars 3 cents".
    else:
        return None
    digits = _GROUPING.sub("", whole) + (f".{fraction.replace(' ', '')}" if mark else "")
    return digits if _NUMBER.fullmatch(digits) else None


def _from_words(shown: str) -> str | None:
    words = re.findall(r"\w+", shown.lower())
    total = group = 0
    for word in words:
        if word in _WORDS:
            group += _WORDS[word]
        elif word == "hundred" and group < 100:
            group *= 100
        elif word in _POWERS:
            total, group = total + group * _POWERS[word], 0
        else:
            return None
    return str(total + group) if words else None


def _context(context: Any) -> _Context | None:
    days, dimensions = {}, []
    for name, element in _named(context):
        if name in ("startdate", "enddate", "instant"):
            days[name] = (element.text or "").strip()[:10]
        elif name in ("explicitmember", "typedmember"):
            member = "".join(element.itertext()) if len(element) else element.text or ""
            dimensions.append((element.get(b"dimension", ""), member.strip()))
    try:
        start = date.fromisoformat(days["startdate"]) if "startdate" in days else None
        return start, date.fromisoformat(days.get("enddate") or days["instant"]), tuple(sorted(dimensions))
    except (KeyError, ValueError):
        return None


def _unit(unit: Any) -> str:
    above: list[str] = []
    below: list[str] = []
    measures = above
    for name, element in _named(unit):
        if name == "unitdenominator":
            measures = below
        elif name == "measure":
            measures.append((element.text or "").strip().rpartition(":")[2])
    return "/".join("*".join(side) for side in (above, below) if side)


def _named(resource: Any) -> list[tuple[str, Any]]:
    return [] if resource is None else [(element.tag.rpartition(":")[2], element) for element in resource.iter()]
