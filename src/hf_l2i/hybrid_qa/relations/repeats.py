"""Finds where a figure is repeated, in another table or in a sentence. The repeats are one fact."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from decimal import Decimal
from functools import cached_property

from ..document.facts import Fact
from ..document.periods import Period
from ..document.quantities import MONTH, MULTIPLIERS
from ..document.reports import AnyDocument, per_document
from ..document.synonyms import label_terms, terms
from .flow import flow_of
from .relation import Relation, sum_relation

# With fewer significant digits, equal numbers in two tables are often chance, or two versions of one budget.
_TELLING_DIGITS = 4
# A sentence may round a figure, to no fewer digits than these.
_ROUNDED_DIGITS = 3
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_DATE_WORD = re.compile(rf"{MONTH}|year|end|month|three|six|nine|\d+")


class Repeats:
    def __init__(self, document: AnyDocument) -> None:
        self._document = document
        self._known: dict[Fact, list[Relation]] = {}
        self._agreements: dict[tuple[int, int], bool] = {}

    def of(self, fact: Fact) -> list[Relation]:
        """For each other place where a fact stands, how that follows from it."""
        if fact not in self._known:
            others = [*self._in_tables(fact), *self._in_sentences(fact)] if fact.value else []
            self._known[fact] = [sum_relation(other, [(_factor(fact, other), fact)], False) for other in others]
        return self._known[fact]

    def are_one(self, fact: Fact, other: Fact) -> bool:
        return fact == other or (bool(fact.row and fact.value) and other in self._in_tables(fact))

    def _in_tables(self, fact: Fact) -> Iterator[Fact]:
        if not fact.row:
            return (cell for cell in self._document.cells if self._states(fact, cell))
        alike = self._by_size.get(_size(fact), ()) if len(self._document.parts) > 1 else ()
        return (other for other in alike if other.table != fact.table and self._are_same_cell(fact, other))

    def _in_sentences(self, cell: Fact) -> Iterator[Fact]:
        if not (cell.row and self._document.paragraphs):
            return
        leads = {_leading_digits(f"{cell.value:f}"), _leading_digits(f"{cell.value:.{_ROUNDED_DIGITS - 1}e}")}
        for index in sorted({index for lead in leads for index in self._paragraphs_by_digits.get(lead, ())}):
            if label_terms(cell.row_label) <= terms(self._document.paragraphs[index]):
                numbers = (number for own in self._document.sentences_in(index) for number in own.facts)
                yield from (number for number in numbers if self._states(number, cell))

    def _are_same_cell(self, one: Fact, other: Fact) -> bool:
        if one.tag and other.tag:
            same_context = (one.tag.start, one.tag.end) == (other.tag.start, other.tag.end)
            if same_context and one.tag.concept == other.tag.concept and one.tag.dimensions == other.tag.dimensions:
                return True
            if not same_context:
                return False
        if not _same_time(one, other):
            return False
        own, theirs = self._subject(one), self._subject(other)
        if _significant_digits(one.value) >= _TELLING_DIGITS:
            return bool(own & theirs)
        is_same_measure = one.measure == other.measure or not (one.measure and other.measure)
        return bool(own) and own == theirs and is_same_measure and self._tables_agree(one, other)

    def _subject(self, cell: Fact) -> frozenset[str]:
        """A row that is only "Total" takes its subject from what stands above it."""
        if own := label_terms(cell.row_label):
            return own
        above = f"{cell.section} {cell.column_label} {self._document.part_of(cell).title}"
        return frozenset(term for term in label_terms(above) if not _DATE_WORD.fullmatch(term))

    def _tables_agree(self, one: Fact, other: Fact) -> bool:
        """A budget and its outturn share their labels and some of their numbers, but are not the same figures."""
        if (pair := (one.table, other.table)) not in self._agreements:
            own, theirs = (_sizes_by_name(self._document.part_of(cell).cells) for cell in (one, other))
            self._agreements[pair] = all(own[name] & theirs[name] for name in own.keys() & theirs.keys())
        return self._agreements[pair]

    def _states(self, number: Fact, cell: Fact) -> bool:
        """Whether a number in a sentence is a cell's figure, perhaps rounded, with the words of its label."""
        if (number.scale == "percent") != (cell.scale == "percent") or not cell.value:
            return False
        if cell.is_money and not number.is_money:
            return False
        error = abs(abs(cell.value * _factor(cell, number)) - abs(number.value))
        half_unit = Decimal(5).scaleb(int(number.value.as_tuple().exponent) - 1)
        if error > (half_unit if len(number.value.as_tuple().digits) >= _ROUNDED_DIGITS else 0):
            return False
        if number.period and cell.period and number.period != cell.period:
            return False
        assert number.paragraph is not None
        sentence = next(own for own in self._document.sentences_in(number.paragraph) if number in own.facts)
        is_named = bool(own := label_terms(cell.row_label)) and own <= terms(sentence.text)
        # An undated number that the row has twice could be either cell.
        row = self._document.part_of(cell).cells_in_row(cell.row_index or 0)
        equal = [other for other in row if other.value == cell.value and number.period in (None, other.period)]
        return is_named and len(equal) <= 1

    @cached_property
    def _by_size(self) -> dict[tuple[Decimal, bool], list[Fact]]:
        cells = defaultdict(list)
        for cell in self._document.cells:
            cells[_size(cell)].append(cell)
        return cells

    @cached_property
    def _paragraphs_by_digits(self) -> dict[str, set[int]]:
        """So that only a few of a filing's paragraphs need be read for one figure."""
        found = defaultdict(set)
        for index, paragraph in enumerate(self._document.paragraphs):
            for number in _NUMBER.findall(paragraph):
                found[_leading_digits(number)].add(index)
        return found


@per_document
def repeats_of(document: AnyDocument) -> Repeats:
    return Repeats(document)


def sources_of(facts: Iterable[Fact], document: AnyDocument, fixed: Container[Fact] = ()) -> set[Fact]:
    """What these facts depend on, in their own tables and wherever else they stand. A `fixed` fact depends on none."""

    def upstream(cells: Iterable[Fact]) -> set[Fact]:
        by_table = defaultdict(list)
        for cell in filter(lambda fact: fact.row, cells):
            by_table[document.part_of(cell)].append(cell)
        return {source for part, own in by_table.items() for source in flow_of(part).upstream(own, fixed)}

    direct = upstream(given := list(facts))
    repeats = {repeat.result for fact in (*given, *direct) for repeat in repeats_of(document).of(fact)}
    return direct | repeats | upstream(repeats)


def _size(fact: Fact) -> tuple[Decimal, bool]:
    return abs(fact.value) * MULTIPLIERS.get(fact.scale, 1), fact.scale == "percent"


def _sizes_by_name(cells: Iterable[Fact]) -> dict[object, set[object]]:
    sizes: dict[object, set[object]] = defaultdict(set)
    for cell in cells:
        if own := label_terms(cell.row_label):
            sizes[own, cell.scale == "percent", cell.dates or cell.column_label].add(_size(cell))
    return sizes


def _factor(source: Fact, repeat: Fact) -> Decimal:
    """What puts a figure in the unit and the sign of its repeat."""
    sign = -1 if (source.value < 0) != (repeat.value < 0) else 1
    # A sentence beside a table of thousands may give the cell's digits and no unit.
    if abs(source.value) == abs(repeat.value) and not (source.scale and repeat.scale):
        return Decimal(sign)
    return sign * MULTIPLIERS.get(source.scale, Decimal(1)) / MULTIPLIERS.get(repeat.scale, Decimal(1))


def _same_time(one: Fact, other: Fact) -> bool:
    if not (one.dates and other.dates):
        return not (one.dates or other.dates) and one.column_label == other.column_label
    lengths = {one.dates.months, other.dates.months}
    # A closing balance is dated by its period in one table, and by its last day in another.
    return _same_end(one.dates, other.dates) and (len(lengths) == 1 or 0 in lengths)


def _same_end(one: Period, other: Period) -> bool:
    if one.month and other.month:
        return (one.year, one.month) == (other.year, other.month)
    return (one.named_year, one.number) == (other.named_year, other.number)


def _significant_digits(value: Decimal) -> int:
    return len(value.normalize().as_tuple().digits)


def _leading_digits(number: str) -> str:
    return re.sub(r"\D", "", number.partition("e")[0]).lstrip("0").ljust(_ROUNDED_DIGITS, "0")[:_ROUNDED_DIGITS]
