"""Warnings that a table may have been misread."""

import re

from .cells import RawTable
from .documents import Document
from .listing import listed
from .notation import Notation
from .quantities import stated_scale
from .words import years

_NUMBER_LIKE = re.compile(
    r"((?i:about|approx\.?|ca?\.|[~≈<>≤≥])?[ $€£(\-−]*\d[\d .,'’]{0,40}(?:[eE][+-]?\d+)?[ $€£%)\-]{0,4}"
    r"(?:[A-Z]{3}|(?i:[dc]r\.?))?)(?: \?)?|#[A-Z/0]+[!?]?|-?inf(?:inity)?"
)
_DATE = re.compile(r"\b(?:19|20)\d\d\b")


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
    unread = [
        f'"{number_like}" (row {number})'
        for number, row in enumerate(table.rows, 1)
        for cell in row[1:]
        if cell.text and not cell.quantity and (number_like := _number_like(cell.text))
    ]
    if unread:
        doubts.append(f"These cells were left out, as they are not numbers in the table's notation: {listed(unread)}.")
    return doubts


def _number_like(text: str) -> str | None:
    """What seems meant as a number in a cell that has none, or a spreadsheet's error value."""
    match = _NUMBER_LIKE.fullmatch(" ".join(text.split()))
    if not match or _DATE.search(text) or stated_scale(text):
        return None
    return match[1] or match[0]
