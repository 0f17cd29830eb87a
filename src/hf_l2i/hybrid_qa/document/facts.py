"""Facts: the numbers of a table, a text or a question, each with what is known about it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Literal

from .addresses import Address
from .codes import without_references
from .dating import TableDates, tagged_period
from .kinds import Kind
from .periods import Period
from .quantities import MONTH, Mention, Quantity, currency_sign, find_quantities, is_year, stated_scale
from .tables import Cell, Row, Table, names_deduction, names_total
from .tags import Tag
from .units import TableUnits
from .words import year_words, years

_EITHER_SIGN = re.compile(
    r"\((?:loss|expense|benefit|income|used|deficit|decrease|increase|cost|credit|charge|liabilit)"
    r"|\b(?:profit|earnings|gains?|change|ebit(?:da)?|cash flows?|margin|results?|balance|surplus)\b"
    r"|^(?:net|operating) (?:income|cash)|^net$",
    re.IGNORECASE,
)
_DATE_WORDS = re.compile(
    rf"\b(?:{MONTH}|fy|f|years?|ended|as|of|at|fiscal|restated)\b|\(\w\)|\d+(?:[abefp]\b)?|[\W_]", re.IGNORECASE
)
_TWO_DIGITS = re.compile(r"\d\d")
_DERIVED_COLUMN = re.compile(r"\b(?:variance|change|difference)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Fact:
    """One number. Its `id` is stable in the whole document: "r3c1", "t12r3c1", "p0:57" or "q:12".

    "t12" is the table's number, and "p0:57" a paragraph and an offset. `period` is only a year; `dates` says more.
    """

    id: str
    source: Literal["table", "text", "question"]
    text: str
    value: Decimal
    scale: str
    period: int | None = None
    # For a cell.
    row: Row | None = field(default=None, compare=False, repr=False)
    column: int | None = None
    # True on a line that shows a cost as negative throughout, so that a rise makes it more negative.
    negated: bool = False
    # For a number in a text or a question: offsets into its paragraph, or into the question.
    paragraph: int | None = None
    start: int = 0
    end: int = 0
    # The sign that the number is written with, or "".
    currency: str = ""
    # True for a percentage written as points or basis points.
    in_points: bool = False
    kind: Kind = ""
    # For a cell. `table` is its table's number, or 0 in a document of one table.
    dates: Period | None = field(default=None, compare=False)
    tag: Tag | None = field(default=None, compare=False, repr=False)
    table: int = 0
    address: Address | None = field(default=None, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash(self.id)

    @cached_property
    def row_index(self) -> int | None:
        return self.row.index if self.row else None

    @cached_property
    def row_label(self) -> str:
        return self.row.label if self.row else ""

    @cached_property
    def section(self) -> str:
        return " ".join(cell.text for cell in self.row.sections) if self.row else ""

    @cached_property
    def header_path(self) -> tuple[Cell, ...]:
        return self.row.headers[self.column] if self.row and self.column else ()

    @cached_property
    def column_label(self) -> str:
        """The header path without its unit lines."""
        named = [cell.text for cell in self.header_path if years(cell.text) or not stated_scale(cell.text)]
        return " ".join(named or [cell.text for cell in self.header_path])

    @cached_property
    def measure(self) -> str:
        """What the column measures once dates are taken out, so that one line's years can be told from its changes."""
        return _measure(self.header_path)

    @cached_property
    def in_total_column(self) -> bool:
        return any(names_total(cell.text) for cell in self.header_path[-1:])

    @cached_property
    def in_derived_column(self) -> bool:
        # A caption such as "Change" may be spread over dated columns that it does not belong to.
        path = self.header_path[-1:] if years(self.column_label) else self.header_path
        return self.in_total_column or any(_DERIVED_COLUMN.search(cell.text) for cell in path)

    @property
    def name(self) -> str:
        """For messages, in quotes."""
        return f'"{self.place}"'

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.row_label, self.column_label))) or self.text

    @property
    def is_money(self) -> bool:
        return self.scale not in ("", "percent") or bool(self.currency)


def table_facts(
    table: Table, default_scale: str = "", number: int = 0, title: str = "", text_notes: Sequence[str] = ()
) -> list[Fact]:
    """The numeric cells, row by row.

    Args:
        default_scale: Applies where neither the table, its `title` nor the `text_notes` about units state one.
        number: Becomes each fact's `table` and, unless it is 0, the start of its id.
    """
    units, dates = TableUnits(table, title, default_scale, text_notes), TableDates(table, title)
    blocks = {id(row.headers): row.headers for row in table.rows}
    measures = {key: list(map(_measure, block)) for key, block in blocks.items()}
    header_years = {
        key: [_latest_year(cell.text for cell in reversed(path)) for path in block] for key, block in blocks.items()
    }
    prefix = f"t{number}" if number else ""
    facts = []
    for row in table.rows:
        if not (cells := [(cell, quantity) for cell in row.cells[1:] if (quantity := cell.quantity)]):
            continue
        measure, header_year, periods = measures[id(row.headers)], header_years[id(row.headers)], dates.of_row(row)
        costs = _measures_of_costs(row, cells, measure)
        is_dated_above = all(header_year[cell.column] for cell, _ in cells)
        names = [without_references(row.label), *(cell.text for cell in reversed(row.sections))]
        row_year = None if is_dated_above else _latest_year(names)
        for (cell, quantity), unit in zip(cells, units.of_row(row, cells), strict=True):
            period, year = periods[cell.column]
            facts.append(
                Fact(
                    id=f"{prefix}r{cell.row}c{cell.column}",
                    source="table",
                    text=cell.text,
                    value=quantity.value,
                    scale=unit.scale,
                    period=header_year[cell.column] or row_year or year,
                    row=row,
                    column=cell.column,
                    negated=quantity.scale != "percent" and measure[cell.column] in costs,
                    currency=quantity.currency,
                    in_points=quantity.in_points,
                    kind=unit.kind,
                    dates=tagged_period(cell.tag.start, cell.tag.end, period) if cell.tag else period,
                    tag=cell.tag,
                    table=number,
                    address=cell.address,
                )
            )
    return _with_empty_costs(facts)


def sentence_facts(sentence: str, paragraph: int, offset: int) -> list[Fact]:
    """The numbers of a sentence that starts at `offset` in its paragraph. Years date them, and are not facts."""
    mentions = [m for m in find_quantities(sentence) if not is_year(sentence[m.start : m.end])]
    return [
        Fact(
            id=f"p{paragraph}:{offset + mention.start}",
            source="text",
            text=sentence[mention.start : mention.end],
            value=mention.quantity.value,
            scale=mention.quantity.scale,
            period=_period(sentence, mention, mentions),
            paragraph=paragraph,
            start=offset + mention.start,
            end=offset + mention.end,
            currency=mention.quantity.currency,
            in_points=mention.quantity.in_points,
        )
        for mention in mentions
    ]


def question_facts(question: str) -> list[Fact]:
    """The numbers of a question: premises and thresholds. "2000" may be either or a year, so years stay."""
    return [
        Fact(
            id=f"q:{mention.start}",
            source="question",
            text=question[mention.start : mention.end],
            value=mention.quantity.value,
            scale=mention.quantity.scale,
            start=mention.start,
            end=mention.end,
            currency=mention.quantity.currency,
            in_points=mention.quantity.in_points,
        )
        for mention in find_quantities(question)
    ]


def _latest_year(texts: Iterable[str]) -> int | None:
    """Of the first text that names any."""
    return max(next(filter(None, (years(text) for text in texts if _TWO_DIGITS.search(text))), []), default=None)


def _measures_of_costs(row: Row, cells: list[tuple[Cell, Quantity]], measures: list[str]) -> set[str]:
    """Those under which a row is all negative. A column of changes may have any sign, so each is judged apart."""
    negative = {measures[cell.column] for cell, quantity in cells if quantity.value < 0}
    if not negative or _EITHER_SIGN.search(row.label):
        return set()
    return negative - {measures[cell.column] for cell, quantity in cells if quantity.value > 0}


def _with_empty_costs(facts: list[Fact]) -> list[Fact]:
    """A cost that is all dashes has the sign that the table gives its other costs."""
    if all(fact.value for fact in facts) or not any(fact.negated for fact in facts):
        return facts
    costs = [fact for fact in facts if fact.scale != "percent" and names_deduction(fact.row_label)]
    stated = {fact.row_index: fact.negated for fact in reversed(costs) if fact.value}
    if 2 * sum(stated.values()) <= len(stated):
        return facts
    empty = {fact for fact in costs if fact.row_index not in stated and not _EITHER_SIGN.search(fact.row_label)}
    return [replace(fact, negated=True) if fact in empty else fact for fact in facts]


def has_currency(text: str) -> bool:
    return bool(currency_sign(text))


def _measure(header_path: tuple[Cell, ...]) -> str:
    return _without_dates(header_path[-1].text) if header_path else ""


@lru_cache(maxsize=4096)
def _without_dates(innermost: str) -> str:
    if re.fullmatch(MONTH, innermost, re.IGNORECASE):
        return "month"
    return _DATE_WORDS.sub("", _DATE_WORDS.sub(" ", innermost)).lower()


def _period(sentence: str, mention: Mention, mentions: list[Mention]) -> int | None:
    dates = year_words(sentence)
    if not dates:
        return None
    alike = [other for other in mentions if other.quantity.scale == mention.quantity.scale]
    if len(alike) == len(dates):  # "$1 million and $2 million in 2019 and 2018, respectively"
        return int(dates[alike.index(mention)].stem)
    return int(min(dates, key=lambda date: abs(date.start - mention.end)).stem)
