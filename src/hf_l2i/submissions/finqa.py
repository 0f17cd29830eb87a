"""FinQA's execution accuracy, for answers in place of FinQA's programs."""

import math
from collections.abc import Sequence
from decimal import Decimal

# FinQA rounds its answers to five decimals.
_HALF_OF_LAST_PLACE = 0.5e-5


def score_finqa(value: Decimal | float | str | Sequence[str] | None, scale: str, exe_ans: float | str) -> bool:
    """Whether an unrounded answer is FinQA's, to five decimals. `value` may also be an answer's list of strings.

    A percentage may match as 12.5 or as 0.125, since FinQA's programs give either. No other scale is applied.
    """
    if isinstance(value, Sequence) and not isinstance(value, str):
        value = value[0] if len(value) == 1 else None
    if value is None:
        return False
    if exe_ans in ("yes", "no"):
        return str(value).lower() == exe_ans
    gold = float(exe_ans)
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return False
    readings = (number, number / 100) if scale == "percent" else (number,)
    # The slack is for binary floating point, in which FinQA's answers were worked out.
    return any(math.isclose(own, gold, rel_tol=1e-14, abs_tol=_HALF_OF_LAST_PLACE + 1e-10) for own in readings)
