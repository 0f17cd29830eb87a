"""The dates under a table's title, such as "For the Three Months Ended March 31, 2025 and 2024"."""

import re

from hf_l2i.hybrid_qa.document.cells import Grid, has_amounts, text_cell
from hf_l2i.hybrid_qa.document.period_phrases import find_phrases

from .lines import Kind, Line

_YEARS = re.compile(r"(?:,| and| &)* ?\b(?:19|20)\d\d\b", re.IGNORECASE)
_ASIDE = re.compile(r" ?\([^()]*\)")


def with_period_line(rows: Grid, above: list[tuple[Line, Kind]]) -> Grid:
    """Over bare years, the line goes into the header's corner without its own years, so that no row moves."""
    if not (line := _period_line(above)):
        return rows
    header = rows[: next((index for index, row in enumerate(rows) if has_amounts(row)), 0)]
    if any(_says_more_than_year(cell.text) for row in header for cell in row):
        return rows
    for index, row in enumerate(header):
        if any(_YEARS.match(cell.text) for cell in row[1:]):
            corner = text_cell(f"{line} {row[0].text}".strip())
            return [*rows[:index], [corner, *row[1:]], *rows[index + 1 :]]
    return rows


def _period_line(above: list[tuple[Line, Kind]]) -> str:
    """`above` has the nearest line first."""
    for line, kind in above:
        if kind is not Kind.DETAIL:
            break
        if _says_more_than_year(text := _ASIDE.sub("", line.text)):
            return _YEARS.sub("", text).strip()
    return ""


def _says_more_than_year(text: str) -> bool:
    return any(
        "month" in phrase.parts or phrase.parts.get("months", 12) not in (0, 12) for phrase in find_phrases(text)
    )
