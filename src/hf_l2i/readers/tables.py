"""Tells a table file's format from its content, and reads its tables."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from hf_l2i.hybrid_qa.document.cells import RawTable
from hf_l2i.hybrid_qa.document.marked_rows import to_marked_rows

from .assembling import assemble
from .choosing import choose_sheet, choose_table
from .decoding import decode, name_of, read_bytes
from .delimited import read_delimited
from .fixed_width import find_tables, is_fixed_width
from .plain_text import with_line_feeds

if TYPE_CHECKING:
    from .pages import Page
    from .workbooks import Workbook

_FENCED = re.compile(r"\s*+```[^\n]*+\n(.*)```", re.DOTALL)
_HTML_START = re.compile(
    r"\s*+<(?:[!?]|html|head|body|table|div|p\b|meta|document|sec-|h\d|span|section)", re.IGNORECASE
)
_HTML_TABLE = re.compile(r"<(?:t[rdh]|pre)\b", re.IGNORECASE)
_RULE_CELL_END, _RULE_CELL = re.compile(r"-:?[ \t]*\|"), re.compile(r":?-+:?")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook; save it as .xlsx without a password",
    b"%PDF-": "a PDF; copy its table into a workbook or a CSV file",
    # PNG, JPEG, GIF, TIFF, BMP, WebP, and a phone's HEIC or AVIF.
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|\0{3}.ftyp(?:hei|mif1|avif)": (
        "a picture, not a text file or a workbook; give the file that it was taken from, or type its table"
    ),
}


def read_table(path: str | Path, *, sheet: str | None = None, table: int | str | None = None) -> list[list[str]]:
    """The rows of a CSV, TSV, XLSX, HTML, Markdown or plain text file, for the pipeline's `table`. "-" is stdin.

    Args:
        sheet: A workbook's sheet, by name. It is needed only if several have numbers.
        table: One of a page's tables: its number, counted from 1, or some text that only it or its title has.
    """
    return to_marked_rows(parse_table(read_bytes(Path(path)), name_of(Path(path)), sheet, table))


def parse_table(content: bytes, name: str, sheet: str | None = None, table: int | str | None = None) -> RawTable:
    """The one table of a file that `sheet` or `table` chooses."""
    file = TableFile(content, name)
    if file.is_workbook:
        if table is not None:
            raise ValueError(f"{name} is a workbook, so choose its table with --sheet.")
        return choose_sheet(file.workbook().sheets, name, sheet).read()
    if sheet is not None:
        raise ValueError(f"{name} is not a workbook, so it has no sheets.")
    if table not in (None, 1, "1") and file.text_format == "delimited":
        raise ValueError(f"{name} holds one table, so there is no other to choose.")
    return choose_table(file.tables(), name, table)


class TableFile:
    """A file in any of the formats. A reader's library is imported only for a file that needs it.

    Without `tags`, a page's inline XBRL is ignored.
    """

    def __init__(self, content: bytes, name: str, *, tags: bool = True) -> None:
        for start, kind in _OTHER_FORMATS.items():
            if re.match(start, content, re.DOTALL):
                raise ValueError(f"{name} is {kind}.")
        self._content, self._name, self._tags = content, name, tags
        self.is_workbook = content.startswith(b"PK\x03\x04")

    def tables(self) -> Sequence[RawTable]:
        """The numbered tables: the first is number 1. A workbook's are read only as they are asked for.

        A table that was joined from parts stands at each part's place, as the same object with its first number.
        One that its page conceals keeps its place, and has no rows.
        """
        return self.workbook() if self.is_workbook else self._text_tables

    def paragraphs(self) -> list[str]:
        """A page's prose, which is read only now. The other formats have none."""
        return self._page.paragraphs() if not self.is_workbook and self.text_format == "page" else []

    def workbook(self) -> "Workbook":
        from .workbooks import Workbook

        return Workbook(self._content, self._name)

    @cached_property
    def text_format(self) -> Literal["page", "markdown", "fixed-width", "delimited"]:
        if self._name.lower().endswith((".htm", ".html", ".xhtml")):
            return "page"
        if _has_markdown_rule(self._text):
            return "markdown"
        if _HTML_START.match(self._text) and _HTML_TABLE.search(self._text):
            return "page"
        return "fixed-width" if is_fixed_width(self._text) else "delimited"

    @cached_property
    def _text_tables(self) -> list[RawTable]:
        if self.text_format == "markdown":
            from .markdown import read_markdown

            return read_markdown(self._text)
        if self.text_format == "page":
            return self._page.tables()
        if self.text_format == "fixed-width":
            return assemble(find_tables(self._text)[0])
        return [replace(read_delimited(self._text, self._name), number=1)]

    @cached_property
    def _page(self) -> "Page":
        from .pages import Page

        return Page(self._text, self._tags)

    @cached_property
    def _text(self) -> str:
        text = decode(self._content, self._name)
        return fenced[1] if "```" in text and (fenced := _FENCED.fullmatch(text.rstrip())) else text


def _has_markdown_rule(text: str) -> bool:
    """Whether it has a line such as "|---|--:|". Each line is looked at once at most."""
    text, end = with_line_feeds(text) + "\n" if "|" in text else "", 0
    while match := _RULE_CELL_END.search(text, end):
        start, end = text.rfind("\n", 0, match.start()) + 1, text.index("\n", match.end())
        cells = text[start:end].lstrip(" \t>").rstrip().removeprefix("|").removesuffix("|").split("|")
        if all(_RULE_CELL.fullmatch(cell.strip(" \t")) for cell in cells):
            return True
    return False
