"""A period is a span of dates: how a text names one, and whether it is the one that was asked for."""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .period_phrases import MONTH_NAMES, UNKNOWN_STYLE, Parts, Phrase, Style, find_phrases

# What may stand between the phrases of one period, and between two periods that share a part.
_WITHIN = re.compile(r"[\s,.'’/-]*(?:(?:of|in|for|ended|ending)\s+)?(?:the\s+)?", re.IGNORECASE)
_BETWEEN = re.compile(r"\s*(?:[,–-]|\.\.|,?\s(?:and|or|to|through|vs\.?|versus)\s)\s*(?:the\s+)?", re.IGNORECASE)
_FILLER = re.compile(r"(?:[\W_]|\b(?:the|for|in|at|on|of)\b)*", re.IGNORECASE)
# In "if rent were 2000" and "2000 units" the number is an amount.
_BEFORE_AMOUNT = re.compile(r"(?:\b(?:were|was|is|be|been|by|cost|usd|eur|gbp)|[$€£=+])\s*$", re.IGNORECASE)
_AFTER_AMOUNT = re.compile(r"\s*(?:thousand|million|billion|percent|units|dollars|more|less|higher|lower)\b", re.I)
# The basis of a header that names a year and some part of it that was not understood, such as "2024 Week 5".
PART = "Part of"
# Spans that are no fiscal year, whatever their length.
_RUNNING = ("YTD", "TTM", PART)


@dataclass(frozen=True)
class Period:
    """As much as is stated of a span of dates. None is unknown.

    Attributes:
        months: Its length: 12, 6, 3 or 1, say. 0 is an instant, or a date with no word on what ends there.
        year: With `month` and `day`, when it ends.
        number: Which quarter or half of its year it is; or the 2 of "Year 2" and "Month 2".
        fiscal_year: What its year is called, as in "FY24". "2024/25" is called 2025.
        basis: The letter of "2026E" or "2024A"; or "YTD", "TTM" or `PART`.
        weeks: Its length, if that is stated in weeks.
    """

    months: int = 12
    year: int | None = None
    month: int | None = None
    day: int | None = None
    number: int | None = None
    fiscal_year: int | None = None
    basis: str = ""
    weeks: int | None = field(default=None, compare=False)

    @classmethod
    def between(cls, start: date | None, end: date) -> "Period":
        """With no `start`, the instant at `end`."""
        days = (end - start).days + 1 if start else 0
        # Retailers' quarters run from 12 to 17 weeks.
        months = 3 * round(days / 91) if days >= 84 and days % 7 == 0 else round(days / 30.4)
        return cls(months, end.year, end.month, end.day)

    @property
    def end(self) -> date | None:
        """Its last day, if its year and month are stated."""
        if not (self.year and self.month):
            return None
        last = monthrange(self.year, self.month)[1]
        return date(self.year, self.month, min(self.day or last, last))

    @property
    def named_year(self) -> int | None:
        """The year that a reader would call it by."""
        return self.fiscal_year or self._closing[0]

    @property
    def is_year(self) -> bool:
        """Whether it names a year and nothing more, as "2024" and "FY24" do."""
        return self.months == 12 and not self.month and self.number is None and self.basis not in _RUNNING

    @property
    def closing_month(self) -> int | None:
        """The month that it closes, which for February 1 is January."""
        return replace(self, months=3)._closing[1]

    def is_part_of_year(self, year_end: int | None) -> bool:
        """Whether it is a span other than a whole year. The year to date is whole only in the year's last month."""
        return self.closing_month != (year_end or 12) if self.basis in _RUNNING else 0 < self.months < 12

    @property
    def calendar_months(self) -> tuple[int, ...]:
        """The months that it covers, from 1 to 12. A numbered quarter or half is taken as the calendar's."""
        last = self._closing[1] or (self.number * self.months if self.number and self.months in (3, 6) else None)
        return tuple((month - 1) % 12 + 1 for month in range(last - self.months + 1, last + 1)) if last else ()

    @property
    def order(self) -> tuple[int, int, int, int]:
        """A key that sorts periods by their ends, and the shorter first."""
        month = self.month or (self.number * self.months if self.number is not None else 12)
        return self.year or self.fiscal_year or 0, month, self.day or 31, self.months

    @property
    def label(self) -> str:
        """Such as "FY2024", "Q2 2025", "Dec 2024", "Jun 30, 2025" or "6 months ended Jun 30, 2025"."""
        running = self.basis if self.basis in _RUNNING else ""
        year = str(self.year or "") if self.month else ""
        year = year or (f"FY{self.fiscal_year}" if self.fiscal_year else str(self.year or ""))
        year += self.basis if year and not running else ""
        month = MONTH_NAMES[self.month - 1] if self.month else ""
        day = f"{self.day}{',' if year else ''}" if self.day else ""
        return " ".join(filter(None, (running or self._length_label, month, day, year)))

    def __str__(self) -> str:
        return self.label

    @property
    def _length_label(self) -> str:
        if self.number is not None and not self.month:
            return {3: "Q", 6: "H", 12: "Year "}.get(self.months, "Month ") + str(self.number)
        if not self.months:
            return "" if self.day else "End of"
        if (self.months == 1 and self.month and not self.day) or (
            self.months == 12 and self.named_year and not self.month
        ):
            return ""
        length = f"{self.weeks} weeks" if self.weeks else {1: "Month", 12: "Year"}.get(self.months)
        return (length or f"{self.months} months") + (" ended" if self.month or not self.named_year else "")

    @property
    def _closing(self) -> tuple[int | None, int | None]:
        """The year and month that it closes. A year of 52 weeks may run a few days into the next month."""
        if self.month and self.day and self.day <= 6 and self.months >= 3:
            return (self.year, self.month - 1) if self.month > 1 else (self.year and self.year - 1, 12)
        return self.year, self.month


class Match(IntEnum):
    """LOOSE may be what was meant. It should be taken only if nothing is EXACT and nothing else is LOOSE."""

    NONE = 0
    LOOSE = 1
    EXACT = 2


class PeriodMention(NamedTuple):
    """A period in running text, with half-open character offsets."""

    period: Period
    start: int
    end: int


def period_from(parts: Parts) -> Period:
    """With no length stated, a day is an instant, a month is a month, and a year is a year."""
    default: Parts = {"months": 0 if "day" in parts else 1 if "month" in parts else 12}
    return Period(**default | parts)


@lru_cache(maxsize=4096)
def parse_period(text: str, style: Style = UNKNOWN_STYLE) -> Period | None:
    """The period that a short text names as a whole, such as "Q2 2025" or "six months 2025"."""
    text = " ".join(text.split())
    match _joined(text, style):
        case [Phrase(parts, start, end)] if _FILLER.fullmatch(f"{text[:start]} {text[end:]}"):
            return period_from(parts) if parts != {"months": 0} else None
    return None


def find_periods(question: str) -> list[PeriodMention]:
    """The periods that a question mentions. In "Q1 and Q2 2024" both have the year."""
    phrases = [phrase for phrase in _joined(question, UNKNOWN_STYLE) if _is_period(phrase, question)]
    parts = [dict(phrase.parts) for phrase in phrases]
    listed = [n for n, (a, b) in enumerate(pairwise(phrases)) if _BETWEEN.fullmatch(question, a.end, b.start)]
    for n in listed:
        # "The years ended June 30, 2024 and 2023"
        if "day" in parts[n] and parts[n + 1].keys() in ({"year"}, {"year", "month", "day"}):
            parts[n + 1] = parts[n] | parts[n + 1]
    for n in reversed(listed):
        first, second = period_from(parts[n]), period_from(parts[n + 1])
        if not first.named_year and first.months == second.months and first.order[1] < second.order[1]:
            parts[n] |= {name: parts[n + 1][name] for name in ("year", "fiscal_year") if name in parts[n + 1]}
    return [PeriodMention(period_from(own), p.start, p.end) for own, p in zip(parts, phrases, strict=True)]


def fiscal_year_end(periods: Iterable[Period | None]) -> int | None:
    """The month in which a company's year ends, as its years and its six and nine months to date show."""
    votes = Counter(
        (period.calendar_months[0] - 2) % 12 + 1
        for period in periods
        if period and period.month and period.months in (6, 9, 12) and not (period.basis in _RUNNING or period.number)
    )
    return votes.most_common(1)[0][0] if votes else None


@lru_cache(maxsize=8192)
def match_period(wanted: Period, found: Period | None, year_end: int | None = None) -> Match:
    """How well a cell's period is the wanted one.

    Args:
        year_end: The document's `fiscal_year_end`. Without it, "Q2" is only loosely three months ended June 30.
    """
    if found is None:
        return Match.NONE
    if wanted.number is not None and wanted.months in (3, 6) and found.month and found.number is None:
        return min(_match_basis(wanted, found), _match_numbered(wanted, found, year_end))
    if found.number is not None and found.months in (3, 6) and wanted.day and not found.month:
        return min(_match_basis(wanted, found), _match_numbered(found, wanted, year_end))
    if wanted.month and found.is_year and year_end not in (None, wanted.closing_month):
        return Match.NONE
    return min(_match_basis(wanted, found), _match_year(wanted, found, year_end), _match_span(wanted, found))


def _match_basis(wanted: Period, found: Period) -> Match:
    if wanted.basis == found.basis:
        return Match.EXACT
    if found.basis == PART:
        return Match.NONE
    if wanted.basis == "YTD" and not found.basis:
        return Match.LOOSE
    if wanted.basis in _RUNNING or (wanted.basis and found.basis):
        return Match.NONE
    return Match.LOOSE if wanted.basis or found.basis in _RUNNING else Match.EXACT


def _match_year(wanted: Period, found: Period, year_end: int | None) -> Match:
    if not wanted.named_year:
        return Match.LOOSE if found.named_year else Match.EXACT
    if not found.named_year:
        # "March 2024" may be a column "March", but "2024" is no evidence of that.
        return Match.LOOSE if wanted.month or wanted.number else Match.NONE
    if wanted.year and wanted.month and found.year and found.month:
        return Match.EXACT if wanted.year == found.year or wanted._closing == found._closing else Match.NONE
    if wanted.fiscal_year and not found.fiscal_year and year_end and found.month and found.months < 12:
        found = replace(found, fiscal_year=fiscal_position(found, year_end)[0])
        return Match.EXACT if wanted.fiscal_year == found.fiscal_year else Match.NONE
    if wanted.named_year == found.named_year:
        # July of FY2025 may be in 2024.
        return Match.LOOSE if wanted.month and found.month and bool(wanted.year) != bool(found.year) else Match.EXACT
    return Match.LOOSE if wanted.year and wanted.year == found.year else Match.NONE


def _match_span(wanted: Period, found: Period) -> Match:
    """Years aside."""
    if (wanted.months, wanted.number, found.months, found.number) == (6, 1, 6, None):
        return Match.LOOSE
    if wanted.number is not None:
        return Match.EXACT if (wanted.months, wanted.number) == (found.months, found.number) else Match.NONE
    if wanted.month and found.month:
        if wanted.day and found.day:
            same_end = (wanted.month, wanted.day) == (found.month, found.day)
        else:
            same_end = wanted.month in (found.month, found._closing[1])
        if not same_end:
            return Match.NONE
    elif wanted.month and (found.number is not None or wanted.months not in (0, found.months)):
        return Match.NONE
    if wanted.months == found.months:
        return Match.LOOSE if wanted.month and not found.month else Match.EXACT
    # A year has parts, and a date may be the end of any span.
    is_whole_year = wanted.months == 12 and not wanted.month and wanted.named_year
    if is_whole_year or not wanted.months or (not found.months and wanted.month) or wanted.basis == "YTD":
        return Match.LOOSE
    return Match.NONE


def _match_numbered(numbered: Period, dated: Period, year_end: int | None) -> Match:
    """Where the year does not end in December, "Q1" may be the company's first quarter or the calendar's."""
    if dated.months not in (0, numbered.months):
        return Match.NONE
    if not year_end and dated.months == 6:
        year_end = fiscal_year_end([dated])

    def fits(last_month: int) -> bool:
        year, month = fiscal_position(dated, last_month)
        same_year = not (year and numbered.named_year) or year == numbered.named_year
        return same_year and month == (numbered.number or 0) * numbered.months

    if year_end and fits(year_end):
        is_certain = dated.months and (year_end == 12 or numbered.fiscal_year)
        return Match.EXACT if is_certain and bool(numbered.named_year) == bool(dated.named_year) else Match.LOOSE
    return Match.LOOSE if fits(12) and not (year_end and numbered.fiscal_year) else Match.NONE


def fiscal_position(period: Period, year_end: int) -> tuple[int | None, int]:
    """The fiscal year that a dated period ends in, and how many of that year's months have then passed."""
    year, month = replace(period, months=3)._closing
    assert month
    return period.fiscal_year or (year and year + (month > year_end)), (month - year_end - 1) % 12 + 1


def _joined(text: str, style: Style) -> list[Phrase]:
    """Neighbouring phrases make one period, as long as each adds something."""
    joined: list[Phrase] = []
    for phrase in find_phrases(text, style):
        last = joined[-1] if joined else None
        if last and _WITHIN.fullmatch(text, last.end, phrase.start) and (parts := _together(last.parts, phrase.parts)):
            joined[-1] = Phrase(parts, last.start, phrase.end)
        else:
            joined.append(phrase)
    return [phrase for phrase in joined if "compared" not in phrase.parts]


def _together(first: Parts, second: Parts) -> Parts | None:
    # "The end of Q2" is found as Q2 is, and "FY2024, year ended June 30" says its length twice.
    if first == {"months": 0} and "months" in second:
        return second
    clash = any(first[name] != second[name] or name != "months" for name in first.keys() & second.keys())
    two_years = {*first, *second} == {"year", "fiscal_year"}
    return None if clash or two_years else first | second


def _is_period(phrase: Phrase, question: str) -> bool:
    before, text = question[max(0, phrase.start - 12) : phrase.start], question[phrase.start : phrase.end]
    if text.replace(".", "").isdigit() and text.count(".") < 2:
        is_year = len(text) == 4 or re.search(r"\b(?:in|for) $", before) is not None
        return is_year and not (_BEFORE_AMOUNT.search(before) or _AFTER_AMOUNT.match(question, phrase.end))
    if phrase.parts.keys() <= {"months", "weeks"}:
        # "The six months" is a period; "for six months" is only a length.
        return phrase.parts["months"] in (3, 6, 9) and before.lower().endswith("the ")
    return True
