"""The arguments of the commands that read a table."""

import argparse
import re
from pathlib import Path

NO_RECOMPUTE = "leave totals as reported when one of their parts changes"


def add_ask_arguments(ask: argparse.ArgumentParser) -> None:
    ask.add_argument(
        "table", type=Path, metavar="TABLE", help="a CSV, TSV, XLSX, HTML or Markdown file, or - for standard input"
    )
    question = ask.add_argument("question", metavar="QUESTION", help="a what-if or factual question, in quotes")
    # With nargs="?", argparse would not find a question that comes after a flag.
    question.required = False
    ask.add_argument("--questions", type=Path, metavar="FILE", help="a file with one question a line")
    ask.add_argument("--text", type=Path, metavar="FILE", help="the text that goes with the table")
    ask.add_argument("--sheet", metavar="NAME", help="the workbook's sheet, if several have numbers")
    ask.add_argument(
        "--table",
        dest="which_table",
        metavar="WHICH",
        help="one of a page's tables: its number, or text that only it has",
    )
    ask.add_argument(
        "--decimal", choices=("point", "comma"), help="the table's decimal mark, if its numbers leave a doubt"
    )
    ask.add_argument("--html", type=Path, metavar="FILE", help="also write a page with the table and its marked cells")
    ask.add_argument(
        "--change",
        action="append",
        nargs=3,
        metavar=("ROW", "COLUMN", "NEW"),
        help="set a cell exactly, in place of an assumption in words; may be repeated",
    )
    # By default argparse takes "-1,200" and "-$1.2m" for options, and it has no public setting for this.
    ask._negative_number_matcher = re.compile(r"-[^\w-]?\d")
    ask.add_argument("--threshold", type=float, metavar="SCORE", help="the least score of an answer, from 0 to 1")
    ask.add_argument("--no-recompute", action="store_true", help=NO_RECOMPUTE)
    ask.add_argument("--json", action="store_true", help="print each result as one line of JSON")
