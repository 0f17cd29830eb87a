"""A total that neither its label nor its one column of figures proves, and that a group therefore includes."""

from collections.abc import Iterable

from ..language.expressions import Call, facts_in


def likely_totals(groups: Iterable[Call]) -> list[str]:
    warnings = []
    for *parts, last in map(facts_in, groups):
        is_column = all(part.table == last.table and part.column == last.column for part in parts)
        if is_column and sum(bool(part.value) for part in parts) > 1 and last.value == sum(p.value for p in parts):
            warnings.append(
                f'"{last.row_label}" is counted as a line, though it equals the sum of those above it. If it is their '
                f'total, give the range of rows from "{parts[0].row_label}" to "{parts[-1].row_label}" instead.'
            )
    return warnings
