"""The inputs of tests/failing_inputs, on which the first release was wrong or silent."""

import json
from pathlib import Path

from analysts import is_right

from hf_l2i import read_document

FOLDER = Path(__file__).parents[2] / "tests/failing_inputs"


def passes(qa, case):
    """With `or_message`, a refusal or a decline is right too."""
    text = (FOLDER / case["text"]).read_text("utf-8") if case.get("text") else None
    try:
        result = qa(
            table=read_document(FOLDER / case["table"], table=case.get("select"), text=text), question=case["question"]
        )
    except ValueError:
        return bool(case.get("or_message"))
    return is_right(result, case) or (result["answer"] is None and bool(case.get("or_message")))


def measure(qa, splits):
    cases = map(json.loads, (FOLDER / "cases.jsonl").read_text("utf-8").splitlines())
    yield "Hard inputs, through the model", [passes(qa, case) for case in cases]
