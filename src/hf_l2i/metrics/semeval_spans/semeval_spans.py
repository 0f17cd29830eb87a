"""The antecedent and consequent scores as an `evaluate` metric."""

from collections.abc import Mapping
from typing import Any

import datasets
import evaluate

from .span_scoring import COLUMNS, as_offsets, score_spans

_INPUTS = """
Args:
    predictions: lists of the antecedent's start and end and the consequent's, or dicts under the data set's column
        names. Ends are inclusive, and -1, -1 is "no consequent".
    references: dicts of `sentence` and those four columns, such as rows of `semeval2020_task5`'s `spans` config.
Returns:
    `precision`, `recall`, `f1` and `exact_match` as percentages, and the `count`.
"""


class SemevalSpans(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        offset = datasets.Value("int64")
        reference = {"sentence": datasets.Value("string")} | dict.fromkeys(COLUMNS, offset)
        return evaluate.MetricInfo(
            description="Word overlap and exact match, as the second subtask of SemEval-2020 Task 5 is scored.",
            citation="Yang et al. (2020). SemEval-2020 Task 5: Counterfactual Recognition. SemEval.",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": datasets.Sequence(offset), "references": reference}),
        )

    # Rows are normalised before Arrow sees them, since only the first one's type would be checked.
    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add predictions and their references."""
        super().add_batch(predictions=list(map(as_offsets, predictions)), references=list(map(_reference, references)))

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one prediction and its reference."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: list[list[int]], references: list[dict[str, Any]]) -> dict[str, Any]:
        return score_spans(predictions, references)


def _reference(row: Mapping[str, Any]) -> dict[str, Any]:
    return {"sentence": row["sentence"]} | dict(zip(COLUMNS, as_offsets(row), strict=True))
