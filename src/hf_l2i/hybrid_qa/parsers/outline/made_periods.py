"""Periods that have no row or column, but that the calculator can work out from those that do, or project."""

from contextlib import suppress

from ...calculator.derived_periods import derive_period
from ...document.facts import Fact
from ...document.fiscal_years import fiscal_years_of
from ...document.periods import Period, match_period, parse_period
from ...document.reports import AnyDocument, Report, per_document
from ...language.expressions import facts_in
from ...language.programs import ProgramError
from .building import next_period
from .items import Item, outline_of


def parts_of(wanted: Period, document: AnyDocument) -> list[Item]:
    """The rows and columns whose figures make up a period, as three months do a quarter."""
    outline = outline_of(document)
    with suppress(ProgramError):
        found = derive_period(wanted, _longest_series(document), "", fiscal_years_of(document))
        if found and len(facts := list(facts_in(found[0]))) > 1:
            return [item for fact in facts for item in outline.places[fact] if item.period]
    return []


def is_next(wanted: Period, document: AnyDocument) -> bool:
    following = _following(document)
    return following is not None and wanted.months == following.months and bool(match_period(wanted, following))


@per_document
def _following(document: AnyDocument) -> Period | None:
    return parse_period(next_period(outline_of(document)))


@per_document
def _longest_series(document: AnyDocument) -> list[Fact]:
    """The line of amounts with the most periods. In a filing it is one of the income statement's."""
    outline = outline_of(document)
    kinds = document.statements if isinstance(document, Report) else {}
    rows = [row for row in outline.rows if row.table and kinds.get(row.table.number) == "income"]
    lines = [
        [fact for fact in item.facts if fact.dates and fact.kind in ("", "money") and fact.scale != "percent"]
        for item in rows or outline.items
    ]
    return max(lines, key=lambda line: len({fact.dates for fact in line}), default=[])
