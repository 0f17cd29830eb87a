"""The figures that a page tags with inline XBRL."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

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


class _Context(NamedTuple):
    start: date | None
    end: date
    dimensions: tuple[tuple[str, str], ...]


class TagReader:
    """Contexts and units are read as figures first refer to them."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self._resources: dict[str, Any] | None = None
        self._contexts: dict[str, _Context | None] = {}
        self._units: dict[str, str] = {}

    def read(self, figure: Any, shown: str) -> Tag | None:
        """None if the tag is broken, or its context is in another file."""
        get = figure.get
        context_id, unit_id, scale = get("contextref", ""), get("unitref", ""), get("scale", "0")
        if self._resources is None:
            lists = self._root.iter(figure.tag.replace(FIGURE, ":resources"))
            self._resources = {entry.get("id"): entry for entries in lists for entry in entries}
        if context_id not in self._contexts:
            self._contexts[context_id] = _context(self._resources.get(context_id))
        if unit_id not in self._units:
            self._units[unit_id] = _unit(self._resources.get(unit_id))
        context = self._contexts[context_id]
        digits = _digits(shown, get("format", ""))
        if digits is None and get("xsi:nil") in ("true", "1"):
            digits = "0"
        if context is None or digits is None or not _SCALE.fullmatch(scale):
            return None
        value = Decimal(digits).scaleb(int(scale))
        return Tag(get("name", ""), -value if get("sign") == "-" else value, int(scale), self._units[unit_id], *context)


def _digits(shown: str, number_format: str) -> str | None:
    """The number with a decimal point and no grouping. Each edition of the formats spells their names its own way."""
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
            dimensions.append((element.get("dimension", ""), member.strip()))
    try:
        start = date.fromisoformat(days["startdate"]) if "startdate" in days else None
        return _Context(start, date.fromisoformat(days.get("enddate") or days["instant"]), tuple(sorted(dimensions)))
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


def _named(resource: Any) -> Iterator[tuple[str, Any]]:
    for element in () if resource is None else resource.iterdescendants():
        yield element.tag.rpartition(":")[2], element
