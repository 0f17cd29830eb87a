"""Reads the files that `ask` is given."""

import csv
import io
import re
from pathlib import Path

from .decoding import read_text

_QUOTED = re.compile(r'"[^"]*"')


def read_csv(path: Path) -> list[list[str]]:
    text = read_text(path)
    # Read with commas, other formats would fall apart at their decimal commas and give wrong numbers.
    lines = [line for line in _QUOTED.sub("", text).splitlines() if line.strip()]
    for delimiter, name in ((";", "semicolons"), ("\t", "tabs"), ("|", "vertical bars")):
        if 2 * sum(delimiter in line for line in lines) > len(lines):
            raise ValueError(f"{path} is separated by {name}; save it with commas.")
    reader = csv.reader(io.StringIO(text, newline=""), strict=True, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise ValueError(f"{path} is not valid CSV at line {reader.line_num}: {error}.") from None


def read_questions(path: Path) -> list[str]:
    """One question a line. Blank lines are skipped."""
    questions = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    if not questions:
        raise ValueError(f"{path} has no questions.")
    return questions
