"""An answer is rounded once, at the end."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal

_MOST_PLACES = 6


def rounded(value: Decimal, inputs: Iterable[Decimal]) -> Decimal:
    """Round to 2 decimals, or to more where the inputs have more or the result is below one."""
    # A long tail comes from a spreadsheet's own division, and is no statement of precision.
    places = max(own for own in (2, *(-int(number.as_tuple().exponent) for number in inputs)) if own <= _MOST_PLACES)
    if value and abs(value) < 1:
        places = max(places, 3 - value.adjusted())
    digits = Context(prec=max(1, value.adjusted() + places + 2), rounding=ROUND_HALF_UP)
    return digits.quantize(value, Decimal(1).scaleb(-places)).normalize(digits) + 0
