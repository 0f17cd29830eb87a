"""Applies an assumption: the facts that it changes or holds, and then the cells that follow from them."""

from ..document.facts import Fact
from ..document.quantities import plain
from ..language.expressions import Node, Number, Op, Quotation, call
from ..language.programs import Change, Program, ProgramError
from .arithmetic import HUNDRED, ONE, evaluate
from .conversions import as_written, leading_amount
from .dimensions import Dimension, dimension, is_growth, is_percentage
from .expanding import Expander, members
from .ordering import facts_read, in_order
from .recomputing import recompute
from .world import AppliedChange, World, checked_value

_ARITHMETIC = {Op.ADD: Op.SUM, Op.MINUS: Op.DIFFERENCE, Op.MULTIPLY: Op.TIMES, Op.DIVISION: Op.RATIO}


def imagine(world: World, program: Program) -> None:
    for change in in_order(world, program.changes, program.recompute):
        if isinstance(change.target, Fact) and isinstance(change.premise, Quotation):
            world.assumed_texts[change.target] = change.premise.text
            continue
        if program.recompute and (read := facts_read(change.premise)):
            recompute(world, read)
        try:
            # Every cell of a group is worked out before any of them changes.
            workings = {target: _working(world, change, target) for target in _targets(change)}
            for target, working in workings.items():
                world.assumed[target] = AppliedChange(target, checked_value(working), working, "assumed")
        except ProgramError as error:
            error.offset = change.offset if error.offset is None else error.offset
            raise
    if program.recompute:
        recompute(world, facts_read(program.answer))


def _targets(change: Change) -> list[Fact]:
    targets = members(change.target)
    if not all(isinstance(target, Fact) for target in targets):
        raise ProgramError("only a cell, or a number in the text, can be changed or held")
    return [target for target in targets if isinstance(target, Fact)]


def _working(world: World, change: Change, target: Fact) -> Node:
    """The paper's f(T, P). The first change to a fact starts from its reported value, even if it is a total."""
    current = world.operand(target) if target in world.assumed else world.reported(target)
    premise = change.premise
    if premise is None:
        return current
    if change.op in (Op.MULTIPLY, Op.DIVISION):
        return call(_ARITHMETIC[change.op], current, _multiplier(world, premise, target))
    if change.op == Op.SWAP:
        return _amount(world, premise, target, is_step=False)
    if not _is_relative(premise, target):
        return call(_ARITHMETIC[change.op], current, _amount(world, premise, target, is_step=True))
    if target.scale == "percent" and isinstance(premise, Number):
        world.warn(
            f'{as_written(premise)} was read as a share of the rate; write "points" to add to it or take from it.'
        )
    return call(Op.TIMES, current, call(_ARITHMETIC[change.op], ONE, _multiplier(world, premise, target)))


def _is_relative(premise: Node, target: Fact) -> bool:
    """Whether a step is a share of its target. Points never are, and nor is one rate that is added to another."""
    if isinstance(premise, Number):
        return is_percentage(premise)
    return target.scale != "percent" and (dimension(premise) == Dimension.RATE or is_growth(premise))


def _multiplier(world: World, premise: Node, target: Fact) -> Node:
    factor = Expander(world, leading_amount(premise, target.scale)).factor(premise)
    return call(Op.RATIO, factor, HUNDRED) if dimension(premise) == Dimension.RATE else factor


def _amount(world: World, premise: Node, target: Fact, is_step: bool) -> Node:
    """The premise in the unit and the sign convention of its target."""
    if dimension(premise) == Dimension.RATE and target.is_money:
        raise ProgramError(f"{target.name} is an amount, so a percentage can only grow it (+= 5%) or scale it (*= 95%)")
    working = Expander(world, target).premise(premise, target, is_step)
    stays_positive = isinstance(premise, Number) and premise.has_plus and not is_step
    if not target.negated or stays_positive or (value := evaluate(working)) <= 0:
        return working
    world.warn(f'"{target.row_label}" is shown as a negative cost, so {plain(value)} was read as one too.')
    return call(Op.NEGATE, working)
