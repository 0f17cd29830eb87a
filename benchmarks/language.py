"""Is the language's reference enough to write right programs from? python benchmarks/language.py [PROGRAMS.tsv]

language_cases/ has model-written questions with model-labelled answers. Its programs.tsv, a question's id and a
program a line, is from a large model that saw only docs/language-reference.md, the questions, and the tables without
their numbers.
"""

import argparse
import json
from pathlib import Path

import hf_l2i

FOLDER = Path(__file__).parent / "language_cases"
SIZES = {"": 1, "thousand": 10**3, "million": 10**6, "billion": 10**9}


def is_right(result, case):
    """To the case's decimals. An amount may be in another unit, but a percentage must be one."""
    found, wanted = result["answer"], case["answer"]
    if not isinstance(found, float) or isinstance(wanted, list):
        both_lists = isinstance(found, list) and isinstance(wanted, list)
        return both_lists and sorted(map(str.casefold, found)) == sorted(map(str.casefold, wanted))
    if result["scale"] != case["scale"]:
        if "percent" in (result["scale"], case["scale"]):
            return False
        found *= SIZES[result["scale"]] / SIZES[case["scale"]]
    return abs(found - wanted) <= (0.0101 if abs(wanted) >= 1 else 0.000101)


def faults(programs):
    """For each case, what went wrong; "" if nothing did."""
    for case in map(json.loads, (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()):
        program = programs.get(str(case["id"]), "")
        try:
            result = hf_l2i.calculate(hf_l2i.read_document(FOLDER / case["table"]), program)
            found = "" if is_right(result, case) else f"{result['answer']} {result['scale']} {result['warnings']}"
        except ValueError as error:
            found = str(error)
        yield (
            found
            and f"{case['id']}: {case['question']}\n  {program}\n  {found}\n  not {case['answer']} {case['scale']}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="?", type=Path, default=FOLDER / "programs.tsv")
    lines = parser.parse_args().programs.read_text(encoding="utf-8").splitlines()
    found = list(faults(dict(line.split("\t", 1) for line in lines if line)))
    print(*filter(None, found), f"Right: {found.count('')} of {len(found)}", sep="\n")


if __name__ == "__main__":
    main()
