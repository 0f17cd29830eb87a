"""Reads a question's numbers in the notation of its document."""

import math
from decimal import Decimal

from .facts import Fact
from .notation import NUMBER_IN_TEXT, readings_of
from .quantities import MULTIPLIERS, find_quantities
from .sources import Source
from .words import coverage, stems

# In orders of magnitude. The two readings of "3,200" are three apart.
_NEAR, _FAR = 1, 2


def read_question(question: str, source: Source) -> tuple[str, list[str]]:
    """The question in the usual notation, and its warnings.

    Raises:
        ValueError: If a number suits the rows that the question names only in another notation than the table's.
    """
    if source.notation.decimal == "comma":
        for match in NUMBER_IN_TEXT.finditer(question):
            readings = readings_of(match[0])
            if len(set(readings.values())) < 2:
                continue
            cells = _named_cells(question, source)
            own, other = (
                _distance(question[: match.start()] + readings[mark] + question[match.end() :], match.start(), cells)
                for mark in ("comma", "point")
            )
            if own >= _FAR and other <= _NEAR:
                whole, fraction = (readings[mark] for mark in ("comma", "point")[:: 1 if "." in match[0] else -1])
                raise ValueError(
                    f'"{match[0]}" would be read as {readings["comma"]}, as the table has decimal commas, but that is '
                    f"far from the other numbers of its row; write {whole.replace(',', '')} for the one reading, or "
                    f"{fraction.replace('.', ',')}0 for the other."
                )
    return source.notation.rewrite(question)


def _named_cells(question: str, source: Source) -> list[Fact]:
    """The cells of the rows whose labels the question has most fully; all of them if it names none."""
    asked = stems(question)
    cells = [fact for fact in source.document.cells if fact.value]
    best = max((coverage(fact.row_label, asked) for fact in cells), default=0)
    return [fact for fact in cells if coverage(fact.row_label, asked) == best]


def _distance(question: str, offset: int, cells: list[Fact]) -> float:
    """Orders of magnitude from the number at `offset` to the nearest of the cells; infinite if none compares."""
    number = next((found.quantity for found in find_quantities(question) if found.start <= offset < found.end), None)
    if not number or not number.value or number.scale == "percent":
        return math.inf
    sizes = []
    for fact in cells:
        if fact.scale != "percent":
            # A number with no scale is taken in its row's.
            factor = MULTIPLIERS[number.scale] / MULTIPLIERS[fact.scale] if number.scale else Decimal(1)
            sizes.append(abs(number.value * factor / fact.value))
    return min((abs(math.log10(size)) for size in sizes), default=math.inf)
