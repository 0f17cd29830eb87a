"""Reads the files that `ask` is given."""

import codecs
import csv
import io
import re
from pathlib import Path

_MAX_BYTES = 50_000_000
_QUOTED = re.compile(r'"[^"]*"')


def read_text(path: Path) -> str:
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder, not a file.")
    with path.open("rb") as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise ValueError(f"{path} is past the limit of {_MAX_BYTES // 10**6} MB.")
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in content and not utf16:
        raise ValueError(f"{path} is not a text file; save a workbook as CSV first.")
    try:
        return content.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text (byte {error.start}); save it as UTF-8.") from None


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
