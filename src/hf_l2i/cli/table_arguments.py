"""The arguments of the commands that read a table."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

NO_RECOMPUTE = "leave totals as reported when one of their parts changes"
_NEGATIVE = re.compile(r"-(?:[^\w-]?\d|[\[(])")


def add_ask_arguments(ask: argparse.ArgumentParser) -> None:
    _add_file(ask)
    _add_optional(ask, "question", "QUESTION", "a what-if or factual question, in quotes")
    ask.add_argument("--questions", type=Path, metavar="FILE", help="a file with one question a line")
    _add_result_options(ask)
    ask.add_argument("--threshold", type=float, metavar="SCORE", help="the least score of an answer, from 0 to 1")


def add_calc_arguments(calc: argparse.ArgumentParser) -> None:
    _add_file(calc)
    _add_optional(calc, "question", "PROGRAM", 'a program in quotes, as "[Total, 2024] if [Wages, 2024] += 20"')
    calc.add_argument(
        "--programs", "--questions", dest="questions", type=Path, metavar="FILE", help="a file with one program a line"
    )
    _add_result_options(calc)


def add_document_arguments(command: argparse.ArgumentParser) -> None:
    """For a command that brings its own programs and changes."""
    _add_file(command)
    _add_result_options(command, takes_changes=False)


def add_tables_arguments(tables: argparse.ArgumentParser) -> None:
    _add_file(tables)
    tables.add_argument("--json", action="store_true", help="print each table as one line of JSON")


def with_negatives_as_values(arguments: Sequence[str]) -> list[str]:
    """argparse takes "-1,200" and "-[Tax]" for options, unless they hold a space, which nothing here minds."""
    shielded = list(arguments)
    for index, argument in enumerate(arguments):
        is_new_value = index >= 3 and arguments[index - 3] == "--change"
        if _NEGATIVE.match(argument) and (is_new_value or argument[1] in "[("):
            shielded[index] = f" {argument}"
    return shielded


def _add_file(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "table", type=Path, metavar="FILE", help="a CSV, TSV, XLSX, HTML or Markdown file, or - for standard input"
    )
    command.add_argument("--sheet", metavar="NAME", help="read only this sheet of a workbook")
    command.add_argument(
        "--table",
        dest="which_table",
        metavar="WHICH",
        help="read only this table of a page: its number, its title, or text that only it has",
    )
    command.add_argument(
        "--decimal", choices=("point", "comma"), help="the table's decimal mark, if its numbers leave a doubt"
    )


def _add_optional(command: argparse.ArgumentParser, name: str, metavar: str, description: str) -> None:
    # With nargs="?", argparse would not find a value that comes after a flag.
    command.add_argument(name, metavar=metavar, help=description).required = False


def _add_result_options(command: argparse.ArgumentParser, takes_changes: bool = True) -> None:
    command.add_argument("--text", type=Path, metavar="FILE", help="the text that goes with the table")
    command.add_argument("--glossary", type=Path, metavar="FILE", help="a YAML file of your own measures and synonyms")
    if takes_changes:
        command.add_argument(
            "--change",
            action="append",
            nargs=3,
            metavar=("ROW", "COLUMN", "NEW"),
            help="set a cell exactly, in place of any other assumption; may be repeated",
        )
    command.add_argument("--no-recompute", action="store_true", help=NO_RECOMPUTE)
    command.add_argument("--json", action="store_true", help="print each result as one line of JSON")
    command.add_argument("--html", type=Path, metavar="FILE", help="also write the results as a page")
    command.add_argument("--xlsx", type=Path, metavar="FILE", help="also write them as a workbook with live formulas")
