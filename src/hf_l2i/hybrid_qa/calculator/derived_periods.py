"""Works out a period that a line lacks from others: a quarter from its months, or from two running totals."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from ..document.facts import Fact
from ..document.fiscal_years import FiscalYears
from ..document.periods import PART, Period
from ..language.expressions import Node, Op, call
from ..language.programs import ProgramError
from .period_doubts import CLOSING_BALANCE, may_be_shorter

# Counted in months from the start of year 0 of the company's own calendar.
_Span = tuple[int, int]

_RATES = ("per share", "shares", "rate")
_NOT_ADDED = re.compile(
    r"\b(?:opening|beginning|starting|cumulative|to date|ytd|prices?|per|average|margins?|rates?|ratios?)\b|%",
    re.IGNORECASE,
)


class NotAFlow(ProgramError):
    """A line whose periods cannot be added up."""


def derive_period(
    wanted: Period, line: Sequence[Fact], label: str, years: FiscalYears
) -> tuple[Node, str | None] | None:
    """Arithmetic over the line's cells, and perhaps a warning. None if they do not make up the period."""
    cells = [cell for cell in line if cell.dates and cell.dates.basis != PART and not cell.in_derived_column]
    cells = [cell for cell in cells if cell.scale != "percent"] or cells
    year_end = years.end or _year_end(wanted, cells)
    wanted, spans = years.named(wanted), _spans(cells, year_end, years)
    is_rate = _NOT_ADDED.search(label) or any(own.scale == "percent" or own.kind in _RATES for own in cells)
    is_held = all(start == end for start, end in spans) and not may_be_shorter(wanted, cells, label)
    is_balance = not is_rate and (CLOSING_BALANCE.search(label) or is_held)
    find = _closing if is_balance else _path
    paths = [path for span in _wanted_spans(wanted, list(spans), year_end) if (path := find(span, list(spans)))]
    if not paths:
        return None
    if len(paths) > 1:
        raise ProgramError(f'the table has "{wanted}" of {len(paths)} years; give the year')
    for _, span in paths[0]:
        if len({cell.value for cell in spans[span]}) > 1:
            raise ProgramError(f"{' and '.join(cell.name for cell in spans[span][:2])} are for the same period")
    if is_rate and len(paths[0]) > 1:
        raise NotAFlow(f'the periods of "{label}" do not add up to "{wanted}"; name one, or take their average')
    added, taken = ([spans[span][0] for is_added, span in paths[0] if is_added == side] for side in (True, False))
    node = call(Op.DIFFERENCE, _sum(added), _sum(taken)) if taken else _sum(added)
    is_calendar_assumed = year_end == 12 and min(spans)[0] % 12 and all(end - start == 1 for start, end in spans)
    doubt = f'"{wanted}" was read in a year that starts in January.' if is_calendar_assumed else None
    return node, doubt if wanted.number or wanted.basis == "YTD" else None


def calendar_name(cells: Sequence[Fact]) -> str | None:
    """Such as "Q2" or "H1 2024", if the cells are the months of a calendar quarter or half."""
    dates = [cell.dates for cell in cells if cell.dates and cell.dates.months == 1 and not cell.dates.fiscal_year]
    months = sorted(own.month or 0 for own in dates)
    if len(dates) != len(cells) or len(cells) not in (3, 6) or months[-1] % len(cells):
        return None
    is_run = months == list(range(months[0], months[-1] + 1))
    return str(Period(len(cells), dates[0].year, number=months[-1] // len(cells))) if is_run else None


def months_until(period: Period, year_end: int) -> int | None:
    """When a period ends, as for `_Span`."""
    if period.month:
        closing = replace(period, months=3).calendar_months[-1] if period.months != 1 else period.month
        year = (period.year or 0) - (1 if closing > period.month else 0)
        passed = (closing - year_end - 1) % 12 + 1
        if period.fiscal_year or not period.year:
            return 12 * (period.fiscal_year or 0) + passed
        return 12 * (year + (1 if closing > year_end else 0)) + passed
    if period.number is not None:
        return 12 * (period.named_year or 0) + period.number * period.months
    return 12 * period.named_year + period.months if period.named_year else None


def _sum(cells: list[Fact]) -> Node:
    in_place = sorted(cells, key=lambda cell: (cell.table, cell.row_index or 0, cell.column or 0))
    return call(Op.SUM, call(Op.CELLS, *in_place)) if cells[1:] else cells[0]


def _year_end(wanted: Period, cells: list[Fact]) -> int:
    dates = [cell.dates for cell in cells if cell.dates]
    months = [own for own in dates if own.months == 1 and own.month]
    is_fiscal = wanted.fiscal_year or any(own.fiscal_year for own in months)
    # A budget of twelve months from July is a fiscal year.
    if months and len(months) % 12 == 0 and is_fiscal:
        first = min(months, key=lambda own: own.order) if months[0].year else months[0]
        return ((first.month or 1) - 2) % 12 + 1
    return 12


def _spans(cells: list[Fact], year_end: int, years: FiscalYears) -> dict[_Span, list[Fact]]:
    spans: dict[_Span, list[Fact]] = defaultdict(list)
    latest = 0
    for cell in cells:
        assert cell.dates
        if (end := months_until(years.named(cell.dates), year_end)) is None:
            continue
        # Months with no year run on into the next one, as from December to January.
        if cell.dates.months == 1 and not cell.dates.named_year:
            latest = end = end + 12 if end < latest - 6 else end
        start = 12 * ((end - 1) // 12) if cell.dates.basis == "YTD" else end - cell.dates.months
        spans[start, end].append(cell)
    return spans


def _wanted_spans(wanted: Period, known: list[_Span], year_end: int) -> list[_Span]:
    """One for each year that it may be in."""
    ends = [end for _, end in known]
    years = sorted({(end - 1) // 12 for end in ends})
    if not known or not wanted.months or (wanted.named_year and not years[-1] > 1):
        return []
    if wanted.basis in ("YTD", "TTM") and not (wanted.month or wanted.number):
        wanted_ends = sorted(end for end in ends if wanted.named_year in (None, (end - 1) // 12))[-1:]
    elif (end := months_until(wanted, year_end)) is None:
        return []
    else:
        wanted_ends = [end] if wanted.named_year else [12 * year + end for year in years]
    return [(12 * ((end - 1) // 12) if wanted.basis == "YTD" else end - wanted.months, end) for end in wanted_ends]


def _closing(wanted: _Span, known: list[_Span]) -> list[tuple[bool, _Span]] | None:
    """A balance is that at the period's end."""
    return [(True, span) for span in known if span[1] == wanted[1]][:1] or None


def _path(wanted: _Span, known: list[_Span]) -> list[tuple[bool, _Span]] | None:
    """The fewest spans that lead from its start to its end, each added or taken away; with none taken if possible."""
    for may_take in (False, True):
        paths: dict[int, list[tuple[bool, _Span]]] = {wanted[0]: []}
        waiting = deque(paths)
        while waiting and wanted[1] not in paths:
            here = waiting.popleft()
            for start, end in known:
                there = end if start == here else start if end == here and may_take else here
                if there not in paths:
                    paths[there] = [*paths[here], (start == here, (start, end))]
                    waiting.append(there)
        if wanted[1] in paths:
            return paths[wanted[1]]
    return None
