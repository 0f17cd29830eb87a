"""What a label or a header says that its figures are: shares, amounts per share, counts or rates."""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["money", "per share", "shares", "count", "rate", ""]

# The patterns read text in lower case.
_HINT = re.compile(
    r"share|per|grant|price|outstanding|ps\b|number|no\.|#|count|dilut|denominator|rat[ei]|\((?:x|times|units)\)|fte"
    r"|days|d[spi]o\b|multiple"
)
_EXCEPTION = re.compile(r"\b(?:except|other than)\b.*|\(see [^()]*\)")
_PER_SHARE = re.compile(
    r"\bper[ -](?:[\w-]+ ){0,4}?(?:share|unit|ads|option)\b|/ ?share\b|\b[ed]ps\b|\b(?:exercise|share) price"
    r"|\bper (?:[\w-]+ ){0,4}shares\b|\baverage grant[ -]date fair value"
)
# "Dividends ($1.20 per share)" and "Profit used for earnings per share" are whole amounts.
_PER_SHARE_ASIDE = re.compile(
    r"(?:[$€£] ?[\d.]+|\d ?(?:¢|p|cents?|pence))\)? per\b|[$€£] ?[\d.]+ (?:par|stated)|par value\b.*\d"
    r"|per share\W{1,4}(?:of )?[$€£] ?\d|^numerator"
    r"|\b(?:income|earnings|profits?|loss)\b.*\b(?:used (?:in|for|to)|purposes? of|numerator|on which"
    r"|for (?:basic|diluted|comput|calcul)\w*)\b.*(?:per|eps)"
)
_SHARES = re.compile(
    r"\b(?:number of|no\. of|weighted|average|basic|diluted)\b.*\b(?:shares|common stock outstanding)\b"
    r"|\bshares\b(?: of [\w ]{1,20})?[\s,:–—-]*\(?(?:outstanding|used|in issue|basic|diluted|for (?:basic|diluted))"
    r"|\(in shares\)|\(shares\)|\bshare count|\boutstanding (?:\w+ )?shares|^denominator|^shares\W*(?:\(.*\))?$"
    r"|\b(?:number|no\.) of (?:[\w-]+ ){0,3}(?:options|awards|warrants|rights|securities|[rp]sus|stock units)\b"
    r"|\bweighted[ -]average (?:[\w-]+ ){0,3}outstanding|\b(?:dilutive|incremental) (?:\w+ ){0,3}shares"
)
# A line of equity says how many shares there are, and holds their value.
_SHARES_ASIDE = re.compile(
    r"\d(?: million| billion)? (?:\w+ ){0,2}shares|\b(?:par value|at cost|authori[sz]ed\b.*\d)|\b(?:price|value|cost)\b"
    r"|^(?:net )?(?:income|loss|earnings|profit)\b.*\b(?:attributable|allocated|available)\b(?!.*\bper\b)"
)
_COUNT = re.compile(
    r"^(?:[\w-]+ ){0,2}(?:number|no\.|#) of\b"
    r"|\b(?:head ?count|ftes?)\b(?! (?:cost|expense|basis|adjust|related))(?![)-])"
    r"|\w count\b|\((?:number|no\.|#|units|count)\)"
)
_RATE = re.compile(
    r"^(?:(?!at |of |in |on |from )[\w/-]+ ){0,3}(?:ratio|multiple"
    r"|(?:tax|growth|discount|exchange|churn|occupancy) rate)\W*$"
    r"|\((?:x|times|(?:in )?days)\)|^d[spi]o$"
    r"|^(?:average )?days['’]? (?:of |in )?(?:sales|inventor|(?:accounts )?(?:payable|receivable)|cash|supply)"
    r"|\b(?:debtor|creditor|inventory|stock|receivable|payable|working capital)s? days\W*$"
)
_COUNTED_THINGS = re.compile(
    r"(?:(?:total|average|active|new|open|(?:full|part)[ -]time|equivalent|permanent|temporary|retail|operating"
    r"|owned|leased|franchised|company[ -](?:owned|operated)) ){0,3}"
    r"(?:employees|people|stores|shops|outlets|restaurants|branches|locations|sites|offices|hotels|rooms|clinics"
    r"|warehouses|customers|clients|members|subscribers|users|units (?:sold|shipped|produced)|full[ -]time equivalents)"
    r"(?: open(?:ed)?| closed| employed| served| operated| in operation)?"
    r"(?:,? \(?(?:at|end of|year[ -]end|period[ -]end)\b.*)?"
    # Alone, "Aircraft" and "Vehicles" are lines of fixed assets.
    r"|(?:[\w-]+ ){1,2}in (?:the )?(?:\w+ )?fleet(?:,? \(?(?:at|end of)\b.*)?|fleet size"
    r"|(?:\w+ )?(?:aircraft|vehicles|vessels|ships|trucks|rigs|homes|cars) (?:in operation|operated|delivered)"
)
_PER = re.compile(r"(?<![\d¢] )(?<!\bas )\bper[ -]((?:[a-z-]+ ?){1,3})")
# An amount for each of these is too small for a table's unit. Sales per store may well be in thousands.
_SMALL_UNIT = re.compile(
    r"\b(?:barrel|bbl|boe|ton|tonne|ounce|oz|pound|lb|kg|kilo\w*|gram|carat|gallon|lit(?:re|er)|bushel|[mb]cfe?|mmbtu"
    r"|[km]wh|foot|ft|met(?:re|er)|sqm|acre|mile|km|hour|minute|night|room|seat|passenger|ticket|visit|order"
    r"|transaction|item|case|user|subscriber|member|capita)\b"
)
_PRICE = re.compile(r"\b(?:price|fare|fee|tariff)\b")


@lru_cache(maxsize=8192)
def named_kind(text: str) -> Kind:
    """The kind is empty where the words do not tell."""
    text = text.lower()
    if not _HINT.search(text):
        return ""
    text = _EXCEPTION.sub("", text)
    per_share, shares = _PER_SHARE.search(text), _SHARES.search(text)
    if per_share and not shares:
        shares = re.search(r"\bshares\b.* (?:in|from|for) ", text[: per_share.start()])
    if shares and not _SHARES_ASIDE.search(text) and not (per_share and per_share[0].endswith("shares")):
        return "shares"
    if per_share:
        return "money" if _PER_SHARE_ASIDE.search(text) else "per share"
    if _COUNT.search(text) and not shares:
        return "count"
    return "rate" if _RATE.search(text) else ""


def names_countable(label: str) -> bool:
    """Whether a label is only the name of things that are counted. "Stores" may yet be a line of revenue."""
    return _COUNTED_THINGS.fullmatch(label.lower()) is not None


def names_unit_amount(label: str, unit_lines: str) -> bool:
    """Whether a label such as "Price per barrel" names an amount for each of something, which has no scale."""
    label = _EXCEPTION.sub("", label.lower())
    if not (per := _PER.search(label)):
        return False
    excepted = {word for clause in _EXCEPTION.findall(unit_lines.lower()) for word in re.findall(r"[a-z]+", clause)}
    unit = per[1].split()[0]
    is_price = _PRICE.search(label[: per.start()]) and unit not in ("annum", "year", "quarter", "month", "the")
    return bool(is_price or _SMALL_UNIT.search(per[1]) or {"per", unit} <= excepted)


@lru_cache(maxsize=256)
def tagged_kind(unit: str) -> Kind:
    """The kind of an XBRL unit."""
    if "/" in unit:
        return "per share" if unit.lower().endswith("/shares") else ""
    if len(unit) == 3 and unit.isupper():
        return "money"
    kinds: dict[str, Kind] = {"shares": "shares", "pure": "rate", "number": "rate", "rate": "rate", "": ""}
    return kinds.get(unit.lower(), "count")
