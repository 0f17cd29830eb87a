"""The numbers of a document's tables, which people keep in their scripts."""

import re

from hf_l2i.hybrid_qa.document.cells import Grid, RawTable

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


class NumberedTables(list[RawTable]):
    """The first is number 1. After the `early` ones come the kinds of table that were not always recognised."""

    early = 0


def is_counted(rows: Grid) -> bool:
    # From the end, where a table's figures are.
    texts = (text for row in reversed(rows) for cell in row[1:] if (text := cell.text) and len(text) < 100)
    return any(_COUNTED.fullmatch(text) and not _NOT_COUNTED.fullmatch(text) for text in texts)
