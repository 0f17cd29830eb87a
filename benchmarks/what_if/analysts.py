"""The analyst cases, as the pipeline answers them."""

import json
from pathlib import Path

from hf_l2i import read_table

FOLDER = Path(__file__).parent.parent / "analyst_cases"


def read_cases(name):
    """Each case, with its request."""
    cases = [json.loads(line) for line in (FOLDER / name / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    tables = {case["table"]: read_table(FOLDER / name / case["table"]) for case in cases}
    texts = {case["text"]: (FOLDER / name / case["text"]).read_text(encoding="utf-8") for case in cases if case["text"]}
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
    for name in ("seen", "studied", "unseen"):
        cases, requests = zip(*read_cases(name), strict=True)
        pairs = list(zip(qa(requests), cases, strict=True))
        yield f"Analyst cases, {name}: right", [is_right(*pair) for pair in pairs]
        yield "Right, of those answered", [is_right(*pair) for pair in pairs if pair[0]["answer"] is not None]
        for kind in dict.fromkeys(case["kind"] for case in cases):
            yield f"Kind: {kind}", [is_right(*pair) for pair in pairs if pair[1]["kind"] == kind]
