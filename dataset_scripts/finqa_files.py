"""Reads FinQA's JSON files into one flat record a question."""

from pathlib import Path
from typing import Any

from .finqa_tidying import tidy_table, tidy_text
from .tat_files import read_json


def read_finqa(path: str | Path, with_answers: bool = True) -> list[dict[str, Any]]:
    """A file's questions, tidied and in order. `program` and `exe_ans` are strings, empty where the file has none.

    Without `with_answers`, nothing of `qa` is read but the question.
    """
    entries = read_json(path)
    if not isinstance(entries, list):
        raise ValueError(f"{path} is not in FinQA's format: it should hold a list of questions.")
    records = []
    for number, entry in enumerate(entries, 1):
        try:
            records.append(_record(entry, with_answers))
        except KeyError as error:
            raise ValueError(f"{path} is not in FinQA's format: entry {number} lacks the field {error}.") from None
        except TypeError as error:
            raise ValueError(f"{path} is not in FinQA's format: in entry {number}, {error}.") from None
    return records


def _record(entry: Any, with_answers: bool) -> dict[str, Any]:
    if not isinstance(entry, dict) or not isinstance(qa := entry["qa"], dict):
        raise TypeError("the entry and its `qa` should be objects")
    if not isinstance(qa["question"], str):
        raise TypeError("the question should be a string")
    if not isinstance(entry["table"], list):
        raise TypeError("`table` should be a list of rows")
    sentences = [text for name in ("pre_text", "post_text") for text in _strings(entry.get(name, []), f"`{name}`")]
    record = {
        "uid": str(entry["id"]),
        "table": tidy_table([_strings(row, "a row") for row in entry["table"]]),
        # Upstream pads the text with sentences that are only a full stop.
        "paragraphs": [tidy_text(text) for text in sentences if text.strip(". ")],
        "question": tidy_text(qa["question"]),
    }
    if with_answers:
        record |= {name: "" if qa.get(name) is None else str(qa[name]) for name in ("program", "exe_ans")}
    return record


def _strings(value: Any, name: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise TypeError(f"{name} should be a list of strings")
    return value
