"""Whether a cell is only a part of the period that was asked for, or may be of another year."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..document.documents import Document
from ..document.facts import Fact
from ..document.fiscal_years import FiscalYears
from ..document.periods import Period
from ..document.reports import per_document
from ..document.statements import primary_statements

CLOSING_BALANCE = re.compile(
    r"\b(?:closing|ending|end of|head ?count|outstanding)\b|\bbalances?$"
    r"|^(?:total )?(?:cash(?: and (?:cash )?equivalents| at bank| on hand)?|inventor(?:y|ies)|stock|debt|equity"
    r"|(?:(?:non-?)?current )?(?:assets|liabilities)|(?:accounts |trade )?(?:receivable|payable)s?|[am]rr"
    r"|employees|customers|subscribers|users)$",
    re.IGNORECASE,
)
_FLOW = re.compile(
    r"(?:(?:total|net|gross|operating) )*(?:revenues?|sales|turnover|income|profit|expenses|costs?(?: of .*)?)",
    re.IGNORECASE,
)
_AS_OF = re.compile(r"\b(?:as of|at)\b", re.IGNORECASE)


def is_balance(cell: Fact, part: Document) -> bool:
    """Whether a tag, a label, a header or the statement shows that the figure is held at a date."""
    if cell.tag:
        return cell.tag.start is None
    is_said = CLOSING_BALANCE.search(cell.row_label) or _AS_OF.search(cell.place)
    return bool(is_said) or _is_balance_sheet(part)


def may_be_shorter(wanted: Period, line: Sequence[Fact], label: str) -> bool:
    """Under dates a month or a quarter apart, each figure may be that month's or quarter's alone."""
    days = {cell.dates for cell in line if cell.dates and not cell.dates.months}
    ends = sorted({end for day in days if (end := day.end)})
    step = min((round((later - earlier).days / 30.4) for earlier, later in pairwise(ends)), default=12)
    # Two dates a quarter apart are what a first quarter's report sets its balances under.
    is_series = step <= 1 or (step <= 3 and len(ends) > 2) or _FLOW.fullmatch(label) is not None
    return step < wanted.months and is_series


def may_be_part_of(wanted: Period, cell: Fact, part: Document) -> bool:
    """Whether a cell under a bare date may be the flow of a shorter span than the wanted one."""
    if not cell.dates or cell.dates.months or is_balance(cell, part):
        return False
    return may_be_shorter(wanted, part.cells_in_row(cell.row_index or 0), cell.row_label)


def year_doubt(name: str, wanted: Period, cell: Fact, years: FiscalYears) -> str | None:
    """A warning, if the cell that was read for a whole year may not be what was meant by it."""
    if not (cell.dates and wanted.is_year):
        return None
    found = years.named(cell.dates)
    if found.is_part_of_year(years.end):
        return f'"{name}" was read as {found}, which is not a whole year.'
    if wanted.named_year != found.year:
        return None
    if found.fiscal_year not in (None, found.year):
        return f'"{name}" was read as {found}, which the document calls fiscal {found.fiscal_year}.'
    if years.is_in_doubt(found):
        return f'"{name}" was read as {found}; some companies call that fiscal {(found.year or 0) - 1}.'
    return None


@per_document
def _is_balance_sheet(part: Document) -> bool:
    return "balance sheet" in primary_statements([(part.table, part.title)])
