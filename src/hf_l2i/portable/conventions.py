"""What both models mean by a threshold, and by a label that teaches nothing."""

import numbers
from typing import Any

IGNORED = -100


def check_threshold(threshold: Any) -> float:
    if isinstance(threshold, bool) or not isinstance(threshold, numbers.Real) or not 0 <= float(threshold) <= 1:
        raise ValueError(f"The threshold must be between 0 and 1, not {threshold!r}.")
    return float(threshold)
