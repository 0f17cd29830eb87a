"""The question answerer's accuracy: python benchmarks/what_if DATA_DIR [--model DIR] [--only PART]..."""

import argparse
from pathlib import Path

import analysts
import edits
import hard_inputs
import programs
import validation

import hf_l2i
from hf_l2i.data import load_splits


def main():
    parts = {"validation": validation, "analysts": analysts, "hard": hard_inputs, "edits": edits, "programs": programs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--only", action="append", choices=parts)
    arguments = parser.parse_args()
    qa = hf_l2i.pipeline("hypothetical-qa", arguments.model)
    splits = {name: list(load_splits(name, arguments.data_dir)["validation"]) for name in ("tat_hqa", "tat_qa")}
    print(f"Parameters: {qa.model.num_parameters() / 1e6:.1f}M\n\n| Measure | Size | Percent |\n|---|---|---|")
    for name in arguments.only or parts:
        for measure, outcomes in parts[name].measure(qa, splits):
            print(f"| {measure} | {len(outcomes)} | {100 * sum(outcomes) / max(1, len(outcomes)):.1f} |", flush=True)


main()
