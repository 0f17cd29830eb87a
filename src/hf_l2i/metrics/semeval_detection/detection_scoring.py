"""The official scoring of SemEval-2020 Task 5's first subtask."""

from collections.abc import Sequence
from typing import Any


def score_detection(predictions: Sequence[int], references: Sequence[int]) -> dict[str, Any]:
    """The counterfactual class's `precision`, `recall` and `f1` as percentages, and the `count` of sentences."""
    if len(predictions) != len(references):
        raise ValueError(f"There are {len(predictions)} predictions for {len(references)} references.")
    if len(references) == 0:
        raise ValueError("There is nothing to score.")
    guesses, truths = check_labels(predictions), check_labels(references)
    right = sum(guess and truth for guess, truth in zip(guesses, truths, strict=True))
    return {
        "precision": 100 * right / max(sum(guesses), 1),
        "recall": 100 * right / max(sum(truths), 1),
        "f1": 200 * right / max(sum(guesses) + sum(truths), 1),
        "count": len(truths),
    }


def check_labels(labels: Sequence[Any]) -> list[int]:
    for label in labels:
        if label not in (0, 1):
            raise ValueError(f"A label must be 0 or 1, not {label!r}.")
    return [int(label) for label in labels]
