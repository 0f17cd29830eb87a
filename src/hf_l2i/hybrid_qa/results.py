"""A prediction as the user sees it: the answer, its working, and what to be wary of."""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from .answering import Prediction
from .changes import AppliedChange
from .executor import Outcome, execute
from .facts import Fact
from .inputs import listed
from .programs import Span, leaves
from .quantities import is_year, unreadable_number
from .words import stems

_QUALIFIED = re.compile(r"\ba (?:loss|deficit) of [$€£]?[\d,.]*\d|[\d,.]+ (?:cents?|pence)\b", re.IGNORECASE)


def result(prediction: Prediction, warnings: tuple[str, ...] = ()) -> dict[str, Any]:
    """The pipeline's dict. `warnings` are those from reading the document."""
    program, outcome, document = prediction.program, prediction.outcome, prediction.encoding.document
    warnings += _view_warnings(prediction)
    objection = _objection(prediction)
    if objection or program is None or outcome is None:
        empty = {"answer": None, "scale": "", "score": 0.0, "baseline": None, "formula": None}
        return empty | {"changes": [], "evidence": [], "warnings": [*warnings, objection]}
    baseline = None
    with suppress(ZeroDivisionError):
        baseline = _answer(execute(replace(program, changes=()), document))
    return {
        "answer": _answer(outcome),
        "scale": outcome.scale,
        "score": round(prediction.score, 4),
        "baseline": baseline,
        "formula": outcome.formula,
        "changes": [_change(change) for change in outcome.changes],
        "evidence": [_evidence(item) for item in outcome.evidence],
        "warnings": [*warnings, *outcome.warnings, *_premise_warnings(prediction), *_stale(outcome)],
    }


def _objection(prediction: Prediction) -> str | None:
    if not prediction.encoding.document.facts:
        return "There are no numbers in the table or the text to answer from."
    if number := unreadable_number(prediction.encoding.question):
        return f'The number "{number}" could not be read; write it in the form 1,234.5 or $1.2 million.'
    if prediction.objection is None and prediction.assumption and prediction.program and not prediction.program.changes:
        return "The question's assumption could not be tied to a number in the document."
    return prediction.objection


def _view_warnings(prediction: Prediction) -> tuple[str, ...]:
    seen, rows = len(prediction.encoding.view.rows), len(prediction.encoding.document.table.rows)
    return (f"The table is long: the model read the {seen} of its {rows} rows that best match the question.",) * (
        seen < rows
    )


def _premise_warnings(prediction: Prediction) -> list[str]:
    """A number in the assumption that nothing uses is most likely a change that the model missed."""
    assert prediction.program and prediction.outcome
    encoding = prediction.encoding
    used = leaves(prediction.program)
    targets = [change.fact for change in prediction.outcome.changes]
    periods = {year for fact in encoding.facts if fact.period for year in range(fact.period - 1, fact.period + 2)}
    unused = [
        f'"{fact.text}"'
        for fact in encoding.facts
        if fact.source == "question"
        and prediction.assumption.intersection(encoding.positions("q", fact.start, fact.end))
        and fact not in used
        and not (is_year(fact.text) and int(fact.text) in periods)
        # It may only be naming the target: "from 120 to 150", "Level 3 assets".
        and not any(
            abs(t.value) == abs(fact.value) or fact.text in stems(f"{t.row_label} {t.column_label}") for t in targets
        )
    ]
    warnings = [f"The assumption's {listed(unused)} was not used; check the changes."] * bool(unused)
    for match in _QUALIFIED.finditer(encoding.question):
        warnings.append(f'In "{match[0]}" only the number was read, not its sign or unit; check the changes.')
    return warnings


def _stale(outcome: Outcome) -> list[str]:
    """Totals are not recomputed, so say when the answer may rest on one that should have moved."""
    changed = [change.fact for change in outcome.changes]
    read = [item for item in outcome.evidence if isinstance(item, Fact)]
    warnings = []
    if unread := [_name(fact) for fact in changed if fact not in read]:
        warnings.append(f"The answer does not use {listed(unread)}, and totals are not recomputed from a changed fact.")
    elif totals := [_name(fact) for fact in read if fact not in changed and any(_may_sum(fact, c) for c in changed)]:
        warnings.append(f"The answer uses {listed(totals)} as reported: totals are not recomputed from a changed fact.")
    return warnings


def _may_sum(total: Fact, part: Fact) -> bool:
    if not total.row or not part.row:
        return False
    down = total.row.is_total and total.column == part.column
    return down or (total.in_total_column and total.row.index == part.row.index)


def _name(fact: Fact) -> str:
    return f'"{", ".join(filter(None, (fact.row_label, fact.column_label))) or fact.text}"'


def _answer(outcome: Outcome) -> float | list[str]:
    return float(outcome.answer) if isinstance(outcome.answer, Decimal) else list(outcome.answer)


def _place(fact: Fact) -> dict[str, Any]:
    row, column = (fact.row_label, fact.column_label) if fact.row else (None, None)
    return {"id": fact.id, "source": fact.source, "row": row, "column": column, "text": fact.text}


def _change(change: AppliedChange) -> dict[str, Any]:
    values = {"old": float(change.old.value), "new": float(change.new.value), "scale": change.fact.scale}
    return _place(change.fact) | values | {"cause": change.cause, "formula": change.new.formula}


def _evidence(item: Fact | Span) -> dict[str, Any]:
    if isinstance(item, Fact):
        return _place(item) | {"value": float(item.value)}
    in_text = item.source.startswith("p")
    place = {"id": f"{item.source}:{item.start}" if in_text else item.source, "source": "text" if in_text else "table"}
    return place | {"row": None, "column": None, "text": item.text, "value": None}
