"""Checks a user's labelled question, and fills it out to a row of `tat_hqa`."""

import re
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from hf_l2i.hybrid_qa.inputs import check_question, check_source
from hf_l2i.hybrid_qa.quantities import plain

_SCALES = ("", "thousand", "million", "billion", "percent")
_SUPPOSING = re.compile(r"\b(?:if|suppos(?:e|ing)|assum(?:e|ing))\b", re.IGNORECASE)
_TYPES = ("arithmetic", "span", "multi-span", "count")
_TEXTS = (
    "uid",
    "scale",
    "derivation",
    "answer_type",
    "answer_from",
    "factual_uid",
    "factual_question",
    "factual_derivation",
)


def as_record(row: Mapping[str, Any]) -> dict[str, Any]:
    table, paragraphs, _ = check_source(row["table"], row.get("paragraphs", row.get("text")))
    record: dict[str, Any] = {name: str(row.get(name, "")) for name in _TEXTS if name != "uid" or name in row}
    items = row["answer"] if isinstance(row["answer"], list) else [row["answer"]]
    if not items or any(type(item) not in (str, int, float) for item in items):
        raise ValueError("The answer must be a number, a string or a list of strings.")
    answer = [item if isinstance(item, str) else plain(Decimal(repr(item))) for item in items]
    if not record["answer_type"]:
        computed = record["derivation"] and not isinstance(row["answer"], str | list)
        record["answer_type"] = "arithmetic" if computed else "multi-span" if len(answer) > 1 else "span"
    if record["answer_type"] not in _TYPES:
        raise ValueError(f"The answer_type must be one of {', '.join(_TYPES)}.")
    if record["answer_type"] == "arithmetic" and not _is_number(answer):
        raise ValueError("An arithmetic answer must be one plain number.")
    if record["scale"] not in _SCALES:
        raise ValueError(f"The scale must be empty or one of {', '.join(_SCALES[1:])}.")
    hypothetical = bool(row.get("hypothetical") or record["factual_derivation"] or record["factual_uid"])
    question = check_question(row["question"])
    # Taken as factual, such a row would teach the model to ignore assumptions.
    if not hypothetical and not {"hypothetical", "answer_from"} & set(row) and _SUPPOSING.search(question):
        raise ValueError(
            'A what-if question needs its factual_derivation or factual_uid; a factual one, "hypothetical": false.'
        )
    return record | {
        "question": question,
        "table": table,
        "paragraphs": paragraphs,
        "answer": answer,
        "hypothetical": hypothetical,
    }


def _is_number(answer: list[str]) -> bool:
    try:
        return len(answer) == 1 and Decimal(answer[0]).is_finite()
    except InvalidOperation:
        return False
