"""What kind of number an expression gives, which decides where a factor of 100 belongs and what its unit is."""

from collections.abc import Container
from enum import IntEnum, auto

from ..document.facts import Fact
from ..language.expressions import SELECTIONS, Call, Node, Number, Op
from .arithmetic import HUNDRED

_GROWTHS = (Op.CHANGE_RATIO, Op.CAGR)


class Dimension(IntEnum):
    """In a product, the earlier one wins."""

    AMOUNT = auto()
    # 12.5 for 12.5%.
    RATE = auto()
    # 0.125 for 12.5%.
    FRACTION = auto()
    CONSTANT = auto()


def dimension(node: Node) -> Dimension:
    if isinstance(node, Number) and node.is_bare:
        return Dimension.CONSTANT
    if not isinstance(node, Call):
        return Dimension.RATE if isinstance(node, Fact | Number) and node.scale == "percent" else Dimension.AMOUNT
    if node.op in _GROWTHS:
        return Dimension.FRACTION
    if node.op == Op.COUNT:
        return Dimension.AMOUNT
    parts = [dimension(argument) for argument in _operands(node)]
    if node.op == Op.POWER:
        return Dimension.CONSTANT if parts[0] == Dimension.CONSTANT else Dimension.FRACTION
    if node.op == Op.RATIO:
        numerator, denominator = parts
        if numerator == Dimension.RATE and node.arguments[1] == HUNDRED:
            return Dimension.FRACTION
        return Dimension.FRACTION if numerator == denominator != Dimension.CONSTANT else numerator
    if node.op == Op.TIMES:
        return Dimension.RATE if Dimension.FRACTION in parts and HUNDRED in node.arguments else min(parts)
    # A share plus or minus anything is still a share, even where a table does not mark its percentages.
    return next((kind for kind in (Dimension.RATE, Dimension.FRACTION, Dimension.AMOUNT) if kind in parts), parts[0])


def is_percentage(node: Node) -> bool:
    """Whether it is a number written with "%", as opposed to points."""
    return isinstance(node, Number) and node.scale == "percent" and not node.in_points


def is_growth(node: Node) -> bool:
    """Whether a fraction is one that people give as a percentage: a growth, or a sum, an average or a part of one."""
    if not isinstance(node, Call) or dimension(node) != Dimension.FRACTION:
        return False
    return node.op in _GROWTHS or is_growth(_operands(node)[0])


def unit_power(node: Node, converted: Container[Node] = ()) -> int:
    """How often the scale of its amounts enters an expression: 1 for a sum or a cost per head, 0 for a margin.

    `converted` has the numbers without a scale of their own that were put in the unit of the others.
    """
    if isinstance(node, Fact | Number):
        return int(node.scale not in ("", "percent") or node in converted)
    if not isinstance(node, Call) or node.op in (*_GROWTHS, Op.COUNT, Op.POWER):
        return 0
    powers = [unit_power(argument, converted) for argument in _operands(node)]
    return powers[0] - powers[1] if node.op == Op.RATIO else sum(powers) if node.op == Op.TIMES else max(powers)


def _operands(node: Call) -> tuple[Node, ...]:
    """Without what only steers a selection."""
    if node.op not in SELECTIONS:
        return node.arguments
    return node.arguments[:1] if node.op == Op.WHERE else node.arguments[1:]
