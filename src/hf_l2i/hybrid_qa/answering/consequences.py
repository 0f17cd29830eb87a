"""Warns where an assumption's consequences stop short, or do not reach the answer."""

import re
from collections import defaultdict
from collections.abc import Collection

from ..calculator.executor import Outcome
from ..calculator.spreadsheet import with_formulas
from ..document.addresses import Address
from ..document.documents import Document
from ..document.facts import Fact
from ..document.listing import listed
from ..document.reports import AnyDocument
from ..relations.flow import flow_of
from ..relations.lines import names_profit, names_quotient, names_result

# Lines that are surely computed from others. A rate or a price may well be an input.
_COMPUTED = re.compile(
    r"\b(?:margins?|ratios?|growth|return on|eps|(?:earnings|income|loss) per)\b|(?:%|percent\w*) (?:of|change)",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"\b(?:annual|average|avg|mean|cumulative|ytd|to date)\b", re.IGNORECASE)


def consequence_warnings(
    outcome: Outcome, baseline: Outcome | None, document: AnyDocument, recompute: bool
) -> list[str]:
    # A text switch is no entry of `changes`, but gives the outcome a baseline of its own.
    if not outcome.changes and baseline is outcome:
        return []
    spreadsheet = with_formulas(document)
    formulas = spreadsheet.formulas() if spreadsheet and recompute else ()
    parts = tables_used(outcome, document) if outcome.changes else []
    warnings = [warning for part in parts for warning in _in_table(outcome, part, recompute, formulas)]
    if spreadsheet and not recompute:
        warnings.append("The workbook's formulas were not recalculated.")
    if baseline and (baseline.answer, baseline.unrounded) == (outcome.answer, outcome.unrounded):
        warnings.append("The assumption does not affect the answer.")
    return warnings


def tables_used(outcome: Outcome, document: AnyDocument) -> list[Document]:
    """Those that the answer reads, and then those that the assumption names."""
    facts = [*outcome.evidence, *(change.fact for change in outcome.changes if change.cause == "assumed")]
    return list(dict.fromkeys(document.part_of(fact) for fact in facts if isinstance(fact, Fact) and fact.row))


def _in_table(outcome: Outcome, document: Document, recompute: bool, formulas: Collection[Address]) -> list[str]:
    """`formulas` are a workbook's own, if they were followed; that is done only as far as the answer needs."""
    number = document.cells[0].table
    changed = [change.fact for change in outcome.changes if change.moves and change.fact.table == number]
    read = {item for item in outcome.evidence if isinstance(item, Fact) and item.source != "question"}
    settled = {change.fact for change in outcome.changes}
    warnings, flow = [], flow_of(document)
    if not recompute and (stale := [f for f in flow.downstream(changed) if f in read and f not in settled]):
        warnings.append(f"The answer uses {_names(stale)} as reported, since totals were not recomputed.")
    if scaled := [f for f in read & settled if any(r.form == "proportion" for r in flow.relations.get(f, ()))]:
        warnings.append(f"The table shows no share count, so {_names(scaled)} was moved in proportion to the earnings.")
    unknown = [fact for fact in _without_formula(changed, read, settled, document) if fact.address not in formulas]
    if used := [fact for fact in unknown if fact in read]:
        warnings.append(
            f"The answer uses {_names(used)} as reported: it may follow the change, but no formula is known."
        )
    if recompute and not formulas and (others := [fact for fact in unknown if fact not in read]):
        warnings.append(f"No formula is known for {_names(others)}, so it was not recomputed.")
    assumed = [change.fact for change in outcome.changes if change.cause == "assumed" and change.moves]
    # A quarter's profit rests on the quarter's rent, which a change to the year's rent leaves alone.
    rests_on = read | flow.upstream(read - settled)
    if parts := [fact for fact in flow.upstream(assumed) if fact in rests_on and fact not in settled]:
        warnings.append(f"A total was changed but its parts were not; the answer uses {_names(parts)} as reported.")
    return warnings


def _without_formula(changed: list[Fact], read: set[Fact], settled: set[Fact], document: Document) -> list[Fact]:
    """The cells that look computed, share a row or a column with a changed one, and have no relation that way."""
    rows, columns = defaultdict(list), defaultdict(list)
    for fact in changed:
        rows[fact.row_index].append(fact)
        columns[fact.column].append(fact)
    return [
        fact
        for fact in document.cells
        if (fact.row_index in rows or fact.column in columns) and fact not in settled
        if fact not in flow_of(document).relations
        if _may_follow(fact, columns.get(fact.column, []), rows.get(fact.row_index, []), fact in read)
        or (fact in read and _heads_parts(fact, columns.get(fact.column, []), document))
    ]


def _heads_parts(fact: Fact, in_column: list[Fact], document: Document) -> bool:
    """Whether it may be a profit above its parts. One that opens a sum, as in a cash flow statement, is not."""
    has_amounts = any(other.kind in ("money", "") and other.scale != "percent" for other in in_column)
    return has_amounts and names_profit(fact.row_label) and not flow_of(document).feeds_another(fact)


def _may_follow(fact: Fact, in_column: list[Fact], in_row: list[Fact], is_read: bool) -> bool:
    """Less suspicion is enough for a cell that the answer reads."""
    assert fact.row
    if not is_read and not _COMPUTED.search(f"{fact.row_label} {fact.column_label}"):
        return False
    below = any((other.row_index or 0) < fact.row.index for other in in_column)
    if fact.scale == "percent":
        in_column, in_row = ([other for other in line if other.scale != "percent"] for line in (in_column, in_row))
    down = bool(in_column) and bool(
        _COMPUTED.search(fact.row_label)
        or (is_read and (fact.row.is_total or (below and _SUMMARY.search(fact.row_label))))
        or (is_read and below and _COMPUTED.search(fact.section))
        or (is_read and below and (names_result(fact.row_label) or names_quotient(fact.row_label)))
    )
    across = any(other.measure != fact.measure for other in in_row) and bool(
        _COMPUTED.search(fact.column_label)
        or (is_read and (fact.in_derived_column or fact.scale == "percent" or _SUMMARY.search(fact.column_label)))
    )
    return down or across


def _names(facts: list[Fact]) -> str:
    return listed([fact.name for fact in sorted(facts, key=lambda fact: (fact.row_index or 0, fact.column or 0))])
