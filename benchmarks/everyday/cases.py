"""The everyday questions, with their documents, and whether a result is right."""

import gzip
import json
from functools import cache
from pathlib import Path

from hf_l2i import read_document
from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS
from hf_l2i.readers.documents import parse_document

FOLDER = Path(__file__).parent


def read_cases(half, data_dir):
    """Each case of "studied" or "held_out", with its document. Without `data_dir`, whole files are left out."""
    cases = [json.loads(line) for line in (FOLDER / f"{half}.jsonl").read_text(encoding="utf-8").splitlines()]
    return [
        (case, _whole_file(Path(data_dir, case["file"])) if "file" in case else _report(case["table"], case["text"]))
        for case in cases
        if data_dir or "file" not in case
    ]


def is_right(result, case):
    """An amount may come in another scale than the case's, if it is the same amount to the case's two decimals."""
    answer, wanted = result["answer"], case["answer"]
    if answer is None or wanted is None:
        return answer is wanted
    if isinstance(answer, list) or isinstance(wanted, list):
        return type(answer) is type(wanted) and sorted(map(str.lower, answer)) == sorted(map(str.lower, wanted))
    if (result["scale"] == "percent") != (case["scale"] == "percent"):
        return False
    if result["scale"] != case["scale"]:
        answer *= float(MULTIPLIERS[result["scale"]] / MULTIPLIERS[case["scale"]])
    if case.get("either_sign"):
        answer, wanted = abs(answer), abs(wanted)
    return abs(answer - wanted) < 0.0101


@cache
def _report(table, text):
    notes = (FOLDER / "reports" / text).read_text(encoding="utf-8") if text else None
    return read_document(FOLDER / "reports" / table, text=notes)


@cache
def _whole_file(path):
    return (
        parse_document(gzip.decompress(path.read_bytes()), path.stem) if path.suffix == ".gz" else read_document(path)
    )
