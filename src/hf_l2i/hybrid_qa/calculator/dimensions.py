"""What kind of number an expression gives, which decides where a factor of 100 belongs."""

from decimal import Decimal
from enum import Enum, auto

from ..document.facts import Fact
from ..language.programs import Call, Node, Op


class Dimension(Enum):
    AMOUNT = auto()
    # 12.5 for 12.5%.
    RATE = auto()
    # 0.125 for 12.5%.
    FRACTION = auto()
    CONSTANT = auto()


def dimension(node: Node) -> Dimension:
    if isinstance(node, Decimal):
        return Dimension.CONSTANT
    if not isinstance(node, Call):
        return Dimension.RATE if isinstance(node, Fact) and node.scale == "percent" else Dimension.AMOUNT
    if node.op == Op.CHANGE_RATIO:
        return Dimension.FRACTION
    parts = [dimension(argument) for argument in node.arguments]
    if node.op == Op.COUNT:
        return Dimension.AMOUNT
    if node.op == Op.RATIO:
        numerator, denominator = parts
        return Dimension.FRACTION if numerator == denominator != Dimension.CONSTANT else numerator
    if node.op == Op.TIMES:
        return min(parts, key=lambda part: part.value)
    # A share plus or minus anything is still a share, even where a table does not mark its percentages.
    return next((kind for kind in (Dimension.RATE, Dimension.FRACTION, Dimension.AMOUNT) if kind in parts), parts[0])
