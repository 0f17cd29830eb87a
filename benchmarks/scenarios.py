"""The cost of a sweep, against asking and as it grows: python benchmarks/scenarios.py [--repeats N]

Each time is the least processor time of its repeats, on a loaded model and a file that has been read. A sweep's
includes its warnings and its table.
"""

import argparse
import time
from pathlib import Path

import hf_l2i

INCOME = Path(__file__).parent.parent / "examples/income_statement.csv"
ASKS = 20


def sweep(document, rows, columns):
    changes = [f"[Revenue, 2024] -= 1 to {rows} by 1", f"[SG&A, 2024] += 1% to {columns}% by 1%"]
    comparison = hf_l2i.compare_scenarios(document, "[Diluted EPS, 2024]", sweep=changes)
    assert len({case["answers"]["Diluted EPS, 2024"] for case in comparison["cases"]}) > columns
    return str(comparison)


def ask(qa, document):
    for percent in range(1, ASKS + 1):
        question = f"What would diluted EPS in 2024 be if revenue fell by {percent}%?"
        assert qa(table=document, question=question)["changes"]


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    qa, document = hf_l2i.pipeline("hypothetical-qa"), hf_l2i.read_document(INCOME)
    works = [lambda: ask(qa, document), lambda: sweep(document, 20, 20), lambda: sweep(document, 200, 20)]
    # In turns, so that a slow spell of the machine does not fall on one of them alone.
    asks, small, large = map(min, zip(*([seconds(work) for work in works] for _ in range(repeats)), strict=True))
    print("| Work | Seconds | Ratio | Target |\n|---|---|---|---|")
    print(f"| {ASKS} questions, one at a time | {asks:.3f} | | |")
    print(f"| A sweep of 20 by 20 | {small:.3f} | {small / asks:.2f} of the questions | under 1 |")
    print(f"| A sweep of 200 by 20 | {large:.3f} | {large / small:.1f} times the smaller | at most 11 |")


if __name__ == "__main__":
    main()
