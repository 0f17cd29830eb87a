"""A cell's text without what programs and typesetters leave in it: odd spaces, raised footnotes, "NaN", `="410"`."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from .cells import EMPTY, CellValue, Grid, filled_cells, filled_texts, number_cell, retexted, text_cell, texts_of

_RAISED = re.compile(r"(?<!\bm)(?<!\b[kc]m)(?<!\bft)⁽?([⁰¹²³⁴-⁹]+)⁾?")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
# Without a sign or a decimal mark, "4E12" is more likely a code.
_SCIENTIFIC = re.compile(r"(?:(\()|[-+])?\d+(?:[.,]\d+[eE][-+]?|[eE][-+])\d\d?(?(1)\))")
_UNNAMED = re.compile(r"Unnamed: \d+(?:_level_\d+)?")
_NOT_A_NUMBER = frozenset(("NaN", "nan", "NaT", "<NA>"))
# A cell that may need mending, among cells that each stand between line breaks. It passes over most tables at once.
_SUSPECT = re.compile(r"""[^\n -~—–’“”€£]|  |\n[ =]| \n|\d[eE][-+\d]|Unnamed: """)


def with_plain_characters(grid: Grid) -> Grid:
    """Only a cell whose text changes is parsed anew."""
    texts = set().union(*map(texts_of, grid))
    joined = "\n".join(texts)
    if _SUSPECT.search(f"\n{joined}\n") or joined.count("\n") >= len(texts):
        changed = {text for text in texts if _plain_text(text) != text or _SCIENTIFIC.fullmatch(text)}
        grid = [[_plain(cell) if cell.text in changed else cell for cell in row] for row in grid] if changed else grid
        texts = set(map(_plain_text, texts))
    return grid if texts.isdisjoint(_NOT_A_NUMBER) else _without_nan(grid)


def without_duplicate_marks(header: list[CellValue]) -> list[CellValue]:
    """pandas tells repeated headings apart as "2024", "2024.1" and "2024.2"."""
    if not any(text.endswith(".1") for text in filled_texts(header)):
        return header
    seen = set()
    cells = []
    for cell in header:
        name, _, count = cell.text.rpartition(".")
        is_repeat = count.isdigit() and (name, int(count) - 1) in seen
        seen.add((name, int(count)) if is_repeat else (cell.text, 0))
        cells.append(text_cell(name) if is_repeat and not text_cell(name).is_amount else cell)
    return cells


def _plain(cell: CellValue) -> CellValue:
    text = _plain_text(cell.text)
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", ".").replace("(", "-").rstrip(")"))
        return number_cell(number)._replace(tag=cell.tag, address=cell.address)
    return retexted(cell, text) if text else EMPTY


@lru_cache(maxsize=8192)
def _plain_text(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub(r" (\1)", _INVISIBLE.sub("", text)))
    text = " ".join(text.split())
    # Exports write a formula to keep a spreadsheet from reformatting the text.
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:
        text = text[2:-1].strip()
    return "" if _UNNAMED.fullmatch(text) else text


def _without_nan(grid: Grid) -> Grid:
    """pandas writes "NaN" in every empty cell. Only among amounts does it stand for a missing number."""
    columns = {index for row in grid for index, cell in enumerate(row) if cell.is_amount}
    rows = []
    for row in grid:
        first = next((index for index, cell in enumerate(row) if cell.text not in _NOT_A_NUMBER), len(row))
        kept = columns if any(cell.is_amount for cell in filled_cells(row[1:])) else set()
        rows.append(
            [
                EMPTY if cell.text in _NOT_A_NUMBER and not (index > first and index in kept) else cell
                for index, cell in enumerate(row)
            ]
        )
    return rows
