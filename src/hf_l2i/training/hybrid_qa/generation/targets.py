"""Chooses the facts that an assumption changes."""

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Node
from hf_l2i.hybrid_qa.parsers.sketches import operands
from hf_l2i.hybrid_qa.relations.flow import flow_of

from .clauses import ClauseWriter
from .phrasing import Unwordable

# How often a target is one that the answer follows from, where it follows from any; and one that it has no tie to.
_UPSTREAM, _UNRELATED = 0.6, 0.09
_SEVERAL = 0.2


def choose_targets(answer: Node, writer: ClauseWriter, most: int, flows: bool) -> list[Fact]:
    """With `flows`, a target may be a part of a total that the answer reads."""
    chart, rng = writer.chart, writer.rng
    read = operands(answer, chart.document)
    parts = flow_of(chart.document).upstream(read)
    parts_in_order = [fact for fact in chart.nameable if fact in parts and fact not in read]
    pool = parts_in_order if parts_in_order and rng.random() < (_UPSTREAM if flows else 0.1) else read
    # Line items are changed more often than totals are.
    leaves = [fact for fact in pool if not (fact.row and fact.row.is_total)]
    pool = leaves if leaves and pool is not read and rng.random() < 0.85 else pool
    if not pool:
        raise Unwordable("the answer reads no number")
    first = rng.choice(pool)
    if rng.random() < _UNRELATED * (1 if flows else 0.5):
        near = [
            f
            for f in chart.nameable
            if f.column == first.column or f.row_index == first.row_index or rng.random() < 0.2
        ]
        return [rng.choice(near or [first])]
    if len(pool) < 2 or most < 2 or rng.random() > _SEVERAL * (1 if flows else 0.55):
        return [first]
    beside = [
        f for f in pool if f != first and (pool is read or f.column == first.column or f.row_index == first.row_index)
    ]
    count = min(most, rng.choice((2, 2, 2, 2, 3, 3, 4)), len(beside) + 1)
    targets = [first, *rng.sample(beside, count - 1)]
    return sorted(targets, key=pool.index) if rng.random() < 0.6 else targets


def part_and_total(read: list[Fact], document: Document) -> tuple[list[Fact], Fact]:
    """For SWAP_MIN_NUM: a target that the answer reads, and the sum that includes it, which it reads too."""
    if len(read) == 2:
        part, total = sorted(read, key=lambda fact: abs(fact.value))
        if (
            total.row
            and total.row.is_total
            and part.value * total.value > 0
            and part in flow_of(document).upstream([total])
        ):
            return [part], total
    raise Unwordable("the answer reads no part with its sum")
