"""TAT-QA's exact match and numeracy-focused F1 as an `evaluate` metric."""

from collections.abc import Mapping
from typing import Any

import datasets
import evaluate

from .tat_qa_scoring import answer_items, score_answers

_INPUTS = """
Args:
    predictions: dicts of `answer` (a number, a string, a list of strings or None) and `scale`.
    references: dicts of `answer`, `scale`, `answer_type` and `answer_from`, such as rows of `tat_qa` or `tat_hqa`.
Returns:
    `exact_match` and `f1` as percentages and the `count`: overall, `by_answer_type` and `by_answer_source`.
"""


class TatQa(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        prediction = {"answer": datasets.Sequence(text), "scale": text}
        reference = prediction | {"answer_type": text, "answer_from": text}
        return evaluate.MetricInfo(
            description="Exact match and numeracy-focused F1, as TAT-QA and TAT-HQA are officially scored.",
            citation="Zhu et al. (2021). TAT-QA. ACL.",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": prediction, "references": reference}),
        )

    # Rows are normalised before Arrow sees them, which would split a bare string into its characters.
    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add predictions and their references."""
        super().add_batch(predictions=list(map(_prediction, predictions)), references=list(map(_reference, references)))

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one prediction and its reference."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: list[dict[str, Any]], references: list[dict[str, Any]]) -> dict[str, Any]:
        return score_answers(predictions, references)


def _prediction(row: Mapping[str, Any]) -> dict[str, Any]:
    # To the official scorer the number 0 is no answer, unlike the string "0".
    return {"answer": answer_items(row["answer"] or None), "scale": row.get("scale") or ""}


def _reference(row: Mapping[str, Any]) -> dict[str, Any]:
    texts = {name: row.get(name) or "" for name in ("scale", "answer_type", "answer_from")}
    return {"answer": answer_items(row["answer"])} | texts
