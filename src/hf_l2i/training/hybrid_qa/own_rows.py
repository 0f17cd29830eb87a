"""Checks a user's labelled questions, and fills them out to rows of `tat_hqa`."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from decimal import Decimal, InvalidOperation
from functools import cache, partial
from typing import Any

from hf_l2i.hybrid_qa.document.inputs import check_question
from hf_l2i.hybrid_qa.document.quantities import plain
from hf_l2i.hybrid_qa.document.sources import Source, check_source
from hf_l2i.readers.documents import read_document

from ..labelled_rows import Rows, check_fields, parse_rows
from .derivations import Operation, parse_derivation
from .program_rows import program_record

_SCALES = ("", "thousand", "million", "billion", "percent")
_SUPPOSING = re.compile(r"\b(?:if|suppos(?:e|ing)|assum(?:e|ing)|given that|would)\b", re.IGNORECASE)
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


def read_records(rows: Rows) -> list[dict[str, Any]]:
    # A file is read once for all its rows.
    parsed = parse_rows(rows, partial(_record, read_file=cache(read_document)))
    records = [{"uid": f"row {number}"} | record for number, record in enumerate(parsed)]
    by_uid = defaultdict(list)
    for record in records:
        by_uid[record["uid"]].append(record)
    for record in records:
        uid, twins = record["factual_uid"], by_uid.get(record["factual_uid"], [])
        if not uid or record["published"] or (not twins and record["factual_derivation"]):
            continue
        if len(twins) != 1:
            raise ValueError(f"The factual_uid {uid!r} must be the uid of one row, but it is that of {len(twins)}.")
        if any(twins[0][name] != record[name] for name in ("table", "paragraphs")):
            raise ValueError(
                f"The row with the factual_uid {uid!r} has another table or text than the row of that uid."
            )
    return records


def _record(row: Mapping[str, Any], read_file: Callable[..., Source]) -> dict[str, Any]:
    # A row that has its answer may carry any other field, such as another system's program.
    if "program" in row and "answer" not in row:
        empty: dict[str, Any] = {name: "" for name in _TEXTS if name != "uid"}
        return empty | {"published": False} | program_record(row, read_file)
    check_fields(row, ("table", "question", "answer", "text", "paragraphs", "hypothetical", "table_uid", *_TEXTS))
    record: dict[str, Any] = {name: str(row.get(name, "")) for name in _TEXTS if name != "uid" or name in row}
    record["hypothetical"] = bool(row.get("hypothetical") or record["factual_derivation"] or record["factual_uid"])
    # The data sets' own rows are taken as they are, uneven tables and all.
    if {"table_uid", "answer_type", "paragraphs"} <= set(row):
        return (
            record | {name: row[name] for name in ("table", "paragraphs", "question", "answer")} | {"published": True}
        )
    table, paragraphs, _, _ = check_source(row["table"], row.get("paragraphs", row.get("text")))
    question = check_question(row["question"])
    # Taken as factual, such a row would teach the model to ignore assumptions.
    if not record["hypothetical"] and "hypothetical" not in row and _SUPPOSING.search(question):
        raise ValueError(
            'A what-if question needs its factual_derivation or factual_uid; a factual one, "hypothetical": false.'
        )
    if record["scale"] not in _SCALES:
        raise ValueError(f"The scale must be empty or one of {', '.join(_SCALES[1:])}.")
    record |= {"question": question, "table": table, "paragraphs": paragraphs, "published": False}
    return record | _answer(row["answer"], record["answer_type"], record["derivation"])


def _answer(given: Any, kind: str, derivation: str) -> dict[str, Any]:
    items = given if isinstance(given, list) else [given]
    if not items or any(type(item) not in (str, int, float) for item in items):
        raise ValueError("The answer must be a number, a string or a list of strings.")
    answer = [item if isinstance(item, str) else plain(Decimal(repr(item))) for item in items]
    # Not by the answer's JSON type, which tools change: "2024" becomes 2024, and 60 becomes "60".
    if not kind and isinstance(parse_derivation(derivation), Operation):
        kind = "arithmetic"
    kind = kind or ("multi-span" if len(answer) > 1 else "span")
    if kind not in _TYPES:
        raise ValueError(f"The answer_type must be one of {', '.join(_TYPES)}.")
    if kind == "arithmetic" and not _is_number(answer):
        raise ValueError("An arithmetic answer must be one plain number.")
    return {"answer": answer, "answer_type": kind}


def _is_number(answer: list[str]) -> bool:
    try:
        return len(answer) == 1 and Decimal(answer[0]).is_finite()
    except InvalidOperation:
        return False
