"""Finds the cells of a table that a row's name and a column's name stand for. It never takes a near miss."""

import copy
from collections import defaultdict
from collections.abc import Sequence

from ..document.documents import Document
from ..document.facts import Fact
from ..document.fiscal_years import FiscalYears, fiscal_years_of
from ..document.listing import MOST_LISTED
from ..document.periods import Match, Period, fiscal_year_end, match_period, parse_period
from ..document.reports import AnyDocument, per_document
from ..document.tables import Row
from ..language.programs import ProgramError
from ..relations.flow import flow_of
from ..relations.peers import is_derived, is_total
from .label_names import (
    column_label,
    column_names,
    folded,
    no_such,
    other_names,
    qualified_label,
    section_names,
)
from .period_doubts import may_be_part_of

EVERY, RANGE = "*", ".."
_Place = tuple[Row, int]


class Labels:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._year_end = fiscal_year_end({fact.dates for fact in document.cells})
        self._rows = [row for row in document.table.rows if document.cells_in_row(row.index)]
        self._whole: AnyDocument = document
        self._facts = {(fact.row_index, fact.column): fact for fact in document.cells}
        self._columns = sorted({fact.column for fact in document.cells if fact.column})
        # A row's own label wins over the longer and shorter names that it also answers to.
        self._by_label: dict[str, list[Row]] = defaultdict(list)
        self._by_other_name: dict[str, list[Row]] = defaultdict(list)
        for row in document.table.rows:
            self._by_label[folded(row.label)].append(row)
            for name in other_names(row):
                self._by_other_name[name].append(row)

    def within(self, document: AnyDocument) -> "Labels":
        """The same labels, with years that end and are named as the whole document has them."""
        labels = copy.copy(self)
        labels._whole = document
        return labels

    def has_row(self, name: str) -> bool:
        return folded(name) in self._by_label or folded(name) in self._by_other_name

    def is_repeated(self, row: Row) -> bool:
        return len(self._by_label[folded(row.label)]) > 1

    def row_names(self) -> list[str]:
        return [qualified_label(row) if self.is_repeated(row) else row.label for row in self._rows]

    def matches(self, row_name: str, column_name: str | None) -> list[Fact]:
        """Every cell with these names. Without `column_name`, the whole row."""
        rows = self.named_rows(row_name)
        if column_name is None:
            places = [(row, column) for row in rows for column in self._columns if (row.index, column) in self._facts]
        else:
            places = self._named_places(rows, column_name)
        gaps = [place for place in places if (place[0].index, place[1]) not in self._facts]
        if gaps and len(gaps) < len(places):
            options = ", ".join(_described(place) for place in places[: 2 * MOST_LISTED])
            raise ProgramError(f"this matches {len(places)} cells, not all of them numbers: {options}")
        if gaps or not places:
            raise ProgramError(f"the table has no number for {_described(gaps[0]) if gaps else repr(row_name)}")
        return [self._facts[row.index, column] for row, column in places]

    def group(self, row_name: str, column_name: str) -> list[Fact]:
        """The cells under a "*" or a range, less the totals, changes and percentages that stand among them."""
        many_rows, many_columns = self.names_many_rows(row_name), names_many(column_name)
        rows = self._row_range(row_name) if many_rows else [self._only_row(row_name)]
        places = self._column_range(rows, column_name) if many_columns else self._named_places(rows, column_name)
        if not many_columns and len({row.index for row, _ in places}) < len(places):
            headers = dict.fromkeys(f'"{column_label(row.headers[column])}"' for row, column in places)
            raise ProgramError(f'"{column_name}" matches several columns: {", ".join(headers)}')
        facts = [fact for row, column in places if (fact := self._facts.get((row.index, column)))]
        if many_rows:
            is_one_section = len({fact.section for fact in facts}) == 1
            facts = [fact for fact in facts if not self._is_computed(fact, is_one_section)]
        if many_columns:
            facts = [fact for fact in facts if not is_derived(fact, self._document)]
        if not facts:
            raise ProgramError("this names no numbers but totals")
        return [fact for fact in facts if fact.scale != "percent"] or facts

    def names_many_rows(self, name: str) -> bool:
        return name.strip() == EVERY or (not self.has_row(name) and (RANGE in name or name.rstrip().endswith(EVERY)))

    def match_beyond_year(self, column_name: str, cell: Fact) -> Match:
        """How well a name fits a cell's dates, if it says more than a year."""
        wanted = parse_period(column_name)
        return match_period(wanted, cell.dates, self._year_end) if wanted and not wanted.is_year else Match.NONE

    def _is_computed(self, cell: Fact, in_section: bool) -> bool:
        """A total, or a difference such as a profit. In its own section, a segment's profit is an ordinary line."""
        relations = [r for r in flow_of(self._document).relations.get(cell, ()) if not (in_section and r.by_segment)]
        is_difference = any(r.form == "sum" and not r.across and len(r.operands) > 1 for r in relations)
        return is_difference or is_total(cell, self._document)

    def named_rows(self, name: str) -> list[Row]:
        if rows := self._by_label.get(folded(name)) or self._by_other_name.get(folded(name)):
            return self._without_common_size(rows)
        raise no_such("row", name, self.row_names())

    def _without_common_size(self, rows: list[Row]) -> list[Row]:
        """An amount with no section has no other name, so it wins over its repeats as percentages under a heading."""
        if len(rows) == 1 or "margin" in rows[0].label.lower():
            return rows
        scales = {row.index: {c.scale for c in self._document.cells_in_row(row.index) if c.value} for row in rows}
        amounts = [row for row in rows if not (row.sections and scales[row.index] == {"percent"})]
        is_alone = len(amounts) == 1 and not amounts[0].sections and scales[amounts[0].index] - {"percent"}
        return amounts if is_alone else rows

    def _only_row(self, name: str) -> Row:
        if len(rows := self.named_rows(name)) > 1:
            options = ", ".join(f'"{qualified_label(row)}"' for row in rows[: 2 * MOST_LISTED])
            raise ProgramError(f'"{name.strip()}" matches {len(rows)} rows: {options}')
        return rows[0]

    def _named_places(self, rows: Sequence[Row], name: str) -> list[_Place]:
        """By a column's whole label; or else by one of its headers; or else by its period, however that is written."""
        wanted, places = folded(name), [(row, column) for row in rows for column in self._columns]
        for rank in range(2):
            if named := [(row, column) for row, column in places if wanted in column_names(row.headers[column])[rank]]:
                return named
        if period := parse_period(name):
            matches = [self._match(period, *place) for place in places]
            if (best := max(matches, default=Match.NONE)) != Match.NONE:
                dated = [place for place, match in zip(places, matches, strict=True) if match == best]
                return self._without_shares(dated)
        raise no_such("column", name, (column_label(row.headers[column]) for row, column in places))

    def _without_shares(self, places: list[_Place]) -> list[_Place]:
        """A column such as "Percent of sales" has the period of the amounts beside it."""
        columns = {column: self._document.cells_in_column(column) for _, column in places}
        shares = {
            column for column, cells in columns.items() if all(cell.scale == "percent" for cell in cells if cell.value)
        }
        return [place for place in places if place[1] not in shares] or places

    def _match(self, wanted: Period, row: Row, column: int) -> Match:
        """A cell with no number has the dates of its column, if that has a header."""
        alike = (
            fact for fact in self._document.cells_in_column(column) if fact.row and fact.row.headers is row.headers
        )
        cell = self._facts.get((row.index, column)) or (next(alike, None) if row.headers[column] else None)
        if cell is None or cell.dates is None:
            return Match.NONE
        years = fiscal_years_of(self._whole)
        found = years.named(cell.dates)
        match = match_period(wanted, found, self._year_end or (years.end if found.is_year else None))
        if not match or _is_other_span(wanted, found, years) or may_be_part_of(wanted, cell, self._document):
            return Match.NONE
        # A budget's total may run from any month to any other, so the year to a month is added up instead.
        is_bare_total = cell.in_total_column and not found.month
        return Match.NONE if is_bare_total and wanted.basis in ("YTD", "TTM") and wanted.month else match

    def _row_range(self, name: str) -> list[Row]:
        if RANGE in name:
            ends = [self._only_row(end).index if end.strip() else None for end in name.split(RANGE, 1)]
            dates = {row.index: self._document.cells_in_row(row.index)[0].dates for row in self._rows}
            kept = _between(ends, {row.index: dates.get(row.index) for row in self._document.table.rows})
            return [row for row in self._rows if row.index in kept]
        section = folded(name).removesuffix(EVERY)
        rows = [row for row in self._rows if not section or section in section_names(row)]
        if not rows:
            sections = (cell.text for row in self._rows for cell in row.sections)
            raise no_such("section", name.strip().rstrip("*: "), sections)
        return rows

    def _column_range(self, rows: Sequence[Row], name: str) -> list[_Place]:
        columns = self._columns
        if name.strip() != EVERY:
            texts = name.split(RANGE, 1)
            ends = [{column for _, column in self._named_places(rows, end)} if end.strip() else set() for end in texts]
            if any(len(end) > 1 for end in ends):
                raise ProgramError(f'an end of the range "{name.strip()}" matches several columns')
            cells = {fact.column: fact for row in rows for fact in self._document.cells_in_row(row.index)}
            dates = {column: cells[column].dates if column in cells else None for column in columns}
            kept = _between([min(end, default=None) for end in ends], dates)
            columns = [column for column in columns if column in kept]
        return [(row, column) for row in rows for column in columns]


@per_document
def labels_of(document: Document) -> Labels:
    return Labels(document)


def names_many(column_name: str) -> bool:
    return column_name.strip() == EVERY or RANGE in column_name


def _between(limits: Sequence[int | None], dates: dict[int, Period | None]) -> set[int]:
    """The rows or columns from one to another; None is an open end. Periods go by time, whichever way they run."""
    order, ends = list(dates), [end for end in limits if end is not None]
    own = [period for end in ends if (period := dates[end])]
    if own and len(own) == len(ends) and own[0].months == own[-1].months:
        alike = {place: period for place, period in dates.items() if period and period.months == own[0].months}
        if len(set(alike.values())) == len(alike):
            has_years = all(period.named_year for period in alike.values())
            order = sorted(alike, key=lambda place: alike[place].order) if has_years else list(alike)
    first, last = limits
    start = 0 if first is None else order.index(first)
    start, stop = sorted((start, len(order) if last is None else order.index(last)))
    return set(order[start : stop + 1])


def _is_other_span(wanted: Period, found: Period, years: FiscalYears) -> bool:
    """Loose matches that would give another period's number."""
    if wanted.is_year:
        return found.is_part_of_year(years.end) or found.fiscal_year not in (None, wanted.named_year)
    # One month or quarter is not the year to date, or the last twelve months.
    if wanted.basis in ("YTD", "TTM") and wanted.basis != found.basis and found.months in (1, 3):
        return True
    # A date stands for a bare year, or for its end, only if the year ends then.
    is_bare = not found.month and found.number is None and found.months in (0, 12)
    return bool(wanted.month) and is_bare and wanted.closing_month != (years.end or 12)


def _described(place: _Place) -> str:
    row, column = place
    cell = row.cells[column]
    return f"[{qualified_label(row)}, {column_label(row.headers[column])}] ({cell.text or 'empty'})"
