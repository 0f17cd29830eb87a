"""The order in which a program's changes are applied."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from ..document.facts import Fact
from ..language.expressions import Call, Node, Op, facts_in
from ..language.programs import Change
from .recomputing import moved_by
from .world import World


def in_order(world: World, changes: Sequence[Change], recompute: bool) -> list[Change]:
    """A change that reads a fact comes after those that move it: "10% of revenue" means the imagined revenue.

    Changes to one fact keep their written order.
    """
    reads = [facts_read(change.premise) for change in changes]
    if not any(reads):
        return list(changes)
    changers: dict[Fact, list[int]] = defaultdict(list)
    before: dict[int, set[int]] = {}
    for index, change in enumerate(changes):
        targets = facts_in(change.target)
        before[index] = {changers[fact][-1] for fact in targets if changers[fact]}
        for fact in targets:
            changers[fact].append(index)
    for index, (change, read) in enumerate(zip(changes, reads, strict=True)):
        own = set(facts_in(change.target))
        sources = moved_by(read, world.document, changers, own) if recompute and read else set()
        if circular := [fact for fact in facts_in(change.target) if fact in sources]:
            world.warn(f"{circular[0].name} is set from a figure that follows it; that figure was read beforehand.")
        before[index] |= {changers[fact][-1] for fact in (read | sources) - own if fact in changers}
    try:
        return [changes[index] for index in TopologicalSorter(before).static_order()]
    except CycleError:
        world.warn("Some changes depend on each other, so they were applied as written; reported() reads an old value.")
        return list(changes)


def facts_read(node: Node | None) -> set[Fact]:
    """Those whose imagined values an expression depends on."""
    if isinstance(node, Call) and node.op != Op.REPORTED:
        return set().union(*map(facts_read, node.arguments))
    return {node} if isinstance(node, Fact) else set()
