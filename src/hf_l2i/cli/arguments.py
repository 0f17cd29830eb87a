"""The command line's grammar."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from hf_l2i import __version__
from hf_l2i.onnx_backend import BACKENDS

from . import asking, detecting, listing_tables, publishing, scenarios, serving, tasks, training
from .chatting import add_chat_arguments
from .table_arguments import (
    NO_RECOMPUTE,
    add_ask_arguments,
    add_calc_arguments,
    add_tables_arguments,
    with_negatives_as_values,
)

_DATA_SETS = ("tat_hqa", "tat_qa", "finqa", "semeval2020_task5")
_MODEL = "a model's folder or Hub id (default: the bundled model)"
_DATA_DIR = "a folder with the upstream files (default: download them)"


class _Parser(argparse.ArgumentParser):
    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_args(with_negatives_as_values(sys.argv[1:] if args is None else args), namespace)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help).\n")


def parser() -> argparse.ArgumentParser:
    root = _Parser(
        prog="hf-l2i", description="Answer what-if questions about a financial table, and find counterfactuals in text."
    )
    root.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = root.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], None], description: str) -> argparse.ArgumentParser:
        # Abbreviated flags would break when a new flag shares their prefix.
        added = subparsers.add_parser(run.__name__, help=description, description=description, allow_abbrev=False)
        added.set_defaults(run=run)
        return added

    ask = command(asking.ask, "Answer a question about a table, and show the working.")
    add_ask_arguments(ask)
    ask.add_argument("--model", help=_MODEL)
    _add_backend(ask)
    add_chat_arguments(ask)
    add_calc_arguments(command(asking.calc, "Run a program on a table, exactly and with no model."))
    cases = command(scenarios.scenarios, "Compare cases side by side, sweep inputs, or rank them by their effect.")
    scenarios.add_scenario_arguments(cases)
    cases.add_argument("--model", help=_MODEL)
    _add_backend(cases)
    add_chat_arguments(cases)
    add_tables_arguments(command(listing_tables.tables, "List a file's tables, or show one as it was read."))

    detect = command(detecting.detect, "Find counterfactual sentences, each with its [antecedent] and {consequent}.")
    detect.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a text or HTML file (default, or -: standard input)"
    )
    detect.add_argument(
        "--lines", action="store_true", help="take each line as one sentence, and print a result for each"
    )
    detect.add_argument("--column", metavar="NAME", help="read this column of a CSV file, each row on its own")
    detect.add_argument("--json", action="store_true", help="print every sentence's result as one line of JSON")
    detect.add_argument("--html", type=Path, metavar="FILE", help="also write the text with its findings marked")
    detect.add_argument(
        "--threshold", type=float, metavar="SCORE", help="the least score of a counterfactual, from 0 to 1"
    )
    detect.add_argument("--model", help=_MODEL)
    _add_backend(detect)

    attention = command(detecting.attention, "Draw which attention head looks at which word of a sentence.")
    attention.add_argument("sentence", metavar="SENTENCE", help="one sentence, in quotes")
    attention.add_argument("--output", type=Path, required=True, metavar="FILE", help="the HTML page to write")
    attention.add_argument("--model", help=_MODEL)
    _add_backend(attention)

    demo = command(serving.demo, "Serve a web page for both models, to this computer only.")
    demo.add_argument("--port", type=int, help="the port to listen on (default: the first free one from 7860)")
    demo.add_argument("--model", action="append", default=[], help=f"{_MODEL}; once for each kind of model")
    _add_backend(demo)
    add_chat_arguments(demo, is_demo=True)

    predict = command(tasks.predict, "Write a submission for an official input file.")
    predict.add_argument("task", choices=tasks.TASKS)
    predict.add_argument("input", type=Path, metavar="INPUT", help="TAT-QA's or FinQA's JSON, or SemEval's CSV")
    predict.add_argument("--output", type=Path, required=True, metavar="FILE", help="the submission to write")
    predict.add_argument("--no-recompute", action="store_true", help=NO_RECOMPUTE)
    predict.add_argument("--model", help=_MODEL)
    _add_backend(predict)
    add_chat_arguments(predict)

    score = command(tasks.score, "Score a submission by its task's measure, in percentages.")
    score.add_argument("task", choices=tasks.TASKS, help="tat_hqa counts only the hypothetical questions")
    score.add_argument("gold", type=Path, metavar="GOLD", help="an official file with its answers")
    score.add_argument("predictions", type=Path, metavar="SUBMISSION", help="a file such as predict writes")
    score.add_argument("--json", action="store_true", help="print the scores as JSON")

    data = command(publishing.data, "Write a data set as a folder that datasets.load_dataset opens.")
    data.add_argument("name", choices=_DATA_SETS)
    data.add_argument("--data-dir", type=Path, metavar="DIR", help=_DATA_DIR)
    data.add_argument("--output", type=Path, metavar="DIR", help="the folder to write (default: ./NAME)")
    _add_upload(data)

    export = command(publishing.export, "Write a model as a standalone checkpoint, with its code and its card.")
    export.add_argument("pipeline", choices=("hypothetical-qa", "counterfactual-detection"))
    export.add_argument("output", type=Path, metavar="DIR", help="a new or empty folder")
    export.add_argument("--model", help=_MODEL)
    export.add_argument("--onnx", action="store_true", help="also write its int8 ONNX graphs, in DIR/onnx")
    _add_upload(export)

    train = command(training.train, "Train a model from a recipe. The same command resumes an interrupted run.")
    train.add_argument("recipe", nargs="?", metavar="RECIPE", help="a bundled recipe's name, or a YAML file")
    train.add_argument("--output", type=Path, metavar="DIR", help="the folder for checkpoints and the model")
    train.add_argument("--data-dir", type=Path, metavar="DIR", help=_DATA_DIR)
    train.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")
    train.add_argument("--list", action="store_true", help="list the bundled recipes")
    return root


def _add_backend(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--backend", choices=BACKENDS, default="torch", help="onnx is faster, with int8 weights (default: torch)"
    )


def _add_upload(command: argparse.ArgumentParser) -> None:
    command.add_argument("--push-to-hub", metavar="REPO", help="then upload the folder to this Hub repository")
    command.add_argument("--private", action="store_true", help="upload only to a private repository")
