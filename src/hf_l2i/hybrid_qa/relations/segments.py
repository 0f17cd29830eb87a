"""Finds the formulas that run through a table's sections, where each section lists the same segments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .lines import Line
from .pairs import find_pairs
from .relation import Relation
from .totals import find_totals

# Two operands and their result.
_FEWEST_SECTIONS = 3


def find_by_segment(lines: Sequence[Line]) -> Iterator[Relation]:
    """Europe's rows under "Revenue", "Costs" and "Profit" are read as a statement whose labels are those sections."""
    segments: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        if line.section:
            segments["total" if line.is_total else line.label.casefold()].append(line)
    for rows in segments.values():
        if len({row.section for row in rows}) >= _FEWEST_SECTIONS:
            statement = [replace(row, label=row.section.rstrip(": "), section="") for row in rows]
            totals = find_totals(statement)
            found = [*(relation for sums in totals.values() for relation in sums), *find_pairs(statement, totals)]
            yield from (replace(relation, by_segment=True) for relation in found)
