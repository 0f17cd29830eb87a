"""The document that the demo's page is set to: reading it, listing its tables, and showing what was read."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hf_l2i.hybrid_qa.answering.picture import text
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.reports import Report
from hf_l2i.hybrid_qa.document.sources import Source
from hf_l2i.readers.decoding import read_bytes
from hf_l2i.readers.documents import parse_document
from hf_l2i.readers.tables import TableFile

from .demo_messages import TABLE, for_the_page

PASTE, UPLOAD = "Paste a table", "Upload a file"
ALL_TABLES = ("All tables", 0)
_LONGEST_TITLE, _MOST_ROWS, _MOST_COLUMNS = 80, 60, 30


class Choice(NamedTuple):
    """The page's fields. `origin` is `PASTE` or `UPLOAD`, and the other's fields are ignored."""

    origin: str
    pasted: str
    upload: str | None
    table: int | None
    paragraphs: str
    decimal: str

    def read(self) -> Source:
        options = self.paragraphs or None, None if self.decimal == "automatic" else self.decimal
        if self.origin == PASTE:
            return _read_pasted(self.pasted, *options)
        if not self.upload:
            raise ValueError(f'Upload a file first, or choose "{PASTE}".')
        whole = _read_file(self.upload, *options)
        if not self.table or not isinstance(whole.document, Report):
            return whole
        if self.table not in whole.document.by_number:
            raise ValueError(f'The file has no table {self.table}; choose one under "{TABLE}".')
        return _read_table(self.upload, self.table, whole.document.by_number[self.table].title, *options)

    def caption(self) -> str:
        """As HTML, to stand above whatever comes from this document."""
        name, document = "the pasted table", self.read().document
        if self.origin == UPLOAD:
            name = Path(self.upload or "").name
            if isinstance(document, Report):
                name += f", all {len(document.parts)} tables"
            elif self.table:
                name += f", table {_name(document)}"
        return f'<div class="l2i origin">From {text(name)}</div>'


def pasted_content(pasted: str | None) -> tuple[bytes, str]:
    """Its bytes, and its name in messages."""
    if not pasted or pasted.isspace():
        raise ValueError("The table is empty.")
    return pasted.encode(), "The table"


def table_list(source: Source) -> list[tuple[str, int]]:
    """Each table's name and number, after `ALL_TABLES`."""
    parts = source.document.parts if isinstance(source.document, Report) else ()
    return [ALL_TABLES, *((_name(part), part.number) for part in parts)]


def overview(source: Source) -> str:
    """As HTML: a table as it was read, or where a report's statements are."""
    document = source.document
    parts = [f'<p class="warning">{text(for_the_page(warning))}</p>' for warning in source.warnings]
    if isinstance(document, Report):
        parts.append(f'<p>Ask about the whole file, or choose one table under "{TABLE}" to see it.</p>')
        if document.statements:
            parts.append('<p class="heading">The main statements</p>')
            parts += [f"<p>{text(_name(document.by_number[number]))}</p>" for number in document.statements]
    else:
        parts += _table(document)
    return f'<div class="l2i">{"".join(parts)}</div>'


def _table(document: Document) -> Iterator[str]:
    body = {row.index for row in document.table.rows}
    rows = [(index, row) for index, row in enumerate(document.grid) if any(row)]
    yield '<div class="scroll"><table>'
    for index, row in rows[:_MOST_ROWS]:
        cells = "".join(f"<td>{text(cell)}</td>" for cell in row[:_MOST_COLUMNS])
        yield f"<tr>{cells}</tr>" if index in body else f'<tr class="heading">{cells}</tr>'
    yield "</table></div>"
    if len(rows) > _MOST_ROWS or any(len(row) > _MOST_COLUMNS for _, row in rows):
        yield f"<p>All of it was read. At most {_MOST_ROWS} rows and {_MOST_COLUMNS} columns are shown.</p>"


def _name(part: Document) -> str:
    title = part.title or ", ".join(list(dict.fromkeys(cell.row_label for cell in part.cells))[:2])
    return f"{part.number}: {title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE] + '…'}"


@lru_cache(maxsize=1)
def _read_pasted(pasted: str, paragraphs: str | None, decimal: str | None) -> Source:
    return parse_document(*pasted_content(pasted), text=paragraphs, decimal=decimal)


# Gradio names an upload's folder after its content, so a path always means the same bytes.
@lru_cache(maxsize=4)
def _read_file(upload: str, paragraphs: str | None, decimal: str | None) -> Source:
    return parse_document(*_content(upload), text=paragraphs, decimal=decimal)


@lru_cache(maxsize=16)
def _read_table(upload: str, number: int, title: str, paragraphs: str | None, decimal: str | None) -> Source:
    content, name = _content(upload)
    if TableFile(content, name).is_workbook:
        return parse_document(content, name, sheet=title, text=paragraphs, decimal=decimal)
    return parse_document(content, name, table=number, text=paragraphs, decimal=decimal)


def _content(upload: str) -> tuple[bytes, str]:
    path = Path(upload)
    if not path.exists():
        raise ValueError(f"The demo no longer has {path.name}; upload it again.")
    return read_bytes(path), path.name
