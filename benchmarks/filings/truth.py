"""The filings with their tags stripped, beside the figures that the tags state."""

import gzip
import re
from dataclasses import dataclass
from functools import cache

from hf_l2i.readers.documents import parse_document

# The tables in which these are first tagged are the income statement, the balance sheet and the cash flow statement.
ANCHORS = ("EarningsPerShareDiluted", "LiabilitiesAndStockholdersEquity", "NetCashProvidedByUsedInOperatingActivities")


@dataclass
class Filing:
    """`source` was read without tags. `cells` are the three statements' cells as read with them."""

    name: str
    source: object
    tagged: object
    cells: list

    def latest(self, concepts, like=None):
        """The statements' first cell with a concept, of the period of `like`, or else of the latest and longest."""
        found = [c for c in self.cells if re.fullmatch(concepts, concept(c)) and not c.tag.dimensions and c.value]
        if like:
            found = [c for c in found if c.tag.end == like.tag.end and c.tag.start in (None, like.tag.start)]
        return max(found, key=lambda c: (c.tag.end, c.tag.start and -c.tag.start.toordinal()), default=None)


@cache
def filings(data_dir, companies=None):
    found = []
    for path in sorted((data_dir / "filings").glob("*.html.gz")):
        if companies is None or path.name.split("-")[0] in companies:
            content = gzip.decompress(path.read_bytes())
            tagged = parse_document(content, path.stem).document
            first = {next((c.table for c in tagged.cells if c.tag and concept(c) == own), 0) for own in ANCHORS}
            if cells := [cell for cell in tagged.cells if cell.table in first and cell.tag]:
                found.append(Filing(path.stem, parse_document(content, path.stem, tags=False), tagged, cells))
    return found


def concept(cell):
    return cell.tag.concept.partition(":")[2]


def column(cell):
    """As an analyst would name it: the year in an annual report, and the span or the day in a quarterly one."""
    tag = cell.tag
    months = round((tag.end - tag.start).days / 30.4) if tag.start else 0
    day = f"{tag.end:%B} {tag.end.day}, {tag.end.year}"
    if months == 12 or (not months and not any(0 < own < 12 for own in _spans(cell))):
        return str(cell.period)
    return f"{months} months ended {day}" if months else day


def _spans(cell):
    ends = {other.tag.end.month for other in cell.row.cells if other.tag}
    return [3] if len(ends) > 1 else []
