"""Whole commands, from a new interpreter to their last line."""

import os
import subprocess
import sys
from pathlib import Path

from timing import seconds

_INCOME = Path(__file__).parents[2] / "examples/income.csv"
_ASK = ["-m", "hf_l2i", "ask", _INCOME, "What were salaries in 2024?"]
_CALC = ["-m", "hf_l2i", "calc", _INCOME, "[Salaries, 2024]"]
IMPORTS = ["-c", "import transformers.pipelines"]
COMMANDS = {
    "`--help`": ["-m", "hf_l2i", "--help"],
    "A cold `ask`": _ASK,
    "A cold `ask --backend onnx`": [*_ASK, "--backend", "onnx"],
}


def best_of_three(arguments):
    return min(seconds(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True) for _ in range(3))


def calc_and_ask():
    """The least processor time of each, which a busy machine disturbs less than it does the clock."""
    return [min(_processor_seconds(command) for _ in range(3)) for command in (_CALC, _ASK)]


def _processor_seconds(arguments):
    before = os.times()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system
