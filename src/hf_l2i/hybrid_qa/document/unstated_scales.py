"""A filing often states its unit once for many tables. This finds it for those that state none."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from .documents import Document
from .facts import Fact
from .statements import primary_statements

# Digits that two tables must share before the one's unit is taken for the other's.
_SHARED_DIGITS = 7
# With fewer tables, a file is more likely a workbook, whose sheets each have a unit of their own.
_TABLES_OF_A_FILING = 20


def unstated_scales(parts: Sequence[Document]) -> dict[int, str]:
    """By a table's number, the scale to read it with.

    A table takes that of the statement that it continues, or of the tables that have its figures too. Failing that,
    a note takes the statements' scale if it stands among tables with that scale and its amounts are of their size.
    """
    amounts = [[cell for cell in part.cells if cell.kind in ("money", "") and cell.value] for part in parts]
    scales = [_only({cell.scale for cell in cells}) for cells in amounts]
    unstated = [n for n, cells in enumerate(amounts) if cells and not any(cell.scale or cell.tag for cell in cells)]
    if not unstated or not any(scales):
        return {}
    kinds = primary_statements([(part.table, part.title) for part in parts])
    seen: dict[Decimal, set[str]] = defaultdict(set)
    for cell in (cell for cells in amounts for cell in cells if cell.scale):
        seen[abs(cell.value)].add(cell.scale)
    largest = max(seen)
    unstated = [n for n in unstated if all(abs(cell.value) <= largest and not _has_cents(cell) for cell in amounts[n])]
    for n in unstated:
        scales[n] = scales[kinds.index(kinds[n])] if kinds[n] else ""
        scales[n] = scales[n] or _shared_scale(amounts[n], seen)
    statements = [n for n, kind in enumerate(kinds) if kind and scales[n]]
    if len(parts) >= _TABLES_OF_A_FILING and (usual := _only({scales[n] for n in statements})):
        last = max(n for n, scale in enumerate(scales) if scale == usual)
        for n in unstated:
            if statements[0] < n < last and not scales[n] and any(cell.currency for cell in amounts[n]):
                scales[n] = usual
    return {parts[n].number: scales[n] for n in unstated if scales[n]}


def _only(scales: set[str]) -> str:
    return next(iter(scales)) if len(scales) == 1 else ""


def _has_cents(cell: Fact) -> bool:
    return int(cell.value.as_tuple().exponent) <= -2


def _shared_scale(cells: list[Fact], seen: dict[Decimal, set[str]]) -> str:
    """Short and round numbers meet by chance, so only long ones count."""
    digits = {size: len(size.normalize().as_tuple().digits) for cell in cells if (size := abs(cell.value)) in seen}
    shared = {size: count for size, count in digits.items() if count >= 4}
    return _only({scale for size in shared for scale in seen[size]}) if sum(shared.values()) >= _SHARED_DIGITS else ""
