"""A prediction as the user sees it: the answer and its working."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ..calculator.changes import AppliedChange
from ..calculator.executor import Outcome
from ..document.documents import Document
from ..document.facts import Fact
from ..language.programs import Span
from .cautions import cautions, objection_to
from .consequences import consequence_warnings
from .hindsight import run
from .picture import STYLE, picture
from .ranking import Prediction


class Result(dict[str, Any]):
    """A dict that a notebook shows as a picture."""

    def __init__(self, fields: dict[str, Any], question: str, document: Document) -> None:
        super().__init__(fields)
        self.question, self.document = question, document

    def _repr_html_(self) -> str:
        return f"<style>{STYLE}</style>{picture(self, self.question, self.document)}"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict, so that it opens without this class and does not carry the document."""
        return dict, (dict(self),)


def no_answer(warnings: list[str]) -> dict[str, Any]:
    empty = {"answer": None, "scale": "", "score": 0.0, "baseline": None, "formula": None, "named_formula": None}
    return empty | {"changes": [], "evidence": [], "warnings": warnings}


def result(
    prediction: Prediction, score: float, threshold: float = 0, warnings: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The pipeline's dict. `warnings` are those from reading the document."""
    program, outcome, document = prediction.program, prediction.outcome, prediction.query.encoding.document
    objection = objection_to(prediction, score, threshold)
    if objection or program is None or outcome is None:
        return no_answer([*warnings, str(objection)])
    baseline = None
    with suppress(ZeroDivisionError):
        baseline = None if prediction.implicit else run(replace(program, changes=()), prediction.query.encoding)[1]
    consequences = consequence_warnings(outcome, baseline, document, prediction.query.recompute)
    return {
        "answer": _answer(outcome),
        "scale": outcome.scale,
        "score": round(score, 4),
        "baseline": _answer(baseline) if baseline else None,
        "formula": outcome.formula,
        "named_formula": outcome.named_formula,
        "changes": [_change(change) for change in outcome.changes],
        "evidence": [_evidence(item) for item in outcome.evidence],
        "warnings": [*warnings, *outcome.warnings, *consequences, *cautions(prediction, outcome, score)],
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
