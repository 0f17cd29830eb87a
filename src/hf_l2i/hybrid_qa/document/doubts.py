"""Warnings that a table may have been misread."""

import re
from collections import defaultdict

from .cells import NOT_IN_NOTATION, RawTable
from .documents import Document
from .listing import listed
from .notation import Notation
from .quantities import MONTH, stated_scale
from .words import years

_NUMBER_LIKE = re.compile(
    r"(?i:about|approx\.?|ca?\.|[~≈<>≤≥])?[ $€£(\-−]*\d[\d .,'’]{0,40}(?:[eE][+-]?\d+)?[ $€£%)\-]{0,4}"
    r"(?:[A-Z]{3}|(?i:[dc]r\.?|[kmb]|mn|bn))?|#[A-Z/0]+[!?]?|-?inf(?:inity)?"
)
_DATE = re.compile(rf"\b(?:19|20)\d\d\b|^\d\d?\.\d\d?\.(?:\d\d)?$|{MONTH}$", re.IGNORECASE)


def notation_doubts(table: RawTable, notation: Notation) -> list[str]:
    if not (table.semicolons and notation.assumed_for):
        return []
    return [
        f'The comma in "{notation.assumed_for}" was read as parting thousands; if it marks decimals, give '
        '--decimal comma (decimal="comma" in Python).'
    ]


def reading_doubts(table: RawTable, document: Document) -> list[str]:
    if not document.cells:
        return ["The table has no numbers."]
    doubts = []
    if not any(any(map(str.isalpha, label)) or years(label) for label in {fact.row_label for fact in document.cells}):
        doubts.append("The table's first column has no labels, so its rows cannot be told apart.")
    if not any(fact.header_path for fact in document.cells):
        doubts.append("No header was found in the table, so its columns cannot be told apart.")
    # Headers are searched too: a first row that holds no readable number is taken for one.
    unread = defaultdict(list)
    for number, row in enumerate(table.rows, 1):
        for cell in row[1:]:
            if cell.text and not (cell.quantity or cell.role) and (cell.doubt or _is_number_like(cell.text)):
                unread[cell.doubt or NOT_IN_NOTATION].append(f'"{cell.text}" (row {number})')
    return doubts + [f"These cells were left out, as {why}: {listed(cells)}." for why, cells in unread.items()]


def _is_number_like(text: str) -> bool:
    """Whether a cell that has no number seems meant as one, or holds a spreadsheet's error value."""
    return bool(_NUMBER_LIKE.fullmatch(text) and not _DATE.search(text) and not stated_scale(text))
