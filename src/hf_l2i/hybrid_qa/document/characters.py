"""One kind of space, full-width and composed letters in their usual form, and a raised footnote in brackets."""

import re
import unicodedata

from .cells import CellValue, Grid, retexted

_RAISED = re.compile(r"(?<!\bm)(?<!\b[kc]m)(?<!\bft)⁽?([⁰¹²³⁴-⁹]+)⁾?")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def with_plain_characters(grid: Grid) -> Grid:
    """Only a cell whose text changes is parsed anew."""
    return [[_plain(cell) if cell.text else cell for cell in row] for row in grid]


def _plain(cell: CellValue) -> CellValue:
    text = cell.text
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub(r" (\1)", _INVISIBLE.sub("", text)))
    text = " ".join(text.split())
    return cell if text == cell.text else retexted(cell, text)
