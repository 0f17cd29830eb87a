"""What a reference stands for when no cell has its name: a synonym, a measure, or a period that can be worked out."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..document.documents import Document
from ..document.periods import parse_period
from ..document.reports import AnyDocument, Report
from ..language.expressions import Call, Node, Op, Reference, call, constant, facts_in, map_leaves, walk
from ..language.glossary import Glossary, Term, built_in_glossary
from ..language.printing import print_expression
from ..language.programs import Program, ProgramError
from .arithmetic import HUNDRED
from .derived_periods import NotAFlow
from .dimensions import Dimension, dimension
from .label_names import NoSuchName
from .line_cells import Place, holders_of, line_at, tagged_label
from .references import splits
from .signs import is_negative_cost
from .table_names import names_of, tables_named

_PREVIOUS = re.compile(r",\s*previous\s*$", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<=FY)\d\d(?!\d)", re.IGNORECASE)
# A measure that is built on others may not grow past this many nodes, nor stand on more levels of them.
_LARGEST_MEASURE, _DEEPEST_MEASURE = 5000, 20


class MissingLine(NoSuchName):
    """A line that a measure needs."""


def attach_glossary(document: AnyDocument, glossary: Glossary) -> None:
    """For every later program and question on this document that brings none of its own."""
    document.derived[__name__] = glossary


def glossary_of(document: AnyDocument) -> Glossary:
    return document.derived.get(__name__) or built_in_glossary()


@dataclass
class Resolver:
    """
    Attributes:
        within: The measures whose formulas are being resolved, outermost first.
    """

    document: AnyDocument
    glossary: Glossary
    warnings: list[str] = field(default_factory=list)
    within: tuple[Term, ...] = ()

    def in_statements(self, reference: str) -> Node | None:
        """In a report, the primary statements' figure comes before a row of the same name in a note."""
        parts = [part for part in self.document.parts if part.number in self._statements]
        return self.in_tables(reference, parts) if parts else None

    def anywhere(self, reference: str) -> Node | None:
        for colon in re.finditer(":", reference):
            if parts := tables_named(reference[: colon.start()], self.document):
                return self.in_tables(reference[colon.end() :], parts)
        node = self.in_tables(reference, self.document.parts)
        tables = (self.document.part_of(cell) for cell in (facts_in(node) if node and self._statements else ()))
        if note := next((part for part in tables if part.number not in self._statements), None):
            name = names_of(note, self.document)[0]
            self.warnings.append(f'[{reference}] uses "{name}", which is no primary statement; check its figures.')
        return node

    @property
    def _statements(self) -> dict[int, str]:
        return dict(self.document.statements) if isinstance(self.document, Report) else {}

    def in_tables(self, reference: str, parts: Sequence[Document]) -> Node | None:
        readings = [(name, Place(parts, other.strip())) for name, other in splits(reference)]
        readings += [(name, Place(parts, other.strip(), lines_are_columns=True)) for other, name in splits(reference)]
        errors = []
        for name, place in [*readings, (reference, Place(parts, None))]:
            try:
                if node := self._line(name.strip(), place):
                    return node
            except NoSuchName as error:
                errors.append(error)
        if errors:
            raise errors[0]
        return None

    def _line(self, name: str, place: Place) -> Node | None:
        """None if neither the document nor the glossary knows the name."""
        term = self.glossary.get(name)
        for label, holders in self._labels(name, term, place):
            try:
                return line_at(label, replace(place, parts=holders), self.document, self.warnings)
            except NotAFlow:
                # A quarter's margin does not come from its months' margins, but its formula gives it.
                if not (term and term.formulas):
                    raise
        if term is None or not (term.formulas or self.within):
            return None
        return self._measure(name, term, place)

    def _labels(self, name: str, term: Term | None, place: Place) -> Iterator[tuple[str, list[Document]]]:
        """The labels that may stand for a name, best first, each with the tables that have it."""
        kinds = self._statements
        own = [part for part in place.parts if term and kinds.get(part.number) == term.statement]
        # The cash flow statement has a balance's label for its movement, so only income and cash flow share lines.
        shared = ("income", "cash flow") if term and term.statement == "cash flow" else ()
        others = [part for part in place.parts if not own or kinds.get(part.number, "") in ("", *shared)]
        for parts in (own, others):
            labels = [name, *term.own_names] if term else [name]
            if term and not term.is_own:
                labels += [*filter(None, [tagged_label(term.concepts, parts)]), *term.names, *term.labels]
            for label in labels:
                if holders := holders_of(label, parts, place, is_term=bool(term and not term.is_own)):
                    yield label, holders

    def _measure(self, name: str, term: Term, place: Place) -> Node:
        if term in self.within or len(self.within) > _DEEPEST_MEASURE:
            raise ProgramError(f'"{name}" is defined by itself, or by more than {_DEEPEST_MEASURE} levels of measures')
        missing: list[MissingLine] = []
        for formula in term.formulas:
            inner = replace(self, warnings=[], within=(*self.within, term))
            try:
                node = inner._formula(formula, place)
            except MissingLine as error:
                missing.append(error)
                continue
            self.warnings += inner.warnings
            if missing and term.names[0] != "total debt":
                self.warnings.append(f'"{name}" was taken as {print_expression(formula.answer)}, for lack of a line.')
            return self._for_part_of_year(name, term, node, place)
        if missing and not term.statement:
            raise missing[0]
        needs = f'"{self.within[0].names[0]}" needs it' if self.within else "nor the lines to work it out"
        raise MissingLine(f'the document has no row for "{name}"{"; " if self.within else ", "}{needs}')

    def _formula(self, formula: Program, place: Place) -> Node:
        node = map_leaves(formula.answer, lambda leaf: self._operand(leaf, place))
        if sum(1 for _ in walk(node)) > _LARGEST_MEASURE:
            raise ProgramError(f'"{self.within[-1].names[0]}" has more than {_LARGEST_MEASURE:,} parts')
        return call(Op.TIMES, node, HUNDRED) if formula.unit and dimension(node) != Dimension.RATE else node

    def _operand(self, leaf: Node, place: Place) -> Node:
        if not isinstance(leaf, Reference):
            return leaf
        name = _PREVIOUS.sub("", leaf.text).strip()
        node = self._line(name, place if name == leaf.text.strip() else _year_before(place))
        if node is None and self.within[-1].is_own:
            node = self._with_table(name, place)
        if node is None:
            raise MissingLine(f'the document has no row for "{name}"; "{self.within[0].names[0]}" needs it')
        term = self.glossary.get(name)
        is_cells = not any(isinstance(part, Call) and part.op in (Op.NEGATE, Op.TIMES) for part in walk(node))
        if term and term.is_cost and is_cells and not self.within[-1].is_own:
            is_negative = any(is_negative_cost(cell, self.document) for cell in facts_in(node))
            return call(Op.NEGATE, node) if is_negative else node
        return node

    def _with_table(self, name: str, place: Place) -> Node | None:
        """A user's formula may name a line's table, or one cell for all periods."""
        table, _, label = name.partition(":")
        parts = tables_named(table, self.document) if label else []
        return (self._line(label.strip(), replace(place, parts=parts)) if parts else None) or self.anywhere(name)

    def _for_part_of_year(self, name: str, term: Term, node: Node, place: Place) -> Node:
        is_days = term.names[0] == "days"
        if not (is_days or term.is_annual) or not 0 < (months := self._months(place)) < 12:
            return node
        if is_days:
            return call(Op.RATIO, call(Op.TIMES, node, constant(months)), constant(12))
        self.warnings.append(f'"{name}" is for {months} months, and was not put at a yearly rate.')
        return node

    def _months(self, place: Place) -> int:
        """How long the period is: as its name says, or else as the revenue is dated."""
        named = parse_period(place.other or "")
        if named and named.months in (3, 6, 9) and not named.basis:
            return named.months
        with suppress(ProgramError):
            return _length(replace(self, warnings=[], within=())._line("total revenue", place))
        return 0


def _length(node: Node | None) -> int:
    match node:
        case Call(Op.DIFFERENCE, [longer, shorter]):
            return _length(longer) - _length(shorter)
        case Call(Op.SUM, [Call(Op.CELLS, cells)]):
            return sum(map(_length, cells))
    return next((cell.dates.months for cell in (facts_in(node) if node else ()) if cell.dates), 0)


def _year_before(place: Place) -> Place:
    earlier = _YEAR.sub(lambda year: f"{int(year[0]) - 1:0{len(year[0])}}", place.other or "")
    if earlier == (place.other or ""):
        raise ProgramError('"previous" is the year before, so the period must name its year')
    return replace(place, other=earlier)
