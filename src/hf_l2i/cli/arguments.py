"""The command line's grammar."""

import argparse
from pathlib import Path
from typing import NoReturn

from hf_l2i import __version__

from . import commands

_TASKS = ("tat_hqa", "tat_qa")
_MODEL = "a model's folder or Hub id (default: the bundled model)"
_DATA_DIR = "a folder with the upstream files (default: download them)"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help).\n")


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="hf-l2i", description="Answer what-if questions about a financial table and its text.")
    root.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = root.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, description: str) -> argparse.ArgumentParser:
        # Abbreviated flags would break when a new flag shares their prefix.
        added = subparsers.add_parser(name, help=description, description=description, allow_abbrev=False)
        added.set_defaults(run=getattr(commands, name))
        return added

    ask = command("ask", "Answer a question about a table, and show the working.")
    ask.add_argument("table", type=Path, metavar="TABLE", help="a CSV file, with the rows' labels in its first column")
    question = ask.add_argument("question", metavar="QUESTION", help="a what-if or factual question, in quotes")
    # With nargs="?", argparse would not find a question that comes after a flag.
    question.required = False
    ask.add_argument("--questions", type=Path, metavar="FILE", help="a file with one question a line")
    ask.add_argument("--text", type=Path, metavar="FILE", help="the text that goes with the table")
    ask.add_argument("--json", action="store_true", help="print each result as one line of JSON")
    ask.add_argument("--model", help=_MODEL)

    predict = command("predict", "Answer every question of an official input file, and write a submission.")
    predict.add_argument("task", choices=_TASKS)
    predict.add_argument("input", type=Path, metavar="INPUT", help="a JSON file in TAT-QA's format")
    predict.add_argument("--output", type=Path, required=True, metavar="FILE", help="the submission to write")
    predict.add_argument("--model", help=_MODEL)

    score = command("score", "Score a submission: exact match and F1, as percentages.")
    score.add_argument("task", choices=_TASKS, help="tat_hqa counts only the hypothetical questions")
    score.add_argument("gold", type=Path, metavar="GOLD", help="a JSON file in TAT-QA's format, with answers")
    score.add_argument("predictions", type=Path, metavar="PREDICTIONS", help="a submission")
    score.add_argument("--json", action="store_true", help="print the scores as JSON")

    data = command("data", "Write a data set as a folder that datasets.load_dataset opens.")
    data.add_argument("name", choices=_TASKS)
    data.add_argument("--data-dir", type=Path, metavar="DIR", help=_DATA_DIR)
    data.add_argument("--output", type=Path, metavar="DIR", help="the folder to write (default: ./NAME)")

    train = command("train", "Train a model from a recipe. The same command resumes an interrupted run.")
    train.add_argument("recipe", nargs="?", metavar="RECIPE", help="a bundled recipe's name, or a YAML file")
    train.add_argument("--output", type=Path, metavar="DIR", help="the folder for checkpoints and the model")
    train.add_argument("--data-dir", type=Path, metavar="DIR", help=_DATA_DIR)
    train.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")
    train.add_argument("--list", action="store_true", help="list the bundled recipes")
    return root
