"""CSV, and its kin with semicolons, tabs or bars."""

import csv
import io
import re

from hf_l2i.hybrid_qa.document.cells import RawTable, text_cell
from hf_l2i.hybrid_qa.document.shapes import check_size

_QUOTED = re.compile(r'"[^"]*"')
_DECLARED = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE = 100_000


def read_delimited(text: str, name: str) -> RawTable:
    declared = _DECLARED.match(text)
    source = io.StringIO(text[declared.end() if declared else 0 :], newline="")
    reader = csv.reader(
        source, delimiter=declared[1] if declared else _delimiter(text), strict=True, skipinitialspace=True
    )
    grid, cells = [], 0
    try:
        for row in reader:
            grid.append(row)
            check_size(cells := cells + sum(map(bool, row)), exact=False)
    except csv.Error as error:
        raise ValueError(f"{name} is not valid CSV at line {reader.line_num + bool(declared)}: {error}.") from None
    return RawTable([list(map(text_cell, row)) for row in grid], semicolons=reader.dialect.delimiter == ";")


def _delimiter(text: str) -> str:
    """Commas come last, since they also occur inside the numbers of the other formats."""
    lines = [line for line in _QUOTED.sub("0", text[:_SAMPLE]).splitlines() if re.search(r"\d", line)]
    # A title or a note has no delimiter, and says nothing.
    lines = [line for line in lines if re.search(r"[\t;|]|,(?! ?[A-Za-z]| \d{4}\b)", line)]
    return next((mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)), ",")
