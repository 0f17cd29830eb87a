"""Exact match on the validation splits, as `hf-l2i predict` answers, and how well the score foretells it."""

from itertools import pairwise

from hf_l2i.hybrid_qa.answering.ranking import calibrated
from hf_l2i.metrics import score_answers
from hf_l2i.submissions.prediction import predict_with_odds

BANDS = (0, 0.4, 0.7, 0.9, 1)


def graded(qa, records, recompute=True):
    """Whether each answer is right, with its score."""
    return [
        (
            score_answers([{"answer": answer, "scale": scale}], [record])["exact_match"] == 100,
            calibrated(odds, qa.model.config),
        )
        for ((answer, scale), odds), record in zip(
            predict_with_odds(qa.model, qa.processor, records, recompute=recompute), records, strict=True
        )
    ]


def measure(qa, splits):
    hypothetical, factual = graded(qa, splits["tat_hqa"]), graded(qa, splits["tat_qa"])
    confident = sorted(hypothetical, key=lambda pair: -pair[1])[: len(hypothetical) // 2]
    for name, pairs in (
        ("TAT-HQA validation, exact match", hypothetical),
        ("The same, on its more confident half", confident),
        ("TAT-HQA validation, totals left as reported", graded(qa, splits["tat_hqa"], recompute=False)),
        ("TAT-QA validation, exact match", factual),
    ):
        yield name, [right for right, _ in pairs]
    for low, high in pairwise(BANDS):
        band = [right for right, score in hypothetical + factual if low < score <= high]
        yield f"Both splits, right with a score from {low} to {high}", band
