"""The papers' systems on a small encoder: python benchmarks/papers DATA_DIR RUNS_DIR [--only RUN]...

Trains what RUNS_DIR lacks, printing each command, and then prints the tables of docs/papers.md.
"""

import argparse
from pathlib import Path

import questions
import runs
import sentences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("--only", action="append", choices=runs.RUNS, help="train just these, and print no tables")
    arguments = parser.parse_args()
    for name in arguments.only or runs.RUNS:
        runs.train(name, arguments.data_dir, arguments.runs_dir)
    for part in () if arguments.only else (questions, sentences):
        for heading, *rows in part.tables(arguments.data_dir, arguments.runs_dir):
            for row in (heading, ["---"] * len(heading), *rows):
                print(f"| {' | '.join(row)} |")
            print(flush=True)


if __name__ == "__main__":
    main()
