"""Applies an assumption: the facts that it changes or holds, and then the cells that follow from them."""

from decimal import Decimal

from ..document.facts import Fact
from ..document.quantities import is_points, plain
from ..language.programs import Call, Change, Op, ProgramError
from ..relations.flow import flow_of
from .changes import AppliedChange, derive
from .dimensions import Dimension, dimension
from .formulas import Term
from .groups import members, operands
from .world import HUNDRED, World

_RELATIVE = (Op.PERCENT_INC, Op.PERCENT_DEC)
# A recomputed value with more decimals stays a formula in later ones.
_SHORT = 6


def imagine(world: World, changes: tuple[Change, ...], recompute: bool) -> tuple[AppliedChange, ...]:
    """An assumed or held value wins over a recomputed one, whatever their order."""
    fixed: dict[Fact, AppliedChange] = {}
    following: dict[Fact, AppliedChange] = {}
    # "Marketing is 10% of revenue" means the revenue that the rest of the assumption leaves.
    for change in sorted(changes, key=lambda change: any(operands(step, world.document) for step in change.steps)):
        applied = [
            effect
            for target in members(change.target, world.document)
            if isinstance(target, Fact)
            for effect in _apply(world, target, change.steps, fixed)
        ]
        for effect in applied:
            fixed[effect.fact] = effect
            world.imagined[effect.fact] = effect.new
        if recompute:
            following = _follow(world, fixed)
    return (*fixed.values(), *following.values())


def _apply(
    world: World, target: Fact, steps: tuple[Call, ...], fixed: dict[Fact, AppliedChange]
) -> list[AppliedChange]:
    def start(fact: Fact) -> Term:
        return fixed[fact].new if fact in fixed else Term.of(fact.value)

    world.reference = target
    new = start(target)
    for step in steps:
        new = derive(_operator(world, step, target), new, _premise(world, step, target))
    applied = [AppliedChange(target, Term.of(target.value), new, "assumed")]
    for moved in (step.arguments[1] for step in steps if step.op == Op.SWAP_MIN_NUM):
        if not isinstance(moved, Fact) or moved == target:
            raise ProgramError("SWAP_MIN_NUM needs a second fact")
        applied.append(AppliedChange(moved, Term.of(moved.value), start(moved) - start(target) + new, "recomputed"))
    return applied


def _follow(world: World, fixed: dict[Fact, AppliedChange]) -> dict[Fact, AppliedChange]:
    flow, following = flow_of(world.document), {}
    world.undefined.clear()
    for fact in flow.downstream(fixed):
        world.imagined.pop(fact, None)
        try:
            term = flow.recompute(fact, lambda operand: world.current(operand).value)
        except ZeroDivisionError as error:
            world.undefined[fact] = str(error)
            continue
        if term is not None:
            following[fact] = AppliedChange(fact, Term.of(fact.value), term, "recomputed")
            is_short = int(term.value.normalize().as_tuple().exponent) >= -_SHORT
            world.imagined[fact] = Term.of(term.value) if is_short else term
    return following


def _operator(world: World, step: Call, target: Fact) -> Op:
    """Points are always added to a rate. A percentage of a rate can be read two ways, so the reading is reported."""
    premise = step.arguments[0]
    is_rate = isinstance(premise, Fact) and premise.scale == target.scale == "percent" and premise.source == "question"
    if not isinstance(premise, Fact) or not is_rate or step.op not in (*_RELATIVE, Op.ADD, Op.MINUS):
        return step.op
    if is_points(premise.text):
        return Op.ADD if step.op in (Op.ADD, Op.PERCENT_INC) else Op.MINUS
    if step.op in _RELATIVE:
        world.warn(f'"{premise.text}" was read as a share of the rate; write "points" to add to it or take from it.')
    else:
        world.warn(f'"{premise.text}" was read as percentage points.')
    return step.op


def _premise(world: World, step: Call, target: Fact) -> Term:
    premise = step.arguments[0]
    kind = dimension(premise)
    if step.op in (Op.MULTIPLY, Op.DIVISION):
        return world.factor(premise) / HUNDRED if kind == Dimension.RATE else world.factor(premise)
    if step.op in _RELATIVE:
        # "By a third" is a quotient of two constants.
        is_fraction = kind == Dimension.FRACTION or (kind == Dimension.CONSTANT and isinstance(premise, Call))
        return world.factor(premise) * HUNDRED if is_fraction else world.factor(premise)
    is_step = step.op in (Op.ADD, Op.MINUS)
    if is_step and kind == Dimension.RATE and target.is_money:
        raise ProgramError("a percentage cannot be added to an amount")
    term = world.read(premise, is_step) if isinstance(premise, Fact) else world.number(premise)
    signed = premise.text.startswith("+") and not is_step if isinstance(premise, Fact) else False
    if not target.negated or term.value <= 0 or signed:
        return term
    if isinstance(premise, Decimal) and not is_step:
        world.warn(f'"{target.row_label}" is shown as a negative cost, but {plain(premise)} was taken as given.')
        return term
    world.warn(f'"{target.row_label}" is shown as a negative cost, so {plain(term.value)} was read as one too.')
    return -term
