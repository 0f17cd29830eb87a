"""Accuracy on everyday questions: python benchmarks/everyday DATA_DIR [--model DIR] [--half HALF] [--errors]"""

import argparse
from pathlib import Path

from cases import is_right, read_cases
from typos import with_typo

import hf_l2i


def answers(qa, pairs):
    """A question that is refused outright counts as declined."""
    results = []
    for case, document in pairs:
        try:
            results.append(qa(table=document, question=case["question"]))
        except ValueError as error:
            results.append({"answer": None, "scale": "", "score": 0, "program": None, "warnings": [str(error)]})
    return results


def row(name, pairs):
    right = [is_right(*pair) for pair in pairs]
    answered = [is_right(*pair) for pair in pairs if pair[0]["answer"] is not None]
    sure = [is_right(*pair) for pair in pairs if pair[0]["score"] >= 0.9]
    shares = (f"{100 * sum(own) / len(own):.1f}% of {len(own)}" if own else "" for own in (right, answered, sure))
    return f"| {name} | {' | '.join(shares)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--half", choices=["studied", "held_out"], default="held_out")
    parser.add_argument("--errors", action="store_true", help="list the wrong answers of the studied half")
    arguments = parser.parse_args()
    if arguments.errors and arguments.half != "studied":
        parser.error("only the studied half's errors may be looked at")
    cases = read_cases(arguments.half, arguments.data_dir)
    qa = hf_l2i.pipeline("hypothetical-qa", arguments.model)
    results = answers(qa, cases)
    pairs = [(result, case) for result, (case, _) in zip(results, cases, strict=True)]
    for result, case in pairs if arguments.errors else ():
        if not is_right(result, case):
            got = f"{result['answer']} {result['scale']} ({result['score']:.2f})"
            print(f"{case['id']} {case['question']}\n  {case['answer']} {case['scale']}, not {got}")
            print("  ", result["program"] or result["warnings"][-1])
    print("| Questions | Right | Of those answered | Of those scored 0.9 or more |\n|---|---|---|---|")
    print(row("All", pairs))
    print(row("On whole filings and workbooks", [pair for pair in pairs if "file" in pair[1]]))
    for kind in sorted({case["kind"] for _, case in pairs}):
        print(row(kind.capitalize(), [pair for pair in pairs if pair[1]["kind"] == kind]))
    right = [pair for pair, result in zip(cases, results, strict=True) if is_right(result, pair[0])]
    slipped = answers(qa, [(case | {"question": with_typo(case["question"])}, document) for case, document in right])
    lost = [result for result, (case, _) in zip(slipped, right, strict=True) if not is_right(result, case)]
    wrong = sum(result["answer"] is not None for result in lost)
    print(f"\nOf the {len(right)} that are right, one typo makes {wrong} wrong and has {len(lost) - wrong} declined.")


main()
