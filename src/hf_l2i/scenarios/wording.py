"""Has a model read the cases that are given in words, each once for all the outputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .dependencies import facts_named, upstream
from .plans import Output
from .program_texts import split_at_if
from .running import Bound, Case, Runner

Pipeline = Callable[..., Any]


def read_cases(
    cases: Mapping[str, str], outputs: Sequence[Output], bases: Sequence[Bound], runner: Runner, qa: Pipeline | None
) -> dict[str, Case]:
    """A case that the model declines has no programs, and a warning that says why."""
    if not cases:
        return {}
    runner = runner.grown(base.program for base in bases)
    subject = _subject(bases, runner)
    # A `ChatParser` sends a question as it is, and these words come from the document.
    if without_figures := getattr(qa, "without_figures", None):
        subject = without_figures(subject)
    questions = [{"question": f"What would {subject} be if {words.rstrip('?. ')}?"} for words in cases.values()]
    if qa is None:
        from hf_l2i.loading import pipeline

        qa = pipeline("hypothetical-qa")
    results = qa(questions, table=runner.source)
    return {name: _case(name, result, outputs, runner) for name, result in zip(cases, results, strict=True)}


def _subject(bases: Sequence[Bound], runner: Runner) -> str:
    """The cell to ask about, whose column also dates a case that names no period.

    The model's score is that of its answer, so it says most about the changes for the cell that rests on most others.
    """
    if not (cells := [fact for fact in facts_named(bases) if fact.row]):
        raise ValueError("A case in words needs an output that names a cell of the table.")
    cell = max(cells, key=lambda fact: len(upstream([fact], runner.source.document)))
    return " in ".join(filter(None, (cell.row_label or "the total", cell.column_label)))


def _case(name: str, result: Mapping[str, Any], outputs: Sequence[Output], runner: Runner) -> Case:
    warnings = [warning for warning in result["warnings"] if warning not in runner.source.warnings]
    changes = "" if result["answer"] is None else split_at_if(result["program"])[1]
    if not changes:
        reasons = " ".join(warnings) if result["answer"] is None else "The model found no change in it."
        return Case(name, (), None, score=0.0, warnings=(f"This case could not be read. {reasons}",))
    # The calculator's warnings are about the model's own question. Each output will bring its own.
    calculated = runner.figure(runner.bind(result["program"], f'the case "{name}"')).warnings
    doubts = tuple(warning for warning in warnings if warning not in calculated)
    case = runner.case(name, changes, outputs)
    return replace(case, score=result["score"], warnings=doubts, read_by=result.get("read_by"))
