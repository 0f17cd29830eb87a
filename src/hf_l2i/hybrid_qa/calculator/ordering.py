"""The order in which a program's changes are applied."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from ..document.facts import Fact
from .change_steps import Step
from .recomputing import moved_by
from .world import World


def in_order(world: World, steps: Sequence[Step], recompute: bool) -> list[Step]:
    """A change that reads a fact comes after those that move it: "10% of revenue" means the imagined revenue.

    Changes to one fact keep their written order.
    """
    if not any(step.reads for step in steps):
        return list(steps)
    changers: dict[Fact, list[int]] = defaultdict(list)
    before: dict[int, set[int]] = {}
    for index, step in enumerate(steps):
        before[index] = {changers[fact][-1] for fact in step.targets if changers[fact]}
        for fact in step.targets:
            changers[fact].append(index)
    for index, step in enumerate(steps):
        own, read = set(step.targets), set(step.reads)
        sources = moved_by(read, world.document, changers, own) if recompute and read else set()
        if not step.is_driver and (circular := [fact for fact in step.targets if fact in sources]):
            world.warn(f"{circular[0].name} is set from a figure that follows it; that figure was read beforehand.")
        before[index] |= {changers[fact][-1] for fact in (read | sources) - own if fact in changers}
    try:
        return [steps[index] for index in TopologicalSorter(before).static_order()]
    except CycleError as error:
        # Drivers are settled together afterwards, so their order does not matter.
        if not all(steps[index].is_driver for index in error.args[1]):
            world.warn(
                "Some changes depend on each other, so they were applied as written; reported() reads an old value."
            )
        return list(steps)
