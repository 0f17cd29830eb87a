"""A sheet of an XLSX workbook, as its cells are displayed but at their full precision."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.exceptions import InvalidFileException

from hf_l2i.hybrid_qa.document.grids import Grid, check_size, is_amount
from hf_l2i.hybrid_qa.document.inputs import listed
from hf_l2i.hybrid_qa.document.notation import Settled
from hf_l2i.hybrid_qa.document.quantities import plain

from .decoding import MAX_BYTES
from .spans import places

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*]|[_*].')
_SCALE_SUFFIX = re.compile(r"[0#?,] ?[$€£]?(k|m[mn]?|mil|bn?|thousand|million|billion)\b", re.IGNORECASE)
# A sheet is taken for a table if its first rows have a few amounts.
_ROWS_SAMPLED, _FEWEST_AMOUNTS = 200, 2
# What openpyxl raises on a damaged file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, InvalidFileException, KeyError, SyntaxError, TypeError, IndexError, EOFError)


def read_workbook(content: bytes, name: str, sheet: str | None) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"{name} is past the limit of {MAX_BYTES // 10**6} MB when unpacked.")
            values, formulas = (load_workbook(io.BytesIO(content), True, data_only=saved) for saved in (True, False))
            chosen = _choose(values, name, sheet)
            grid = _grid(chosen)
            # Read-only sheets do not give their merged cells, and the others are too slow to load.
            source = archive.read(chosen._worksheet_path)
            if re.search(rb"<(?:\w+:)?f[ >]", source):
                _check_formulas(
                    chosen, formulas[chosen.title], name, b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
                )
    except (*_DAMAGE, OSError) as error:
        raise ValueError(f"{name} is not an XLSX workbook, or is damaged; save it again as .xlsx.") from error
    for area in _MERGED.findall(source):
        _spread(grid, area.decode())
    return grid


def _choose(workbook: Any, name: str, wanted: str | None) -> Any:
    sheets = workbook.worksheets
    for sheet in sheets:
        # Some programs record a wrong size.
        sheet.reset_dimensions()
    if wanted is not None:
        found = [sheet for sheet in sheets if sheet.title.strip().casefold() == str(wanted).strip().casefold()]
        problem = f'has no sheet "{wanted}"'
    else:
        sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        found = [sheet for sheet in sheets if _has_amounts(sheet)] or sheets[:1]
        problem = f"has {len(found)} sheets with numbers"
    if len(found) != 1:
        titles = ", ".join(f'"{sheet.title}"' for sheet in found or sheets)
        raise ValueError(f"{name} {problem}; give --sheet one of {titles}.")
    return found[0]


def _has_amounts(sheet: Any) -> bool:
    amounts = (cell for row in islice(sheet.iter_rows(), _ROWS_SAMPLED) for cell in row if is_amount(_text(cell)))
    return len(list(islice(amounts, _FEWEST_AMOUNTS))) == _FEWEST_AMOUNTS


def _grid(sheet: Any) -> Grid:
    grid, cells = [], 0
    for row in sheet.iter_rows():
        filled = {index: _text(cell) for index, cell in enumerate(row) if cell.value is not None}
        grid.append([filled.get(index, "") for index in range(max(filled, default=-1) + 1)])
        check_size(cells := cells + len(filled), exact=False)
    while grid and not grid[-1]:
        grid.pop()
    width = max(map(len, grid), default=0)
    check_size(width * sum(map(bool, grid)))
    return [row + [""] * (width - len(row)) if row else row for row in grid]


def _check_formulas(values: Any, formulas: Any, name: str, awaits_calculation: bool) -> None:
    """Programs that write formulas without calculating them save no value, or a zero for each."""
    formulas.reset_dimensions()
    cells = list(_formula_cells(values, formulas))
    unsaved = [cell for cell in cells if cell.value is None and cell.data_type == "n"]
    if unsaved := unsaved or (cells if awaits_calculation and all(cell.value == 0 for cell in cells) else []):
        raise ValueError(
            f"{name} has formulas with no saved value ({listed([cell.coordinate for cell in unsaved])}); open it in a "
            "spreadsheet program and save it."
        )


def _formula_cells(values: Any, formulas: Any) -> Iterator[Any]:
    for saved, written in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        yield from (cell for cell, twin in zip(saved, written, strict=True) if twin.data_type == "f")


def _spread(grid: Grid, area: str) -> None:
    left, top, right, bottom = (int(bound or 1) for bound in range_boundaries(area))
    if top > len(grid) or left > len(grid[top - 1]) or not (text := grid[top - 1][left - 1]):
        return
    width = len(grid[top - 1])
    is_label = not any(cell for row in grid[top - 1 : top + _ROWS_SAMPLED] for cell in row[: left - 1])
    grid[top - 1][left - 1] = ""
    for row, column in places(
        text, range(top - 1, min(bottom, len(grid))), range(left - 1, min(right, width)), is_label
    ):
        grid[row] = grid[row] or [""] * width
        grid[row][column] = text


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str | bool):
        return "" if value is None else str(value)
    whole = cell.number_format.split(";")[0]
    pattern = _LITERAL.sub("", whole).lower()
    if isinstance(value, date):
        day, month = "d" in pattern, "m" in pattern
        return f"{value:%B} {value.day}, {value.year}" if day else f"{value:%b %Y}" if month else str(value.year)
    if not isinstance(value, int | float):
        return str(value)
    # A spreadsheet keeps 15 digits; the rest is noise from binary fractions.
    number = Decimal(f"{value:.15g}")
    if "%" in pattern:
        return Settled(f"{plain(number * 100)}%")
    literals = "".join(_LITERAL.findall(whole)).lower()
    # Commas at the end show a number in thousands or millions, which a suffix or the sheet's heading states.
    if commas := re.search(r"[0#?](,+)(?![0#?,])", pattern):
        number = number.scaleb(-3 * len(commas[1]))
    suffix = _SCALE_SUFFIX.search(re.sub(r'["\\]|\[[^]]*]|[_*].', "", whole))
    if literals.strip('"\\ ') == "fy":
        return f"FY{plain(number)}"
    sign = next((sign for sign in "€£$" if sign in re.sub(r"\[\$", "[", whole)), "")
    digits = f"{Decimal(plain(abs(number))):,f}" if "#,#" in pattern else plain(abs(number))
    return Settled("-" * (number < 0) + sign + digits + (suffix[1] if suffix else "%" * ("%" in literals)))
