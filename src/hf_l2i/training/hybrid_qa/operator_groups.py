"""Sorts hypothetical questions by their deriving operator, as the paper's table 5 does."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from hf_l2i.hybrid_qa.language.expressions import Op
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, SketchOp
from hf_l2i.records import Record

from .labels import build_labels

_GROUPS = [
    (Op.SWAP,),
    (Op.ADD, Op.MINUS),
    (Op.MULTIPLY, Op.DIVISION),
    (SketchOp.PERCENT_INC, SketchOp.PERCENT_DEC),
    (SketchOp.SWAP_MIN_NUM,),
]


def gold_changes(records: Sequence[Record]) -> dict[str, tuple[Intervention, ...]]:
    """By uid, as the label builder finds them. The gold files do not name them, so it needs the factual questions."""
    changes: dict[str, tuple[Intervention, ...]] = {}
    for _, group in groupby(records, key=lambda record: (record["table"], record["paragraphs"])):
        report = list(group)
        twins = {record["factual_uid"] for record in report}
        # A malformed answer or table can still be scored.
        with suppress(ValueError, ArithmeticError):
            labels = build_labels(record for record in report if record["hypothetical"] or record["uid"] in twins)
            changes |= {record["uid"]: e.sketch.changes for record, e in labels.examples if e.sketch.changes}
    return changes


def operator_group(changes: tuple[Intervention, ...] | None) -> str:
    if not changes:
        return "unknown"
    steps = [step for change in changes for step in change.steps]
    return "several" if len(steps) != 1 else next(", ".join(group) for group in _GROUPS if steps[0].op in group)
