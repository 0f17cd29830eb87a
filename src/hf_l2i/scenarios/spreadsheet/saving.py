"""Saves sheets as an .xlsx file."""

import io
import zipfile
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.utils.cell import coordinate_to_tuple

from hf_l2i.files import replacing
from hf_l2i.hybrid_qa.answering.display import printable

from .cells import Cell, Sheet

# Blue type for an input is the convention of financial models.
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "heading": {"font": Font(name="Calibri", size=11, bold=True), "fill": PatternFill("solid", fgColor="DDE1E6")},
    "input": {"font": Font(name="Calibri", size=11, color="0000FF"), "fill": PatternFill("solid", fgColor="FFF2CC")},
    "assumed": {"fill": PatternFill("solid", fgColor="CFE5FF")},
    "answer": {"font": Font(name="Calibri", size=11, bold=True)},
    "faint": {"font": Font(name="Calibri", size=11, color="56606E")},
}
_RIGHT = Alignment(horizontal="right", wrap_text=True)
_WIDEST_LABEL, _FIGURE_WIDTH = 70, 16
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_NOT_XML = str.maketrans("\ufffe\uffff", "\ufffd\ufffd")


def save(path: Path, sheets: Sequence[Sheet]) -> None:
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is not a regular file, which a workbook needs.")
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for sheet in sheets:
        _fill(book.create_sheet(sheet.title), sheet)
    book.save(content)
    parts = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    with (
        zipfile.ZipFile(content) as bare,
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as final,
    ):
        for name in bare.namelist():
            final.writestr(name, _with_values(bare.read(name), parts[name]) if name in parts else bare.read(name))


def _fill(worksheet: Any, sheet: Sheet) -> None:
    last = max(row for row, column in sheet.cells if column == 1)
    notes = {(row, 1): Cell(note, style="faint") for row, note in enumerate(sheet.notes, last + 2)}
    for (row, column), cell in (sheet.cells | notes).items():
        written = worksheet.cell(row, column)
        if cell.formula:
            written.value = f"={cell.formula}"
        elif isinstance(cell.value, Decimal):
            written.value = float(cell.value)
        elif cell.value:
            # Else openpyxl takes "=SUM" for a formula and "#N/A" for an error. The prefix keeps it text in an edit.
            written.value, written.data_type, written.quotePrefix = _text(cell.value), "s", True
        if isinstance(cell.value, str) and column > 1:
            written.alignment = _RIGHT
        written.number_format = cell.number_format
        for name, value in _STYLES[cell.style].items():
            setattr(written, name, value)
    longest = max(len(str(cell.value)) for (_, column), cell in sheet.cells.items() if column == 1)
    worksheet.column_dimensions["A"].width = min(_WIDEST_LABEL, longest + 4)
    for column in range(2, worksheet.max_column + 1):
        dimensions = worksheet.column_dimensions[get_column_letter(column)]
        dimensions.width, dimensions.hidden = _FIGURE_WIDTH, column in sheet.hidden_columns
    worksheet.freeze_panes = "B2"


def _with_values(xml: bytes, sheet: Sheet) -> bytes:
    """openpyxl saves a formula without its value, which Excel's Protected View and previews show as empty."""
    root = etree.fromstring(xml)
    for formula in root.iter(f"{_MAIN}f"):
        element = formula.getparent()
        value = sheet.cells[coordinate_to_tuple(element.get("r"))].value
        element.set("t", "n" if isinstance(value, Decimal) else "str")
        element.find(f"{_MAIN}v").text = repr(float(value)) if isinstance(value, Decimal) else _text(value or "")
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8"))


def _text(content: str) -> str:
    return printable(content).translate(_NOT_XML)
