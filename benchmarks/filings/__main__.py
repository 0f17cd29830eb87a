"""Real filings against their own XBRL: python benchmarks/filings DATA_DIR [--only PART]... [--company TICKER]..."""

import argparse
from pathlib import Path

import cells
import programs
import questions
import speed


def main():
    parts = {
        "cells": lambda data_dir, companies, verbose: cells.measure(data_dir, companies),
        "programs": programs.measure,
        "tables": questions.measure,
        "ask": questions.ask,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--only", action="append", choices=[*parts, "speed"])
    parser.add_argument("--company", action="append")
    parser.add_argument("--verbose", action="store_true", help="print each case that is not right")
    arguments = parser.parse_args()
    companies = arguments.company and frozenset(arguments.company)
    print("| Measure | Size | Figure |\n|---|---|---|")
    for name in arguments.only or [*parts, "speed"]:
        if name == "speed":
            rows = ((measure, "", figure) for measure, figure in speed.measure(arguments.data_dir))
        else:
            found = parts[name](arguments.data_dir, companies, arguments.verbose)
            rows = ((measure, len(own), f"{100 * sum(own) / len(own):.1f}% ({sum(own)})") for measure, own in found)
        for row in rows:
            print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main()
