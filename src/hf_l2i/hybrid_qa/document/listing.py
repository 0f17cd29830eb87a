"""Keeps the lists in messages short."""

from collections.abc import Sequence

MOST_LISTED = 3


def listed(items: Sequence[str]) -> str:
    rest = len(items) - MOST_LISTED
    return ", ".join(items[:MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")
