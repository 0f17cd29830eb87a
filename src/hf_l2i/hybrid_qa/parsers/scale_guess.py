"""Weighs a network's guess at the answer's scale against the document's, and writes the outcome into the program."""

from contextlib import suppress

from ..calculator.conversions import is_cell, leading_amount
from ..calculator.dimensions import Dimension, dimension, is_growth, unit_power
from ..calculator.executor import execute
from ..calculator.expanding import TEXTUAL, spell_units
from ..document.documents import Document
from ..document.facts import Fact
from ..language.expressions import Node, Number, Op, Span, is_call, walk
from ..language.programs import Program, Unit
from .sketches import Sketch


def unit_for(sketch: Sketch, program: Program, document: Document) -> tuple[Unit | None, str | None]:
    """The program's unit, where the calculator's own would differ, and a warning if it rests on the guess."""
    answer, guess = program.answer, sketch.scale
    if isinstance(answer, Span) or is_call(answer, *TEXTUAL):
        return Unit(guess, converts=False) if guess else None, None
    if is_call(answer, Op.COUNT):
        return None, None
    kind = dimension(sketch.answer)
    if kind == Dimension.FRACTION and guess == "percent":
        return None if is_growth(answer) else Unit("percent"), None
    if kind != Dimension.AMOUNT:
        doubt = f'The scale "{guess}" is doubtful, as the answer looks like a share or a rate.'
        return _unit(answer, guess), None if guess in ("", "percent") else doubt
    leader = leading_amount(answer, guess)
    stated = leader.scale if isinstance(leader, Fact) else ""
    if not stated and isinstance(leader, Fact) and _implies_scale(program, document):
        return None, None
    # Counts of people or shares sit in tables of thousands, and percentages go unmarked, so those are left be.
    if not guess or (guess == "percent" and not stated):
        return _unit(answer, guess), None
    if stated and guess != "percent":
        return _unit(answer, stated), None
    doubt = f'The scale "{guess}" is the model\'s guess; the document does not give it for these numbers.'
    return _unit(answer, guess), doubt


def _unit(answer: Node, scale: str) -> Unit | None:
    """The least that gives the answer this scale, and leaves its number as it is."""
    if dimension(answer) == Dimension.RATE:
        return None if scale == "percent" else Unit(scale, converts=False)
    leader, preferred, power = leading_amount(answer), leading_amount(answer, scale), unit_power(answer)
    if is_growth(answer) or _may_rescale(answer):
        return Unit(scale, converts=False)
    if leader is None or not leader.scale or power == 0:
        return Unit(scale, converts=False) if scale else None
    if power == 1 and preferred and preferred.scale == scale:
        return None if leader.scale == scale else Unit(scale)
    return Unit(scale, converts=False)


def _may_rescale(answer: Node) -> bool:
    """Whether a product has an amount whose unit only running the program would settle."""
    parts, leader = list(walk(answer)), leading_amount(answer)
    if leader is None or not any(is_call(part, Op.TIMES, Op.RATIO) for part in parts):
        return False
    unscaled = [part for part in parts if isinstance(part, Fact | Number) and not part.scale]
    if not leader.scale:
        return any(isinstance(part, Fact | Number) and part.scale not in ("", "percent") for part in parts)
    return any(
        part.currency if isinstance(part, Number) else not is_cell(part) or spell_units(part, leader)
        for part in unscaled
    )


def _implies_scale(program: Program, document: Document) -> bool:
    """Whether a number such as "$15 million" puts a table that states no unit in one."""
    if any(isinstance(node, Number) and node.scale not in ("", "percent") for node in program.nodes()):
        with suppress(ZeroDivisionError):
            return bool(execute(program, document).scale)
    return False
