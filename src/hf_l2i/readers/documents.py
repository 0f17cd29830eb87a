"""A file as the document that questions and programs are run on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hf_l2i.hybrid_qa.document.cells import RawTable
from hf_l2i.hybrid_qa.document.inputs import check_paragraphs
from hf_l2i.hybrid_qa.document.sources import Source, read_report, read_source

from .decoding import name_of, read_bytes
from .tables import TableFile, parse_table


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
        text, decimal: As for the pipeline.
    """
    return parse_document(read_bytes(Path(path)), name_of(Path(path)), sheet, table, text, decimal)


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
    if sheet is not None or table is not None:
        return read_source(parse_table(content, name, sheet, table), text, decimal)
    file = TableFile(content, name, tags=tags)
    tables, unread = _sheets(file) if file.is_workbook else (_distinct(file.tables()), [])
    if len(tables) + len(unread) > 1:
        return read_report(tables, file.paragraphs, text, decimal, unread)
    if not tables:
        # This says why there is none.
        return read_source(parse_table(content, name), text, decimal)
    prose = file.paragraphs()
    return read_source(tables[0], [*check_paragraphs(text), *prose] if prose else text, decimal)


def _distinct(tables: Sequence[RawTable]) -> list[RawTable]:
    """A table that was joined from parts stands at each part's place."""
    return list({table.number: table for table in tables if table.rows}.values())


def _sheets(file: TableFile) -> tuple[list[RawTable], list[str]]:
    """The visible sheets with numbers, and a warning for each that cannot be read."""
    tables, unread = [], []
    for number, sheet in enumerate(file.workbook().sheets, 1):
        if sheet.is_visible and sheet.has_amounts():
            try:
                tables.append(replace(sheet.read(), title=sheet.title, number=number))
            except ValueError as error:
                unread.append(f'The sheet "{sheet.title}" was left out. {error}')
    return tables, unread
