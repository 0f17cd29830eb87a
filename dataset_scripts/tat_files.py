"""Reads the JSON files of TAT-QA and TAT-HQA into one flat record a question."""

import json
from decimal import Decimal
from pathlib import Path
from typing import Any


def read_json(path: str | Path) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except FileNotFoundError:
        raise FileNotFoundError(f"{path} does not exist.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid JSON: {error}.") from None


def read_records(path: str | Path, with_answers: bool = True) -> list[dict[str, Any]]:
    """A file's questions, in order. `answer` is a list of strings, empty where the file has none.

    Without `with_answers`, nothing of a question is read but its `uid` and its text.
    """
    reports = read_json(path)
    if not isinstance(reports, list):
        raise ValueError(f"{path} is not in TAT-QA's format: it should hold a list of reports.")
    records = []
    for number, report in enumerate(reports, 1):
        try:
            records += _records(report, with_answers)
        except KeyError as error:
            raise ValueError(f"{path} is not in TAT-QA's format: report {number} lacks the field {error}.") from None
        except (TypeError, AttributeError, ValueError) as error:
            raise ValueError(f"{path} is not in TAT-QA's format: in report {number}, {error}.") from None
    return records


def _records(report: Any, with_answers: bool) -> list[dict[str, Any]]:
    table = _checked(_checked(report, dict, "the report")["table"], dict, "`table`")
    shared = {
        "table_uid": str(table.get("uid", "")),
        "table": [
            [_cell(cell) for cell in _checked(row, list, "a row")] for row in _checked(table["table"], list, "`table`")
        ],
        "paragraphs": [
            _checked(_checked(paragraph, dict, "a paragraph")["text"], str, "a paragraph's text")
            for paragraph in _checked(report.get("paragraphs", []), list, "`paragraphs`")
        ],
    }
    questions = [
        _checked(question, dict, "a question") for question in _checked(report["questions"], list, "`questions`")
    ]
    by_order = {str(question.get("order")): question for question in questions}
    return [
        {"uid": str(question["uid"]), "question": _checked(question["question"], str, "a question's text")}
        | shared
        | (_labels(question, by_order) if with_answers else {})
        for question in questions
    ]


def _labels(question: dict[str, Any], by_order: dict[str, dict[str, Any]]) -> dict[str, Any]:
    answer, answer_type = question.get("answer"), str(question.get("answer_type") or "")
    hypothetical = answer_type == "counterfactual" or bool(question.get("counterfactual"))
    if answer_type == "counterfactual":
        answer_type = _type_by_shape(answer)
    factual = by_order.get(str(question.get("rel_question") or ""), {}) if hypothetical else {}
    factual = {} if factual is question else factual
    items = answer if isinstance(answer, list) else [] if answer is None else [answer]
    return {
        "answer": [_cell(item) for item in items],
        "answer_type": answer_type,
        "answer_from": str(question.get("answer_from") or ""),
        "scale": str(question.get("scale") or ""),
        "derivation": str(question.get("derivation") or ""),
        "hypothetical": hypothetical,
        "factual_uid": str(factual.get("uid") or ""),
        "factual_question": str(factual.get("question") or ""),
        "factual_derivation": str(factual.get("derivation") or ""),
    }


def _type_by_shape(answer: Any) -> str:
    """TAT-HQA calls every hypothetical question "counterfactual", but only counts are bare strings."""
    if isinstance(answer, list):
        return "multi-span" if len(answer) > 1 else "span"
    return "" if answer is None else "count" if isinstance(answer, str) else "arithmetic"


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        raise TypeError("a cell or an answer holds a list or an object")
    return "" if value is None else f"{Decimal(repr(value)):f}" if isinstance(value, float) else str(value)


def _checked(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} is a {type(value).__name__}, not a {kind.__name__}")
    return value
