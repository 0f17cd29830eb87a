"""Recomputes the cells that follow from the assumed ones, along the document's relations."""

from collections.abc import Callable
from decimal import Decimal

from ..document.facts import Fact
from ..language.expressions import Node, Op, call, substitute
from ..relations.flow import flow_of
from ..relations.relation import Relation, plus
from .arithmetic import evaluate
from .world import AppliedChange, World, checked_value, reported_operand

# A total with more parts is written as its reported value plus what moved.
_MOST_PARTS_WRITTEN = 12


def recompute(world: World) -> None:
    """An assumed or held value wins over a recomputed one."""
    world.recomputed.clear()
    world.undefined.clear()
    for fact in flow_of(world.document).downstream(world.assumed):
        try:
            if (working := _working(world, fact)) is not None:
                world.recomputed[fact] = AppliedChange(fact, checked_value(working), working, "recomputed")
        except ZeroDivisionError as error:
            world.undefined[fact] = str(error)


def _working(world: World, fact: Fact) -> Node | None:
    """None if the cell stays as reported."""
    relations = flow_of(world.document).relations[fact]
    moved = [r for r in relations if any(world.value(o) != o.value or o in world.undefined for o in r.operands)]
    sums, scaled = [r for r in relations if r.form == "sum"], [r for r in moved if r.form != "sum"]
    # A total of products is their sum, whatever the totals of their factors come to.
    if scaled and (scaled[0].form != "product" or not any(_shift(relation, world.value) for relation in sums)):
        return _written(world, scaled[0])
    if not any(relation.form == "sum" for relation in moved):
        return None
    first, *others = sums
    working = _written(world, first)
    # Where a total row meets a total column, the row adds only what the column has not already counted.
    extra = sum(_shift(other, lambda part: _without_column_shift(world, part)) for other in others)
    shift = _shift(first, world.value) + extra
    if not shift:
        return None
    if not extra:
        return working
    return _written(world, others[0]) if shift == _shift(others[0], world.value) else plus(working, Decimal(extra))


def _shift(relation: Relation, value_of: Callable[[Fact], Decimal]) -> Decimal:
    """How far a sum moves from its reported value."""
    return evaluate(relation.formula, value_of) - evaluate(relation.formula)


def _without_column_shift(world: World, fact: Fact) -> Decimal:
    relations = flow_of(world.document).relations.get(fact, ())
    return world.value(fact) - sum(_shift(r, world.value) for r in relations if r.form == "sum" and not r.across)


def _written(world: World, relation: Relation) -> Node:
    if len(relation.operands) <= _MOST_PARTS_WRITTEN or not relation.only_adds or _mixes_units(relation):
        return substitute(relation.formula, {part: world.operand(part, brief=True) for part in relation.operands})
    moved = (part for part in relation.operands if world.change_to(part) or part in world.undefined)
    shifts = [call(Op.DIFFERENCE, world.operand(part, brief=True), reported_operand(part)) for part in moved]
    return call(Op.SUM, reported_operand(relation.result), *shifts)


def _mixes_units(relation: Relation) -> bool:
    return any(part.scale != relation.result.scale for part in relation.operands)
