"""Gives a document's tables their numbers, which people keep in their scripts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

from hf_l2i.hybrid_qa.document.cells import Grid, RawTable

from .lines import Line
from .titles import title_of

# What makes a table one of the first to be numbered. It stays apart from the reading of cells, so that no number
# moves when another way to write an amount is learned.
_SIGN = r"(?:(?:US|NT|HK|A|C|S)?[$€£¥₹¤]|RMB|USD|EUR|GBP|HKD|CHF)"
_COUNTED = re.compile(
    r"\W{0,4}(?:[A-Z]{3} )?\d[\d\s.,'’]{0,60}\W{0,4}(?:[A-Z]{3}|kr)?"
    rf"|(?i:{_SIGN}?\s*(?:[-−–—]+|nil)\s*%?"
    rf"|(?:{_SIGN}|[\s(+\-−–])*(?:(?:\d{{1,3}}(?:,\d{{3}}){{1,6}}|\d{{1,21}})(?:\.\d+)?|\.\d+)[\s)]*"
    r"(?:%(?:\s?points?)?|(?:percentage\s|basis\s)?points?|per\s?cent|pct|pp|p?pts?\.?|bps?|[kmbpcx€£$]|cents?"
    r"|(?:thousand|million|billion|year|month|day|week)s?|grand|mil|mln|mn|mm|bn)?(?:\s*\))?(?:\s*(?:\*|\(\w\)))*)"
)
_NOT_COUNTED = re.compile(r"[ *]*(?:19[89]\d|20[0-4]\d)[ *]*(?:\(.*)?|\d\d?\.\d\d?\.\d{2,4}|\W*000\W*")
_LINES_ABOVE = 14


@dataclass
class Found:
    """A table where a reader found it.

    Attributes:
        above: The lines back to the table before it, the nearest first. They can be gone through more than once.
        is_late: Whether it is numbered after the others, as a kind of table that was not always recognised.
        caption: A title that is marked as such.
    """

    rows: Grid
    above: Iterable[Line]
    is_late: bool = False
    caption: str = ""


def is_counted(rows: Grid) -> bool:
    texts = (cell.text for row in rows for cell in row[1:] if 0 < len(cell.text) < 100)
    return any(_COUNTED.fullmatch(text) and not _NOT_COUNTED.fullmatch(text) for text in texts)


def numbered(found: list[Found]) -> list[RawTable]:
    tables = [
        RawTable(one.rows, title=one.caption or title_of(one.rows, islice(one.above, _LINES_ABOVE)))
        for one in sorted(found, key=lambda one: one.is_late)
    ]
    return [replace(table, number=number) for number, table in enumerate(tables, 1)]
