"""The official scoring of SemEval-2020 Task 5's second subtask, quirks included."""

from collections.abc import Mapping, Sequence
from typing import Any

COLUMNS = ("antecedent_startid", "antecedent_endid", "consequent_startid", "consequent_endid")
_METRICS = ("precision", "recall", "f1", "exact_match")
# The four offsets in the order above, or a row that has them. Ends are inclusive; -1, -1 is "no consequent".
Offsets = Sequence[int] | Mapping[str, Any]


def score_spans(predictions: Sequence[Offsets], references: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Mean `precision`, `recall`, `f1` and `exact_match` as percentages, and the `count` of sentences.

    A reference has `sentence` and the four offsets, as a row of the `spans` config does.
    """
    if len(predictions) != len(references):
        raise ValueError(f"There are {len(predictions)} predictions for {len(references)} references.")
    if len(references) == 0:
        raise ValueError("There is nothing to score.")
    rows = [score_sentence(gold["sentence"], guess, gold) for guess, gold in zip(predictions, references, strict=True)]
    return {name: 100 * sum(row[name] for row in rows) / len(rows) for name in _METRICS} | {"count": len(rows)}


def score_sentence(sentence: str, prediction: Offsets, reference: Offsets) -> dict[str, float]:
    """One sentence's scores, from 0 to 1."""
    predicted, gold = as_offsets(prediction), as_offsets(reference)
    a, b, c, d = predicted
    if -1 in (a, b) or a >= b or c > d or (c == -1) != (d == -1):
        return dict.fromkeys(_METRICS, 0.0)

    def words(start: int, end: int) -> int:
        # The official scorer slices with the inclusive end, and so drops the last character.
        return len(sentence[start:end].split()) if -1 not in (start, end) else 0

    shared = sum(words(max(predicted[i], gold[i]), min(predicted[i + 1], gold[i + 1])) for i in (0, 2))
    precision = shared and shared / (words(a, b) + words(c, d))
    recall = shared and shared / (words(*gold[:2]) + words(*gold[2:]))
    f1 = shared and 2 * precision * recall / (precision + recall)
    return dict(zip(_METRICS, map(float, (precision, recall, f1, predicted == gold)), strict=True))


def as_offsets(offsets: Offsets) -> list[int]:
    values = [offsets.get(name) for name in COLUMNS] if isinstance(offsets, Mapping) else list(offsets)
    whole = [int(value) for value in values if value is not None and not isinstance(value, str) and value % 1 == 0]
    if len(whole) != 4 or len(values) != 4 or min(whole) < -1:
        raise ValueError(f"Spans are four whole numbers of -1 or more ({', '.join(COLUMNS)}), not {values!r}.")
    return whole
