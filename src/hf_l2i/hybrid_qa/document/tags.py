"""What inline XBRL states about a figure."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple


class Tag(NamedTuple):
    """
    Attributes:
        concept: Such as "us-gaap:NetIncomeLoss".
        value: In whole units, with the concept's own sign, which a statement may show reversed.
        scale: The power of ten that the shown digits are multiplied by: 6 for millions, -2 for a percentage.
        unit: Its measures without their prefixes, such as "USD", "shares", "USD/shares" or "pure".
        start: The first day of its period; None for an instant.
        dimensions: The (axis, member) pairs that narrow it to a segment or the like, in order.
    """

    concept: str
    value: Decimal
    scale: int
    unit: str
    start: date | None
    end: date
    dimensions: tuple[tuple[str, str], ...] = ()
