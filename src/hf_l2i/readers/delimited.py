"""CSV, and its kin with semicolons, tabs or bars."""

import csv
import io
import re

from hf_l2i.hybrid_qa.document.cells import CellValue, Grid, RawTable, text_cell
from hf_l2i.hybrid_qa.document.shapes import check_size

_QUOTED = re.compile(r'"[^"]*"')
_DECLARED = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_LINE_END = re.compile(r"[\r\n]")
_SAMPLE, _LINES_COMPARED = 100_000, 200


def read_delimited(text: str, name: str) -> RawTable:
    declared = _DECLARED.match(text)
    text = _without_blank_end(text[declared.end() :] if declared else text)
    delimiter = declared[1] if declared else _delimiter(text)
    # Empty places count for a tenth.
    check_size((text.count(delimiter) + max(text.count("\n"), text.count("\r"))) // 10, exact=False)
    if '="' in text:
        # The quotes of ="1,410" must guard its comma.
        mark = re.escape(delimiter)
        field = rf'(?<![^{mark}\r\n])=("[^"\r\n]*")(?![^{mark}\r\n])|("[^"]*")'
        text = re.sub(field, lambda match: match[1] or match[2], text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=True)
    grid: Grid = []
    blank: list[CellValue] = []
    cells = 0
    try:
        for row in reader:
            if row:
                check_size(cells := cells + sum(map(bool, row)), exact=False)
            grid.append(list(map(text_cell, row)) if row else blank)
    except csv.Error as error:
        raise ValueError(f"{name} is not valid CSV at line {reader.line_num + bool(declared)}: {error}.") from None
    return RawTable(grid, semicolons=delimiter == ";")


def _without_blank_end(text: str) -> str:
    """A spreadsheet may save a million empty rows under its table."""
    end = _LINE_END.search(text, len(text.rstrip("\r\n\t ,;")))
    return text[: end.start()] if end else text


def _delimiter(text: str) -> str:
    """Commas come last, since they also occur inside the numbers of the other formats."""
    sample = _QUOTED.sub("0", text[:_SAMPLE]).splitlines()
    # A title or a note has no delimiter, and says nothing.
    lines = [line for line in sample if re.search(r"\d", line) and re.search(r"[\t;|]|,(?! ?[A-Za-z]| \d{4}\b)", line)]
    marks = (mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines))
    return next((mark for mark in marks if not _is_in_labels(mark, sample)), ",")


def _is_in_labels(mark: str, sample: list[str]) -> bool:
    """Whether commas part the header and the figures, and `mark` is only part of a text such as "Rent; rates"."""
    lines = [line for line in sample if mark in line or "," in line][:_LINES_COMPARED]

    def count_figures(delimiter: str) -> int:
        rows = ([text_cell(text.strip()) for text in line.split(delimiter)[1:]] for line in lines)
        return sum(any(cell.quantity or cell.is_amount for cell in row) for row in rows)

    # The comma of a title such as "Budget, 2024" parts nothing.
    if not re.search(r",\S", lines[0]):
        return False
    is_even = len({line.count(",") for line in lines}) == 1 and mark not in lines[0]
    return is_even or 2 * count_figures(mark) < count_figures(",")
