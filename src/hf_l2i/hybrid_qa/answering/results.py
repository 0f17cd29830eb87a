"""A prediction as the user sees it: the answer and its working."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from ..calculator.arithmetic import formula, named_formula
from ..calculator.executor import Outcome, baseline_of
from ..calculator.extending import extended
from ..calculator.naming import program_text, shown_name
from ..calculator.world import AppliedChange
from ..document.facts import Fact
from ..document.reports import AnyDocument, Report
from ..language.expressions import Call, Op, Span, is_call, walk
from ..language.programs import Program
from .cautions import cautions, objection_to, offers
from .consequences import consequence_warnings, tables_used
from .gaps import gaps_in_groups
from .held_tax import tax_warnings
from .likely_totals import likely_totals
from .picture import STYLE, picture
from .ranking import Prediction


class Result(dict[str, Any]):
    """A dict that a notebook shows as a picture."""

    def __init__(self, fields: dict[str, Any], question: str, document: AnyDocument) -> None:
        super().__init__(fields)
        self.question, self.document = question, document

    def _repr_html_(self) -> str:
        return f"<style>{STYLE}</style>{picture(self, self.question, self.document)}"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict, so that it opens without this class and does not carry the document."""
        return dict, (dict(self),)


def no_answer(warnings: list[str]) -> dict[str, Any]:
    empty = {"answer": None, "scale": "", "score": 0.0, "baseline": None, "formula": None, "named_formula": None}
    return empty | {"changes": [], "evidence": [], "warnings": warnings, "program": None, "tables": []}


def result(
    prediction: Prediction, score: float, threshold: float = 0, warnings: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The pipeline's dict. `warnings` are those from reading the document."""
    program, outcome, document = prediction.program, prediction.outcome, prediction.question.document
    objection = objection_to(prediction, score, threshold)
    if objection or program is None or outcome is None:
        return no_answer([*warnings, str(objection), *offers(prediction)])
    fields = answered(program, outcome, document, score, warnings)
    fields["warnings"] += cautions(prediction, score)
    return fields | {"baseline": None} if prediction.parse.implicit else fields


def answered(
    program: Program, outcome: Outcome, document: AnyDocument, score: float, warnings: Sequence[str]
) -> dict[str, Any]:
    """What a program gave, whoever wrote it."""
    document = extended(document, program.changes)
    is_solved = is_call(program.answer, Op.SOLVE)
    baseline = baseline_of(program, document) if program.changes or is_solved else outcome
    consequences = consequence_warnings(outcome, None if is_solved else baseline, document, program.recompute)
    consequences += [*tax_warnings(program, outcome, document), *_gaps(program, document)]
    tables, doubts = [], []
    if isinstance(document, Report):
        tables = tables_used(outcome, document)
        doubts = [f"Table {part.number}: {doubt}" for part in tables for doubt in document.doubts.get(part.number, ())]
    return {
        "answer": _answer(outcome),
        "scale": outcome.scale,
        "score": round(score, 4),
        "baseline": _answer(baseline) if baseline else None,
        "formula": outcome.formula,
        "named_formula": outcome.named_formula,
        "changes": [_change(change, document) for change in outcome.changes],
        "evidence": [_evidence(item, document) for item in outcome.evidence],
        "warnings": [*warnings, *doubts, *outcome.warnings, *consequences],
        "program": program_text(program, document),
        "tables": [{"number": part.number, "title": part.title} for part in tables],
    }


def _gaps(program: Program, document: AnyDocument) -> list[str]:
    """Only a group of plain cells is a row or a column, which can have gaps."""
    groups = [node for node in walk(program.answer) if isinstance(node, Call) and node.op == Op.CELLS]
    lines = [group for group in dict.fromkeys(groups) if all(isinstance(part, Fact) for part in group.arguments)]
    return [*gaps_in_groups(Program(Call(Op.SPANS, tuple(lines))), document), *likely_totals(lines)]


def _answer(outcome: Outcome) -> float | list[str]:
    return float(outcome.answer) if isinstance(outcome.answer, Decimal) else list(outcome.answer)


def _place(fact: Fact, document: AnyDocument) -> dict[str, Any]:
    row, column = (fact.row_label, fact.column_label) if fact.row else (None, None)
    name = fact.text if fact.source == "question" else shown_name(fact, document)
    more = {"name": name, "table": fact.table or None}
    return {"id": fact.id, "source": fact.source, "row": row, "column": column, "text": fact.text} | more


def _change(change: AppliedChange, document: AnyDocument) -> dict[str, Any]:
    values = {"old": float(change.fact.value), "new": float(change.new), "scale": change.fact.scale}
    working = {"formula": formula(change.working), "named_formula": named_formula(change.working)}
    return _place(change.fact, document) | values | {"cause": change.cause} | working


def _evidence(item: Fact | Span, document: AnyDocument) -> dict[str, Any]:
    if isinstance(item, Fact):
        return _place(item, document) | {"value": float(item.value)}
    in_text = item.source.startswith("p")
    place = {"id": f"{item.source}:{item.start}" if in_text else item.source, "source": "text" if in_text else "table"}
    return place | {"row": None, "column": None, "text": item.text, "name": item.text, "table": None, "value": None}
