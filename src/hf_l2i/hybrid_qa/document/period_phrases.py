"""The phrases that periods are written with. Each states a part of one: "six months ended", "June 30", "2025"."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from .quantities import MONTH

# Some of the fields of a `Period`, by name.
Parts = dict[str, Any]

MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_MONTH_COUNTS = {
    word: count
    for count, word in enumerate(
        re.findall(r"\w+", "one two three four five six seven eight nine ten eleven twelve"), 1
    )
}
_WEEK_COUNTS = {
    **{"twelve": 12, "thirteen": 13, "fourteen": 14, "sixteen": 16, "twenty four": 24, "twenty six": 26},
    **{"twenty seven": 27, "thirty six": 36, "thirty nine": 39, "forty": 40, "fifty two": 52, "fifty three": 53},
}

_YEAR = r"(?:19[5-9]\d|20\d\d)"
_ANY_YEAR = rf"(?:{_YEAR}|\d\d)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0[1-9])"
_ANY_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_LAST_DAY = r"(?:2[89]|3[01])"
_DASH = r" ?[-–] ?"
_TH = r"(?:st|nd|rd|th)?"
# Actual, budget, estimate, forecast or plan.
_BASIS = r"([abefp])?"
_ENDED = r"(?:[ -]periods?)?[ -]end(?:ed|ing)(?: on)?"
_FISCAL = r"(?:fy|fiscal(?: years?)?|financial years?)"
_TIME = r"(?:[ T]00:00(?::00)?)?"
_SHORT_YEAR = rf"(?:(?:[-/]|\s?['’])?({_ANY_YEAR}){_BASIS}| ([1-3]\d)(?! [a-z%]))?"
_DAY_AND_MONTH = re.compile(rf"\b({_DAY})[-./]({_DAY})[-./]{_ANY_YEAR}\b")
_YEAR_AND_MONTH = re.compile(rf"\b({_YEAR})[-/]({_MONTH_NUMBER})\b(?![-/]\d)")
_MONTH_AND_NUMBER = re.compile(rf"\b({MONTH})\.?[ -](\d\d?)\b")


class Style(NamedTuple):
    """How a table writes its dates, where one alone could be read in two ways. None is unknown.

    Attributes:
        day_first: Whether 01/02/24 is in February.
        numbered_months: Whether 2011-12 is a month rather than a fiscal year.
        days: Whether "Dec 24" is a day rather than a month of 2024.
    """

    day_first: bool | None = None
    numbered_months: bool = False
    days: bool | None = None


UNKNOWN_STYLE = Style()


class Phrase(NamedTuple):
    parts: Parts
    start: int
    end: int


def style_of(headers: Iterable[str]) -> Style:
    text = " | ".join(header for header in headers if not header.isalnum())
    pairs = [(int(a), int(b)) for a, b in _DAY_AND_MONTH.findall(text)]
    firsts, seconds = {a for a, _ in pairs}, {b for _, b in pairs}
    day_first = None
    if max(firsts | seconds, default=0) > 12:
        day_first = max(firsts) > 12
    elif len(firsts) != len(seconds):
        # Columns step by months far more often than by days.
        day_first = len(firsts) < len(seconds)
    numbered = _YEAR_AND_MONTH.findall(text)
    after_months = _MONTH_AND_NUMBER.findall(text.lower())
    numbers = {number for _, number in after_months}
    days = None
    if any(len(number) == 1 for number in numbers) or ({"30", "31"} == numbers and len(set(after_months)) > 2):
        days = True
    elif len(numbers) == 1 and len(set(after_months)) > 2:
        days = False
    return Style(day_first, any((int(year) + 1) % 100 != int(month) for year, month in numbered), days)


@lru_cache(maxsize=8192)
def find_phrases(text: str, style: Style = UNKNOWN_STYLE) -> tuple[Phrase, ...]:
    phrases = []
    for match in _ANY_FORM.finditer(text) if _HINT.search(text.lower()) else ():
        pattern, read = _FORMS[int(str(match.lastgroup)[1:])]
        own = pattern.match(text, match.start())
        assert own
        if parts := {name: value for name, value in read(own, style).items() if value is not None}:
            phrases.append(Phrase(parts, *match.span()))
    return tuple(phrases)


def _year(digits: str | None) -> int | None:
    if not digits:
        return None
    return int(digits) if len(digits) == 4 else int(digits) + (1900 if int(digits) >= 80 else 2000)


def _month(name: str) -> int:
    return MONTH_NAMES.index(name[:3].title()) + 1


def _basis(letter: str | None) -> str | None:
    return letter.upper() if letter else None


def _numeric_date(match: re.Match[str], style: Style) -> Parts:
    first, second, year = int(match[1]), int(match[3]), _year(match[4])
    day_first = first > 12 if max(first, second) > 12 or first == second else style.day_first
    if day_first is None and match[2] != ".":
        # Only the year is certain.
        return {"year": year, "months": 0}
    day, month = (second, first) if day_first is False else (first, second)
    return {"year": year, "month": month, "day": day} if month <= 12 else {}


def _year_and_number(match: re.Match[str], style: Style) -> Parts:
    year, number = int(match[1]), int(match[2])
    if number == (year + 1) % 100 and not (style.numbered_months and number <= 12):
        return {"fiscal_year": year + 1, "basis": _basis(match[3])}
    return {"year": year, "month": number} if 1 <= number <= 12 else {}


def _month_and_number(match: re.Match[str], style: Style) -> Parts:
    """In "Dec 24" the number may be a day or a year."""
    name, gap, number = match[1], match[2], int(match[3])
    before, after = match.string[max(0, match.start() - 8) : match.start()], match.string[match.end() :][:8]
    if not 1 <= number <= 31 or "'" in gap or "’" in gap or match[4]:
        is_day = False
    elif len(match[3]) == 1 or re.match(rf",?\s?{_YEAR}|,$", after):
        is_day = True
    elif style.days is not None:
        is_day = style.days
    elif " " not in gap:
        is_day = False
    else:
        is_day = len(name) > 4 or not 13 <= number <= 27 or re.search(r"end(?:ed|ing) $", before, re.I) is not None
    return {"month": _month(name), "basis": _basis(match[4])} | (
        {"day": number} if is_day else {"year": _year(match[3])}
    )


def _lone_month(match: re.Match[str], _: Style) -> Parts:
    """The words "may" and "march" are months only where no verb could stand."""
    name, before, after = (
        match[1],
        match.string[max(0, match.start() - 24) : match.start()],
        match.string[match.end() :],
    )
    if name.lower() in ("may", "march", "mar") and not re.match(rf",? (?:of )?(?:{_YEAR}|fy)", after, re.IGNORECASE):
        if re.match(r" (?:be|have|not|i|we|you|it|the)\b", after, re.IGNORECASE) and not _BEFORE_MONTH.search(before):
            return {}
        if name.islower() and (before or after) and not _BEFORE_MONTH.search(before):
            return {}
    return {"month": _month(name)}


def _part(letter: str, number: str | int, year: str | None = None, basis: str | None = None) -> Parts:
    months = 3 if letter[0].lower() == "q" else 6
    parts = {"months": months, "number": int(number), "year": _year(year), "basis": _basis(basis)}
    return parts if months * int(number) <= 12 else {}


def _span(first: int, last: int, day: str | None, year: str | None) -> Parts:
    """From the start of one month to the end of another."""
    return {"months": (last - first) % 12 + 1, "month": last, "day": int(day) if day else None, "year": _year(year)}


def _month_count(match: re.Match[str], _: Style) -> Parts:
    return {"months": _MONTH_COUNTS.get(match[1].lower()) or int(match[1])}


def _week_count(match: re.Match[str], _: Style) -> Parts:
    weeks = _WEEK_COUNTS.get(match[1].lower().replace("-", " ")) or int(match[1])
    # Retailers' quarters run from 12 to 17 weeks.
    return {"months": 3 * round(weeks / 13) or max(1, round(weeks / 4.35)), "weeks": weeks}


_BEFORE_MONTH = re.compile(
    rf"\b(?:in|for|of|from|to|through|until|since|during|between|by|than|vs\.?|versus|{MONTH}(?:,| and| or)) $", re.I
)
_WEEKS = "|".join(_WEEK_COUNTS).replace(" ", "[ -]")
_Read = Callable[[re.Match[str], Style], Parts]
# Where several forms fit, the first is taken.
_WRITTEN: list[tuple[str, _Read]] = [
    # Jan-Mar 2024, 1 Jan - 30 Jun 2024, January 1 - June 30, 01.01.-31.03.2024, 1-6/2024
    (
        rf"(?:0?1(?:st)? )?({MONTH})\.?{_DASH}(?:({_LAST_DAY}){_TH} )?({MONTH})(?:\.? ({_YEAR})|[ -]['’]?([12]\d))?",
        lambda m, _: _span(_month(m[1]), _month(m[3]), m[2], m[4] or m[5]),
    ),
    (
        rf"({MONTH})\.? 1{_DASH}({MONTH})\.? ({_LAST_DAY})",
        lambda m, _: _span(_month(m[1]), _month(m[2]), m[3], None),
    ),
    (
        rf"0?1\.({_ANY_MONTH_NUMBER})\.?{_DASH}({_LAST_DAY})\.({_ANY_MONTH_NUMBER})\.({_ANY_YEAR})",
        lambda m, _: _span(int(m[1]), int(m[3]), m[2], m[4]),
    ),
    (
        rf"({_ANY_MONTH_NUMBER})[-–]({_ANY_MONTH_NUMBER})/({_YEAR})",
        lambda m, _: _span(int(m[1]), int(m[2]), None, m[3]),
    ),
    # 2024-12-31, 31.12.2024, 12/31/24
    (
        rf"({_YEAR})[-./](1[0-2]|0?[1-9])[-./]({_DAY}){_TIME}",
        lambda m, _: {"year": int(m[1]), "month": int(m[2]), "day": int(m[3])},
    ),
    (rf"({_DAY})([-./])({_DAY})[-./]({_ANY_YEAR}){_TIME}", _numeric_date),
    # FY2024/25, 2024/2025, 2024/25, 2024-01, 202401, 01/2024
    (
        rf"{_FISCAL} ?{_ANY_YEAR}[-/–]({_YEAR}(?<=/....)|\d\d){_BASIS}",
        lambda m, _: {"fiscal_year": _year(m[1]), "basis": _basis(m[2])},
    ),
    (
        rf"({_YEAR})/({_YEAR})",
        lambda m, _: {"fiscal_year": int(m[2])} if int(m[2]) == int(m[1]) + 1 else {"compared": True},
    ),
    (rf"({_YEAR})[-/–](\d\d){_BASIS}", _year_and_number),
    (rf"({_YEAR})[m.]?({_MONTH_NUMBER})", lambda m, _: {"year": int(m[1]), "month": int(m[2])}),
    (rf"(1[0-2]|0?[1-9])[-./]({_YEAR})", lambda m, _: {"year": int(m[2]), "month": int(m[1])}),
    # 31-Dec-24, 31 December, Dec 2024, Dec-24, December 31, Dec
    (
        rf"({_DAY}){_TH}(?:[ -]?| of |\. )({MONTH})(?:[ -](\d\d)(?![,.]?\d)|({_YEAR}))?",
        lambda m, _: {"day": int(m[1]), "month": _month(m[2]), "year": _year(m[3] or m[4])},
    ),
    (
        rf"({MONTH})\.?[-/ ]?({_YEAR}){_BASIS}",
        lambda m, _: {"month": _month(m[1]), "year": int(m[2]), "basis": _basis(m[3])},
    ),
    (rf"({MONTH})\.? ({_DAY})(?:st|nd|rd|th)", lambda m, _: {"month": _month(m[1]), "day": int(m[2])}),
    (rf"({MONTH})(\.? ?['’]?|[-/])(\d\d?){_BASIS}(?!,\d{{3}}\b|\.\d| ?%)", _month_and_number),
    (rf"({MONTH})", _lone_month),
    # 2024Q1, Q1, Q4'24, 4Q24, H1, first quarter, Quarter 1, 9M24
    (rf"({_YEAR})-?([qh])([1-4])", lambda m, _: _part(m[2], m[3], m[1])),
    (rf"([qh])([1-4])(?:(?=fy)|{_SHORT_YEAR})", lambda m, _: _part(m[1], m[2], m[3] or m[5], m[4])),
    (rf"([1-4])([qh])(?:(?=fy)|{_SHORT_YEAR})", lambda m, _: _part(m[2], m[1], m[3] or m[5], m[4])),
    (
        rf"(?:fiscal )?({'|'.join(_ORDINALS)})[ -](?:fiscal )?(quarter|qtr|half)(?:[ -]year)?(?:{_ENDED})?",
        lambda m, _: _part(m[2], _ORDINALS[m[1].lower()]),
    ),
    (rf"hy ?['’]?({_ANY_YEAR})", lambda m, _: _part("h", 1, m[1])),
    (r"(?:quarter|qtr)\.? ?([1-4])", lambda m, _: _part("q", m[1])),
    (rf"(3|6|9|12)m(?: ?({_YEAR})|(\d\d))", lambda m, _: {"months": int(m[1]), "year": _year(m[2] or m[3])}),
    # FY24, fiscal 2024, F19, CY2024, 2024E, 2023.0
    (
        rf"(?:{_FISCAL} ?['’-]?|f)({_ANY_YEAR}){_BASIS}(?:(?=[qh][1-4])|(?![,.]\d))",
        lambda m, _: {"fiscal_year": _year(m[1]), "basis": _basis(m[2])},
    ),
    (rf"(?:cy ?|calendar (?:year )?)({_ANY_YEAR})", lambda m, _: {"year": _year(m[1])}),
    (
        rf"(?:(?:full[ -])?year )?({_YEAR})(?:\.0|{_BASIS})(?![,.]\d{{1,3}}\b| ?%)",
        lambda m, _: {"year": int(m[1]), "basis": _basis(m[2])},
    ),
    # Year 2, Month 14
    (r"(?:year|yr\.?|y(?=\d)) ?(\d\d?)(?![,.]\d| ?%)", lambda m, _: {"months": 12, "number": int(m[1])}),
    (r"(?:month|period) ?(\d{1,3})(?![,.]\d| ?%)", lambda m, _: {"months": 1, "number": int(m[1])}),
    # Lengths
    (r"ytd|year[ -]to[ -]date", lambda m, _: {"months": 12, "basis": "YTD"}),
    (r"[lt]tm|(?:trailing|last) (?:twelve|12) months(?: ended)?", lambda m, _: {"months": 12, "basis": "TTM"}),
    (
        rf"(?:first |fiscal )?({'|'.join(_MONTH_COUNTS)}|1[0-8]|[1-9])[ -](?:fiscal )?(?:months?|mos?|mths?)"
        rf"(?:\.?{_ENDED})?",
        _month_count,
    ),
    (rf"({_WEEKS}|[1-5]\d|[4-9])[ -](?:weeks?|wks?)(?:\.?{_ENDED})?", _week_count),
    (rf"half[ -]years?(?:{_ENDED})?", lambda m, _: {"months": 6}),
    (rf"(?:fiscal )?(?:quarter(?:s|ly)?|qtr\.?){_ENDED}", lambda m, _: {"months": 3}),
    (rf"month{_ENDED}", lambda m, _: {"months": 1}),
    (r"as (?:of|at)|(?:fiscal )?year[ -]end|end of", lambda m, _: {"months": 0}),
    (
        rf"(?:(?:fiscal|financial) )?years?(?:{_ENDED}| to(?= \d\d? | {MONTH} \d))|fiscal years?",
        lambda m, _: {"months": 12},
    ),
]
# A phrase is whole words, though "Q2FY25" and "FY25Q2" are two phrases each.
_START, _END = r"(?:(?<![\w$€£])|(?<=[\dqh])(?=fy)|(?<=\d)(?=[qh][1-4]))", r"(?:(?![^\W_])|(?=fy\d|[qh][1-4]))"
_FORMS = [(re.compile(f"(?:{pattern}){_END}", re.IGNORECASE), read) for pattern, read in _WRITTEN]
_ANY_FORM = re.compile(
    rf"{_START}(?<!\d\.)(?:{'|'.join(f'(?P<f{n}>{form})' for n, (form, _) in enumerate(_WRITTEN))}){_END}",
    re.IGNORECASE,
)
# Most labels name no period, and this tells so sooner.
_HINT = re.compile(
    rf"\d|\b(?:{MONTH}|years?|months?|mos?|mths?|weeks?|wks?|quarter\w*|qtr|half|ytd|[lt]tm|as (?:of|at)|end)\b"
)
