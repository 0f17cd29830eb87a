"""Counterfactual detection's precision, recall and F1 as an `evaluate` metric."""

from typing import Any

import datasets
import evaluate

from .detection_scoring import check_labels, score_detection

_INPUTS = """
Args:
    predictions: 1 or True for a counterfactual sentence, and 0 or False for any other.
    references: the same, such as the `label` column of `semeval2020_task5`.
Returns:
    The counterfactual class's `precision`, `recall` and `f1` as percentages, and the `count`.
"""


class SemevalDetection(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        label = datasets.Value("int64")
        return evaluate.MetricInfo(
            description="Precision, recall and F1, as the first subtask of SemEval-2020 Task 5 is officially scored.",
            citation="Yang et al. (2020). SemEval-2020 Task 5: Counterfactual Recognition. SemEval.",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": label, "references": label}),
        )

    # Labels are checked before Arrow sees them, which would round a probability down to 0.
    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add predictions and their references."""
        super().add_batch(predictions=check_labels(predictions), references=check_labels(references))

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one prediction and its reference."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: list[int], references: list[int]) -> dict[str, Any]:
        return score_detection(predictions, references)
