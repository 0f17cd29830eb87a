"""Joins the parts of a table that a page break has split, whatever its format."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from hf_l2i.hybrid_qa.document.cells import EMPTY, CellValue, Grid, filled_texts, has_amounts, is_marked_year, text_cell
from hf_l2i.hybrid_qa.document.grids import header_length, tidy
from hf_l2i.hybrid_qa.document.quantities import stated_scale
from hf_l2i.hybrid_qa.document.tables import names_total

from .lines import CONTINUED, PERIOD_WORD, STATEMENT, Kind, Line, kind_of, without_continued
from .titles import plain_heading

_PERIOD_WORD = re.compile(PERIOD_WORD)
_MONEY = re.compile(r"[$€£¥₹][ (]*(?!0\b(?!\.))\d[\d,]*+(?!\.\d\d)")
_ANYWHERE = ("", "total", "other")
_RESULT = re.compile(r"net\b|.*\b(?:end of|ending|closing)\b", re.IGNORECASE)


class Part:
    """A table's rows, in the columns that tidying leaves. Two parts seldom spend their empty columns alike."""

    def __init__(self, rows: Grid, is_tidied: bool = False) -> None:
        self.rows, self._is_tidied = rows, is_tidied

    @cached_property
    def tidied(self) -> Grid:
        return self.rows if self._is_tidied else tidy(self.rows)

    @cached_property
    def top_words(self) -> set[str]:
        """Those right of the labels and above the first amount. They are known without the cost of tidying."""
        texts = {text for row in self.rows[: header_length(self.rows)] for text in filled_texts(row[1:])}
        return {word for text in texts for word in _words(_without_notes(text))}

    @cached_property
    def has_money(self) -> bool:
        """Whether a currency sign marks a sum. With cents, it may be a price."""
        lines = (" ".join(filled_texts(row[1:])) for row in self.rows)
        return any(map(_MONEY.search, lines))

    @cached_property
    def start(self) -> int:
        """The first row after the header, which may name a section."""
        header = self.tidied[: header_length(self.tidied)]
        return max((index + 1 for index, row in enumerate(header) if filled_texts(row[1:])), default=0)

    @cached_property
    def headers(self) -> list[list[str]]:
        """The words above each column, the labels' first."""
        top = self.tidied[: self.start]
        columns = range(len(self.tidied[0]))
        return [[word for row in top for word in _words(_without_notes(row[column].text))] for column in columns]

    @cached_property
    def items(self) -> Grid:
        return [row for row in self.tidied if has_amounts(row)]

    @cached_property
    def sections(self) -> dict[str, set[str]]:
        """For each item's label, the sections that have it."""
        sections, section = defaultdict(set), ""
        for row in self.tidied[self.start :]:
            # What is in brackets may differ from period to period: "Dividends ($1.67 per share)".
            label = re.sub(r" ?\([^()]*\d[^()]*\)", "", row[0].text.casefold())
            if not has_amounts(row):
                section = re.sub(r"\d", "", label) or section
            elif label not in _ANYWHERE:
                sections[label].add(section)
        return dict(sections)

    @property
    def has_header(self) -> bool:
        return any(self.headers[1:])

    @property
    def is_closed(self) -> bool:
        """Whether it ends as a whole table would. Rates may follow a total."""
        label = next((row[0].text for row in reversed(self.items) if "%" not in row[-1].text), "")
        return not label or names_total(label) or bool(_RESULT.match(label))

    def repeats_labels(self, other: "Part") -> bool:
        """A label under many sections, such as "Europe" under each product, is another item under each."""
        shared = ((own, other.sections[label]) for label, own in self.sections.items() if label in other.sections)
        repeated = sum(len(a & b) if len(a) > 1 and len(b) > 1 else max(len(a), len(b)) for a, b in shared)
        return 2 * repeated >= max(min(sum(map(len, part.sections.values())) for part in (self, other)), 1)

    def has_columns_like(self, other: "Part") -> bool:
        """Whether the headers name the same things, for whatever periods."""
        return all(map(_PERIOD_WORD.fullmatch, self.top_words - other.top_words))


@dataclass
class _Gap:
    """What stands between two tables.

    Attributes:
        is_continued: Whether it says so, or repeats the first's title.
        headings: Those that are new.
    """

    has_page_break: bool
    is_continued: bool
    headings: list[Line]


def continuation(
    first: Part, second: Part, title: str, above: list[tuple[Line, Kind]], between: list[tuple[Line, Kind]]
) -> Grid | None:
    """The tidied rows that `second` adds to `first`, or None if it is another table.

    `title` and `above` belong to the first part. Lines are given with the nearest to their table first.
    """
    gap = _read_gap(between, title, above)
    if gap is None:
        return None
    marks = [cell.text for row in second.rows[: header_length(second.rows)] for cell in row[:1]]
    gap.is_continued = gap.is_continued or any(map(CONTINUED.search, marks))
    # Only a statement is surely one table under all its subheadings.
    has_sections = gap.is_continued and bool(STATEMENT.search(title))
    if not has_sections and any(line.is_emphasised for line in gap.headings):
        return None
    if second.has_money and not first.has_money and not gap.is_continued:
        return None
    years = set(filter(is_marked_year, second.top_words))
    if years and not (between and years <= first.top_words):
        return None
    if not (first.items and second.items) or len(first.tidied[0]) != len(second.tidied[0]):
        return None
    # A plain line may be a title or a running head. The figures must then show that the table goes on.
    is_unmarked = bool(between) and not (gap.has_page_break or gap.is_continued)
    may_be_titled = bool(gap.headings) and not has_sections and (second.has_header or first.is_closed)
    if (is_unmarked or may_be_titled) and not _adds_up(first, second):
        return None
    goes_on = _goes_on_under_header if second.has_header else _goes_on_without_header
    if not goes_on(first, second, gap, title):
        return None
    blank = [EMPTY] * (len(first.tidied[0]) - 1)
    sections = [[text_cell(line.text), *blank] for line in reversed(gap.headings) if has_sections]
    return sections + [row for row in second.tidied[second.start :] if not _is_repeated_note(row, title)]


def _read_gap(between: list[tuple[Line, Kind]], title: str, above: list[tuple[Line, Kind]]) -> _Gap | None:
    """None if it has prose, or anything else that starts another table."""
    gap = _Gap(False, False, [])
    known = {line.text for line, _ in above}
    for line, kind in between:
        text = line.text
        if kind is Kind.PROSE or (kind is Kind.FOOTNOTE and text.endswith(":")):
            return None
        if kind in (Kind.PAGE_END, Kind.PAGE_NUMBER):
            gap.has_page_break = True
        elif kind is Kind.DETAIL and CONTINUED.search(text):
            gap.is_continued = True
        elif kind is Kind.DETAIL and re.search(r"\d{4}", text) and text not in known:
            return None  # Another period.
        elif kind is Kind.HEADING and _names_same(text, title):
            gap.is_continued = True
        elif kind is Kind.HEADING and CONTINUED.search(text):
            # Unless it can be the first's name, it is a running head.
            gap.is_continued = gap.is_continued or not title or {*_words(without_continued(text))} <= {*_words(title)}
            gap.has_page_break = True
        elif kind is Kind.HEADING and text not in known:
            if STATEMENT.search(text):
                return None
            gap.headings.append(line)
    return gap


def _goes_on_under_header(first: Part, second: Part, gap: _Gap, title: str) -> bool:
    if not (gap.has_page_break or gap.is_continued) or second.repeats_labels(first):
        return False
    (corner, *columns), (first_corner, *first_columns) = second.headers, first.headers
    if not set(corner) <= {*first_corner, *_words(title)}:
        return False
    # The second may leave out an upper row, such as "Year ended December 31".
    if any(
        own != other[len(other) - len(own) :] or (other and not own)
        for own, other in zip(columns, first_columns, strict=True)
    ):
        return False
    return gap.is_continued or not first.is_closed or bool(STATEMENT.search(title)) or _adds_up(first, second)


def _goes_on_without_header(first: Part, second: Part, gap: _Gap, title: str) -> bool:
    top = second.items[0]
    if any(is_marked_year(cell.text) for cell in top[1:]) and not any(cell.is_amount for cell in top[-1:]):
        return False
    if gap.is_continued or _adds_up(first, second):
        return True
    if not top[0].text or (len(top) == 2 and _has_percentages(first) != _has_percentages(second)):
        return False
    if not first.has_header or len(top) == 2:  # Any two short lists are as wide as each other.
        return gap.has_page_break and not first.is_closed
    return True


def _adds_up(first: Part, second: Part) -> bool:
    """Whether a total in the second part takes in the first's items, or its last total and the items after that."""
    column = next(index for index, cell in enumerate(first.items[-1]) if index and cell.is_amount)
    whole = since_total = Decimal(0)
    for is_total, value in _figures(first, column):
        whole, since_total = (whole, value) if is_total else (whole + value, since_total + value)
    own = Decimal(0)
    for is_total, value in _figures(second, column):
        if not is_total:
            own += value
        elif own and value != own and value - own in (whole, since_total):
            return True
    return False


def _figures(part: Part, column: int) -> Iterator[tuple[bool, Decimal]]:
    """A column's values, each with whether it is a total."""
    for row in part.items:
        if quantity := row[column].quantity:
            yield not row[0].text or names_total(row[0].text), quantity.value


def _has_percentages(part: Part) -> bool:
    return all("%" in row[-1].text for row in part.items)


def _is_repeated_note(row: list[CellValue], title: str) -> bool:
    """Whether a row is empty, or only says again what the first part has said."""
    text = row[0].text
    if filled_texts(row[1:]):
        return False
    is_unit = bool(text) and kind_of(Line(text)) is Kind.DETAIL and bool(stated_scale(text) or CONTINUED.search(text))
    return not text or is_unit or _names_same(text, title)


def _names_same(heading: str, title: str) -> bool:
    return bool(title) and plain_heading(heading).casefold() == title.casefold()


@lru_cache(maxsize=1024)
def _without_notes(text: str) -> str:
    """A header without its unit and "(continued)", which only one of the parts may have."""
    text = re.sub(r"\([^()]*\)", lambda aside: "" if stated_scale(aside[0]) else aside[0], without_continued(text))
    return "" if stated_scale(text) and kind_of(Line(text)) is Kind.DETAIL else text


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|%", text.casefold())
