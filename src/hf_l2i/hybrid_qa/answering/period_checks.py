"""A period that the table lacks is never answered from another."""

import re
from itertools import combinations

from ..calculator.executor import Outcome
from ..calculator.period_doubts import is_balance, may_be_part_of, year_doubt
from ..document.documents import Document
from ..document.facts import Fact
from ..document.fiscal_years import fiscal_years_of
from ..document.listing import MOST_LISTED, listed
from ..document.period_phrases import MONTH_NAMES
from ..document.periods import Match, Period, PeriodMention, find_periods, fiscal_year_end, match_period
from ..document.words import stems, years
from .ranking import Question

_UNITS_OF_TIME = stems("fiscal year quarter")
_SHORTER_SPAN = re.compile(
    r"\b(?:quarter\w*|qtr|month\w*|mos|week\w*|half|halves|interim|[qmy]td|to[ -]date|so far|[lt]tm)\b", re.IGNORECASE
)
_WHOLE_YEAR = re.compile(r"\b(?:(?:full|whole|entire)[ -]year|annual|all of|for the year)\b", re.IGNORECASE)


def wrong_period(question: Question, outcome: Outcome, used: set[Fact]) -> str | None:
    """Why there is no answer, if the question names a period that the cells which were read are not of."""
    read = [item for item in outcome.evidence if isinstance(item, Fact) and item.source != "question"]
    if objection := _other_year(question, outcome, used):
        return objection
    if not read or not all(fact.dates for fact in read):
        return None
    document = question.seen
    periods = list(dict.fromkeys(cell.dates for cell in (*document.cells, *read) if cell.dates))
    year_end, fiscal_years = fiscal_year_end(periods), fiscal_years_of(question.document)
    words = _words_that_may_date(document, [*read, *used])

    def is_period(mention: PeriodMention) -> bool:
        """In "rent of 2050" it is an amount, and the table may have it in a form that was not read as a date."""
        return not _is_amount(mention, used) and not stems(question.text[mention.start : mention.end]) <= words

    def fits(wanted: Period, found: Period | None) -> bool:
        return match_period(wanted, found and fiscal_years.named(found), year_end) != Match.NONE

    mentions = find_periods(question.text)
    for mention in filter(is_period, mentions):
        if not any(fits(mention.period, period) for period in periods) and not _is_made_of(mention.period, read):
            known = ", ".join(period.label for period in periods[: 2 * MOST_LISTED])
            return f'The table has no figures for "{question.text[mention.start : mention.end]}"; it has {known}.'
    # Years are left be, as a question may speak of one and mean the year before it.
    exact = [own for own in filter(is_period, mentions) if own.period.months < 12]
    cells = {*read, *(fact for fact in used if fact.row)}
    if exact and not any(fits(own.period, c.dates) or _is_made_of(own.period, read) for own in exact for c in cells):
        asked = question.text[exact[0].start : exact[0].end]
        return f'The question is about "{asked}", but the model read figures of {read[0].dates}.'
    return None


def period_warnings(question: Question, outcome: Outcome, used: set[Fact]) -> list[str]:
    """Where the cells that were read may not be of the period that the question names."""
    fiscal_years, read = fiscal_years_of(question.document), _dated_cells(outcome)
    warnings: list[str | None] = []
    mentions = _mentions(question, used)
    for name, wanted in mentions:
        if parts := _parts_read_for(wanted, question, read, used):
            spans = listed(list(dict.fromkeys(str(cell.dates) for cell in parts)))
            warnings.append(f'"{name}" was read as {spans}, which may not be the whole year.')
        elif wanted.is_year and all(own.is_year for _, own in mentions):
            whole = (cell for cell in read if cell.dates and not cell.dates.is_part_of_year(fiscal_years.end))
            warnings += [year_doubt(name, wanted, cell, fiscal_years) for cell in whole]
        elif wanted.month and wanted.closing_month != (fiscal_years.end or 12):
            is_bare = any(cell.dates and cell.dates.is_year and cell.dates.year == wanted.year for cell in read)
            texts = (*(text for row in question.seen.grid for text in row), *(s.text for s in question.seen.sentences))
            if is_bare and wanted.year and not any(MONTH_NAMES[wanted.month - 1] in text for text in texts):
                warnings.append(f'"{name}" was read as the year {wanted.year}, which may end on another date.')
    return list(dict.fromkeys(filter(None, warnings)))


def _other_year(question: Question, outcome: Outcome, used: set[Fact]) -> str | None:
    """Why there is no answer, if a year was asked for and a part of it was read, or the year of another name."""
    fiscal_years, read = fiscal_years_of(question.document), _dated_cells(outcome)
    mentions = _mentions(question, used)
    for name, wanted in mentions:
        parts = _parts_read_for(wanted, question, read, used)
        spans = {cell.dates for cell in parts if cell.dates}
        if parts and not _are_apart(spans):
            part, cell = question.document.part_of(parts[0]), parts[0]
            beside = [*part.cells_in_row(cell.row_index or 0), *part.cells_in_column(cell.column or 0)]
            held = {own.dates for own in _of_year(wanted, question, beside) if not is_balance(own, part)}
            if len(held | spans) > 1 or wanted.fiscal_year or _WHOLE_YEAR.search(question.text):
                return (
                    f'The question is about "{name}", but the model read figures of {cell.dates}, which is not the '
                    "whole year; name the quarter or the months that you mean."
                )
    named = [fiscal_years.named(cell.dates) for cell in read if cell.dates]
    asked = {wanted.fiscal_year for _, wanted in mentions}
    if fiscal_years.lag and named and None not in asked and {period.year for period in named} == asked:
        latest = max(named, key=lambda period: period.order)
        if latest.fiscal_year not in (None, latest.year):
            return f"The model read figures of {latest}, which the document calls fiscal {latest.fiscal_year}."
    return None


def _parts_read_for(wanted: Period, question: Question, read: list[Fact], used: set[Fact]) -> list[Fact]:
    """The cells that stand for a year though they are less than it, unless the question asks for less."""
    if not wanted.is_year or _SHORTER_SPAN.search(question.text):
        return []
    if any(not own.is_year and (own.month or own.months) for _, own in _mentions(question, used)):
        return []
    year_end = fiscal_years_of(question.document).end

    def is_part(cell: Fact) -> bool:
        part = question.document.part_of(cell)
        # The question may name the column in the table's own words, as in "P03 2024".
        words = {word for word in stems(cell.column_label) - _UNITS_OF_TIME if not years(word)}
        if not cell.dates or is_balance(cell, part) or (words and words <= question.stems):
            return False
        return cell.dates.is_part_of_year(year_end) or may_be_part_of(wanted, cell, part)

    cells = _of_year(wanted, question, read)
    return cells if all(map(is_part, cells)) and not _is_made_of(wanted, cells) else []


def _of_year(wanted: Period, question: Question, cells: list[Fact]) -> list[Fact]:
    fiscal_years = fiscal_years_of(question.document)
    dated = ((cell, fiscal_years.named(cell.dates)) for cell in cells if cell.dates)
    return [
        cell
        for cell, own in dated
        if own.named_year == wanted.named_year or match_period(wanted, own, fiscal_years.end)
    ]


def _are_apart(spans: set[Period]) -> bool:
    """Whether there are several, and none overlaps another, as when quarters are summed or compared."""
    return len(spans) > 1 and not any({*a.calendar_months} & {*b.calendar_months} for a, b in combinations(spans, 2))


def _dated_cells(outcome: Outcome) -> list[Fact]:
    return [item for item in outcome.evidence if isinstance(item, Fact) and item.dates]


def _mentions(question: Question, used: set[Fact]) -> list[tuple[str, Period]]:
    found = (mention for mention in find_periods(question.text) if not _is_amount(mention, used))
    return [(question.text[start:end], period) for period, start, end in found]


def _is_amount(mention: PeriodMention, used: set[Fact]) -> bool:
    return any(fact.source == "question" and fact.start < mention.end and mention.start < fact.end for fact in used)


def _words_that_may_date(document: Document, used: list[Fact]) -> frozenset[str]:
    """The years in the headers and in the used rows ("notes due 2030"), and labels of one word, such as "Third"."""
    headers = {cell.text for row in document.table.rows for path in row.headers for cell in path}
    rows = {f"{fact.section} {fact.row_label}" for fact in used}
    labels = (stems(text) - _UNITS_OF_TIME for text in (*headers, *(row.label for row in document.table.rows)))
    dated = {str(year) for text in (*headers, *rows) for year in years(text)}
    return _UNITS_OF_TIME.union(dated, *(label for label in labels if len(label) == 1))


def _is_made_of(wanted: Period, cells: list[Fact]) -> bool:
    """Whether the cells cover every month of a longer period, as three months do a quarter."""
    parts = [cell.dates for cell in cells if cell.dates and 0 < cell.dates.months < wanted.months]
    parts = [
        part for part in parts if not (part.named_year and wanted.named_year) or part.named_year == wanted.named_year
    ]
    covered = {month for part in parts for month in part.calendar_months}
    return len(covered) >= wanted.months and covered.issuperset(wanted.calendar_months)
