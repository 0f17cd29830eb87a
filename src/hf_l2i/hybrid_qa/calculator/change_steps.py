"""Breaks a program's changes into steps, each with the facts that it moves and those that it reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from ..document.facts import Fact
from ..language.expressions import ADDITIONS, Call, Node, Op, is_call
from ..language.programs import Change, Program, ProgramError
from .expanding import Expander
from .groups import Reader, is_group, members_of, side_by_side
from .ratio_cells import formula_of
from .world import World


@dataclass(frozen=True)
class Step:
    """A `driver` sets a figure that is worked out from cells, such as a ratio, and moves its `targets` to suit."""

    change: Change
    targets: tuple[Fact, ...]
    reads: frozenset[Fact]
    is_driver: bool = False


def steps_of(program: Program, world: World) -> list[Step]:
    steps: list[Step] = []
    # A change picks its cells by their reported values.
    reader = Expander(world, None, as_reported=True)
    for change in program.changes:
        try:
            steps += [] if change.op in ADDITIONS else _steps(change, reader)
        except ProgramError as error:
            error.offset = change.offset if error.offset is None else error.offset
            raise
    changed = {fact for step in steps for fact in step.targets}
    behind = [own for step in steps if program.recompute for own in _behind_percentages(step, reader)]
    return [*steps, *(step for step in behind if changed.isdisjoint(step.targets))]


def is_spread(target: Node) -> bool:
    """Whether it is the sum or the average of a group, whose cells all move in proportion."""
    return isinstance(target, Call) and target.op in (Op.SUM, Op.AVERAGE) and _only_cells(target.arguments)


def facts_read(node: Node | None) -> list[Fact]:
    """Those whose imagined values an expression depends on, as often as it names them."""
    if isinstance(node, Call) and node.op != Op.REPORTED:
        return [fact for argument in node.arguments for fact in facts_read(argument)]
    return [node] if isinstance(node, Fact) else []


def _steps(change: Change, reader: Reader) -> Iterator[Step]:
    if change.premise is not None and is_group(change.premise) and is_group(change.target):
        for (target, premise), _ in side_by_side([change.target, change.premise], reader):
            yield from _steps(replace(change, target=target, premise=premise), reader)
        return
    reads = frozenset(facts_read(change.premise))
    targets = [member.node for member in members_of(change.target, reader)]
    if change.op == Op.EXCLUDE:
        targets = [member.node for own in targets for member in members_of(_spread_group(own), reader)]
    if cells := tuple(target for target in targets if isinstance(target, Fact)):
        yield Step(change, cells, reads)
    for target in (target for target in targets if not isinstance(target, Fact)):
        if change.op == Op.EXCLUDE:
            raise ProgramError("only cells can be excluded; name the line as the table does")
        moved = _moved(target, reader)
        yield Step(replace(change, target=target), moved, (reads | set(facts_read(target))) - set(moved), True)


def _behind_percentages(step: Step, reader: Expander) -> Iterator[Step]:
    """A margin or a growth that has a cell of its own drives its numerator, as its formula would."""
    for cell in step.targets if step.change.op != Op.EXCLUDE else ():
        if formula := formula_of(cell, reader.world.document):
            # The cell is rounded, so a hold goes by the formula's own value.
            op, premise = (Op.HOLD, None) if step.change.op == Op.HOLD else (Op.SWAP, cell)
            yield from _steps(Change(formula, op, premise, step.change.offset), reader)


def _moved(target: Node, reader: Reader) -> tuple[Fact, ...]:
    """The first cell of its numerator, or the first sum of a group there.

    One that stands in the target only once is preferred, so that in (a - b) / a it is b.
    """
    counts = Counter(facts_read(target))
    groups = (members_of(_spread_group(part), reader) for part in _units(target))
    options = [cells for group in groups if (cells := tuple(own.cell for own in group if own.cell))]
    if not options:
        raise ProgramError("only a cell, a number in the text or a formula of them can be changed or held")
    return next((cells for cells in options if all(counts[cell] == 1 for cell in cells)), options[0])


def _units(node: Node) -> list[Node]:
    if isinstance(node, Fact) or is_spread(node):
        return [node]
    if not isinstance(node, Call) or is_call(node, Op.REPORTED, Op.MAX, Op.MIN, Op.COUNT):
        return []
    parts = [_units(argument) for argument in node.arguments]
    return parts[0] if parts[0] and is_call(node, Op.RATIO, Op.CHANGE_RATIO, Op.CAGR) else list(chain(*parts))


def _spread_group(node: Node) -> Node:
    return node.arguments[0] if isinstance(node, Call) and is_spread(node) else node


def _only_cells(arguments: Sequence[Node]) -> bool:
    group = arguments[0]
    while isinstance(group, Call) and group.op in (Op.WHERE, Op.TOP, Op.BOTTOM):
        group = group.arguments[0 if group.op == Op.WHERE else 1]
    if len(arguments) > 1 or not (isinstance(group, Call) and group.op == Op.CELLS):
        return False
    return all(isinstance(part, Fact) for part in group.arguments)
