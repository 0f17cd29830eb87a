"""How closely two places in a question belong together: less with distance, and across a break between clauses."""

import re
from collections.abc import Sequence

import numpy as np

_BREAK = re.compile(r"[,;:?!](?!\d)|\.(?!\d)|\s[-–—]\s|\b(?:and|but|while|if|with)\b", re.IGNORECASE)
# In characters: what a break between clauses adds to a distance, and the distance at which a tie has mostly faded.
_BREAK_LENGTH, _FADING = 25, 40


def clause_ties(question: str, offsets: Sequence[int], others: Sequence[int]) -> np.ndarray:
    """[offsets, others], from 0 to 1."""
    breaks = np.array([match.start() for match in _BREAK.finditer(question)])
    rows, columns = (np.array(own) + _BREAK_LENGTH * breaks.searchsorted(own) for own in (offsets, others))
    return np.exp(-np.abs(rows[:, None] - columns) / _FADING)
