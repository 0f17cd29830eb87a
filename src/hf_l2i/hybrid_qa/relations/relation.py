"""How a cell follows from other cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..document.facts import Fact
from ..language.expressions import Call, Node, Op, call, constant

# Each part of a sum with its weight: its sign, times any change of unit.
Parts = Sequence[tuple[Decimal, Fact]]


@dataclass(frozen=True, eq=False)
class Relation:
    """
    Attributes:
        formula: Plain arithmetic over `operands` that gives `result`, in its unit.
        form: "sum" (differences too), "quotient", "growth" or "product"; or "proportion", for earnings per share
            that move with the earnings, as their table shows no share count.
        across: Whether it runs along a row, and not down a column.
        only_adds: Whether it is a sum with nothing taken away.
        by_segment: Whether its operands are the same segment's rows in other sections.
    """

    result: Fact
    formula: Node
    operands: tuple[Fact, ...]
    form: str
    across: bool
    only_adds: bool = False
    by_segment: bool = False


def sum_relation(result: Fact, parts: Parts, across: bool) -> Relation:
    """A reported total keeps its rounding difference, as a last term of its formula."""
    terms = [
        (weight > 0, part if abs(weight) == 1 else call(Op.CONVERT, part, constant(abs(weight))))
        for weight, part in parts
    ]
    added: list[Node] = [term for is_added, term in terms if is_added]
    taken = [term for is_added, term in terms if not is_added]
    formula = added[0] if len(added) == 1 else call(Op.SUM, *added) if added else constant(0)
    for term in taken:
        formula = call(Op.DIFFERENCE, formula, term)
    if rounding := result.value - sum(weight * part.value for weight, part in parts):
        formula = plus(formula, rounding)
    return Relation(result, formula, tuple(part for _, part in parts), "sum", across, only_adds=not taken)


def scaled_relation(result: Fact, form: str, a: Fact, b: Fact, factor: Decimal, across: bool) -> Relation:
    """`factor` times a "quotient" a / b, a "growth" (a - b) / b or a "product" a * b."""
    first = call(Op.DIFFERENCE, a, b) if form == "growth" else a
    formula = call(Op.TIMES if form == "product" else Op.RATIO, first, b)
    return Relation(result, formula if factor == 1 else call(Op.TIMES, formula, constant(factor)), (a, b), form, across)


def plus(formula: Node, amount: Decimal) -> Node:
    if amount < 0:
        return call(Op.DIFFERENCE, formula, constant(-amount))
    terms = formula.arguments if isinstance(formula, Call) and formula.op == Op.SUM else (formula,)
    return call(Op.SUM, *terms, constant(amount))
