"""The cells of one line at one period, where the line is a row or, in a table that runs the other way, a column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..document.documents import Document
from ..document.facts import Fact
from ..document.fiscal_years import fiscal_years_of
from ..document.periods import Period, parse_period
from ..document.reports import AnyDocument, per_document
from ..document.synonyms import without_asides
from ..document.tables import Row
from ..language.expressions import Node, Op, call
from ..language.programs import ProgramError
from .derived_periods import derive_period
from .label_names import NoSuchName, column_names, folded, qualified_label
from .labels import RANGE, labels_of
from .references import candidates, in_tables

_ADJUSTED = re.compile(
    r"\([^()]*\b(?:non\W?(?:gaap|ifrs)|adj(?:usted)?|pro\W?forma|underlying|normali[sz]ed|core|organic|like.for.like"
    r"|constant.currency|(?:before|pre|excl\w*)\W+(?:exceptional|special|one-off|non-?recurring))\b",
    re.IGNORECASE,
)
_AFTER_INTEREST = re.compile(r"\b(?:(?:before|after) (?:income )?tax|pre-?tax|net (?:profit|income)\b)", re.IGNORECASE)
_DEFERRED_TAX = re.compile(r"\bdeferred (?:income )?tax(?:es)?\W+(?:assets?|liabilit)|\btemporary differences", re.I)


@dataclass(frozen=True)
class Place:
    """Where lines are looked for. `other` is the rest of a reference: a period, a range or a segment."""

    parts: Sequence[Document]
    other: str | None
    lines_are_columns: bool = False


def holders_of(label: str, parts: Sequence[Document], place: Place, is_term: bool) -> list[Document]:
    """The tables with this label. If it `is_term` of the glossary, a row that only shares its words does not count."""
    if place.lines_are_columns:
        return [part for part in parts if _column(label, part)]
    holders = [part for part in parts if labels_of(part).has_row(label)]
    if not is_term:
        return holders
    return [part for part in holders if not all(_is_namesake(row, part) for row in labels_of(part).named_rows(label))]


def tagged_label(concepts: Sequence[str], parts: Sequence[Document]) -> str | None:
    """The label of the row that a filing tags with the first of these concepts."""
    return next((label for own in concepts for part in parts if (label := _labels_by_concept(part).get(own))), None)


def line_at(label: str, place: Place, document: AnyDocument, warnings: list[str]) -> Node:
    """A cell, a group, or arithmetic that gives a period which the line lacks."""
    names = (place.other, label) if place.lines_are_columns else (label, place.other)
    try:
        facts, is_group, _ = in_tables(", ".join(filter(None, names)), place.parts, document)
    except NoSuchName:
        line, periods = _line(label, place), _periods(place.other or "")
        years = fiscal_years_of(document)
        derived = [own for period in periods if (own := derive_period(period, line, label, years))]
        if not periods or len(derived) < len(periods):
            raise
        warnings += [doubt for _, doubt in derived[:1] if doubt]
        return call(Op.CELLS, *(node for node, _ in derived)) if derived[1:] else derived[0][0]
    if not is_group and len({(fact.value, fact.scale) for fact in facts}) > 1:
        raise ProgramError(f'"{label}" matches {len(facts)} different numbers: {candidates(facts, document)}')
    return call(Op.CELLS, *facts) if is_group else facts[0]


def _is_namesake(row: Row, part: Document) -> bool:
    if _ADJUSTED.search(row.label):
        return True
    # It is a cost on the way to a profit, and otherwise a liability.
    if folded(without_asides(row.label)) == "interestpayable":
        below = [other for other in part.table.rows if other.index > row.index]
        return not any(_AFTER_INTEREST.search(other.label) for other in below[:3])
    # A deferred tax is labelled with the line that gives rise to it.
    tags = (cell.tag.concept for cell in part.cells_in_row(row.index) if cell.tag)
    headings = (part.title, *(cell.text for cell in row.sections))
    return any(":DeferredTax" in tag for tag in tags) or any(map(_DEFERRED_TAX.search, headings))


def _periods(name: str) -> list[Period]:
    """One period, or the quarters or halves of a range within one year."""
    match [parse_period(end) for end in name.split(RANGE)]:
        case [Period() as only]:
            return [only]
        case [Period(number=int(start)) as first, Period(number=int(stop)) as last] if first.months == last.months:
            is_one_year = first.named_year in (None, last.named_year) and stop <= 4
            return [replace(last, number=number) for number in range(start, stop + 1)] if is_one_year else []
    return []


def _line(label: str, place: Place) -> list[Fact]:
    if place.lines_are_columns:
        return [cell for part in place.parts for cell in _column(label, part) if cell.row and not cell.row.is_total]
    rows = [(part, row) for part in place.parts for row in labels_of(part).named_rows(label)]
    return [cell for part, row in rows for cell in part.cells_in_row(row.index)]


def _column(label: str, part: Document) -> list[Fact]:
    return _cells_by_header(part).get(folded(label), [])


@per_document
def _cells_by_header(part: Document) -> dict[str, list[Fact]]:
    cells: dict[str, list[Fact]] = {}
    for cell in part.cells:
        for name in set().union(*column_names(cell.header_path)):
            cells.setdefault(name, []).append(cell)
    return cells


@per_document
def _labels_by_concept(part: Document) -> dict[str, str]:
    labels: dict[str, str] = {}
    for cell in part.cells:
        if cell.row and cell.row.label and cell.tag and not cell.tag.dimensions:
            label = qualified_label(cell.row) if labels_of(part).is_repeated(cell.row) else cell.row.label
            labels.setdefault(cell.tag.concept.partition(":")[2], label)
    return labels
