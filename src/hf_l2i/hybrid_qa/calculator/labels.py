"""Finds the cells of a table that a row's name and a column's name stand for. It never takes a near miss."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..document.documents import Document
from ..document.facts import Fact
from ..document.listing import MOST_LISTED
from ..document.periods import Match, Period, fiscal_year_end, match_period, parse_period
from ..document.quantities import stated_scale
from ..document.reports import per_document
from ..document.synonyms import without_asides
from ..document.tables import Cell, Row
from ..document.words import years
from ..language.programs import ProgramError
from ..relations.flow import flow_of
from ..relations.peers import is_derived, is_total

EVERY, RANGE = "*", ".."
_FOOTNOTE = re.compile(r"\(\w{1,2}\)|\[\w{1,2}]|[*†‡]")
_TOTAL, _NET = re.compile(r"^total\s+(?:of\s+)?", re.IGNORECASE), re.compile(r",\s*net\s*$", re.IGNORECASE)
_SAME_CHARACTERS = str.maketrans("‘’“”‐‑–—−", "''\"\"-----", ":")

_Place = tuple[Row, int]


class NoSuchName(ProgramError):
    """A name that the table lacks, as opposed to one that is ambiguous or whose cell is empty."""


@lru_cache(maxsize=16384)
def folded(name: str) -> str:
    """Without letter case, spacing, colons and typographic marks, none of which a user need type."""
    return "".join(name.casefold().translate(_SAME_CHARACTERS).split())


class Labels:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._year_end = fiscal_year_end({fact.dates for fact in document.cells})
        self._rows = [row for row in document.table.rows if document.cells_in_row(row.index)]
        self._facts = {(fact.row_index, fact.column): fact for fact in document.cells}
        self._columns = sorted({fact.column for fact in document.cells if fact.column})
        # A row's own label wins over the longer and shorter names that it also answers to.
        self._by_label: dict[str, list[Row]] = defaultdict(list)
        self._by_other_name: dict[str, list[Row]] = defaultdict(list)
        for row in document.table.rows:
            self._by_label[folded(row.label)].append(row)
            for name in _other_names(row):
                self._by_other_name[name].append(row)

    def has_row(self, name: str) -> bool:
        return folded(name) in self._by_label or folded(name) in self._by_other_name

    def is_repeated(self, row: Row) -> bool:
        return len(self._by_label[folded(row.label)]) > 1

    def row_names(self) -> list[str]:
        return [qualified_label(row) if self.is_repeated(row) else row.label for row in self._rows]

    def matches(self, row_name: str, column_name: str | None) -> list[Fact]:
        """Every cell with these names. Without `column_name`, the whole row."""
        rows = self._named_rows(row_name)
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
            facts = [fact for fact in facts if not self._is_computed(fact)]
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
        return match_period(wanted, cell.dates, self._year_end) if wanted and not _is_year(wanted) else Match.NONE

    def _is_computed(self, cell: Fact) -> bool:
        """A total, or a difference such as a profit."""
        relations = flow_of(self._document).relations.get(cell, ())
        is_difference = any(r.form == "sum" and not r.across and len(r.operands) > 1 for r in relations)
        return is_difference or is_total(cell, self._document)

    def _named_rows(self, name: str) -> list[Row]:
        if rows := self._by_label.get(folded(name)) or self._by_other_name.get(folded(name)):
            return rows
        raise no_such("row", name, self.row_names())

    def _only_row(self, name: str) -> Row:
        if len(rows := self._named_rows(name)) > 1:
            options = ", ".join(f'"{qualified_label(row)}"' for row in rows[: 2 * MOST_LISTED])
            raise ProgramError(f'"{name.strip()}" matches {len(rows)} rows: {options}')
        return rows[0]

    def _named_places(self, rows: Sequence[Row], name: str) -> list[_Place]:
        """By a column's whole label; or else by one of its headers; or else by its period, however that is written."""
        wanted, places = folded(name), [(row, column) for row in rows for column in self._columns]
        for rank in range(2):
            if named := [(row, column) for row, column in places if wanted in _column_names(row.headers[column])[rank]]:
                return named
        if period := parse_period(name):
            matches = [self._match(period, *place) for place in places]
            if (best := max(matches, default=Match.NONE)) != Match.NONE:
                return [place for place, match in zip(places, matches, strict=True) if match == best]
        raise no_such("column", name, (column_label(row.headers[column]) for row, column in places))

    def _match(self, wanted: Period, row: Row, column: int) -> Match:
        """A cell with no number has the dates of its column. A part of a year never stands for the year."""
        alike = (
            fact for fact in self._document.cells_in_column(column) if fact.row and fact.row.headers is row.headers
        )
        cell = self._facts.get((row.index, column)) or next(alike, None)
        if cell is None or cell.dates is None or (_is_year(wanted) and 0 < cell.dates.months < 12):
            return Match.NONE
        return match_period(wanted, cell.dates, self._year_end)

    def _row_range(self, name: str) -> list[Row]:
        if RANGE in name:
            first, last = sorted(self._only_row(end).index for end in name.split(RANGE, 1))
            return [row for row in self._rows if first <= row.index <= last]
        section = folded(name).removesuffix(EVERY)
        rows = [row for row in self._rows if not section or section in _section_names(row)]
        if not rows:
            sections = (cell.text for row in self._rows for cell in row.sections)
            raise no_such("section", name.strip().rstrip("*: "), sections)
        return rows

    def _column_range(self, rows: Sequence[Row], name: str) -> list[_Place]:
        columns = self._columns
        if name.strip() != EVERY:
            ends = [{column for _, column in self._named_places(rows, end)} for end in name.split(RANGE, 1)]
            if any(len(end) > 1 for end in ends):
                raise ProgramError(f'an end of the range "{name.strip()}" matches several columns')
            first, last = sorted(map(min, ends))
            columns = [column for column in columns if first <= column <= last]
        return [(row, column) for row in rows for column in columns]


@per_document
def labels_of(document: Document) -> Labels:
    return Labels(document)


def names_many(column_name: str) -> bool:
    return column_name.strip() == EVERY or RANGE in column_name


def qualified_label(row: Row) -> str:
    """With its sections in front."""
    return ": ".join([*(cell.text.rstrip(": ") for cell in row.sections), row.label])


def column_label(path: tuple[Cell, ...]) -> str:
    named = [cell.text for cell in path if years(cell.text) or not stated_scale(cell.text)]
    return " ".join(named or [cell.text for cell in path])


def _other_names(row: Row) -> set[str]:
    """It with its section, without its asides and footnotes, and without "Total"."""
    forms = {row.label, _FOOTNOTE.sub("", row.label), without_asides(_FOOTNOTE.sub("", row.label))}
    labels = {folded(form) for own in forms for form in (own, _TOTAL.sub("", own), _NET.sub("", own))}
    return {section + label for section in ("", *_section_names(row)) for label in labels} - {folded(row.label)}


def _section_names(row: Row) -> set[str]:
    texts = [cell.text for cell in row.sections]
    return {folded(form) for text in (*texts, " ".join(texts)) for form in (text, without_asides(text))} - {""}


@lru_cache(maxsize=4096)
def _column_names(path: tuple[Cell, ...]) -> tuple[set[str], set[str]]:
    """Its whole label; and any one header, or the last few together."""
    label, texts = column_label(path), [cell.text for cell in path]
    parts = [label, *texts, *(" ".join(texts[start:]) for start in range(len(texts)))]
    others = {folded(form) for part in parts for form in (part, _FOOTNOTE.sub("", part))}
    return {folded(label)}, others


def _is_year(period: Period) -> bool:
    return period.months == 12 and not period.month and period.number is None


def _described(place: _Place) -> str:
    row, column = place
    cell = row.cells[column]
    return f"[{qualified_label(row)}, {column_label(row.headers[column])}] ({cell.text or 'empty'})"


def no_such(kind: str, name: str, known: Iterable[str], where: str = "the table") -> NoSuchName:
    by_folded = {folded(label): label for label in known if label}
    wanted = folded(name)
    # A label that holds the name is the likeliest, however much longer it is.
    holding = sorted((label for label in by_folded if wanted and wanted in label), key=len)
    nearest = list(dict.fromkeys([*holding, *difflib.get_close_matches(wanted, by_folded, MOST_LISTED, cutoff=0)]))
    options = ", ".join(f'"{by_folded[label]}"' for label in nearest[:MOST_LISTED])
    hint = f"; the nearest {'are' if len(nearest) > 1 else 'is'} {options}" if nearest else ""
    return NoSuchName(f'{where} has no {kind} "{name.strip()}"{hint}')
