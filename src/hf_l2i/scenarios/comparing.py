"""Runs a plan's cases, and sets each against the base."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from hf_l2i.hybrid_qa.answering.glossary_files import GlossaryLike, read_glossary
from hf_l2i.hybrid_qa.calculator.rounding import rounded
from hf_l2i.hybrid_qa.document.sources import read_source

from .comparison import Comparison
from .effects import moved_inputs
from .plan_files import plan_from
from .plans import BASE, Output, Plan, check_distinct
from .program_texts import is_in_words, program_of
from .running import NO_EFFECT, Bound, Case, Figure, Runner
from .wording import Pipeline, read_cases

Texts = str | Sequence[str]


def compare_scenarios(
    document: Any,
    outputs: Texts | Mapping[str, str] | None = None,
    *,
    cases: Texts | Mapping[str, Texts] | None = None,
    sweep: Texts | None = None,
    rank: bool | Texts | None = None,
    step: str | None = None,
    assume: Texts | None = None,
    plan: str | Path | None = None,
    qa: Pipeline | None = None,
    text: Texts | None = None,
    recompute: bool = True,
    decimal: str | None = None,
    glossary: GlossaryLike | None = None,
) -> Comparison:
    """Outputs under several cases, against the base. Give one of `cases`, `sweep` and `rank`.

    Args:
        document, text, recompute, decimal, glossary: As for `calculate`.
        outputs: Programs such as "[Net income, 2024]", perhaps by name.
        cases: By name, each case's changes: what follows "if" in a program, or words for the model to read.
        sweep: One or two changes with several values, as "[Revenue, 2024] += -10% to 10% by 5%".
        rank: The inputs to move down and up by `step` (10% by default), or True for all that the outputs rest on.
        assume: Changes that hold in every case, and in the base.
        plan: A YAML file with any of the arguments from `outputs` to `assume`. One given here takes its key's place.
        qa: The pipeline or `ChatParser` that reads words. Without it, the bundled model is loaded if a case needs it.

    Returns:
        A dict that prints as a table, and has `to_pandas`, `to_html` and `to_xlsx`.

    Raises:
        ValueError: A program has a mistake, or there are more than 10,000 cases.
    """
    if not isinstance(recompute, bool):
        raise TypeError(f"recompute must be True or False, not {recompute!r}.")
    checked = plan_from(plan, outputs=outputs, cases=cases, sweep=sweep, rank=rank, step=step, assume=assume)
    terms = None if glossary is None else read_glossary(glossary)
    return compare(checked, Runner(read_source(document, text, decimal), recompute, terms), qa)


def compare(plan: Plan, runner: Runner, qa: Pipeline | None) -> Comparison:
    bases = [runner.base(output) for output in plan.outputs]
    names = [_name(output, plan) for output in plan.outputs]
    check_distinct(names, "outputs")
    cases = _cases(plan, bases, runner, qa)
    return Comparison(_fields(plan, names, bases, cases, runner), runner, Case(BASE, tuple(bases), ""), cases)


def _name(output: Output, plan: Plan) -> str:
    if output.name or output.changes != plan.assume:
        return output.name or program_of(output.asked, output.changes.removeprefix(plan.assume).lstrip("; "))
    is_lone_cell = output.asked.rfind("[") == 0 and output.asked.endswith("]")
    return output.asked[1:-1] if is_lone_cell else output.asked


def _cases(plan: Plan, bases: Sequence[Bound], runner: Runner, qa: Pipeline | None) -> list[Case]:
    if plan.kind == "sweep":
        return list(runner.swept(plan.sweeps, plan.outputs))
    if plan.kind == "ranking":
        return moved_inputs(plan, bases, runner)
    worded = {name: text for name, text in plan.cases.items() if is_in_words(text)}
    # Programs come first, so that their mistakes are reported before a model loads.
    cases = {name: runner.case(name, text, plan.outputs) for name, text in plan.cases.items() if name not in worded}
    cases |= read_cases(worded, plan.outputs, bases, runner, qa)
    return [cases[name] for name in plan.cases]


def _fields(
    plan: Plan, names: Sequence[str], bases: Sequence[Bound], cases: Sequence[Case], runner: Runner
) -> dict[str, Any]:
    base = dict(zip(names, map(runner.figure, bases), strict=True))
    found: Iterable[Sequence[Figure]]
    if plan.sweeps:
        found = zip(*(runner.swept_figures(cases, index) for index in range(len(names))), strict=True)
    else:
        found = (list(map(runner.figure, case.programs)) or [Figure()] * len(names) for case in cases)
    rows = [_row(case, dict(zip(names, own, strict=True)), base) for case, own in zip(cases, found, strict=True)]
    # A sweep may pass through the base, but any other case that moves no output is suspect.
    idle = [row for row in rows if all(_is_as_base(row, name, figure) for name, figure in base.items())]
    if plan.kind != "sweep" or len(idle) == len(rows):
        for row in idle:
            row["warnings"].append("The changes do not affect any output.")
    return {
        "kind": plan.kind,
        "assume": plan.assume or None,
        "outputs": [
            {"name": name, "program": program_of(o.asked, o.changes), "scale": figure.scale, "base": figure.answer}
            for (name, figure), o in zip(base.items(), plan.outputs, strict=True)
        ],
        "sweeps": [{"input": own.name, "values": [step.text for step in own.steps]} for own in plan.sweeps],
        "cases": rows,
        "rankings": {name: _ranking(name, rows) for name in names if plan.kind == "ranking"},
        "warnings": [*runner.source.warnings, *_warnings(base)],
    }


def _row(case: Case, figures: Mapping[str, Figure], base: Mapping[str, Figure]) -> dict[str, Any]:
    return {
        "name": case.name,
        "read_as": case.read_as,
        **({"read_by": case.read_by} if case.read_by else {}),
        "score": case.score,
        "steps": list(case.steps),
        "answers": {name: figure.answer for name, figure in figures.items()},
        "differences": {name: _difference(figure, base[name]) for name, figure in figures.items()},
        "warnings": [*case.warnings, *_warnings(figures, base)],
    }


def _warnings(figures: Mapping[str, Figure], base: Mapping[str, Figure] | None = None) -> list[str]:
    """Each once, with its outputs' names unless they all have it. The base's own are not repeated."""
    outputs = defaultdict(list)
    for name, figure in figures.items():
        for warning in figure.warnings:
            if warning != NO_EFFECT and (base is None or warning not in base[name].warnings):
                outputs[warning].append(name)
    return [text if len(own) == len(figures) else f"{'; '.join(own)}: {text}" for text, own in outputs.items()]


def _is_as_base(row: Mapping[str, Any], output: str, base: Figure) -> bool:
    return base.answer is not None and row["answers"][output] == base.answer and not row["differences"][output]


def _difference(figure: Figure, base: Figure) -> float | None:
    if figure.unrounded is None or base.unrounded is None:
        return None
    answers = [Decimal(str(own.answer)) for own in (figure, base)]
    return float(rounded(figure.unrounded - base.unrounded, answers))


def _ranking(output: str, rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """An input's swing is the width of the span that its two cases and the base cover."""
    ranked = []
    for pair in zip(rows[::2], rows[1::2], strict=True):
        differences = [row["differences"][output] for row in pair]
        swing = None if None in differences else round(max(0, *differences) - min(0, *differences), 10)
        moves, answers = [row["steps"][1] for row in pair], [row["answers"][output] for row in pair]
        ranked.append(
            {
                "input": pair[0]["steps"][0],
                "moves": moves,
                "answers": answers,
                "differences": differences,
                "swing": swing,
            }
        )
    return sorted(ranked, key=lambda entry: (entry["swing"] is None, -(entry["swing"] or 0)))
