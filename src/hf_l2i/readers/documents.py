"""A file as the document that questions and programs are run on."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hf_l2i.hybrid_qa.calculator.spreadsheet import attach
from hf_l2i.hybrid_qa.document.cells import RawTable
from hf_l2i.hybrid_qa.document.inputs import check_paragraphs
from hf_l2i.hybrid_qa.document.sources import Source, read_report, read_source

from .choosing import choose_sheet
from .decoding import name_of, read_bytes
from .tables import TableFile, parse_table

if TYPE_CHECKING:
    from .workbooks import Sheet


def read_document(
    path: str | Path,
    *,
    sheet: str | None = None,
    table: int | str | None = None,
    text: str | Sequence[str] | None = None,
    decimal: str | None = None,
) -> Source:
    """A file read once, for any number of calls to the pipeline (as `table`) or to `calculate`. "-" is standard input.

    Args:
        sheet, table: Read only this one, as `read_table` does. By default, all the tables and a page's prose are read.
            A workbook's other sheets still follow a change through its formulas.
        text, decimal: As for the pipeline.
    """
    source = parse_document(read_bytes(Path(path)), name_of(Path(path)), sheet, table, text, decimal)
    if str(path) == "-" or not Path(path).is_file():
        return source
    options = {"text": check_paragraphs(text) or None, "sheet": sheet, "which_table": table, "decimal": decimal}
    given = {name: value for name, value in options.items() if value is not None}
    return replace(source, origin={"file": str(Path(path).absolute()), **given})


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading makes many objects that all stay, and the garbage collector would spend a fifth of the time on them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def parse_document(
    content: bytes,
    name: str,
    sheet: str | None = None,
    table: int | str | None = None,
    text: str | Sequence[str] | None = None,
    decimal: str | None = None,
    tags: bool = True,
) -> Source:
    """Without `tags`, a page's inline XBRL is ignored."""
    file = TableFile(content, name, tags=tags)
    if file.is_workbook and table is None:
        return _read_workbook(content, name, sheet, text, decimal)
    if sheet is not None or table is not None:
        return read_source(parse_table(content, name, sheet, table), text, decimal)
    tables = _distinct(file.tables())
    if len(tables) > 1:
        return read_report(tables, file.paragraphs, text, decimal)
    if not tables:
        # Reading it says why there is none.
        return read_source(parse_table(content, name), text, decimal)
    prose = file.paragraphs()
    return read_source(tables[0], [*check_paragraphs(text), *prose] if prose else text, decimal)


def _distinct(tables: Sequence[RawTable]) -> list[RawTable]:
    """A table that was joined from parts stands at each part's place."""
    return list({table.number: table for table in tables if table.rows}.values())


def _read_workbook(
    content: bytes, name: str, sheet: str | None, text: str | Sequence[str] | None, decimal: str | None
) -> Source:
    """Whichever sheets are read, the document is given the whole workbook's formulas."""
    from .spreadsheets import XlsxSpreadsheet
    from .workbooks import Workbook, reading_workbook

    sheets, spreadsheet = Workbook(content, name).sheets, XlsxSpreadsheet(content)
    with reading_workbook(name):
        notes = spreadsheet.compute_missing_values()
    if spreadsheet.content is not content:
        sheets = Workbook(spreadsheet.content, name).sheets
    tables, unread = _with_numbers(sheets) if sheet is None else ([], [])
    if len(tables) + len(unread) > 1:
        source = read_report(tables, tuple, text, decimal, unread)
    else:
        source = read_source(tables[0] if tables else choose_sheet(sheets, name, sheet).read(), text, decimal)
    attach(source.document, spreadsheet)
    return replace(source, warnings=(*source.warnings, *notes))


def _with_numbers(sheets: Sequence["Sheet"]) -> tuple[list[RawTable], list[str]]:
    """The visible sheets with numbers, and a warning for each that cannot be read."""
    tables, unread = [], []
    for sheet in sheets:
        if sheet.is_visible and sheet.has_amounts():
            try:
                tables.append(sheet.read())
            except ValueError as error:
                unread.append(f'The sheet "{sheet.title}" was left out. {error}')
    return tables, unread
