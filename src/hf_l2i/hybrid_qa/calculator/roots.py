"""Where a function of one number is zero: exactly if it is a straight line, or else by a bracketed search."""

from collections.abc import Callable
from decimal import Context, Decimal
from itertools import pairwise

# None where the function is undefined.
Function = Callable[[Decimal], Decimal | None]

# A workbook's engine works in floats, so its last digits are noise.
_TOLERANCE, _KEPT_DIGITS = Decimal("1e-10"), Context(prec=13)
# Multiples of the starting value. A line is tested far out on both sides, since a cap or a floor may bend it there.
_LINE_PROBES = tuple(map(Decimal, ("0.37", "1.13", "-2.9", "23.7")))
_NEAR = ("0.001", "0.01", "0.1", "0.25", "0.5", "0.75", "0.9", "1", "1.1", "1.25", "1.5", "2", "3", "5")
_GRID = (*map(Decimal, _NEAR), *(Decimal(10) ** power for power in (1, 2, 3, 6, 9)))
_MOST_STEPS = 100


def slope_of(function: Function, start: Decimal, size: Decimal) -> Decimal | None:
    """None unless the function is a straight line. `size` is that of a usual value."""
    points = [start, start + size, *(size * probe for probe in _LINE_PROBES)]
    values = []
    for point in points:
        if (value := function(point)) is None:
            return None
        values.append(value)
        slope = (values[min(1, len(values) - 1)] - values[0]) / size
        if abs(values[0] + slope * (point - start) - value) > _TOLERANCE * max(map(abs, values)):
            return None
    return tidied(slope)


def is_root(function: Function, point: Decimal, typical: Decimal) -> bool:
    value = function(point)
    return value is not None and abs(value) <= 1000 * _TOLERANCE * typical


def find_roots(function: Function, size: Decimal) -> list[Decimal]:
    """Those between the points of a grid around zero at which the function has opposite signs."""
    points = sorted({Decimal(0), *(sign * size * step for step in _GRID for sign in (1, -1))})
    values = [(point, value) for point in points if (value := function(point)) is not None]
    roots = [point for point, value in values if not value]
    for (low, at_low), (high, at_high) in pairwise(values):
        if at_low * at_high < 0:
            root = _narrowed(function, low, at_low, high, at_high)
            # The sign also changes at a jump, and where a ratio divides by zero.
            if is_root(function, root, min(abs(at_low), abs(at_high)) + _TOLERANCE * max(abs(at_low), abs(at_high))):
                roots.append(root)
    return sorted(roots)


def tidied(value: Decimal) -> Decimal:
    """Without noise in its last digits, if it is a short number but for that."""
    short = _KEPT_DIGITS.normalize(value) + 0
    return short if len(_KEPT_DIGITS.normalize(value).as_tuple().digits) <= 9 else value


def _narrowed(function: Function, low: Decimal, at_low: Decimal, high: Decimal, at_high: Decimal) -> Decimal:
    """False position, with a halving every other step, so that the bracket always shrinks."""
    point = low
    for step in range(_MOST_STEPS):
        previous, point = point, (low + high) / 2 if step % 2 else low - at_low * (high - low) / (at_high - at_low)
        if not (value := function(point)) or abs(point - previous) <= abs(point) * Decimal("1e-15"):
            break
        if (value < 0) == (at_low < 0):
            low, at_low = point, value
        else:
            high, at_high = point, value
    return tidied(point)
