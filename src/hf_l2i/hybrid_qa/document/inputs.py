"""Checks what a user hands the pipeline, and reads it into a document."""

import math
import numbers
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from .documents import Document
from .grids import Grid, check_size, gather_notes, header_length, tidy
from .notation import Notation, SemicolonRows, Settled, plain_characters, rewrite_cells
from .quantities import is_year, parse_cell, plain, stated_scale
from .words import years

MAX_TEXT_CHARACTERS = 1_000_000
_NUMBER_LIKE = re.compile(
    r"(?i:about|approx\.?|ca?\.|[~≈<>≤≥])?[ $€£(\-−]*\d[\d .,'’]{0,40}(?:[eE][+-]?\d+)?[ $€£%)\-]{0,4}"
    r"(?:[A-Z]{3}|(?i:[dc]r\.?))?(?: \?)?|#[A-Z/0]+[!?]?|-?inf(?:inity)?"
)
_DATE = re.compile(r"\b(?:19|20)\d\d\b")
_LISTED = 3


@dataclass(frozen=True)
class Source:
    """A document, with what the user should know about how it was read."""

    document: Document
    notation: Notation
    warnings: tuple[str, ...]


def check_question(question: Any) -> str:
    if not isinstance(question, str):
        raise TypeError(f"The question must be a string, not {type(question).__name__}.")
    if not any(character.isalnum() for character in question):
        raise ValueError("The question is empty.")
    return question.encode(errors="replace").decode()


def check_source(table: Any, text: Any, decimal: str | None = None) -> tuple[Grid, list[str], Notation, list[str]]:
    """The cells, the paragraphs, their notation and any warnings: the quick part of reading, and all that can fail."""
    paragraphs = _paragraphs(text)
    grid = gather_notes(_grid(table))
    warnings = _check_shape(grid)
    grid, notation = rewrite_cells(tidy(grid), decimal)
    if isinstance(table, SemicolonRows) and notation.assumed_for:
        warnings.append(
            f'The comma in "{notation.assumed_for}" was read as parting thousands; if it marks decimals, give '
            '--decimal comma (decimal="comma" in Python).'
        )
    rewritten = list(map(notation.rewrite, paragraphs))
    warnings += [warning for _, own in rewritten for warning in own][:_LISTED]
    return grid, [paragraph for paragraph, _ in rewritten], notation, warnings


def read_source(table: Any, text: Any = None, decimal: str | None = None) -> Source:
    """`table` is a list of rows with the header first, a dict of columns or a DataFrame. `text` is its paragraphs."""
    if isinstance(table, Source):
        return table
    grid, paragraphs, notation, warnings = check_source(table, text, decimal)
    document = Document(grid, paragraphs)
    return Source(document, notation, (*warnings, *_doubts(document, grid)))


def _doubts(document: Document, grid: Grid) -> list[str]:
    if not document.cells:
        return ["The table has no numbers."]
    doubts = []
    if not any(any(map(str.isalpha, label)) or years(label) for label in {fact.row_label for fact in document.cells}):
        doubts.append("The table's first column has no labels, so its rows cannot be told apart.")
    if not any(fact.header_path for fact in document.cells):
        doubts.append("No header was found in the table, so its columns cannot be told apart.")
    # Headers are searched too: a first row that holds no readable number is taken for one.
    unread = [
        f'"{text.removesuffix(" ?")}" (row {number})'
        for number, row in enumerate(grid, 1)
        for text in (" ".join(cell.split()) for cell in row[1:])
        if _NUMBER_LIKE.fullmatch(text) and not (parse_cell(text) or _DATE.search(text) or stated_scale(text))
    ]
    if unread:
        doubts.append(f"These cells were left out, as they are not numbers in the table's notation: {listed(unread)}.")
    return doubts


def listed(items: Sequence[str]) -> str:
    rest = len(items) - _LISTED
    return ", ".join(items[:_LISTED]) + (f" and {rest} more" if rest > 0 else "")


def _grid(table: Any) -> Grid:
    if hasattr(table, "itertuples"):
        check_size(table.size)
        # An index that is more than row numbers holds the rows' labels.
        labelled = table.index.name is not None or table.index.dtype.kind not in "iu"
        labelled = labelled or all(is_year(str(label)) for label in table.index)
        levels = [table.columns.get_level_values(level) for level in range(table.columns.nlevels)]
        corner = [table.index.name] + [None] * (table.index.nlevels - 1)
        # pandas makes up names for empty header cells, and numbers for a header that it was not given.
        header = [
            corner * labelled + [None if str(c).startswith("Unnamed: ") else c for c in level] for level in levels
        ]
        header *= list(table.columns) != list(range(len(table.columns)))
        body = table.astype(object).where(table.notna(), None)
        table = [*header, *(body.reset_index(allow_duplicates=True) if labelled else body).itertuples(False, None)]
    elif isinstance(table, Mapping):
        if not all(map(_is_list, table.values())) or len({len(column) for column in table.values()}) > 1:
            raise ValueError("A table given as a dict needs lists of the same length as its columns.")
        table = [list(table), *zip(*table.values(), strict=True)]
    if not _is_list(table) or not all(map(_is_list, table)):
        raise TypeError(
            "The table must be a list of rows, a dict of columns or a DataFrame; see read_table for a file."
        )
    check_size(sum(value is not None and not (isinstance(value, str) and not value) for row in table for value in row))
    grid = [[_cell(value) for value in row] for row in table]
    # Empty places count for a tenth, as filings spend several empty columns on each real one.
    check_size(len(grid) * max(map(len, grid), default=0) // 10, exact=False)
    return grid


def _is_list(value: Any) -> bool:
    return hasattr(value, "__len__") and hasattr(value, "__getitem__") and not isinstance(value, str | bytes | Mapping)


def _cell(value: Any) -> str:
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, numbers.Integral):
        return "" if math.isnan(value) else Settled(plain(Decimal(str(value))))
    if isinstance(value, date):
        return f"{value:%B} {value.day}, {value.year}"
    if isinstance(value, Settled):
        return value
    return "" if value is None else plain_characters(str(value).encode(errors="replace").decode())


def _check_shape(grid: Grid) -> list[str]:
    """Refuse a row that overruns the header, as its numbers would land in the wrong columns. Warn of short ones."""
    filled = [(number, row) for number, row in enumerate(grid, 1) if any(cell.strip() for cell in row)]
    if not filled:
        raise ValueError("The table is empty.")
    # Titles and section names are often a single cell.
    lines = [(number, row) for number, row in filled if any(cell.strip() for cell in row[1:])]
    rows = [row for _, row in lines]
    width = max(map(len, rows[: max(1, header_length(rows)) if header_length(rows) < len(rows) else 1]), default=0)
    for number, row in lines:
        if any(cell.strip() for cell in row[width:]):
            raise ValueError(
                f"The table's rows are uneven: row {number} has {len(row)} cells but the header has {width}; in a CSV "
                'file, a number with a comma needs quotes, as in "1,200".'
            )
    used = max((index + 1 for row in rows for index, cell in enumerate(row) if cell), default=0)
    short = [str(number) for number, row in lines[header_length(rows) :] if len(row) < used]
    return [f"The table's rows are uneven; these were padded on the right: row {listed(short)}."] * bool(short)


def _paragraphs(text: Any) -> list[str]:
    parts = [] if text is None else [text] if isinstance(text, str) else text
    if not _is_list(parts) or not all(isinstance(part, str) for part in parts):
        raise TypeError("The text must be a string or a list of strings.")
    if (length := sum(map(len, parts))) > MAX_TEXT_CHARACTERS:
        raise ValueError(f"The text has {length:,} characters, past the limit of {MAX_TEXT_CHARACTERS:,}.")
    paragraphs = re.split(r"\n\s*\n", re.sub(r"\r\n?", "\n", text)) if isinstance(text, str) else parts
    return [paragraph.encode(errors="replace").decode() for paragraph in paragraphs]
