"""Runs a program whose references are bound to facts, in `Decimal`."""

from dataclasses import replace
from decimal import Overflow

from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS
from ..document.reports import AnyDocument
from ..language.expressions import ADDITIONS, Call, Node, Number, Op, Span, call, facts_in, is_call
from ..language.programs import Program, ProgramError
from .arithmetic import HUNDRED, converted, in_numbers
from .comparing import TEXTUAL, texts
from .conversions import leading_amount
from .dimensions import Dimension, dimension, is_growth, unit_power
from .expanding import Expander
from .extending import extended
from .imagining import imagine
from .outcomes import Outcome
from .rounding import rounded
from .solving import solve, unknown_of
from .world import World, checked_value

__all__ = ["Outcome", "baseline_of", "execute"]


def execute(program: Program, document: AnyDocument) -> Outcome:
    """Apply the changes, recompute what follows, then answer. Raises `ZeroDivisionError` or `ProgramError`."""
    document = extended(document, program.changes)
    if is_call(program.answer, Op.SOLVE):
        return solve(program, lambda trial: execute(trial, document))
    world = World(document)
    try:
        imagine(world, program)
        is_text = isinstance(program.answer, Span) or is_call(program.answer, *TEXTUAL)
        holds_text = isinstance(program.answer, Fact) and world.text(program.answer) is not None
        return _texts(program, world) if is_text or holds_text else _number(program, world)
    except Overflow:
        raise ProgramError("a value is too large to work with") from None


def _texts(program: Program, world: World) -> Outcome:
    if program.unit and program.unit.converts:
        raise ProgramError("the answer is text, so it cannot be put in a unit")
    expander = Expander(world, None)
    answer = tuple(texts(program.answer, expander))
    scale = program.unit.scale if program.unit else ""
    return Outcome(answer, scale, world.changes, _evidence(expander), tuple(world.warnings))


def _number(program: Program, world: World) -> Outcome:
    answer = program.answer
    expander = Expander(world, leading_amount(answer, program.unit.scale if program.unit else ""))
    working = expander.number(answer)
    # A recomputed cell would only repeat the answer, so its own formula takes its place.
    if isinstance(answer, Fact) and (change := world.change_to(answer)) and change.cause == "recomputed":
        working = change.working
    working, scale = _in_unit(working, program, expander)
    value = checked_value(working)
    inputs = [item.value for item in expander.read if not isinstance(item, Span)]
    inputs += [c.new.normalize() for c in world.assumed.values() if isinstance(in_numbers(c.working), Number)]
    return Outcome(
        rounded(value, inputs), scale, world.changes, _evidence(expander), tuple(world.warnings), value, working
    )


def _in_unit(working: Node, program: Program, expander: Expander) -> tuple[Node, str]:
    answer, unit = program.answer, program.unit
    if unit and not unit.converts:
        return working, unit.scale
    is_rate = dimension(answer) == Dimension.RATE
    if (unit.scale == "percent") if unit else (is_rate or is_growth(answer)):
        return (working if is_rate else call(Op.TIMES, working, HUNDRED)), "percent"
    if is_rate:
        raise ProgramError("the answer is a percentage, so it cannot be put in that unit")
    scale, power = _own_scale(answer, expander)
    if power > 1:
        expander.world.warn(
            f"This multiplies figures that are each in {scale}s. If one is a plain factor, type its number instead."
        )
    if power not in (0, 1):
        # No scale word fits a million squared or a number per million, so these are given in whole units.
        working, scale = converted(working, MULTIPLIERS[scale] ** power), ""
    wanted = unit.scale if unit else scale
    return converted(working, MULTIPLIERS[scale] / MULTIPLIERS[wanted]), wanted


def _own_scale(answer: Node, expander: Expander) -> tuple[str, int]:
    """The scale of the document or, failing that, of the program's own numbers; and its power in the answer."""
    if expander.leader and expander.leader.scale:
        power = unit_power(answer, expander.rescaled)
        return expander.leader.scale if power else "", power
    implied = expander.world.implied_scales
    is_amount = dimension(answer) == Dimension.AMOUNT and not is_call(answer, Op.COUNT)
    return next((implied[fact] for fact in facts_in(answer) if fact in implied and is_amount), ""), 1


def _evidence(expander: Expander) -> tuple[Fact | Span, ...]:
    items = (item.origin if isinstance(item, Number) else item for item in expander.read)
    return tuple(filter(None, items))


def baseline_of(program: Program, document: AnyDocument) -> Outcome | None:
    """The answer without the changes, which for `solve` is the reported value; None if there is no such answer."""
    answer = program.answer
    answer = unknown_of(answer) if isinstance(answer, Call) and answer.op == Op.SOLVE else answer
    additions = tuple(change for change in program.changes if change.op in ADDITIONS)
    try:
        return execute(replace(program, answer=answer, changes=additions), document)
    except (ZeroDivisionError, ProgramError):
        return None
