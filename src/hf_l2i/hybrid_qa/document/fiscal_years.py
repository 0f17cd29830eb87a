"""When a company's year ends, and what it calls a year that ends in January or February."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .periods import Period, fiscal_position, fiscal_year_end
from .reports import AnyDocument, Report, per_document

_NAME = r"\b(?:fiscal(?: year)? |fy ?)(?P<name>20\d\d)"
_END = r"(?:\d\d? )?(?:january|february)(?: \d\d?,)? (?P<year>20\d\d)"
_DEFINITIONS = (
    # "Fiscal 2024 ended on February 1, 2025", "fiscal 2024 refers to the 52 weeks ended February 1, 2025"
    re.compile(rf"{_NAME}(?:(?!compar|than|fiscal(?: year)? \d)[^.;]){{0,80}}?\bend(?:s|ed|ing)(?: on)? {_END}", re.I),
    re.compile(rf"{_END},? \((?:the )?[\"“]?{_NAME}", re.IGNORECASE),
)


class FiscalYears(NamedTuple):
    """None is unknown.

    Attributes:
        end: The month in which the year ends.
        lag: 1 if a year is called after the calendar year before its end, as many retailers' are; otherwise 0.
    """

    end: int | None = None
    lag: int | None = None

    def named(self, period: Period) -> Period:
        """With the name that the company gives its year, where the dates alone would suggest another."""
        if not (self.lag and self.end and period.year and period.month) or period.fiscal_year:
            return period
        year = fiscal_position(period, self.end)[0]
        return replace(period, fiscal_year=year and year - self.lag)

    def is_in_doubt(self, period: Period) -> bool:
        """Whether it closes a year that could be called after either of two calendar years."""
        return self.lag is None and self.end in (None, 1, 2) and _ends_early(period) and not period.fiscal_year


@per_document
def fiscal_years_of(document: AnyDocument) -> FiscalYears:
    """A balance sheet does not show when the year ends, but the other statements do."""
    statements = document.statements if isinstance(document, Report) else {}
    periods = {cell.dates for cell in document.cells if cell.dates and (cell.table in statements or not statements)}
    end = fiscal_year_end(periods)
    early = sorted(filter(_ends_early, periods), key=lambda period: period.order)
    if end not in (1, 2) and (end or not early):
        return FiscalYears(end)
    lags = [period.year - period.fiscal_year for period in early if period.year and period.fiscal_year]
    votes = Counter(lag for lag in lags or _defined_lags(document.paragraphs) if lag in (0, 1))
    if not votes:
        return FiscalYears(end)
    return FiscalYears(end or early[-1].closing_month, votes.most_common(1)[0][0])


def _ends_early(period: Period) -> bool:
    return bool(period.year) and period.months in (0, 12) and period.closing_month in (1, 2) and not period.basis


def _defined_lags(paragraphs: Iterable[str]) -> list[int]:
    matches = (match for text in paragraphs for pattern in _DEFINITIONS for match in pattern.finditer(text))
    return [int(match["year"]) - int(match["name"]) for match in matches]
