"""Facts: the numbers of a table, a text or a question, each with what is known about it."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Literal

from .quantities import MONTH, Mention, currency_sign, find_quantities, is_year, stated_scale
from .tables import Cell, Row, Table, names_deduction, names_total
from .words import year_words, years

_PERCENT_COLUMN = re.compile(r"%|\bpercent(?:age)?\b", re.IGNORECASE)
_PERCENT_ROW = re.compile(r"\(%\)|(?<![\d\s])\s?%|^%|\bpercent(?:age)? of\b|\(percent", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(?:except|excluding|other than)\b.*", re.IGNORECASE)
_PER_UNIT = re.compile(
    r"\bper[ -](?:\w+ ){0,2}(?:share|unit)\b|/share\b|\bEPS\b|\b(?:exercise|share) price", re.IGNORECASE
)
_SHARE_COUNT = re.compile(r"\bshares\b", re.IGNORECASE)
_NUMBER_OF_SHARES = re.compile(r"\b(?:number of|weighted)\b.*\bshares\b|\bshares (?:outstanding|used)", re.IGNORECASE)
_SHARES_IN = re.compile(
    r"(?<!per[ -])\bshares?(?: amounts| data| counts?)?,?(?: which)?(?: are)?(?: \w+ed)? in (?:thousands|millions)",
    re.IGNORECASE,
)
_EXCEPT_SHARES = re.compile(r"\bexcept\b.*(?<!per[ -])(?<!per common )\bshares?\b", re.IGNORECASE)
# "VAT 20%" heads amounts.
_STATED_RATE = re.compile(r"\b\d\d?(?:\.\d+)?%")
_EITHER_SIGN = re.compile(
    r"\((?:loss|expense|benefit|income|used|deficit|decrease|increase|cost|credit|charge|liabilit)"
    r"|\b(?:profit|earnings|gains?|change|ebit(?:da)?|cash flows?|margin|results?|balance|surplus)\b"
    r"|^(?:net|operating) (?:income|cash)|^net$",
    re.IGNORECASE,
)
_DATE_WORDS = re.compile(
    rf"\b(?:{MONTH}|fy|f|years?|ended|as|of|at|fiscal|restated)\b|\(\w\)|\d+(?:[abefp]\b)?|[\W_]", re.IGNORECASE
)
_DERIVED_COLUMN = re.compile(r"\b(?:variance|change|difference)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Fact:
    """One number. Its `id` is stable in the whole document: "r3c1", "p0:57" (paragraph, offset) or "q:12"."""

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


def table_facts(table: Table, default_scale: str) -> list[Fact]:
    """The numeric cells, row by row. `default_scale` applies where the table states none."""
    table_scale = next(filter(None, (_amounts_scale(note.text) for note in table.notes)), default_scale)
    facts = []
    for row in table.rows:
        shares = _shares_scale(row, table.notes)
        quantities = [(cell, quantity) for cell in row.cells[1:] if (quantity := cell.quantity)]
        # A column of changes may have any sign, so each measure is judged apart.
        positive = {_measure(row.headers[cell.column]) for cell, quantity in quantities if quantity.value > 0}
        negative = {_measure(row.headers[cell.column]) for cell, quantity in quantities if quantity.value < 0}
        costs = set() if _EITHER_SIGN.search(row.label) else negative - positive
        for cell, quantity in quantities:
            header = [above.text for above in reversed(row.headers[cell.column])]
            sections = [above.text for above in reversed(row.sections)]
            dates = next(filter(None, map(years, [*header, row.label, *sections])), [])
            scale = quantity.scale or _cell_scale(
                cell.text, quantity.currency, row.label, header, sections, table_scale
            )
            if shares is not None and not (quantity.scale or scale == "percent" or quantity.currency):
                scale = shares
            facts.append(
                Fact(
                    id=cell.id,
                    source="table",
                    text=cell.text,
                    value=quantity.value,
                    scale=scale,
                    period=max(dates, default=None),
                    row=row,
                    column=cell.column,
                    negated=quantity.scale != "percent" and _measure(row.headers[cell.column]) in costs,
                    currency=quantity.currency,
                    in_points=quantity.in_points,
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


def _with_empty_costs(facts: list[Fact]) -> list[Fact]:
    """A cost that is all dashes has the sign that the table gives its other costs."""
    costs = [fact for fact in facts if fact.scale != "percent" and names_deduction(fact.row_label)]
    stated = {fact.row_index: fact.negated for fact in reversed(costs) if fact.value}
    if 2 * sum(stated.values()) <= len(stated):
        return facts
    empty = {fact for fact in costs if fact.row_index not in stated and not _EITHER_SIGN.search(fact.row_label)}
    return [replace(fact, negated=True) if fact in empty else fact for fact in facts]


def has_currency(text: str) -> bool:
    return bool(currency_sign(text))


@lru_cache(maxsize=4096)
def _measure(header_path: tuple[Cell, ...]) -> str:
    innermost = header_path[-1].text if header_path else ""
    if re.fullmatch(MONTH, innermost, re.IGNORECASE):
        return "month"
    return _DATE_WORDS.sub("", _DATE_WORDS.sub(" ", innermost)).lower()


def _amounts_scale(note: str) -> str:
    return stated_scale(_SHARES_IN.sub("", note)) or stated_scale(note)


def _shares_scale(row: Row, notes: tuple[Cell, ...]) -> str | None:
    """For a number of shares, the scale that a unit line sets apart for it, if one does."""
    names = [row.label, *(cell.text for cell in row.sections[-1:] if len(row.label.split()) <= 3)]
    if not any(map(_NUMBER_OF_SHARES.search, names)) or any(map(stated_scale, names)):
        return None
    for line in (*notes, *(cell for path in row.headers for cell in path)):
        if match := _SHARES_IN.search(line.text):
            return stated_scale(match[0])
        if stated_scale(line.text) and _EXCEPT_SHARES.search(line.text):
            return ""
    return None


def _cell_scale(text: str, currency: str, label: str, header: list[str], sections: list[str], table_scale: str) -> str:
    header = [_STATED_RATE.sub("", _EXCEPTION.sub("", line)) for line in header]
    if not currency and (_PERCENT_ROW.search(label) or any(map(_PERCENT_COLUMN.search, header[-2:] + header[:1]))):
        return "percent"
    if own_scale := stated_scale(label):
        return own_scale
    # Nothing marks the end of a per-share section, so its heading reaches only figures that look the part.
    is_small = "," not in text and ("." in text or not re.search(r"\d{3}", text))
    context = [label, *header[:1], *(_EXCEPTION.sub("", line) for line in sections[:1] if is_small)]
    if any(map(_PER_UNIT.search, context)) and not _SHARE_COUNT.search(label):
        return ""
    return next(filter(None, map(_amounts_scale, [*header, *sections])), table_scale)


def _period(sentence: str, mention: Mention, mentions: list[Mention]) -> int | None:
    dates = year_words(sentence)
    if not dates:
        return None
    alike = [other for other in mentions if other.quantity.scale == mention.quantity.scale]
    if len(alike) == len(dates):  # "$1 million and $2 million in 2019 and 2018, respectively"
        return int(dates[alike.index(mention)].stem)
    return int(min(dates, key=lambda date: abs(date.start - mention.end)).stem)
