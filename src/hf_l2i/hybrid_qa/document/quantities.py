"""Numbers as financial documents write them: signs, separators, currencies and scale words."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from .number_words import IN_WORDS, value_of_words

SCALES = ("", "thousand", "million", "billion", "percent")
# Lakh and crore come first, so that code which takes the last unit that fits a size never picks them.
_POWERS = {"lakh": 5, "crore": 7, "": 0, "thousand": 3, "million": 6, "billion": 9}
MULTIPLIERS = {scale: Decimal(10**power) for scale, power in _POWERS.items()}

_SCALE_SUFFIXES = {
    **dict.fromkeys(("k", "grand", "thousand", "thousands"), "thousand"),
    **dict.fromkeys(("m", "mm", "mn", "mil", "mln", "million", "millions"), "million"),
    **dict.fromkeys(("b", "bn", "billion", "billions"), "billion"),
    **dict.fromkeys(("lakh", "lakhs", "lac", "lacs"), "lakh"),
    **dict.fromkeys(("cr", "crore", "crores"), "crore"),
}

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_CURRENCY = r"(?:(?:US|NT|HK|A|C|S)?[$€£¥₹¤]|(?:RMB|USD|EUR|GBP|HKD|CHF)(?=[\s\d(]))"
# Longer runs of digits are codes, not amounts, and would overflow a result's floats.
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,21})(?:\.\d{1,30})?|\.\d{1,30}"
_SCALE_WORD = r"(?:thousand|million|billion|lakh|lac|crore)s?|grand|mil|mln|mn|mm|bn"
_PERCENT = r"%(?:\s?points?\b)?|(?:percentage\s)?points?\b|per\s?cent\b|pct\b|pp\b|p?pts?\b\.?"
_BASIS_POINTS = r"bps?\b|basis\spoints?\b"

_CELL = re.compile(
    rf"""(?P<before>(?:{_CURRENCY}|[\s(+\-−–])*)
    (?P<digits>{_DIGITS})
    (?P<after>[\s)]*)
    (?:(?P<percent>{_PERCENT})|(?P<points>{_BASIS_POINTS})|(?P<scale>{_SCALE_WORD}|[kmb])
       |[pcx€£$]|cents?|(?:year|month|day|week)s?)?
    (?P<close>\s*\))?
    (?:\s*(?:\*|\(\w\)))*""",
    re.VERBOSE | re.IGNORECASE,
)
# Nearly every cell of a filing, which is read without the cost of `_CELL`.
_USUAL = re.compile(rf"(?P<currency>\$?)(?P<open>\()?(?P<digits>{_DIGITS})(?(open)\))")
_DASH = re.compile(rf"(?:{_CURRENCY})?\s*(?:[-−–—]+|nil)\s*(?P<percent>%)?", re.IGNORECASE)
_IN_TEXT = re.compile(
    rf"""(?<![\w.])
    (?P<before>(?:(?<![%)])[-−–+]|(?:negative|minus)\s)?(?:\(?(?:(?P<rupees>₹|Rs\.?|INR)|{_CURRENCY})\s*)?\(?(?:(?<![%)])[-−])?)
    (?P<digits>(?-x:{IN_WORDS})|{_DIGITS})
    (?P<after>\))?
    (?:\s?(?P<percent>{_PERCENT})
      |\s?(?P<points>{_BASIS_POINTS})
      |\s?(?(rupees)(?P<crore>cr)\b|(?!))
      |(?:-|\s*)(?P<aside>\(in\s)?(?P<scale>{_SCALE_WORD})\b(?(aside)\))
      |(?:\s?[$€£]|\s(?=(?-i:[kKmMB])\b))?(?P<letter>[kmb])\b
      |(?:x|p|c)\b
      |(?![^\W_]|[.,]\d))""",
    re.VERBOSE | re.IGNORECASE,
)
_UNREADABLE = re.compile(
    r"\b\d+,\d{1,2}\b[\d,]*|\b\d{1,3}(?:\.\d{3})+,\d+|\b\d[\d.]*e[+-]?\d+\b|\S+\s(?:trillion|lakh\scrore)\b"
    r"|(?:\d[.,]\d+|\d{3}|\bfew|\bseveral|\bhalf)\shundred\b|\b\d[\d.,]*\s?[dc]r\b",
    re.IGNORECASE,
)
# Without rupees, "500 cr" may be a credit.
_CRORE = re.compile(r"(?:₹|\bRs\.?|\bINR)\s*\d+(?:,\d{3})*(?:\.\d+)?\s?cr\b", re.IGNORECASE)
_READABLE_DIGITS = re.compile(_DIGITS)
_CURRENCY_SIGN = re.compile("[$€£¥₹¤]")
_YEAR = re.compile(r"19[89]\d|20\d\d")
# In brackets, a later one is more likely a negative amount.
_NEAR_YEAR = re.compile(r"19[89]\d|20[0-4]\d")
_MONTH_BEFORE = re.compile(rf"\b{MONTH}\.?\s$", re.IGNORECASE)
_MONTH_AFTER = re.compile(rf"\s{MONTH}\b", re.IGNORECASE)
# In capitals only, since "Maud" is no million Australian dollars.
CURRENCY_CODES = "SEK|NOK|DKK|ISK|PLN|CZK|HUF|CHF|JPY|CNY|AUD|NZD|HKD|SGD|INR|ZAR|BRL|MXN"
_CODE = rf"(?-i:{CURRENCY_CODES})"
_BEFORE_SCALE = rf"(?:\b(?:{_CODE}|(?-i:CAD))\s?['’]?|\b(?-i:R|RM|N|Rs|KSh)\s?['’]|¥\s?)"
# "EUR 1,000" is an amount, unless it stands alone, in brackets or after "in".
_ONE_THOUSAND = (
    rf"(?:(?:^|\(|\bin\s)(?:{_CODE}|usd|eur|gbp|cad)|(?:\bin|(?:^|\()x)\s[$€£]?)\s?1[\s,.'’]?000(?=\)|$)"
    rf"|(?:^|\(|\bin\s)1[\s,.'’]?000\s(?:{_CODE}|usd|eur|gbp|cad)(?=\)|$)"
)
# Each scale's words, which declare a unit unless they follow an amount ("over 5 million"), and its signs, as in "£m".
_SCALE_NOTES = {
    "thousand": (
        r"thousands?|000['’]?s|(?:\(|in |usd ?|eur ?|gbp ?)000\)?|\(k\)|k(?:[$€£]|usd|eur)|\btsd|\bt(?:€|eur|chf|usd)"
        rf"|\b[kt]{_CODE}|\b{_CODE} ?000|\btkr",
        rf"[$€£'’‘]\s?000s?|(?:[$€£]|usd|eur|gbp)\s?k|{_BEFORE_SCALE}k|{_ONE_THOUSAND}",
    ),
    "million": (
        rf"millions?|\bmio|m(?:[$€£]|usd|eur)|\(m[mn]?\)|\bm(?:{_CODE}|gbp|kr)",
        rf"(?:(?:[$€£]|usd|eur|gbp|rmb)\s?['’]?|{_BEFORE_SCALE})(?:m|mm|mn)|(?:^|\()(?-i:Rm)(?=\)|$)",
    ),
    "billion": (rf"billions?|\bmrd|\(bn\)|\bbn?{_CODE}", rf"(?:[$€£]|usd|eur|gbp)\s?(?:b|bn)|{_BEFORE_SCALE}bn"),
    "lakh": (r"\b(?:lakh|lac(?=s))s?", r"(?:₹|\brs\.?|\binr|\bin)\s?lac"),
    # Alone, "Cr" may head a column of credits.
    "crore": (r"\bcrores?", r"(?:₹|\brs\.?|\binr|\bin)\s?crs?"),
}
# Far quicker to rule out, and part of every note.
_SCALE_HINT = re.compile(
    r"thousand|illion|000|la[kc]|cr|mio|mrd|tsd|\([kmb]|[$€£].?.?[kmb]|[kmt][$€£]|usd|eur|gbp|rmb|cad|¥"
    rf"|{CURRENCY_CODES.lower()}|['’][kmb]|[tm]kr|\brm\b"
)
_SCALE_NOTE = re.compile(
    "|".join(
        rf"(?P<{scale}>(?:(?<!\d)(?<!\d\s)(?:{words})|(?!(?<=\d)['’]){signs})(?![a-z\d]))"
        for scale, (words, signs) in _SCALE_NOTES.items()
    ),
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Quantity:
    """A signed value and its scale, "percent" or one of `MULTIPLIERS`. Only these two are compared.

    "$(1.2) million" is -1.2 and "million".

    Attributes:
        currency: The sign that it is written with, or "".
        in_points: Whether it is a percentage written as points or basis points.
    """

    value: Decimal
    scale: str = ""
    currency: str = field(default="", compare=False)
    in_points: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Mention:
    """A quantity in running text, with half-open character offsets."""

    quantity: Quantity
    start: int
    end: int


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(text) is not None


def is_points(text: str) -> bool:
    """Whether a percentage is written as points or basis points."""
    return re.search(r"point|pp|pt|bp", text, re.IGNORECASE) is not None


def parse_cell(text: str) -> Quantity | None:
    """Read a cell that holds one number, or a dash for zero. Anything else is None."""
    if usual := _USUAL.fullmatch(text):
        value = Decimal(usual["digits"].replace(",", ""))
        return Quantity(-value if usual["open"] else value, "", usual["currency"])
    text = " ".join(text.split())
    if dash := _DASH.fullmatch(text):
        return Quantity(Decimal(0), "percent" if dash["percent"] else "", currency_sign(text))
    match = _CELL.fullmatch(text)
    if not match or ("(" in match["before"]) != (")" in match["after"] or bool(match["close"])):
        return None
    return _quantity(match, is_negative(match["before"]), match["scale"], currency_sign(text))


def quantity_from_parts(digits: str, negative: bool, suffix: str, currency: str) -> Quantity | None:
    """`digits` have a decimal point, and `suffix` is "%", a scale such as "bn", or "". None for too many digits."""
    if not _READABLE_DIGITS.fullmatch(digits):
        return None
    value = Decimal(digits.replace(",", ""))
    scale = "percent" if suffix == "%" else _SCALE_SUFFIXES.get(suffix.casefold(), "")
    return Quantity(-value if negative else value, scale, currency)


def is_negative(signs: str) -> bool:
    """Whether what stands before a cell's digits makes it negative."""
    return any(mark in signs for mark in "(-−–")


def currency_sign(text: str) -> str:
    match = _CURRENCY_SIGN.search(text)
    return match[0] if match else ""


def find_quantities(text: str) -> list[Mention]:
    """Find the numbers in running text. Days of the month are left out; years are not."""
    mentions = []
    for match in _IN_TEXT.finditer(text):
        start, end = match.span()
        if match[0].isdigit() and len(match[0]) <= 2 and _beside_month(text, start, end):
            continue
        before = match["before"]
        opened = "(" in before
        closes_percent = opened and not match["after"] and bool(match["percent"]) and text[end : end + 1] == ")"
        bracketed = opened and (bool(match["after"]) or closes_percent) and not _NEAR_YEAR.fullmatch(match["digits"])
        if bracketed:
            end += closes_percent
        else:
            start += before.startswith("(")
            if match["after"]:
                end = match.end("digits")
        unit_is_inside = bracketed or not match["after"]
        negative = bracketed or any(mark in before.lower() for mark in ("-", "−", "–", "negative", "minus"))
        quantity = _quantity(
            match, negative, match["scale"] or match["letter"] or match["crore"], currency_sign(text[start:end])
        )
        if not unit_is_inside:
            quantity = Quantity(quantity.value, currency=quantity.currency)
        mentions.append(Mention(quantity, start, end))
    return mentions


def unreadable_number(text: str) -> str | None:
    """The first number in a form that `find_quantities` would read wrongly or not at all."""
    match = _UNREADABLE.search(_CRORE.sub("", text))
    return match[0] if match else None


@lru_cache(maxsize=8192)
def stated_scale(text: str) -> str:
    """The scale that a heading or a note declares, as in "(in millions)" or "£'000"; "" if none."""
    match = _SCALE_NOTE.search(text) if _SCALE_HINT.search(text.lower()) else None
    return str(match.lastgroup) if match else ""


def plain(value: Decimal) -> str:
    """Write a number with no exponent, separators or trailing zeros."""
    digits = f"{value:f}"
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    return "0" if digits == "-0" else digits


def _quantity(match: re.Match[str], negative: bool, suffix: str | None, currency: str) -> Quantity:
    digits, scale = match["digits"], _SCALE_SUFFIXES.get((suffix or "").casefold(), "")
    value = value_of_words(digits, scale) if digits[-1].isalpha() else Decimal(digits.replace(",", ""))
    value = -value if negative else value
    if match["points"]:
        return Quantity(value / 100, "percent", currency, in_points=True)
    if match["percent"]:
        return Quantity(value, "percent", currency, is_points(match["percent"]))
    return Quantity(value, scale, currency)


def _beside_month(text: str, start: int, end: int) -> bool:
    return bool(_MONTH_BEFORE.search(text[max(0, start - 12) : start]) or _MONTH_AFTER.match(text, end))
