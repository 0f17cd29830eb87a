"""Applies an assumption: the facts that it changes or holds, and then the cells that follow from them."""

from collections.abc import Collection
from functools import partial

from ..document.facts import Fact
from ..document.quantities import plain
from ..language.expressions import Node, Number, Op, Operand, Quotation, call, constant
from ..language.programs import Change, Program, ProgramError
from .arithmetic import HUNDRED, ONE, evaluate
from .change_steps import Step, facts_read, steps_of
from .conversions import as_written, leading_amount
from .dimensions import Dimension, dimension, is_growth, is_percentage
from .drivers import ARITHMETIC, Driver, driver_for, settle
from .expanding import Expander
from .ordering import in_order
from .ratio_cells import is_amount
from .recomputing import recompute
from .world import AppliedChange, World, checked_value


def imagine(world: World, program: Program) -> None:
    def follow(wanted: Collection[Fact]) -> None:
        if program.recompute:
            recompute(world, wanted)

    drivers: list[Driver] = []
    steps = in_order(world, steps_of(program, world), program.recompute)
    for step in steps:
        # A later change to the same cell takes a driver's place.
        drivers = [own for own in drivers if set(own.step.targets).isdisjoint(step.targets)]
        try:
            if step.reads:
                follow(step.reads)
            if step.is_driver:
                drivers.append(driver_for(step, world))
                drivers[-1].apply(world, partial(follow, step.reads))
            else:
                _apply(world, step)
        except ProgramError as error:
            error.offset = step.change.offset if error.offset is None else error.offset
            raise
    if drivers and drivers[0].step is not steps[-1]:
        settle(drivers, world, partial(follow, {fact for driver in drivers for fact in driver.step.reads}))
    follow(set(facts_read(program.answer)))


def _apply(world: World, step: Step) -> None:
    change = step.change
    if isinstance(change.target, Fact) and isinstance(change.premise, Quotation):
        world.assumed_texts[change.target] = change.premise.text
        return
    # Every cell of a group is worked out before any of them changes.
    workings = {target: _working(world, change, target) for target in step.targets}
    for target, working in workings.items():
        world.assumed[target] = AppliedChange(target, checked_value(working), working, "assumed")
    if change.op == Op.EXCLUDE:
        world.excluded.update(step.targets)
    else:
        world.excluded.difference_update(step.targets)


def _working(world: World, change: Change, target: Fact) -> Node:
    """The paper's f(T, P). The first change to a fact starts from its reported value, even if it is a total."""
    current = world.operand(target) if target in world.assumed else world.reported(target)
    premise = change.premise
    if premise is None:
        return constant(0) if change.op == Op.EXCLUDE else current
    # A trial of `solve` is already in the cell's unit and sign.
    if isinstance(premise, Operand):
        return premise.arithmetic
    if change.op in (Op.MULTIPLY, Op.DIVISION):
        return call(ARITHMETIC[change.op], current, _multiplier(world, premise, target))
    if change.op == Op.SWAP:
        return _amount(world, premise, target, is_step=False)
    if not _is_relative(premise, target):
        return call(ARITHMETIC[change.op], current, _amount(world, premise, target, is_step=True))
    if target.scale == "percent" and isinstance(premise, Number):
        world.warn(
            f'{as_written(premise)} was read as a share of the rate; write "points" to add to it or take from it.'
        )
    return call(Op.TIMES, current, call(ARITHMETIC[change.op], ONE, _multiplier(world, premise, target)))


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
    if dimension(premise) == Dimension.RATE and (
        target.is_money or (not is_step and is_amount(target, world.document))
    ):
        raise ProgramError(f"{target.name} is an amount, so a percentage can only grow it (+= 5%) or scale it (*= 95%)")
    working = Expander(world, target).premise(premise, target, is_step)
    stays_positive = isinstance(premise, Number) and premise.has_plus and not is_step
    if not target.negated or stays_positive or (value := evaluate(working)) <= 0:
        return working
    world.warn(f'"{target.row_label}" is shown as a negative cost, so {plain(value)} was read as -{plain(value)}.')
    return call(Op.NEGATE, working)
