"""Sets or holds a figure that is worked out from cells, such as a margin or a growth rate, by moving one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..document.facts import Fact
from ..language.expressions import Call, Node, Number, Op, Operand, call, walk
from ..language.programs import NoSolution, ProgramError
from .arithmetic import HUNDRED, ONE, evaluate, total
from .change_steps import Step
from .conversions import as_written, leading_amount
from .dimensions import Dimension, dimension, is_growth, is_percentage
from .expanding import Expander
from .inverting import scaled, solved_for
from .signs import is_negative_cost
from .world import AppliedChange, World, checked_value

ARITHMETIC = {Op.ADD: Op.SUM, Op.MINUS: Op.DIFFERENCE, Op.MULTIPLY: Op.TIMES, Op.DIVISION: Op.RATIO}
_TOLERANCE = Decimal("1e-12")
_MOST_TRIALS, _MOST_ROUNDS = 30, 100

Recompute = Callable[[], None]


@dataclass(frozen=True)
class Driver:
    """
    Attributes:
        wanted: The working of the value that the step's figure must have.
        shares: The values of its targets beforehand, whose proportions are kept.
    """

    step: Step
    wanted: Node
    shares: tuple[Operand, ...]

    def apply(self, world: World, recompute: Recompute) -> None:
        """The rest of the figure may follow the moved cell, as a total does its part. Secant steps then settle it."""
        trials: list[tuple[Decimal, Decimal]] = []
        needed = self._needed(world)
        for _ in range(_MOST_TRIALS):
            self._set(world, needed)
            recompute()
            tried, exact = evaluate(needed), self._needed(world)
            if _is_close(tried, evaluate(exact)):
                if trials:
                    self._set(world, exact, tried)
                return
            trials.append((tried, evaluate(exact) - tried))
            if len(trials) > 1 and _is_close(trials[-1][1], trials[-2][1]):
                break
            needed = Number(_secant(*trials[-2:]) if len(trials) > 1 else evaluate(exact))
        raise NoSolution(f"no value of {self.step.targets[0].name} gives this", self.step.change.offset)

    def is_met(self, world: World) -> bool:
        return _is_close(sum(map(world.value, self.step.targets), Decimal(0)), evaluate(self._needed(world)))

    def _needed(self, world: World) -> Node:
        """What the targets must add up to."""
        figure = self.step.change.target
        expander = Expander(world, leading_amount(figure))
        working, moving = expander.number(figure), total([world.operand(fact) for fact in self.step.targets])
        return solved_for(moving, working, self.wanted)

    def _set(self, world: World, needed: Node, value: Decimal | None = None) -> None:
        if len(self.shares) == 1:
            fact = self.step.targets[0]
            world.assumed[fact] = AppliedChange(fact, value or checked_value(needed), needed, "assumed")
            return
        whole = Number(sum((share.value for share in self.shares), Decimal(0)))
        for fact, share in zip(self.step.targets, self.shares, strict=True):
            working = scaled(needed, call(Op.RATIO, share, whole) if whole.value else _evenly(len(self.shares)))
            world.assumed[fact] = AppliedChange(fact, checked_value(working), working, "assumed")


def driver_for(step: Step, world: World) -> Driver:
    change = step.change
    if change.op == Op.HOLD and (moved := [fact for fact in step.targets if _is_moved(fact, world)]):
        raise ProgramError(f"holding this would undo the change to {moved[0].name}; put the cell that follows first")
    shares = tuple(world.operand(fact) if fact in world.assumed else world.reported(fact) for fact in step.targets)
    return Driver(step, _wanted(step, world), shares)


def settle(drivers: Sequence[Driver], world: World, recompute: Recompute) -> None:
    """One driver may upset another, as two shares of one total do."""
    recompute()
    for _ in range(_MOST_ROUNDS):
        if not (unmet := [driver for driver in drivers if not driver.is_met(world)]):
            return
        for driver in unmet:
            driver.apply(world, recompute)
    raise NoSolution("the ratios that were set cannot all hold together", unmet[0].step.change.offset)


def is_rate(figure: Node) -> bool:
    return dimension(figure) == Dimension.RATE or is_growth(figure)


def _wanted(step: Step, world: World) -> Node:
    """Like a cell's, a figure's change starts from its reported value, unless its own cells were already changed."""
    figure, op, premise = step.change.target, step.change.op, step.change.premise
    if isinstance(premise, Operand):
        return premise.arithmetic
    is_changed = op != Op.HOLD and any(fact in world.assumed for fact in step.targets)
    current = Expander(world, leading_amount(figure), as_reported=not is_changed).number(figure)
    if premise is None:
        return current
    is_amount = dimension(figure) == Dimension.AMOUNT
    is_share = op != Op.SWAP and (is_percentage(premise) or (is_amount and is_rate(premise)))
    if is_share or op in (Op.MULTIPLY, Op.DIVISION):
        factor = Expander(world, leading_amount(premise)).factor(premise)
        factor = call(Op.RATIO, factor, HUNDRED) if dimension(premise) == Dimension.RATE else factor
        if op in (Op.MULTIPLY, Op.DIVISION):
            return call(ARITHMETIC[op], current, factor)
        if not is_amount and isinstance(premise, Number):
            world.warn(
                f'{as_written(premise)} was read as a share of the rate; write "points" to add to it or take from it.'
            )
        return call(Op.TIMES, current, call(ARITHMETIC[op], ONE, factor))
    value = _in_unit_of(figure, premise, world, is_step=op != Op.SWAP)
    if _reads_as_cost(step, current, value, world):
        world.warn(f'"{step.targets[0].row_label}" is shown as a negative cost, so its new value is negative too.')
        value = call(Op.NEGATE, value)
    return value if op == Op.SWAP else call(ARITHMETIC[op], current, value)


def _in_unit_of(figure: Node, premise: Node, world: World, is_step: bool) -> Node:
    kind, own = dimension(figure), dimension(premise)
    if isinstance(premise, Number) and premise.is_bare and premise.value and is_rate(figure):
        raise ProgramError(f"this is a percentage, so write {'points or %' if is_step else '%'} after its number")
    if kind == Dimension.AMOUNT and own == Dimension.RATE:
        raise ProgramError("this is an amount, so a percentage can only grow it (+= 5%) or scale it (*= 95%)")
    expander = Expander(world, leading_amount(premise if own == Dimension.FRACTION else figure))
    working = expander.amount(premise, is_step) if kind == Dimension.AMOUNT else expander.number(premise)
    if (kind, own) == (Dimension.FRACTION, Dimension.RATE):
        return call(Op.RATIO, expander.factor(premise), HUNDRED)
    if own == Dimension.RATE:
        return expander.factor(premise)
    return call(Op.TIMES, working, HUNDRED) if (kind, own) == (Dimension.RATE, Dimension.FRACTION) else working


def _reads_as_cost(step: Step, current: Node, value: Node, world: World) -> bool:
    """Costs at 60% of revenue are -60% of it where they are shown as negative. A growth has no such sign."""
    figure, premise = step.change.target, step.change.premise
    if is_growth(figure) or (isinstance(premise, Number) and premise.has_plus) or evaluate(value) <= 0:
        return False
    # A figure that takes the cost from something, or turns it round, has a sign of its own.
    if any(isinstance(part, Call) and part.op in (Op.ABS, Op.NEGATE, Op.DIFFERENCE) for part in walk(figure)):
        return False
    is_alone = not any(isinstance(part, Call) and part.op == Op.SUM and part.arguments[1:] for part in walk(figure))
    return is_alone and is_negative_cost(step.targets[0], world.document) and evaluate(current) <= 0


def _is_moved(fact: Fact, world: World) -> bool:
    return fact in world.assumed and world.assumed[fact].moves


def _evenly(count: int) -> Node:
    return call(Op.RATIO, ONE, Number(Decimal(count)))


def _is_close(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) <= _TOLERANCE * max(abs(one), abs(other))


def _secant(earlier: tuple[Decimal, Decimal], later: tuple[Decimal, Decimal]) -> Decimal:
    return later[0] - later[1] * (later[0] - earlier[0]) / (later[1] - earlier[1])
