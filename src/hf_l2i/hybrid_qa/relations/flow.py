"""A table's relations, and which cells a change reaches through them."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from ..document.documents import Document
from ..document.facts import Fact
from ..document.reports import per_document
from .lines import tables_of_lines
from .pairs import find_pairs
from .relation import Relation
from .segments import find_by_segment
from .totals import find_totals


class Flow:
    """A cell may have several relations, such as one down its column and one along its row."""

    def __init__(self, cells: Sequence[Fact]) -> None:
        self.relations: dict[Fact, list[Relation]] = {}
        self._users: dict[Fact, list[Fact]] = defaultdict(list)
        seconds = []
        for lines in tables_of_lines(cells):
            totals = find_totals(lines)
            sums = {relation.result: relation for found in totals.values() for relation in found}
            for relation in (*sums.values(), *(r for r in find_pairs(lines, totals) if not _inverts(r, sums))):
                self._add(relation)
            for relation in find_by_segment(lines):
                if relation.result in self.relations:
                    seconds.append(relation)
                elif not self._closes_circle(relation):
                    self._add(relation)
        # A total of segments' profits is also total revenue less total costs, and follows a change to either.
        for relation in seconds:
            first, *others = self.relations[relation.result]
            is_crossing = relation.form == "sum" and first.only_adds and self._adds_segments(first)
            if is_crossing and not others and not self._closes_circle(relation):
                self._add(relation)

    def _adds_segments(self, total: Relation) -> bool:
        return all(any(own.by_segment for own in self.relations.get(part, ())) for part in total.operands)

    def _closes_circle(self, relation: Relation) -> bool:
        return relation.result in self.upstream(relation.operands)

    def _add(self, relation: Relation) -> None:
        self.relations.setdefault(relation.result, []).append(relation)
        for operand in relation.operands:
            self._users[operand].append(relation.result)

    def feeds_another(self, fact: Fact) -> bool:
        return fact in self._users

    def adds_up(self, fact: Fact, across: bool) -> bool:
        """Whether a cell is a plain total of others in its row or column, whatever its label says."""
        return any(
            # Along a row, a year is often the year before plus a change.
            relation.only_adds and relation.across == across and len(relation.operands) > (2 if across else 1)
            for relation in self.relations.get(fact, ())
            if not relation.by_segment
        )

    def downstream(self, facts: Iterable[Fact]) -> list[Fact]:
        """The cells that depend on any of these, each after those that it depends on."""
        sources = dict.fromkeys(facts)
        return [fact for fact in self.in_order(sources) if fact not in sources]

    def in_order(self, facts: Iterable[Fact]) -> list[Fact]:
        """As `downstream`, with these facts in their places among the others."""
        return _in_order(facts, lambda fact: self._users.get(fact, ()))

    def upstream(self, facts: Iterable[Fact], fixed: Container[Fact] = ()) -> set[Fact]:
        """The cells that any of these depends on. A `fixed` cell depends on none."""

        def operands(fact: Fact) -> Iterator[Fact]:
            relations = () if fact in fixed else self.relations.get(fact, ())
            return (operand for relation in relations for operand in relation.operands)

        return set(_in_order([operand for fact in facts for operand in operands(fact)], operands))


@per_document
def flow_of(document: Document) -> Flow:
    return Flow(document.cells)


def _inverts(relation: Relation, sums: dict[Fact, Relation]) -> bool:
    """Whether a relation only solves a total for one of its parts."""
    return relation.form == "sum" and any(
        operand in sums and relation.result in sums[operand].operands for operand in relation.operands
    )


def _in_order(sources: Iterable[Fact], following: Callable[[Fact], Iterable[Fact]]) -> list[Fact]:
    """All that can be reached, in topological order. A loop, as a chain of balances can outrun the call stack."""
    finished, seen = [], set()
    path: list[tuple[Fact | None, Iterator[Fact]]] = [(None, iter(sources))]
    while path:
        fact, rest = path[-1]
        if (unseen := next((other for other in rest if other not in seen), None)) is not None:
            seen.add(unseen)
            path.append((unseen, iter(following(unseen))))
        else:
            path.pop()
            finished += [fact] if fact else []
    return finished[::-1]
