"""The workings of a power and of a compound annual growth rate."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from ..language.expressions import Call, Node, Op, call, constant, facts_in
from ..language.programs import NoSolution, ProgramError
from .arithmetic import HUNDRED, ONE, evaluate
from .derived_periods import months_until
from .dimensions import Dimension, dimension, unit_power

Expand = Callable[[Node], Node]


def power(node: Call, expand: Expand) -> Node:
    if any(map(unit_power, node.arguments)):
        raise ProgramError("an amount has no power; raise a ratio or a rate, as in (1 + 5%) ^ 3")
    parts = [
        call(Op.RATIO, expand(p), HUNDRED) if dimension(p) == Dimension.RATE else expand(p) for p in node.arguments
    ]
    return call(Op.POWER, *parts)


def compound_rate(node: Call, ends: Sequence[Node], expand: Expand) -> Node:
    """`ends` are the workings of its first two arguments. Their dates say which is the later, and by how much."""
    if len(ends) < 2:
        raise ProgramError("cagr takes the last and the first value, or a range of periods")
    if evaluate(ends[0]) * evaluate(ends[1]) < 0:
        raise NoSolution("a figure that changes its sign has no compound growth rate")
    if node.arguments[2:]:
        return _rate(ends[0], ends[1], call(Op.RATIO, ONE, expand(node.arguments[2])))
    months = _end_of(node.arguments[0]) - _end_of(node.arguments[1])
    if not months:
        raise ProgramError("both values are for the same period")
    years = Decimal(abs(months)) / 12
    exponent = (ONE, constant(years)) if months % 12 == 0 else (constant(12), constant(abs(months)))
    later, earlier = ends if months > 0 else reversed(ends)
    return _rate(later, earlier, call(Op.RATIO, *exponent))


def _rate(later: Node, earlier: Node, exponent: Node) -> Node:
    return call(Op.DIFFERENCE, call(Op.POWER, call(Op.RATIO, later, earlier), exponent), ONE)


def _end_of(node: Node) -> int:
    dates = [cell.dates for cell in facts_in(node) if cell.dates]
    ends = [
        months_until(own, 12) or 0 for own in dates if own.named_year or (own.number is not None and own.months == 12)
    ]
    if not ends:
        raise ProgramError("these have no years; give the number of years as a third argument")
    return max(ends)
