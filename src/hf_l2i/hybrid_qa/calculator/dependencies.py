"""Which of a workbook's cells read which. Everything is a loop, since a chain of balances outruns the call stack."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from ..document.addresses import Address, AddressIndex, Area
from ..document.facts import Fact
from .spreadsheet import Formula

# A range is a vertex of its own, as many formulas share one. A fact stands for a number that has no address.
Vertex = Address | Area | Fact


class Graph:
    """`sources` has all that the `roots` depend on, each with what it reads, and after those unless in a circle."""

    def __init__(self, roots: Iterable[Vertex], sources_of: Callable[[Vertex], Sequence[Vertex]]) -> None:
        self.sources: dict[Vertex, Sequence[Vertex]] = {}
        seen: dict[Vertex, Sequence[Vertex]] = {}
        path: list[tuple[Vertex | None, Iterable[Vertex]]] = [(None, iter(roots))]
        while path:
            vertex, rest = path[-1]
            if (unseen := next((other for other in rest if other not in seen), None)) is not None:
                seen[unseen] = sources_of(unseen)
                path.append((unseen, iter(seen[unseen])))
            else:
                path.pop()
                if vertex is not None:
                    self.sources[vertex] = seen[vertex]

    def users(self) -> dict[Vertex, list[Vertex]]:
        users: dict[Vertex, list[Vertex]] = defaultdict(list)
        for vertex, sources in self.sources.items():
            for source in sources:
                users[source].append(vertex)
        return users

    def reached_from(self, starts: Iterable[Vertex]) -> Collection[Vertex]:
        """These, and whatever depends on them."""
        return Graph((start for start in starts if start in self.sources), self.users().__getitem__).sources


class Dependencies:
    """Of the cells in a range, only the formulas and the `others` count."""

    def __init__(self, formulas: Mapping[Address, Formula], others: Iterable[Address] = ()) -> None:
        self.formulas = formulas
        self._index = AddressIndex([*formulas, *others])

    def sources(self, vertex: Vertex) -> Sequence[Vertex]:
        if isinstance(vertex, Area):
            return self._index.within(vertex)
        return self.formulas[vertex].reads if isinstance(vertex, Address) and vertex in self.formulas else ()

    def upstream(self, cells: Iterable[Vertex]) -> Graph:
        return Graph(cells, self.sources)

    def first_of(self, cells: Collection[Address]) -> list[Address]:
        """Those that depend on none of the others."""
        graph = self.upstream(cells)
        users = graph.users()
        later = graph.reached_from(user for cell in cells for user in users[cell])
        return [cell for cell in cells if cell not in later]

    def circular(self) -> list[Address]:
        """The formulas that depend on themselves, by Kosaraju's algorithm."""
        graph = self.upstream(self.formulas)
        users = graph.users()
        placed: set[Vertex] = set()
        found: list[Address] = []
        for vertex in (vertex for vertex in reversed(graph.sources) if vertex not in placed):
            group = Graph([vertex], lambda own: [user for user in users[own] if user not in placed]).sources
            placed.update(group)
            if len(group) > 1 or vertex in graph.sources[vertex]:
                found += [cell for cell in group if isinstance(cell, Address)]
        return found
