"""Moves each input down and up on its own, to rank the inputs by their effect."""

from collections.abc import Sequence
from dataclasses import replace

from hf_l2i.hybrid_qa.calculator.naming import reference_to
from hf_l2i.hybrid_qa.language.printing import print_expression
from hf_l2i.hybrid_qa.language.programs import ProgramError

from .dependencies import facts_named, is_input, place_in_document, upstream
from .plans import Plan, check_distinct
from .running import Bound, Case, Runner
from .sweeps import check_count, has_values, read_sweep


def moved_inputs(plan: Plan, bases: Sequence[Bound], runner: Runner) -> list[Case]:
    """Two cases for each input, one after the other."""
    inputs = plan.rank or _inputs(bases, runner)
    check_count(2 * len(inputs))
    moves = [_moves(text, plan.step) for text in inputs]
    check_distinct([target for target, _ in moves], "inputs")
    return [
        replace(runner.case(f"{target} {move}", f"{target} {move}", plan.outputs), steps=(target, move))
        for target, pair in moves
        for move in pair
    ]


def _moves(text: str, step: str) -> tuple[str, list[str]]:
    try:
        if not has_values(text):
            return text, [f"-= {step}", f"+= {step}"]
    except ProgramError as error:
        raise ValueError(f'In "{text}": {error}.') from None
    sweep = read_sweep(text)
    if len(sweep.steps) != 2:
        raise ValueError(f'An input to rank takes a low and a high value, but "{text}" has {len(sweep.steps)} values.')
    return sweep.target, [f"{sweep.operator} {own.text}" for own in sweep.steps]


def _inputs(bases: Sequence[Bound], runner: Runner) -> list[str]:
    """The numbers that the outputs rest on, and that no formula gives. A zero has no share to move by."""
    document, named = runner.grown(base.program for base in bases).source.document, facts_named(bases)
    inputs = [fact for fact in {*named, *upstream(named, document)} if fact.value and is_input(fact, document)]
    if not inputs:
        raise ValueError("The outputs rest on no number of the document, so there is nothing to rank.")
    return [print_expression(reference_to(fact, document)) for fact in sorted(inputs, key=place_in_document)]
