"""Finds the cells of a table that a row's name and a column's name stand for. It never takes a near miss."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..document.documents import Document, per_document
from ..document.facts import Fact
from ..document.listing import MOST_LISTED
from ..document.quantities import stated_scale
from ..document.tables import Cell, Row
from ..document.words import years
from ..language.programs import ProgramError
from ..relations.peers import is_derived, is_total

EVERY, RANGE = "*", ".."
_FOOTNOTE = re.compile(r"\(\w{1,2}\)|\[\w{1,2}]|[*†‡]")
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

    def group(self, row_name: str, column_name: str, document: Document) -> list[Fact]:
        """The cells under a "*" or a range, less the totals, changes and percentages that stand among them."""
        many_rows, many_columns = self.names_many_rows(row_name), names_many(column_name)
        rows = self._row_range(row_name) if many_rows else [self._only_row(row_name)]
        places = self._column_range(rows, column_name) if many_columns else self._named_places(rows, column_name)
        if not many_columns and len({row.index for row, _ in places}) < len(places):
            headers = dict.fromkeys(f'"{column_label(row.headers[column])}"' for row, column in places)
            raise ProgramError(f'"{column_name}" matches several columns: {", ".join(headers)}')
        facts = [fact for row, column in places if (fact := self._facts.get((row.index, column)))]
        if many_rows:
            facts = [fact for fact in facts if not is_total(fact, document)]
        if many_columns:
            facts = [fact for fact in facts if not is_derived(fact, document)]
        if not facts:
            raise ProgramError("this names no numbers but totals")
        return [fact for fact in facts if fact.scale != "percent"] or facts

    def names_many_rows(self, name: str) -> bool:
        return name.strip() == EVERY or (not self.has_row(name) and (RANGE in name or name.rstrip().endswith(EVERY)))

    def _named_rows(self, name: str) -> list[Row]:
        if rows := self._by_label.get(folded(name)) or self._by_other_name.get(folded(name)):
            return rows
        raise _no_such("row", name, (qualified_label(r) if self.is_repeated(r) else r.label for r in self._rows))

    def _only_row(self, name: str) -> Row:
        if len(rows := self._named_rows(name)) > 1:
            options = ", ".join(f'"{qualified_label(row)}"' for row in rows[: 2 * MOST_LISTED])
            raise ProgramError(f'"{name.strip()}" matches {len(rows)} rows: {options}')
        return rows[0]

    def _named_places(self, rows: Sequence[Row], name: str) -> list[_Place]:
        wanted = folded(name)
        for rank in range(3):
            places = [(r, c) for r in rows for c in self._columns if wanted in _column_names(r.headers[c])[rank]]
            if places:
                return places
        raise _no_such("column", name, (column_label(row.headers[c]) for row in rows[:1] for c in self._columns))

    def _row_range(self, name: str) -> list[Row]:
        if RANGE in name:
            first, last = sorted(self._only_row(end).index for end in name.split(RANGE, 1))
            return [row for row in self._rows if first <= row.index <= last]
        section = folded(name).removesuffix(EVERY)
        rows = [row for row in self._rows if not section or section in _section_names(row)]
        if not rows:
            sections = (cell.text for row in self._rows for cell in row.sections)
            raise _no_such("section", name.strip().rstrip("*: "), sections)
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
    labels = {folded(row.label), folded(_FOOTNOTE.sub("", row.label))}
    return {section + label for section in ("", *_section_names(row)) for label in labels} - {folded(row.label)}


def _section_names(row: Row) -> set[str]:
    texts = [cell.text for cell in row.sections]
    return {folded(form) for text in (*texts, " ".join(texts)) for form in (text, _FOOTNOTE.sub("", text))} - {""}


@lru_cache(maxsize=4096)
def _column_names(path: tuple[Cell, ...]) -> tuple[set[str], set[str], set[str]]:
    """Best first: its whole label; any one header, or the last few together; and its year."""
    label, texts = column_label(path), [cell.text for cell in path]
    parts = [label, *texts, *(" ".join(texts[start:]) for start in range(len(texts)))]
    others = {folded(form) for part in parts for form in (part, _FOOTNOTE.sub("", part))}
    return {folded(label)}, others, set(map(str, years(label)))


def _described(place: _Place) -> str:
    row, column = place
    cell = row.cells[column]
    return f"[{qualified_label(row)}, {column_label(row.headers[column])}] ({cell.text or 'empty'})"


def _no_such(kind: str, name: str, known: Iterable[str]) -> NoSuchName:
    by_folded = {folded(label): label for label in known if label}
    wanted = folded(name)
    # A label that holds the name is the likeliest, however much longer it is.
    holding = sorted((label for label in by_folded if wanted and wanted in label), key=len)
    nearest = list(dict.fromkeys([*holding, *difflib.get_close_matches(wanted, by_folded, MOST_LISTED, cutoff=0)]))
    options = ", ".join(f'"{by_folded[label]}"' for label in nearest[:MOST_LISTED])
    hint = f"; the nearest {'are' if len(nearest) > 1 else 'is'} {options}" if nearest else ""
    return NoSuchName(f'the table has no {kind} "{name.strip()}"{hint}')
