"""Finds the line and the column that name a cell or a group, by trying those that might."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from hf_l2i.hybrid_qa.calculator.binding import bind
from hf_l2i.hybrid_qa.calculator.labels import EVERY, RANGE
from hf_l2i.hybrid_qa.calculator.references import splits
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import ADDITIONS, Node, Op, Reference, facts_in
from hf_l2i.hybrid_qa.language.glossary import built_in_glossary
from hf_l2i.hybrid_qa.language.programs import Change, Program, ProgramError
from hf_l2i.hybrid_qa.parsers.outline.building import reference
from hf_l2i.hybrid_qa.parsers.outline.encoding import is_measure
from hf_l2i.hybrid_qa.parsers.outline.items import Item, Kind, Outline
from hf_l2i.hybrid_qa.parsers.outline.symbols import Act

from .choices import Choice, Measure


class ReferenceFinder:
    """`periods` are the question's."""

    def __init__(self, outline: Outline, periods: Sequence[Item], changes: Sequence[Change]) -> None:
        self._outline, self._periods = outline, periods
        self._additions = tuple(change for change in changes if change.op in ADDITIONS)

    def bound(self, node: Node) -> Node | None:
        with suppress(ProgramError):
            return bind(Program(node, changes=self._additions), self._outline.document)[0].answer
        return None

    def meaning(self, typed: Reference) -> Node | None:
        """A lone name may be a whole row or a whole column."""
        forms = (typed, Reference(f"{typed.text}, {EVERY}"), Reference(f"{EVERY}, {typed.text}"))
        return next(filter(None, map(self.bound, forms)), None)

    def choices(self, meaning: Node, text: str = "") -> list[Choice] | None:
        """`text` is the reference as it was typed, if it was."""
        if isinstance(meaning, Fact) and meaning in self._outline.places and not self._additions:
            return list(self._outline.places[meaning])
        if not (cells := [fact for fact in facts_in(meaning) if fact.row]):
            return None
        for lines, column in product(list(self._lines(meaning, cells, text)), list(self._columns(cells, text))):
            if self.bound(reference(lines, column, self._outline, self._additions)) == meaning:
                first: list[Choice] = [Measure(own) if type(own) is str else own for own in lines]
                last = [Act.COLUMNS, *column] if isinstance(column, tuple) else [column]
                return [Act.ROWS, *first, *last] if len(lines) > 1 else [*first, *last]
        return None

    def row_of(self, cell: Fact) -> Item | None:
        """By its label, since a line that a program adds moves the others."""
        key = (cell.table, cell.row_label, cell.section)
        rows = (row for row in self._outline.rows if row.facts)
        alike = [row for row in rows if (row.facts[0].table, row.label, row.facts[0].section) == key]
        return next((row for row in alike if row.facts[0].row_index == cell.row_index), alike[0] if alike else None)

    def _lines(self, meaning: Node, cells: list[Fact], text: str) -> Iterator[list[Any]]:
        rows = list(dict.fromkeys(map(self.row_of, cells)))
        if len(rows) == 1 and rows[0]:
            yield rows
        if any(change.op == Op.INSERT for change in self._additions):
            yield [Act.NEW_LINE]
        for name in () if isinstance(meaning, Fact) else (text, *(part for pair in splits(text) for part in pair)):
            if (term := built_in_glossary().get(name.rpartition(":")[2])) and is_measure(term):
                yield [term.names[0]]
        if len(rows) > 1 and rows[0]:
            yield from ([own] for own in self._outline.beside[rows[0]] if own.kind == Kind.SECTION)
            yield from ([period] for period in self._periods)
            if rows[-1]:
                yield [rows[0], rows[-1]]

    def _columns(self, cells: list[Fact], text: str) -> Iterator[Any]:
        labels = dict.fromkeys(cell.column_label for cell in cells)
        columns = [own for label in labels for own in self._outline.columns if own.label == label]
        yield from columns[:4]
        if any(change.op == Op.PROJECT for change in self._additions):
            yield Act.NEXT_PERIOD
        if RANGE in text or not text:
            yield from self._ranges(columns, text)
        elif not text.endswith(EVERY):
            yield from self._periods
        yield Act.EVERY_COLUMN
        yield from self._ranges(columns, "")
        yield from ((first, last) for first, last in product(self._periods, repeat=2) if first.start < last.start)
        if cells[0].row and (row := self.row_of(cells[0])) and row.period:
            yield row
        yield Act.NO_COLUMN

    def _ranges(self, columns: list[Item], text: str) -> Iterator[Any]:
        if not text:
            yield Act.EVERY_COLUMN
        if columns:
            if text.rstrip().endswith(RANGE):
                yield columns[0], Act.OPEN_END
            if f",{RANGE}" in text.replace(" ", ""):
                yield Act.OPEN_END, columns[-1]
            yield columns[0], columns[-1]
