"""Tells a table file's format from its content, and chooses among its tables."""

import re
from pathlib import Path

from hf_l2i.hybrid_qa.document.grids import Grid, is_amount

from .decoding import decode, name_of, read_bytes
from .delimited import read_delimited

_FENCED = re.compile(r"\s*```[^\n]*\n(.*?)```\s*", re.DOTALL)
_HTML_START = re.compile(
    r"\s*<(?:[!?]|html|head|body|table|div|p\b|meta|document|sec-|h\d|span|section)", re.IGNORECASE
)
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)[ >]*\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)? *\r?$", re.MULTILINE)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook; save it as .xlsx without a password",
    b"%PDF-": "a PDF; copy its table into a workbook or a CSV file",
}
_LISTED = 6


def read_table(path: str | Path, *, sheet: str | None = None, table: int | str | None = None) -> Grid:
    """The rows of a CSV, TSV, XLSX, HTML or Markdown file, for the pipeline's `table`. "-" is standard input.

    Args:
        sheet: A workbook's sheet, by name. It is needed only if several have numbers.
        table: One of a page's tables: its number, counted from 1, or some text that only it has.
    """
    return parse_table(read_bytes(Path(path)), name_of(Path(path)), sheet, table)


def parse_table(content: bytes, name: str, sheet: str | None = None, table: int | str | None = None) -> Grid:
    for start, kind in _OTHER_FORMATS.items():
        if content.startswith(start):
            raise ValueError(f"{name} is {kind}.")
    if content.startswith(b"PK\x03\x04"):
        if table is not None:
            raise ValueError(f"{name} is a workbook, so choose its table with --sheet.")
        from .workbooks import read_workbook

        return read_workbook(content, name, sheet)
    if sheet is not None:
        raise ValueError(f"{name} is not a workbook, so it has no sheets.")
    text = decode(content, name)
    text = fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
    is_page = name.lower().endswith((".htm", ".html", ".xhtml"))
    if _MARKDOWN_RULE.search(text) and not is_page:
        from .markdown import read_markdown

        return _choose(read_markdown(text), name, table)
    if is_page or (_HTML_START.match(text) and "<table" in text.lower()):
        from .pages import read_page

        return _choose(read_page(text), name, table)
    if table is not None:
        raise ValueError(f"{name} holds one table, so there is none to choose.")
    return read_delimited(text, name)


def _choose(grids: list[Grid], name: str, wanted: int | str | None) -> Grid:
    """Tables without numbers only lay out a page, and are not counted."""
    numbered = list(
        enumerate([grid for grid in grids if any(is_amount(c) for row in grid for c in row[1:])] or grids, 1)
    )
    if not numbered:
        raise ValueError(f"{name} has no table.")
    found = numbered
    if str(wanted).isdecimal():
        found = [(number, grid) for number, grid in numbered if number == int(str(wanted))]
    elif wanted is not None:
        text = str(wanted).casefold()
        found = [(number, grid) for number, grid in numbered if any(text in c.casefold() for row in grid for c in row)]
    if len(found) == 1:
        return found[0][1]
    options = "; ".join(f"{number}: {_gist(grid)}" for number, grid in (found or numbered)[:_LISTED])
    problem = (
        f'no table "{wanted}"' if not found else f"{len(found)} tables" + f' with "{wanted}"' * (wanted is not None)
    )
    more = "; and more" * (len(found or numbered) > _LISTED)
    raise ValueError(f"{name} has {problem}; give --table a number, or text from the table ({options}{more}).")


def _gist(grid: Grid) -> str:
    labels = (next(filter(None, row)) for row in grid if any(map(is_amount, row[1:])))
    return ", ".join(label[:30] for label, _ in zip(labels, range(2), strict=False))
