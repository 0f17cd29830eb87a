"""Goal seek: the value that a cell must take for a figure to reach its goal."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache

from ..document.facts import Fact
from ..document.listing import listed
from ..document.quantities import plain
from ..language.expressions import Call, Node, Number, Op, Operand, call, constant, facts_in
from ..language.programs import Change, NoSolution, OutOfRange, Program, ProgramError, Unit
from .arithmetic import evaluate
from .dimensions import Dimension, dimension
from .drivers import is_rate
from .outcomes import Outcome
from .roots import find_roots, is_root, slope_of
from .rounding import rounded

Execute = Callable[[Program], Outcome]

# Leaves a value in the unit of its own working.
_AS_IT_IS = Unit("", converts=False)


def solve(program: Program, execute: Execute) -> Outcome:
    """Each trial is a whole run, so that the cell's effect goes by whatever formulas the document has."""
    assert isinstance(program.answer, Call)
    target, figure, goal = program.answer.arguments
    unknown, offset = unknown_of(program.answer), program.answer.offset
    gap = call(Op.DIFFERENCE, figure, _checked_goal(figure, goal, offset))

    def run(answer: Node, value: Node, unit: Unit | None = _AS_IT_IS) -> Outcome:
        change = Change(target, Op.SWAP, Operand("", evaluate(value), value), offset)
        return execute(replace(program, answer=answer, unit=unit, changes=(*program.changes, change)))

    @cache
    def gap_at(value: Decimal) -> Decimal | None:
        try:
            return run(gap, constant(value)).unrounded
        except (ZeroDivisionError, NoSolution, OutOfRange):
            return None

    reported = execute(replace(program, answer=call(Op.REPORTED, unknown), unit=_AS_IT_IS))
    assert reported.working and reported.unrounded is not None
    working = _solution(gap_at, reported.working, unknown, abs(reported.unrounded) or _usual_size(unknown, figure))
    outcome, reached = run(unknown, working, program.unit), run(gap, working)
    warnings = [*outcome.warnings, *reached.warnings]
    if reported.unrounded * evaluate(working) < 0 and isinstance(unknown, Fact) and unknown.scale != "percent":
        warnings.append(f"The goal is reached only if {unknown.name} changes its sign.")
    return replace(
        outcome,
        working=_in_full(outcome.working, working, unknown),
        evidence=tuple(dict.fromkeys([*outcome.evidence, *reached.evidence])),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def unknown_of(goal_seek: Call) -> Node:
    """What the answer is read from. Every cell of a group takes the same value."""
    unknown = goal_seek.arguments[0]
    return unknown.arguments[0] if isinstance(unknown, Call) and unknown.op == Op.CELLS else unknown


def _checked_goal(figure: Node, goal: Node, offset: int | None) -> Node:
    if not isinstance(goal, Number) or not goal.value:
        return goal
    if goal.is_bare and is_rate(figure):
        raise ProgramError("the goal is a percentage, so write % after its number", offset)
    is_cost = isinstance(figure, Fact) and figure.negated and goal.value > 0 and not goal.has_plus
    return replace(goal, value=-goal.value) if is_cost else goal


def _usual_size(unknown: Node, figure: Node) -> Decimal:
    """How far to search for something that starts at zero, as a change does."""
    if (kind := dimension(unknown)) != Dimension.AMOUNT:
        return Decimal(100 if kind == Dimension.RATE else 1)
    own, others = ([abs(cell.value) for cell in facts_in(node) if cell.value] for node in (unknown, figure))
    return max(own or others, default=Decimal(1))


def _solution(gap_at: Callable[[Decimal], Decimal | None], reported: Node, unknown: Node, size: Decimal) -> Node:
    start, name = evaluate(reported), unknown.name if isinstance(unknown, Fact) else "what is solved for"
    slope, gap = slope_of(gap_at, start, size), gap_at(start)
    if slope and gap is not None:
        step = constant(abs(gap)) if abs(slope) == 1 else call(Op.RATIO, constant(abs(gap)), constant(abs(slope)))
        working = call(Op.DIFFERENCE if gap * slope > 0 else Op.SUM, reported, step)
        if is_root(gap_at, evaluate(working), abs(gap) + abs(slope) * size):
            return working
    roots = find_roots(gap_at, size)
    # A rate that is compounded an even number of times has a second root below -100%, which nobody means.
    if is_rate(unknown) and start > (floor := -100 if dimension(unknown) == Dimension.RATE else -1):
        roots = [root for root in roots if root >= floor] or roots
    if len(roots) == 1:
        return constant(roots[0])
    if slope == 0 and gap_at(size * 1000) == gap == gap_at(-size * 1000):
        state = "is missed" if gap else "is met"
        raise NoSolution(f"the goal does not depend on {name}, and {state} whatever its value")
    if not roots:
        raise NoSolution(f"no value of {name} reaches the goal")
    nearest = sorted(roots, key=lambda root: abs(root - start))
    values = listed([plain(rounded(root, [])) for root in nearest])
    raise NoSolution(f"several values of {name} reach the goal: {values}")


def _in_full(answer: Node | None, solution: Node, unknown: Node) -> Node | None:
    """A solved cell would only repeat the answer, so the arithmetic that found it takes its place."""
    if not (isinstance(unknown, Fact) and answer):
        return answer
    if isinstance(answer, Call):
        return replace(
            answer, arguments=(_in_full(answer.arguments[0], solution, unknown) or answer, *answer.arguments[1:])
        )
    return solution
