"""The analyst cases, as the pipeline answers them."""

import json
from pathlib import Path

from hf_l2i import read_table

FOLDER = Path(__file__).parent.parent / "analyst_cases/unseen"


def read_cases():
    """Each case, with its request."""
    cases = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    tables = {case["table"]: read_table(FOLDER / case["table"]) for case in cases}
    texts = {case["text"]: (FOLDER / case["text"]).read_text(encoding="utf-8") for case in cases if case["text"]}
    return [
        (case, {"table": tables[case["table"]], "text": texts.get(case["text"]), "question": case["question"]})
        for case in cases
    ]


def is_right(result, case):
    answer, wanted = result["answer"], case["answer"]
    if answer is None or wanted is None:
        return answer is wanted
    if isinstance(answer, list) or isinstance(wanted, list):
        return type(answer) is type(wanted) and sorted(map(str.lower, answer)) == sorted(map(str.lower, wanted))
    return abs(answer - wanted) < 0.0051 and result["scale"] == case["scale"]


def measure(qa, splits):
    cases, requests = zip(*read_cases(), strict=True)
    pairs = list(zip(qa(requests), cases, strict=True))
    yield "Analyst cases: right", [is_right(*pair) for pair in pairs]
    yield "Right, of those answered", [is_right(*pair) for pair in pairs if pair[0]["answer"] is not None]
    yield "Right, of those scored 0.9 or more", [is_right(*pair) for pair in pairs if pair[0]["score"] >= 0.9]
