"""What only execution can tell about a program, since the network never sees an imagined value."""

import re
from dataclasses import replace
from decimal import Decimal

from ..calculator.executor import Outcome, execute
from ..language.programs import Call, Op, Program, call
from ..parsers.encoding.tokens import Encoding

_UNUSED_CHANGE = 0.5
_UNDIRECTED = re.compile(
    r"\b(?:difference(?! to\b)|gap(?= between))\b(?!.*\b(?:from|makes?|minus|less|versus|vs|against)\b)", re.IGNORECASE
)


def run(program: Program, encoding: Encoding, recompute: bool = True) -> tuple[Program, Outcome]:
    """Execute, with a "difference" that has no direction as the larger less the smaller.

    That is how 94% of them are answered in TAT-QA's train split, and a change can swap which is the larger.
    """
    answer, outcome = program.answer, execute(program, encoding.document, recompute)
    if not (isinstance(answer, Call) and answer.op == Op.DIFFERENCE and _UNDIRECTED.search(encoding.question)):
        return program, outcome
    is_effect = any(isinstance(part, Call) and part.op == Op.REPORTED for part in answer.arguments)
    if is_effect or not isinstance(outcome.answer, Decimal) or outcome.answer >= 0:
        return program, outcome
    program = replace(program, answer=call(Op.DIFFERENCE, *reversed(answer.arguments)))
    return program, execute(program, encoding.document, recompute)


def plausibility(outcome: Outcome) -> float:
    """A weight in the choice between answers: an assumption usually bears on its question."""
    is_unused = outcome.changes and {change.fact for change in outcome.changes}.isdisjoint(outcome.evidence)
    return _UNUSED_CHANGE if is_unused else 1
