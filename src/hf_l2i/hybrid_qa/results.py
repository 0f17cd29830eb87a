"""A prediction as the user sees it: the answer and its working."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from .answering import Prediction
from .cautions import cautions, objection_to
from .changes import AppliedChange
from .executor import Outcome, execute
from .facts import Fact
from .programs import Span


def result(prediction: Prediction, warnings: tuple[str, ...] = ()) -> dict[str, Any]:
    """The pipeline's dict. `warnings` are those from reading the document."""
    program, outcome, document = prediction.program, prediction.outcome, prediction.encoding.document
    objection = objection_to(prediction)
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
        "warnings": [*warnings, *outcome.warnings, *cautions(prediction, outcome)],
    }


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
