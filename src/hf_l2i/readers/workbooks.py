"""The sheets of an XLSX workbook, each read only when it is asked for."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any, overload

from openpyxl import load_workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.utils.exceptions import InvalidFileException

from hf_l2i.hybrid_qa.document.addresses import Address
from hf_l2i.hybrid_qa.document.cells import EMPTY, CellValue, Grid, RawTable, filled_texts, has_amounts
from hf_l2i.hybrid_qa.document.listing import listed
from hf_l2i.hybrid_qa.document.shapes import check_size

from .decoding import MAX_BYTES
from .number_formats import displayed
from .sheet_extents import Extent, measure
from .spans import places

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
# A sheet is taken for a table if its first rows have a few amounts.
_ROWS_SAMPLED, _FEWEST_AMOUNTS = 200, 2
# What openpyxl raises on a damaged file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, InvalidFileException, KeyError, SyntaxError, TypeError, IndexError, EOFError)


class Workbook(Sequence[RawTable]):
    """The tables of its `sheets`, hidden ones included."""

    def __init__(self, content: bytes, name: str) -> None:
        with reading_workbook(name):
            archive = zipfile.ZipFile(io.BytesIO(content))
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"{name} is past the limit of {MAX_BYTES // 10**6} MB when unpacked.")
            # What `load_workbook` runs. It also knows where each sheet's XML is.
            reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            reader.read()
            paths = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
            with_formulas = cache(lambda: load_workbook(io.BytesIO(content), read_only=True, keep_links=False))
            self.sheets = [
                Sheet(sheet, number, paths[sheet.title], content, name, with_formulas)
                for number, sheet in enumerate(reader.wb.worksheets, 1)
            ]

    def __len__(self) -> int:
        return len(self.sheets)

    @overload
    def __getitem__(self, index: int) -> RawTable: ...
    @overload
    def __getitem__(self, index: slice) -> list[RawTable]: ...
    def __getitem__(self, index: int | slice) -> RawTable | list[RawTable]:
        if isinstance(index, slice):
            return [sheet.read() for sheet in self.sheets[index]]
        return self.sheets[index].read()


class Sheet:
    """`values` is openpyxl's read-only sheet, and `path` the place of its XML in `content`, the file called `name`.

    `with_formulas` gives the workbook with its formulas in place of their values.
    """

    def __init__(
        self, values: Any, number: int, path: str, content: bytes, name: str, with_formulas: Callable[[], Any]
    ) -> None:
        # Some programs record a wrong size.
        values.reset_dimensions()
        self._values, self._path, self._content, self._name = values, path, content, name
        self.title: str = values.title
        self.number, self._with_formulas = number, with_formulas
        self.is_visible: bool = values.sheet_state == "visible"

    def has_amounts(self) -> bool:
        with reading_workbook(self._name):
            rows = islice(self._values.iter_rows(), _ROWS_SAMPLED)
            amounts = (cell for row in rows for cell in row if cell.value is not None and displayed(cell).is_amount)
            return len(list(islice(amounts, _FEWEST_AMOUNTS))) == _FEWEST_AMOUNTS

    def read(self) -> RawTable:
        with reading_workbook(self._name), zipfile.ZipFile(io.BytesIO(self._content)) as archive:
            source = archive.read(self._path)
            extent = measure(source, self._name)
            grid = _grid(self._values, extent)
            if re.search(rb"<(?:\w+:)?f[ >]", source):
                formulas = self._with_formulas()[self.title]
                awaits_calculation = b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
                _check_formulas(self._values, formulas, extent, self._name, awaits_calculation)
        # Read-only sheets do not give their merged cells, and the others are too slow to load.
        for area in _MERGED.findall(source):
            _spread(grid, area.decode())
        return RawTable(grid, title=self.title, number=self.number)


@contextmanager
def reading_workbook(name: str) -> Iterator[None]:
    """Silences openpyxl's warnings, and turns its errors into one message."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (*_DAMAGE, OSError) as error:
        raise ValueError(f"{name} is not an XLSX workbook, or is damaged; save it again as .xlsx.") from error


def _rows(sheet: Any, extent: Extent) -> Iterator[tuple[int, Any]]:
    """The rows that have something in them, by their places counted from 0."""
    rows = sheet.iter_rows(max_row=max(extent.rows) if extent.rows else None, max_col=extent.width)
    return ((index, row) for index, row in enumerate(rows) if row and (not extent.rows or index + 1 in extent.rows))


def _grid(sheet: Any, extent: Extent) -> Grid:
    filled: dict[int, dict[int, CellValue]] = {}
    cells = width = 0
    for index, row in _rows(sheet, extent):
        shown = (
            (column, displayed(cell)._replace(address=Address(sheet.title, cell.row, cell.column)))
            for column, cell in enumerate(row)
            if cell.value is not None
        )
        if own := {column: cell for column, cell in shown if cell.text.strip()}:
            filled[index], cells, width = own, cells + len(own), max(width, max(own) + 1)
            check_size(max(cells, width * len(filled), width * index // 10), exact=False)
    return [
        [filled[index].get(column, EMPTY) for column in range(width)] if index in filled else []
        for index in range(max(filled, default=-1) + 1)
    ]


def _check_formulas(values: Any, formulas: Any, extent: Extent, name: str, awaits_calculation: bool) -> None:
    """Programs that write formulas without calculating them save no value, or a zero for each."""
    formulas.reset_dimensions()
    cells = list(_formula_cells(values, formulas, extent))
    unsaved = [cell for cell in cells if cell.value is None and cell.data_type == "n"]
    if unsaved := unsaved or (cells if awaits_calculation and all(cell.value == 0 for cell in cells) else []):
        raise ValueError(
            f"{name} has formulas with no saved value ({listed([cell.coordinate for cell in unsaved])}); open it in a "
            "spreadsheet program and save it."
        )


def _formula_cells(values: Any, formulas: Any, extent: Extent) -> Iterator[Any]:
    for (_, saved), (_, written) in zip(_rows(values, extent), _rows(formulas, extent), strict=True):
        yield from (cell for cell, twin in zip(saved, written, strict=True) if twin.data_type == "f")


def _spread(grid: Grid, area: str) -> None:
    left, top, right, bottom = (int(bound or 1) for bound in range_boundaries(area))
    if top > len(grid) or left > len(grid[top - 1]) or not (value := grid[top - 1][left - 1]).text:
        return
    width = len(grid[top - 1])
    # Text that stands beside amounts is a label, in whichever column.
    is_label = bottom > top and has_amounts(grid[top - 1])
    is_label = is_label or not any(filled_texts(row[: left - 1]) for row in grid[top - 1 : top + _ROWS_SAMPLED])
    grid[top - 1][left - 1] = EMPTY
    for row, column in places(
        value, range(top - 1, min(bottom, len(grid))), range(left - 1, min(right, width)), is_label
    ):
        grid[row] = grid[row] or [EMPTY] * width
        grid[row][column] = value
