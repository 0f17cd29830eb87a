"""Whole commands, from a new interpreter to their last line."""

import subprocess
import sys
from pathlib import Path

from timing import seconds

_ASK = ["-m", "hf_l2i", "ask", Path(__file__).parents[2] / "examples/income.csv", "What were salaries in 2024?"]
IMPORTS = ["-c", "import transformers.pipelines"]
COMMANDS = {
    "`--help`": ["-m", "hf_l2i", "--help"],
    "A cold `ask`": _ASK,
    "A cold `ask --backend onnx`": [*_ASK, "--backend", "onnx"],
}


def best_of_three(arguments):
    return min(seconds(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True) for _ in range(3))
