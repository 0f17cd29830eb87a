"""Measures a sheet from its XML. openpyxl pads every row and gap, so it must be told where to stop."""

import re
from itertools import islice
from typing import NamedTuple

from openpyxl.utils import column_index_from_string

from hf_l2i.hybrid_qa.document.shapes import MAX_CELLS, check_size

# A cell that has a value or a formula, and not only a style.
_FILLED = re.compile(
    rb"""<(?:\w+:)?c(?:[^>]{0,200}?\sr=["']([A-Z]{1,3})(\d{1,12})["'][^>]{0,200}|\s[^>]{0,200})?(?<!/)>\s*"""
    rb"<(?:\w+:)?(?:v(?:\s[^>/]*)?>[^<]|is[\s>]|f[\s>/])"
)
_LONG_ROW_NUMBER = re.compile(rb"""row\s[^>]{0,400}?\br=["'](\d{7,20})""")
_LAST_ROW = 1_048_576
# Blank text may still lie beyond the table, so this is looser than the limit that the table must meet.
_MOST_PLACES = 50 * MAX_CELLS


class Extent(NamedTuple):
    """The rows that have something in them, and the last such column. None if the cells do not state their places."""

    rows: frozenset[int] | None
    width: int | None


def measure(source: bytes, name: str) -> Extent:
    if any(int(number[1]) > _LAST_ROW for number in _LONG_ROW_NUMBER.finditer(source)):
        raise ValueError(f"{name} has a row past the limit of {_LAST_ROW:,} rows.")
    places = [match.groups() for match in islice(_FILLED.finditer(source), MAX_CELLS + 1)]
    check_size(len(places), exact=False)
    if not places or any(column is None for column, _ in places):
        return Extent(None, None)
    rows = frozenset(int(row) for _, row in places)
    width = max(column_index_from_string(column.decode()) for column in {column for column, _ in places})
    if width * len(rows) > _MOST_PLACES or max(rows) > _LAST_ROW:
        check_size(max(width * len(rows), max(rows)), exact=False)
    return Extent(rows, width)
