"""A table's relations, and how a change flows through them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from ..calculator.formulas import Term
from ..document.documents import Document, per_document
from ..document.facts import Fact
from .lines import tables_of_lines
from .pairs import find_pairs
from .relation import Relation, Scaled, Sum
from .totals import find_totals

# A total with more parts is written as its reported value plus what moved.
_SPELLED_OUT = 4

_Values = Callable[[Fact], Decimal]


class Flow:
    """A cell has at most two relations: one down its column and one along its row."""

    def __init__(self, cells: Sequence[Fact]) -> None:
        self.relations: dict[Fact, list[Relation]] = {}
        self._users: dict[Fact, list[Fact]] = defaultdict(list)
        for lines in tables_of_lines(cells):
            totals = find_totals(lines)
            sums = {relation.result: relation for found in totals.values() for relation in found}
            for relation in (*sums.values(), *(r for r in find_pairs(lines, totals) if not _inverts(r, sums))):
                self.relations.setdefault(relation.result, []).append(relation)
                for operand in relation.operands:
                    self._users[operand].append(relation.result)

    def feeds_another(self, fact: Fact) -> bool:
        return fact in self._users

    def adds_up(self, fact: Fact, across: bool) -> bool:
        """Whether a cell is a plain total of others in its row or column, whatever its label says."""
        return any(
            isinstance(relation, Sum)
            and relation.across == across
            # Along a row, a year is often the year before plus a change.
            and len(relation.parts) > 1 + across
            and all(weight > 0 for weight, _ in relation.parts)
            for relation in self.relations.get(fact, ())
        )

    def downstream(self, facts: Iterable[Fact]) -> list[Fact]:
        """The cells that depend on any of these, each after those that it depends on."""
        sources = dict.fromkeys(facts)
        return [fact for fact in _in_order(sources, lambda fact: self._users.get(fact, ())) if fact not in sources]

    def upstream(self, facts: Iterable[Fact]) -> set[Fact]:
        """The cells that any of these depends on."""

        def operands(fact: Fact) -> Iterator[Fact]:
            return (operand for relation in self.relations.get(fact, ()) for operand in relation.operands)

        return set(_in_order([operand for fact in facts for operand in operands(fact)], operands))

    def recompute(self, fact: Fact, value: _Values) -> Term | None:
        """A cell's value given those of its operands; None if it stays as reported. Raises `ZeroDivisionError`."""
        relations = self.relations[fact]
        sums = [relation for relation in relations if isinstance(relation, Sum)]
        moved = [r for r in relations if isinstance(r, Scaled) and any(value(o) != o.value for o in r.operands)]
        # A total of products is their sum, whatever the totals of their factors come to.
        if moved and (moved[0].form != "product" or not any(_shift(relation, value) for relation in sums)):
            return _scaled(moved[0], value)
        if not sums:
            return None
        # Where a total row meets a total column, the row adds only what the column has not already counted.
        extra = sum(weight * self._own_shift(part, value) for other in sums[1:] for weight, part in other.parts)
        if not _shift(sums[0], value) + extra:
            return None
        if extra and _shift(sums[0], value) + extra == _shift(sums[1], value):
            return _summed(sums[1], value)
        return _summed(sums[0], value) + Term.of(extra) if extra else _summed(sums[0], value)

    def _own_shift(self, fact: Fact, value: _Values) -> Decimal:
        down = [r for r in self.relations.get(fact, ()) if isinstance(r, Sum) and not r.across]
        return value(fact) - fact.value - sum(_shift(relation, value) for relation in down)


@per_document
def flow_of(document: Document) -> Flow:
    return Flow(document.cells)


def _inverts(relation: Relation, sums: dict[Fact, Sum]) -> bool:
    """Whether a relation only solves a total for one of its parts."""
    return isinstance(relation, Sum) and any(
        operand in sums and relation.result in sums[operand].operands for operand in relation.operands
    )


def _shift(relation: Sum, value: _Values) -> Decimal:
    return sum((weight * (value(part) - part.value) for weight, part in relation.parts), Decimal(0))


def _summed(relation: Sum, value: _Values) -> Term:
    """A reported total keeps its rounding difference."""
    parts = relation.parts
    exact = sum(weight * part.value for weight, part in parts) == relation.result.value
    if exact and len(parts) <= _SPELLED_OUT:
        term, rest = None, [(weight, Term.of(value(part))) for weight, part in parts]
    else:
        term = Term.of(relation.result.value)
        rest = [(w, Term.of(value(part)) - Term.of(part.value)) for w, part in parts if value(part) != part.value]
    for weight, part in sorted(rest, key=lambda pair: pair[0] < 0):
        part = part.converted(abs(weight))
        term = (part if weight > 0 else -part) if term is None else term + part if weight > 0 else term - part
    assert term is not None
    return term


def _scaled(relation: Scaled, value: _Values) -> Term:
    a, b = (Term.of(value(operand)) for operand in relation.operands)
    term = a * b if relation.form == "product" else a / b if relation.form == "quotient" else (a - b) / b
    return term if relation.factor == 1 else term * Term.of(relation.factor)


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
