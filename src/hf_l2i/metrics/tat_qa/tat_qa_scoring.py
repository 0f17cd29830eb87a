"""TAT-QA's exact match and numeracy-focused F1.

The official scorer's quirks are kept on purpose, so that figures compare with published ones: "(1,234)" is positive,
".5" has no value, and the number 0 counts as no answer. Nothing outside this module reads numbers this way.
"""

import math
import re
import string
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

Answer = str | int | float | Sequence[str | int | float] | None

_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "percent": 0.01}
_IGNORED = str.maketrans("", "", "'\"\\$€£¥%()[],")
_PUNCTUATION = str.maketrans("", "", string.punctuation)


def score_answer(
    predicted: Answer, predicted_scale: str, answer: Answer, scale: str, answer_type: str
) -> tuple[float, float]:
    """Exact match and F1 of one prediction, each from 0 to 1."""
    gold_items = answer_items(answer)
    if not predicted or not gold_items:
        return 0.0, 0.0
    items = answer_items(predicted)
    readings = [_as_string(items, predicted_scale)]
    if len(items) == 1 and not predicted_scale and "%" not in items[0] and (value := _number(items[0])) is not None:
        readings.append(f"{value:.4f}")
    gold = _normalise(_as_string(gold_items, scale))
    exact, f1 = max((float(text == gold), _f1(text, gold)) for text in map(_normalise, readings))
    return exact, exact if answer_type in ("arithmetic", "count") else f1


def score_answers(predictions: Sequence[Mapping[str, Any]], references: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Score predictions (`answer`, `scale`) against references (those, `answer_type` and `answer_from`), in order.

    Returns `exact_match` and `f1` as percentages and the `count`: overall, `by_answer_type` and `by_answer_source`.
    """
    if len(predictions) != len(references):
        raise ValueError(f"There are {len(predictions)} predictions for {len(references)} references.")
    if not references:
        raise ValueError("There are no questions to score.")
    if unanswered := sum(not answer_items(reference.get("answer")) for reference in references):
        raise ValueError(f"The gold cannot be scored: {unanswered} of its {len(references)} questions have no answers.")
    scores = [
        score_answer(guess["answer"], guess["scale"] or "", gold["answer"], gold["scale"] or "", gold["answer_type"])
        for guess, gold in zip(predictions, references, strict=True)
    ]
    report: dict[str, Any] = _summary(scores)
    for name, key in (("by_answer_type", "answer_type"), ("by_answer_source", "answer_from")):
        groups = defaultdict(list)
        for gold, score in zip(references, scores, strict=True):
            groups[gold.get(key) or "unknown"].append(score)
        report[name] = {group: _summary(groups[group]) for group in sorted(groups)}
    return report


def _summary(scores: list[tuple[float, float]]) -> dict[str, float]:
    exact, f1 = (100 * sum(column) / len(scores) for column in zip(*scores, strict=True))
    return {"exact_match": exact, "f1": f1, "count": len(scores)}


def answer_items(answer: Answer) -> list[str]:
    if answer is None:
        return []
    return [str(answer)] if isinstance(answer, str | int | float) else [str(item) for item in answer]


def _scale_factor(text: str) -> float:
    return next((factor for word, factor in _SCALES.items() if word in text.lower()), 1)


def _is_numeric(text: str) -> bool:
    words = [cleaned for word in text.split() if (cleaned := word.translate(_IGNORED))]
    try:
        first = float(words[0])
    except (IndexError, ValueError):
        return False
    return not math.isnan(first) and (len(words) < 2 or _scale_factor(words[1]) != 1)


def _number(text: str) -> float | None:
    digits = re.search(r"([+-]?\d+(\.\d+)?)|[+-]?\.\d+", text.translate(_IGNORED))
    if not _is_numeric(text) or not digits or not digits[1]:
        return None
    value = float(digits[1]) if digits[2] or len(digits[1]) > 200 else int(digits[1])
    scaled = re.search(r"[\d.]+\s?[a-zA-Z]+", text)
    sign = -1 if re.search(r"\([\d.\s]+\)", text) else 1
    percent = 0.01 if re.search(r"[\d.\s]%", text.strip()) else 1
    return round(value * (_scale_factor(scaled[0]) if scaled else 1) * sign * percent, 4)


def _as_string(items: list[str], scale: str) -> str:
    parts = []
    for item in sorted(items):
        value = _number(item)
        if value is None:
            parts.append(f"{item} {scale}" if scale else item)
        else:
            parts.append(f"{value if '%' in item else round(value, 2) * _scale_factor(scale):.4f}")
    return " ".join(parts)


def _normalise(text: str) -> str:
    tokens = []
    for token in text.lower().split(" "):
        token = token if _is_numeric(token) else token.translate(_PUNCTUATION)
        token = str(_number(token)) if _is_numeric(token) else token
        tokens.extend(re.sub(r"\b(?:a|an|the)\b", " ", token).split())
    return " ".join(tokens)


def _f1(predicted: str, gold: str) -> float:
    found, wanted = set(predicted.split()), set(gold.split())
    precision = len(found & wanted) / len(found) if found else 1.0
    recall = len(found & wanted) / len(wanted) if wanted else 1.0
    f1 = 2 * precision * recall / (precision + recall) if precision or recall else 0.0
    return round(f1 * 100) / 100  # as NumPy rounds, which differs from round(f1, 2)
