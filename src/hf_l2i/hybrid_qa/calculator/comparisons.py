"""The labels that a comparison answers with."""

import re

from ..document.facts import Fact

_FISCAL_YEAR = re.compile(r"FY ?'?\d+", re.IGNORECASE)


def distinct_labels(facts: list[Fact]) -> list[str]:
    """Name each fact by what tells it from the others: its year, its row or its column."""
    periods = [_period(fact) for fact in facts if fact.period]
    rows = [fact.row_label for fact in facts]
    innermost = [fact.header_path[-1].text if fact.header_path else "" for fact in facts]
    columns = [fact.column_label for fact in facts]
    sections = [fact.section for fact in facts]
    for names in (periods, rows, innermost, columns, sections):
        if len(set(names)) == len(facts) and all(names):
            return names
    one_row = len({fact.row_index for fact in facts}) == 1
    return [(column if one_row else row) or fact.text for fact, row, column in zip(facts, rows, columns, strict=True)]


def _period(fact: Fact) -> str:
    written = (*(cell.text for cell in fact.header_path), fact.row_label)
    return next(filter(_FISCAL_YEAR.fullmatch, written), str(fact.period))
