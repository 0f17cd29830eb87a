"""Dates a table's cells, from their tags, headers, row labels and sections, and from the table's title."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache
from itertools import groupby, pairwise

from .codes import without_references
from .period_phrases import Parts, Style, find_phrases, style_of
from .periods import PART, Period, period_from
from .quantities import MONTH, is_year
from .statements import named_statement
from .tables import Cell, Row, Table

_COUNTED = re.compile(r"(?:year|quarter|month|period)s?", re.IGNORECASE)
# "Notes due 2030" and "Within 12 months" say when something will be paid, not when it was measured.
_NOT_MEASURED = re.compile(
    r"\b(?:due|matur\w+|expir\w+|within|than|over|after|next|beyond|through|thereafter)(?: in| on)? $", re.IGNORECASE
)
_BALANCE = re.compile(rf"\b(?:balances?|equity|at|as of|outstanding)\b|^(?:\d\d? )?{MONTH}\b", re.IGNORECASE)
_TWO_LENGTHS = re.compile(r"\b(?:three|six) and (?:six|nine)\b", re.IGNORECASE)
_SHORT_TEXT = 24
# In days: 53 weeks.
_LONGEST_YEAR = 371
# In "2024 Notes" the year is part of a name.
_NAMED = re.compile(r"(?<=\d) (?:senior |convertible )*(?:notes|bonds|debentures)\b", re.IGNORECASE)
_ORDINAL = re.compile(r"(\d{4} )?(first|second|third|fourth|1st|2nd|3rd|4th)\b(?=(?: \d{4})?$)", re.IGNORECASE)
_PART_WORD = re.compile(r"\b(quarter|qtr|half)", re.IGNORECASE)
# What is left of a header that names a part of a year in a way that was not understood.
_UNREAD_PART = re.compile(
    r"\b(?:(?:weeks?|wks?|[kc]?w|p|per|mo?|mth|day|semester|trimester)\.? ?\d\d?|[st][1-4]|[qmw]td)\b(?![,.]\d)"
    r"|^\W*(?:\d\d?\W*)?(?:weeks?|wks?|mos?|mths?|qtr|quarter|half|interim|stub|spring|summer|autumn|fall|winter"
    r"|januar|februar|märz?|mrz|mai|ju[nl]i|okt(?:ober)?|dez(?:ember)?)\W*$",
    re.IGNORECASE,
)
# Beside a year, digits are a part of it, unless they are a footnote's one digit after it or a unit's zeros.
_UNREAD_DIGITS = re.compile(r"\d\d?(?:[-–./ ]+\d\d?)*[-–./ ]*\||\|(?: ?[-–./] ?\d\d?| \d\d)(?:[-–./ ]+\d\d?)*")
_WHOLE = re.compile(r"\b(?:total|year|annual)\b", re.IGNORECASE)
# Stands for a text that names several periods, as a column of changes does.
_SEVERAL: Parts = {"compared": True}


class TableDates:
    """Each header path, label and section is read once, however many cells it dates."""

    def __init__(self, table: Table, title: str) -> None:
        blocks = {id(row.headers): row.headers for row in table.rows}
        headers = {cell.text: None for block in blocks.values() for path in block for cell in path}
        self._style = style_of([*headers, *(row.label for row in table.rows if row.label[:1].isdigit())])
        self._corners = {note.row: note.text for note in table.notes}
        self._caption = _caption([*(note.text for note in table.notes), title], self._style)
        self._part_word = _part_word([*headers, *self._corners.values(), title])
        self._is_balance_sheet = named_statement(title) == "balance sheet"
        self._columns = {key: self._of_block(block) for key, block in blocks.items()}
        # Beside columns that name their own quarters, a quarter in a note above the table dates none of them.
        if "number" in self._caption and any("number" in own for block in self._columns.values() for own in block):
            self._caption = {name: value for name, value in self._caption.items() if name in ("year", "fiscal_year")}
        self._has_dated_columns = any(_has_year(column) for block in self._columns.values() for column in block)
        self._movements = _between_balances(table.rows, self._style)
        self._known: dict[tuple[object, ...], list[tuple[Period | None, int | None]]] = {}

    def of_row(self, row: Row) -> list[tuple[Period | None, int | None]]:
        """For each column its period, and the year that its own header, label or section states."""
        label = _stated(without_references(row.label), self._style)
        section = _stated_by_all(tuple(cell.text for cell in row.sections), self._style)
        movement = self._movements.get(row.index)
        key = (id(row.headers), movement, *label.items(), None, *section.items())
        if key not in self._known:
            self._known[key] = []
            # Neighbouring columns often have the same dates, or none.
            for column, alike in groupby(self._columns[id(row.headers)]):
                period, year = self._dated(column, label, section)
                self._known[key] += [(period if _is_dated(column) else movement or period, year) for _ in alike]
        return self._known[key]

    def _of_block(self, block: tuple[tuple[Cell, ...], ...]) -> list[Parts]:
        """A header that is repeated after each dated column, such as "% of sales", has that column's date."""
        columns = [_stated_by_header(tuple(map(self._in_full, path)), self._style) for path in block]
        dated = [index for index, column in enumerate(columns) if _has_year(column)]
        after = [index + 1 for index in dated if index + 1 < len(block) and index + 1 not in dated]
        if (
            len(after) == len(dated) > 1
            and len({block[index][-1].text if block[index] else "" for index in after}) == 1
        ):
            for index in after:
                columns[index] = columns[index - 1]
        return columns

    def _in_full(self, cell: Cell) -> str:
        """A header of "Year, 0, 1, 2" numbers its years, and one of "First, Second" may count quarters."""
        if self._part_word and (ordinal := _ORDINAL.match(cell.text)):
            return f"{ordinal[0]} {self._part_word}{cell.text[ordinal.end() :]}"
        corner = self._corners.get(cell.row, "")
        return f"{corner.rstrip('sS')} {cell.text}" if cell.text.isdigit() and _COUNTED.fullmatch(corner) else cell.text

    def _dated(self, column: Parts, label: Parts, section: Parts) -> tuple[Period | None, int | None]:
        if _has_year(column):
            # Under "2024", a row "March" or "First quarter" is a part of that year.
            narrower = [own for own in (label, section) if _is_part_of_year(own) and "month" not in column]
            lengths = [own for own in (section,) if own.get("months") and not _has_year(own)]
            own = _merged([*narrower, column, *lengths])
        else:
            own = _merged([column, *(parts for parts in (label, section) if _is_dated(parts) or parts is section)])
        if "compared" in own:
            return None, None
        # A column that names no period, beside others that do, holds notes or changes.
        is_aside = not _is_dated(own) and self._has_dated_columns
        # In "Payments due, as of June 30, 2024" the date is not that of the row "2026".
        is_later = own.get("year", 0) > self._caption.get("year", math.inf) and "month" not in own
        parts = {} if is_aside else own if is_later else _merged([own, self._caption])
        if not _is_dated(parts):
            return None, None
        # A row or a title may say which part it is.
        if parts.get("basis") == PART and (
            "number" in parts or parts.get("months", 1 if "month" in parts else 12) < 12
        ):
            parts = parts | {"basis": ""}
        if self._is_balance_sheet and parts.keys() == {"year"}:
            parts = parts | {"months": 0}
        return period_from(parts), own.get("year") or own.get("fiscal_year")


@lru_cache(maxsize=4096)
def tagged_period(start: date | None, end: date, shown: Period | None) -> Period:
    """A tag's dates, under the name that the table gives them.

    An opening or closing balance keeps its column's period, as that is what it is asked for by.
    """
    tagged = Period.between(start, end)
    if shown is None or not shown.named_year:
        return tagged
    if not tagged.months and (shown.year != tagged.year or (shown.months and (shown.month or shown.number))):
        return shown
    if shown.month:
        return replace(tagged, fiscal_year=shown.fiscal_year)
    is_renamed = shown.named_year != tagged.named_year and abs(shown.named_year - (tagged.year or 0)) <= 1
    return replace(
        tagged,
        fiscal_year=shown.named_year if is_renamed else shown.fiscal_year,
        number=shown.number if shown.months == tagged.months else None,
    )


def _between_balances(rows: tuple[Row, ...], style: Style) -> dict[int, Period]:
    """In a roll-forward, the rows between two dated balances are the movements from the one date to the other."""
    stated = [(position, _stated(row.label, style)) for position, row in enumerate(rows)]
    balances = [
        (position, end)
        for position, parts in stated
        if "day" in parts and not parts.get("months") and _BALANCE.search(rows[position].label)
        if (end := period_from(parts).end)
    ]
    movements: dict[int, Period] = {}
    for (top, opening), (bottom, closing) in pairwise(balances):
        if 0 < (closing - opening).days <= _LONGEST_YEAR:
            span = Period.between(opening + timedelta(days=1), closing)
            movements |= dict.fromkeys((row.index for row in rows[top + 1 : bottom]), span)
    return movements


def _part_word(texts: list[str]) -> str:
    """What the headers "First" and "Second" count, if the table shows it."""
    ordinals = {match[2].lower() for match in map(_ORDINAL.match, texts) if match}
    if ordinals & {"fourth", "4th"}:
        return "quarter"
    return next((match[1] for match in map(_PART_WORD.search, texts) if match), "") if ordinals else ""


@lru_cache(maxsize=4096)
def _stated_by_header(path: tuple[str, ...], style: Style) -> Parts:
    parts = _stated_by_all(path, style)
    if not _has_year(parts) or "compared" in parts or not period_from(parts).is_year or _WHOLE.search(path[-1]):
        return parts
    unread = [_unread(text, style) for text in path]
    is_part = any(_UNREAD_PART.search(text) or _UNREAD_DIGITS.fullmatch(text) for text in unread)
    return parts | {"basis": PART} if is_part else parts


def _unread(text: str, style: Style) -> str:
    """With a bar in place of each phrase that was understood."""
    for phrase in reversed(find_phrases(text, style)):
        text = f"{text[: phrase.start]}|{text[phrase.end :]}"
    return text


@lru_cache(maxsize=4096)
def _stated_by_all(outermost_first: tuple[str, ...], style: Style) -> Parts:
    return _merged(_stated(text, style) for text in reversed(outermost_first))


@lru_cache(maxsize=8192)
def _stated(text: str, style: Style) -> Parts:
    """What a header or a label says of its period, among any other words."""
    parts: Parts = {}
    for phrase in find_phrases(text, style):
        if _NOT_MEASURED.search(text[max(0, phrase.start - 16) : phrase.start]) or _NAMED.match(text, phrase.end):
            continue
        # Among many words, a distant year dates a law or a bond.
        if len(text) > _SHORT_TEXT and phrase.parts.keys() == {"year"} and not is_year(str(phrase.parts["year"])):
            continue
        if any(parts[name] != phrase.parts[name] for name in parts.keys() & phrase.parts.keys() - {"months"}):
            return _SEVERAL
        parts = _merged([parts, phrase.parts])
    return parts


def _caption(lines: list[str], style: Style) -> Parts:
    """What titles say of all the columns. "Years ended June 30, 2024 and 2023" says all but the year."""
    stated: dict[str, set[object]] = {}
    for line in lines:
        for phrase in find_phrases(line, style):
            for name, value in phrase.parts.items():
                stated.setdefault(name, set()).add(value)
        if _TWO_LENGTHS.search(line):
            stated.setdefault("months", set()).add(3)
    parts = {name: next(iter(values)) for name, values in stated.items() if len(values) == 1 and name != "compared"}
    if len(stated.get("month", ())) > 1 or len(stated.get("day", ())) > 1:
        return {name: value for name, value in parts.items() if name in ("months", "weeks")}
    return parts


def _merged(levels: Iterable[Parts]) -> Parts:
    """The innermost level comes first, and the others fill in what it leaves out."""
    inner: Parts = {}
    for outer in filter(None, levels):
        if not inner:
            inner = outer
            continue
        lengths = inner.get("months"), outer.get("months")
        if lengths[0] == 12 and lengths[1] and "number" in outer:
            inner, outer = outer, inner
        is_other_span = (None not in lengths and lengths[0] != lengths[1]) or (
            "month" in inner
            and "month" in outer
            and (inner["month"], inner.get("day")) != (outer["month"], outer.get("day"))
        )
        if is_other_span and "month" in inner and "day" in inner and "months" not in inner and not _has_year(outer):
            # The years of "52 weeks ended December 28" end on other days too.
            outer = {name: value for name, value in outer.items() if name in ("months", "weeks")}
        elif is_other_span:
            # A part takes only the name of the year that it is in.
            name = "year" if outer.get("month", 12) == 12 and "fiscal_year" not in outer else "fiscal_year"
            year = outer.get("fiscal_year") or outer.get("year")
            outer = {name: year} if year and not _has_year(inner) else {}
        elif _has_year(inner) and "month" not in inner and _has_year(outer):
            outer = {name: value for name, value in outer.items() if name != "fiscal_year"}
            if "fiscal_year" in inner and outer.get("year") not in (inner["fiscal_year"], inner["fiscal_year"] + 1):
                outer.pop("year", None)
        inner = outer | inner
    return inner


def _has_year(parts: Parts) -> bool:
    return "year" in parts or "fiscal_year" in parts


def _is_dated(parts: Parts) -> bool:
    return _has_year(parts) or "month" in parts or "number" in parts or parts.get("basis") in ("YTD", "TTM")


def _is_part_of_year(parts: Parts) -> bool:
    is_month = "month" in parts and ("day" not in parts or bool(parts.get("months")))
    return not _has_year(parts) and (is_month or (parts.get("months") in (3, 6) and "number" in parts))
