"""A period that the table lacks is never answered from another."""

from ..calculator.executor import Outcome
from ..document.documents import Document
from ..document.facts import Fact
from ..document.listing import MOST_LISTED
from ..document.periods import Match, Period, PeriodMention, find_periods, fiscal_year_end, match_period
from ..document.words import stems, years
from .ranking import Question

_UNITS_OF_TIME = stems("fiscal year quarter")


def wrong_period(question: Question, outcome: Outcome, used: set[Fact]) -> str | None:
    """Why there is no answer, if the question names a period that the cells which were read are not of."""
    read = [item for item in outcome.evidence if isinstance(item, Fact) and item.source != "question"]
    if not read or not all(fact.dates for fact in read):
        return None
    document = question.seen
    periods = list(dict.fromkeys(cell.dates for cell in document.cells if cell.dates))
    year_end = fiscal_year_end(periods)
    words = _words_that_may_date(document, [*read, *used])
    amounts = [fact for fact in used if fact.source == "question"]

    def is_period(mention: PeriodMention) -> bool:
        """In "rent of 2050" it is an amount, and the table may have it in a form that was not read as a date."""
        is_amount = any(fact.start < mention.end and mention.start < fact.end for fact in amounts)
        return not is_amount and not stems(question.text[mention.start : mention.end]) <= words

    def fits(wanted: Period, found: Period | None) -> bool:
        return match_period(wanted, found, year_end) != Match.NONE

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
