"""Reading a number from a question in the unit of the fact that it replaces, moves or is compared with."""

import math
from decimal import Decimal

from .facts import Fact
from .quantities import MULTIPLIERS, plain

# A bare number this many times the size of its line is taken as whole currency units: "$750,000" against 716 thousand.
_FAR_LARGER = 20


def in_unit_of(premise: Fact, target: Fact, typical: Decimal) -> tuple[Decimal, str | None]:
    """The premise's value in the target's unit, and a warning if that took a guess.

    `typical` is the size of the target's line, which settles what the wording leaves open.
    """
    value = premise.value
    if premise.scale == target.scale or "percent" in (premise.scale, target.scale) or not value:
        return value, None
    if premise.scale and target.scale:
        return value * MULTIPLIERS[premise.scale] / MULTIPLIERS[target.scale], None
    if premise.scale:
        # The table states no unit, so it holds whole units or an unstated multiple of them.
        whole = value * MULTIPLIERS[premise.scale]
        unit = min(MULTIPLIERS, key=lambda scale: _distance(whole / MULTIPLIERS[scale], typical)) if typical else ""
        guess = f'The table states no unit; "{premise.text}" was read as {plain(whole / MULTIPLIERS[unit])}.'
        return whole / MULTIPLIERS[unit], guess if unit else None
    converted = value / MULTIPLIERS[target.scale]
    if typical and abs(value) > _FAR_LARGER * typical and _distance(converted, typical) < _distance(value, typical) + 1:
        return converted, f'"{premise.text}" was read as {plain(converted)} {target.scale}.'
    return value, None


def _distance(value: Decimal, typical: Decimal) -> float:
    """Orders of magnitude between two sizes."""
    return math.fabs((abs(value) / typical).log10())
