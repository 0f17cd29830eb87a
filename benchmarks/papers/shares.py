"""Whether TAT-HQA's answers move a total when a question swaps the part whose share it asks for."""

from collections import Counter

from hf_l2i.hybrid_qa.language.expressions import Call, Op
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, SketchOp
from hf_l2i.hybrid_qa.relations.flow import flow_of
from hf_l2i.training.hybrid_qa.labels import build_labels


def table(records):
    counts = Counter()
    for _, example in build_labels(records).examples:
        match example.sketch.answer, example.sketch.changes:
            case Call(Op.RATIO, [part, total]), [Intervention(target, [step])] if target == part:
                counts[step.op] += part in flow_of(example.document).upstream([total])
    return [
        ["A share whose part is swapped", "Questions"],
        ["The total stays (SWAP)", str(counts[Op.SWAP])],
        ["The total moves (SWAP_MIN_NUM)", str(counts[SketchOp.SWAP_MIN_NUM])],
    ]
