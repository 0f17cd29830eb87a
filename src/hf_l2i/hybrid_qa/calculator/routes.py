"""The way through a workbook from the cells that a program changes to those that it reads."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..document.addresses import Address, Area
from ..document.facts import Fact
from ..document.reports import AnyDocument, per_document
from ..relations.flow import flow_of
from ..relations.repeats import repeats_of
from .dependencies import Dependencies, Graph, Vertex
from .sheet_cells import SheetCell, fact_at
from .spreadsheet import spreadsheet_of

_ROUTES_KEPT = 64
_MORE_THAN_ADDING = re.compile(r"[*/^<>&]|\w(?<!SUM)\(")
_SHEET_NAME = re.compile(r"'[^']*'")


@dataclass(frozen=True)
class Route:
    """
    Attributes:
        between: What depends on a change and is needed, in the order of working out, each with what it reads.
        formulas: The formulas among those.
        typed: The constants among those, each with the facts that it follows by a discovered relation.
        inputs: The changed and typed cells that a formula may read.
        kept: The untrusted formulas that are needed, but depend on no change.
        suspects: If a needed formula may read cells that it does not name, all the untrusted ones that may move.
    """

    between: Mapping[Vertex, Sequence[Vertex]]
    formulas: Sequence[Address]
    typed: Mapping[Fact, Collection[Fact]]
    inputs: Collection[Vertex]
    kept: Sequence[Address]
    suspects: Sequence[Address]


def vertex_of(fact: Fact) -> Vertex:
    return fact.address or fact


class Routes:
    """A sweep or a goal seek asks for the same route many times, so the latest ones are kept."""

    def __init__(self, document: AnyDocument) -> None:
        spreadsheet = spreadsheet_of(document)
        assert spreadsheet
        self._document, self.formulas = document, spreadsheet.formulas()
        self._figures = {cell.address for cell in document.cells if cell.address}
        self._dependencies = Dependencies(self.formulas, self._figures)
        self._followed: dict[Fact, list[Fact]] = {}
        self._known: dict[tuple[frozenset[Vertex], tuple[Vertex, ...]], Route] = {}

    def route(self, changed: frozenset[Vertex], wanted: tuple[Vertex, ...]) -> Route:
        if (route := self._known.get((changed, wanted))) is None:
            if len(self._known) >= _ROUTES_KEPT:
                self._known.clear()
            route = self._known[changed, wanted] = self._route(changed, wanted)
        return route

    def upstream(self, cells: Iterable[Vertex], changed: Collection[Vertex]) -> Graph:
        """Through formulas and discovered relations. A changed cell depends on nothing."""
        unlisted = [cell for cell in changed if isinstance(cell, Address) and cell not in self._figures]

        def sources(vertex: Vertex) -> Sequence[Vertex]:
            if vertex in changed:
                return ()
            if isinstance(vertex, Area):
                return [*self._dependencies.sources(vertex), *filter(vertex.holds, unlisted)]
            if fact := self._typed_figure(vertex):
                return list(map(vertex_of, self._follows(fact)))
            return self._dependencies.sources(vertex)

        return Graph(cells, sources)

    def indirect(self, graph: Graph, changed: Collection[Vertex]) -> list[Address]:
        """The formulas that may read cells that they do not name."""
        return [cell for cell in self._formulas_in(graph.sources, changed) if self.formulas[cell].reads_others]

    def _route(self, changed: frozenset[Vertex], wanted: tuple[Vertex, ...]) -> Route:
        graph = self.upstream(wanted, changed)
        indirect = self.indirect(graph, changed)
        reached = graph.reached_from([*changed, *indirect])
        between = {
            vertex: [source for source in sources if source in reached]
            for vertex, sources in graph.sources.items()
            if vertex in reached and vertex not in changed
        }
        formulas = self._formulas_in(between, changed)
        typed = {fact: self._follows(fact) for fact in map(self._typed_figure, between) if fact}
        readers: list[Vertex] = [*formulas, *(vertex for vertex in between if isinstance(vertex, Area))]
        read = {source for reader in readers for source in between[reader]}
        inputs = {cell for cell in (*changed, *map(vertex_of, typed)) if indirect or cell in read}
        needed = self._formulas_in(graph.sources, changed)
        kept = [cell for cell in needed if self.formulas[cell].doubt and cell not in reached]
        return Route(between, formulas, typed, inputs, kept, self._untrusted(changed) if indirect else [])

    def _untrusted(self, changed: frozenset[Vertex]) -> list[Address]:
        """The untrusted formulas, anywhere in the workbook, that the changes may move."""
        doubted = [cell for cell, formula in self.formulas.items() if formula.doubt and cell not in changed]
        graph = self.upstream(doubted, changed)
        reached = graph.reached_from([*changed, *self.indirect(graph, changed)])
        return [cell for cell in doubted if cell in reached]

    def _formulas_in(self, vertices: Iterable[Vertex], changed: Collection[Vertex]) -> list[Address]:
        return [own for own in vertices if isinstance(own, Address) and own in self.formulas and own not in changed]

    def _typed_figure(self, vertex: Vertex) -> Fact | None:
        if isinstance(vertex, Address) and vertex in self._figures and vertex not in self.formulas:
            return fact_at(vertex, self._document)
        return vertex if isinstance(vertex, Fact) and not isinstance(vertex, SheetCell) else None

    def _follows(self, fact: Fact) -> list[Fact]:
        """What a constant would follow if the workbook had no formulas, except what is itself computed from it.

        So a typed margin that drives gross profit is an input, though it equals gross profit over revenue. And
        of the parts that a formula adds up, none follows another, though it equals the total less the others.
        """
        if fact not in self._followed:
            relations = flow_of(self._document.part_of(fact)).relations.get(fact, ()) if fact.row else ()
            operands = [operand for relation in relations for operand in relation.operands]
            if any(not terms.isdisjoint(map(vertex_of, operands)) for terms in self._sums.get(vertex_of(fact), ())):
                operands = []
            repeats = [repeat.result for repeat in repeats_of(self._document).of(fact)]
            groups = [operands, *([repeat] for repeat in repeats)]
            self._followed[fact] = [other for group in groups if not self._drives(fact, group) for other in group]
        return self._followed[fact]

    @cached_property
    def _sums(self) -> dict[Vertex, list[set[Vertex]]]:
        """For each cell, the terms of each formula that only adds it to others."""
        sums = defaultdict(list)
        for formula in self.formulas.values():
            if not _MORE_THAN_ADDING.search(_SHEET_NAME.sub("", formula.text)):
                parts = (self._dependencies.sources(own) if isinstance(own, Area) else [own] for own in formula.reads)
                terms: set[Vertex] = set().union(*parts)
                for term in terms:
                    sums[term].append(terms)
        return sums

    def _drives(self, fact: Fact, others: list[Fact]) -> bool:
        computed = [other.address for other in others if other.address and other.address in self.formulas]
        graph = self._dependencies.upstream(computed)
        return fact.address in graph.sources or bool(self.indirect(graph, ()))


@per_document
def routes_of(document: AnyDocument) -> Routes:
    return Routes(document)
