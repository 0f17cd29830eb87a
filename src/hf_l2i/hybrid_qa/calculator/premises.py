"""Reading one number in the unit of another: a premise against its target, or an operand against its neighbour."""

import math
from decimal import Decimal

from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS, plain

# A bare number this many times the size of its line is taken as whole currency units: "$750,000" against 716 thousand.
FAR_LARGER = 20


def unit_factor(number: Fact, target: Fact, typical: Decimal, is_step: bool = False) -> tuple[Decimal, str | None]:
    """What to multiply a number by to put it in the target's unit, and a warning if that took a guess.

    `typical` is the size of the target's line, which settles what the wording leaves open. `is_step` marks an amount
    that is added or taken away, which is expected to be smaller than the line.
    """
    size, as_written = abs(number.value), (Decimal(1), None)

    def guess(factor: Decimal, reason: str = "") -> tuple[Decimal, str]:
        return (
            factor,
            f'{reason}"{number.text}" was read as {plain(number.value * factor)} {target.scale}'.strip() + ".",
        )

    if number.scale == target.scale or target.scale == "percent" or not size:
        return as_written
    if number.scale == "percent":
        holds_fractions = not target.scale and 0 < typical <= 1 < size
        return guess(Decimal("0.01")) if holds_fractions else as_written
    if number.scale and target.scale:
        return MULTIPLIERS[number.scale] / MULTIPLIERS[target.scale], None
    if not typical:
        return (MULTIPLIERS[number.scale], None) if number.scale else as_written
    if number.scale:
        # The target states no unit, so it is in whole units or an unstated multiple of them.
        whole = MULTIPLIERS[number.scale]
        unit = min(MULTIPLIERS.values(), key=lambda unit: _distance(size * whole / unit, typical))
        return (whole, None) if unit == 1 else guess(whole / unit, "The document states no unit; ")
    factor = 1 / MULTIPLIERS[target.scale]
    if is_step and size > typical and size * factor >= 1 and (number.is_money or size > 5 * typical):
        return guess(factor)
    if size > FAR_LARGER * typical and _distance(size * factor, typical) < _distance(size, typical) + 1:
        return guess(factor)
    return as_written


def _distance(size: Decimal, typical: Decimal) -> float:
    """Orders of magnitude between two sizes."""
    return math.fabs((size / typical).log10())
