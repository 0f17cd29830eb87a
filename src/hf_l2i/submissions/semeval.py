"""SemEval-2020 Task 5's submissions: CSV files of `sentenceID` and a label, or four offsets."""

import csv
import io
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_l2i.dataset_scripts.semeval_files import OFFSETS, label, offsets, read_columns, read_detection, read_spans
from hf_l2i.metrics import score_detection, score_spans

if TYPE_CHECKING:
    from hf_l2i.counterfactual.spans import Spans

logger = logging.getLogger(__name__)


def official_offsets(spans: "Spans") -> list[int]:
    """With inclusive ends, and -1, -1 for a span that is not there."""
    pairs = [(span[0], span[1] - 1) if span else (-1, -1) for span in (spans.antecedent, spans.consequent)]
    return [*pairs[0], *pairs[1]]


def submission(task: str, ids: Sequence[str], predictions: Sequence[Sequence[int]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["sentenceID", *(OFFSETS if task == "semeval_spans" else ["pred_label"])])
    writer.writerows([name, *values] for name, values in zip(ids, predictions, strict=True))
    return text.getvalue()


def score_submission(task: str, gold: Path, predictions: Path) -> dict[str, Any]:
    spans = task == "semeval_spans"
    references = read_spans(gold) if spans else read_detection(gold)
    if not references:
        raise ValueError(f"{gold} has no sentences.")
    predicted: dict[str, Any] = {}
    for row in read_columns(predictions, OFFSETS if spans else [("pred_label", "gold_label")]):
        value = offsets(predictions, row) if spans else label(predictions, row, "pred_label")
        if predicted.setdefault(row["sentenceID"], value) != value:
            raise ValueError(f"{predictions} has two different predictions for sentence {row['sentenceID']}.")
    missing = sum(row["sentenceID"] not in predicted for row in references)
    if missing == len(references):
        raise ValueError(f"{predictions} has no prediction for any sentence of {gold}.")
    if missing:
        outcome = "score 0" if spans else "count as not counterfactual"
        logger.warning("Warning: %d of %d sentences have no prediction, and %s.", missing, len(references), outcome)
    if spans:
        return score_spans([predicted.get(row["sentenceID"], [-1] * 4) for row in references], references)
    return score_detection(
        [predicted.get(row["sentenceID"], 0) for row in references], [row["label"] for row in references]
    )
