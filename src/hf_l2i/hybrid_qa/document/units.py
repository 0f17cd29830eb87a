"""The kind and scale of a table's cells. A unit line seldom holds for all of them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .kinds import Kind, named_kind, names_countable, names_unit_amount, tagged_kind
from .percentages import rate_columns, rate_rows
from .quantities import MULTIPLIERS, Quantity, currency_sign, stated_scale
from .tables import Cell, Row, Table

_PERCENT_COLUMN = re.compile(r"%|\bpercent(?:age)?\b", re.IGNORECASE)
_PERCENT_ROW = re.compile(r"\(%\)|(?<![\d\s])\s?%|^%|\bpercent(?:age)? of\b|\(percent", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(?:except|excluding|other than)\b.*", re.IGNORECASE)
# "VAT 20%" heads amounts.
_STATED_RATE = re.compile(r"\b\d\d?(?:\.\d+)?%")
_SCALE_WORD = r"(?:thousands?|millions?|billions?|lakhs?|crores?|['’]?000['’]?s?)"
_SHARES_IN = re.compile(
    rf"(?P<both>(?:and|&) )?\bshares?(?: amounts| data| counts?| numbers)?,?(?: which)?(?: are)?"
    rf"(?: \w+ed)? in {_SCALE_WORD}|\b{_SCALE_WORD} of shares\b",
    re.IGNORECASE,
)
_PER_SHARE = re.compile(r"\bper[ -](?:\w+ ){0,2}?share\b", re.IGNORECASE)
_EXCEPT_SHARES = re.compile(r"\bexcept\b.*\bshares?\b(?! price)", re.IGNORECASE)
_KIND_OF_SHARES = re.compile(r"\b(?:basic|dilut\w+)", re.IGNORECASE)
_NAMES_MONEY = re.compile(r"revenue|sales|income|cost|expens|payable|receivable|assets|liabilit|profit", re.IGNORECASE)
_EARNINGS = re.compile(r"\b(?:income|earnings|profit|loss)\b", re.IGNORECASE)
_TAGGED_SCALES = {0: "", 3: "thousand", 6: "million", 9: "billion"}
# No company has this many shares.
_TOO_MANY_SHARES = 10**12


class Unit(NamedTuple):
    kind: Kind
    scale: str


class _Scales(NamedTuple):
    """What a unit line says. `shares` is None if it does not set them apart."""

    amounts: str
    shares: str | None


class _Line(NamedTuple):
    """What a row or a column says of its cells. `own_scale` is stated for it alone."""

    kind: Kind
    is_percent: bool
    own_scale: str
    scales: _Scales


class TableUnits:
    """Each header path, label and section is read once, however many cells it stands for."""

    def __init__(self, table: Table, title: str, default_scale: str, text_notes: Sequence[str]) -> None:
        self._table = table
        stated = _first_scales((*(note.text for note in table.notes), title))
        in_text = _first_scales(tuple(text_notes))
        self._scales = _Scales(stated.amounts or in_text.amounts or default_scale, stated.shares)
        if stated.shares is None and not stated.amounts and in_text.shares:
            self._scales = self._scales._replace(shares=in_text.shares)
        blocks = {id(row.headers): row.headers for row in table.rows}
        self._columns = {key: _columns(block) for key, block in blocks.items()}
        self._kinds = _row_kinds(table.rows)
        columns = [column for block in self._columns.values() for column in block]
        self._names_shares = "shares" in self._kinds.values() or any(column.kind == "shares" for column in columns)
        self._all_counts = set(self._kinds.values()) <= {"count", "rate"} or all(
            column.kind == "count" or column.is_percent for block in self._columns.values() for column in block[1:]
        )
        self._signed_columns = {
            cell.column for row in table.rows for cell in row.cells if cell.quantity and cell.quantity.currency
        }
        self._rate_columns, self._rate_rows = rate_columns(table.rows), rate_rows(table.rows, self._kinds)
        self._per_share_rows = _per_share_rows(table.rows, self._kinds)
        headers = (cell.text for block in blocks.values() for path in block for cell in path)
        self._unit_lines = "\n".join((*(note.text for note in table.notes), title, *text_notes, *headers))
        self._names_currency = any(currency_sign(text) for text in (title, *(note.text for note in table.notes)))
        self._implied_shares_scale = self._shares_scale_from_eps() if "shares" in self._kinds.values() else None

    def of_row(self, row: Row, cells: list[tuple[Cell, Quantity]]) -> list[Unit]:
        label, columns = row.label, self._columns[id(row.headers)]
        line = _Line(
            self._kinds[row.index],
            row.index in self._rate_rows
            or (("%" in label or "percent" in label.lower()) and _PERCENT_ROW.search(label) is not None),
            stated_scale(label),
            _first_scales(tuple(cell.text for cell in reversed(row.sections))),
        )
        is_headed = row.index in self._per_share_rows
        is_per_unit = not line.kind and names_unit_amount(label, self._unit_lines)
        # The heading may have ended at a total, above a second set of figures per share.
        if not line.kind and _KIND_OF_SHARES.search(label) and _have_cents(cells):
            is_headed = True
        units = []
        for cell, quantity in cells:
            column = columns[cell.column]
            if cell.column in self._rate_columns and line.kind in ("", "rate"):
                column = column._replace(is_percent=True)
            # Nothing marks the end of a per-share section, so its heading reaches only figures that look the part.
            if is_headed and _is_small(cell.text) and "shares" not in label.lower():
                unit = self._unit(cell, quantity, line._replace(kind="per share"), column)
            else:
                unit = self._unit(cell, quantity, line, column)
            if is_per_unit and unit.kind in ("money", "") and not (quantity.scale or line.own_scale):
                unit = Unit("rate", "")
            units.append(_tagged(cell, quantity, unit) if cell.tag else unit)
        return units

    def _unit(self, cell: Cell, quantity: Quantity, row: _Line, column: _Line) -> Unit:
        if quantity.scale == "percent" or (
            (row.is_percent or column.is_percent) and not (quantity.currency or quantity.scale)
        ):
            return Unit("rate", "percent")
        kind = column.kind if column.kind == "per share" or (column.kind and row.kind in ("", "money")) else row.kind
        if quantity.currency and kind != "per share":
            kind = "money"
        if own := quantity.scale or row.own_scale:
            return Unit(kind if kind not in ("", "per share") else self._plain_kind(cell, own), own)
        if kind in ("per share", "rate"):
            return Unit(kind, "")
        scale = column.scales.amounts or row.scales.amounts or self._scales.amounts
        apart = (own.shares for own in (column.scales, row.scales, self._scales) if own.shares is not None)
        if kind == "shares":
            return Unit(kind, column.own_scale or self._shares_scale(quantity, next(apart, None), scale))
        if kind == "count":
            is_scaled = self._all_counts or quantity.value != quantity.value.to_integral_value()
            return Unit(kind, column.own_scale or row.scales.amounts or (scale if is_scaled else ""))
        # Under "shares in thousands", with nothing else named as shares or as money, these are the shares.
        could_be_shares = not (kind or scale or self._names_shares or cell.column in self._signed_columns)
        if could_be_shares and not self._names_currency and (shares := next(apart, None)):
            return Unit("shares", shares)
        return Unit(kind or self._plain_kind(cell, scale), scale)

    def _plain_kind(self, cell: Cell, scale: str) -> Kind:
        return "money" if scale or self._names_currency or cell.column in self._signed_columns else ""

    def _shares_scale(self, quantity: Quantity, stated: str | None, amounts: str) -> str:
        if stated:
            return stated
        if self._implied_shares_scale is not None:
            return self._implied_shares_scale
        return amounts if stated is None and abs(quantity.value) * MULTIPLIERS[amounts] < _TOO_MANY_SHARES else ""

    def _shares_scale_from_eps(self) -> str | None:
        """The scale at which earnings over shares give the earnings per share that the table shows."""
        rows = self._table.rows
        first = next(row for row in rows if self._kinds[row.index] == "shares")
        column = next((cell.column for cell in first.cells[1:] if cell.quantity and cell.quantity.value), 0)
        scale = self._columns[id(first.headers)][column].scales.amounts or self._scales.amounts
        if not (column and scale):
            return None
        earnings, per_share, counts = [], [], []
        for row in rows:
            if not (quantity := row.cells[column].quantity) or not (size := abs(quantity.value)):
                continue
            if self._kinds[row.index] == "shares":
                counts.append(size)
            elif "per share" in (self._kinds[row.index], _heading_kind(row)) and _is_small(row.cells[column].text):
                per_share.append(size)
            elif _EARNINGS.search(row.label):
                earnings.append(size * MULTIPLIERS[scale])
        multipliers = [amount / max(counts) / each for amount in earnings[-8:] for each in per_share[:8]]
        fitting = {
            name
            for name in _TAGGED_SCALES.values()
            for m in multipliers
            if abs(m / MULTIPLIERS[name] - 1) < Decimal("0.1")
        }
        return fitting.pop() if len(fitting) == 1 else None


def _tagged(cell: Cell, quantity: Quantity, shown: Unit) -> Unit:
    assert cell.tag
    kind, power = tagged_kind(cell.tag.unit), cell.tag.scale
    if quantity.scale == "percent" or (kind == "rate" and power == -2):
        return Unit("rate", "percent")
    # A dash is often tagged with no scale.
    if quantity.scale or power not in _TAGGED_SCALES or not (quantity.value or power):
        return Unit(kind or shown.kind, shown.scale)
    return Unit(kind or shown.kind, _TAGGED_SCALES[power])


def _row_kinds(rows: tuple[Row, ...]) -> dict[int, Kind]:
    kinds: dict[int, Kind] = {}
    total_below: Row | None = None
    for row in reversed(rows):
        kind = named_kind(row.label)
        section = row.sections[-1].text if row.sections else ""
        if not kind and section:
            heading = _heading_kind(row)
            is_short = len(row.label.split()) <= 3 and not _NAMES_MONEY.search(row.label)
            if heading in ("shares", "count") and (is_short or _KIND_OF_SHARES.search(row.label)):
                kind = heading
        if not kind and names_countable(row.label) and not _NAMES_MONEY.search(section) and _are_whole(row):
            is_added_up = total_below and total_below.sections == row.sections and kinds[total_below.index] != "count"
            kind = "" if is_added_up else "count"
        kinds[row.index] = kind
        total_below = row if row.is_total else total_below
    # What leads from one share count to the next, such as the options that dilute it, is shares too.
    counts = [position for position, row in enumerate(rows) if kinds[row.index] == "shares"]
    for top, bottom in pairwise(counts):
        between = rows[top + 1 : bottom]
        if between and not any(kinds[row.index] for row in between) and _leads_to(rows[top], between, rows[bottom]):
            kinds |= dict.fromkeys((row.index for row in between), "shares")
    return kinds


def _per_share_rows(rows: tuple[Row, ...], kinds: dict[int, Kind]) -> set[int]:
    """Those under such a heading. A section ends after "Basic" and "Diluted", but figures in cents may go on."""
    unnamed = [row for row in rows if not kinds[row.index]]
    found = {row.index for row in unnamed if _heading_kind(row) == "per share"}
    if not found:
        return found
    in_cents = {
        row.index for row in unnamed if _have_cents([(cell, cell.quantity) for cell in row.cells[1:] if cell.quantity])
    }
    # Where the amounts have two decimals too, cents show nothing.
    if unnamed[0].index in in_cents - found:
        return found
    for above, row in pairwise(rows):
        if above.index in found and row.index in in_cents and set(row.sections) <= set(above.sections):
            found.add(row.index)
    return found


def _heading_kind(row: Row) -> Kind:
    """That of the innermost section that names one."""
    return next(filter(None, (named_kind(cell.text) for cell in reversed(row.sections))), "")


def _have_cents(cells: list[tuple[Cell, Quantity]]) -> bool:
    amounts = [quantity.value for _, quantity in cells if quantity.value and quantity.scale != "percent"]
    return bool(amounts) and all(int(value.as_tuple().exponent) <= -2 for value in amounts)


def _leads_to(first: Row, between: tuple[Row, ...], last: Row) -> bool:
    """Whether the rows between two others are the difference between them, but for rounding."""
    for column, cell in enumerate(last.cells):
        if column and cell.quantity and (start := first.cells[column].quantity):
            steps = sum(abs(step.value) for row in between if (step := row.cells[column].quantity))
            if steps:
                rounding = Decimal(1).scaleb(int(cell.quantity.value.as_tuple().exponent))
                return abs(abs(cell.quantity.value - start.value) - steps) <= rounding
    return False


def _are_whole(row: Row) -> bool:
    amounts = [cell for cell in row.cells[1:] if cell.quantity and cell.quantity.scale != "percent"]
    return not any("." in cell.text or (cell.quantity and cell.quantity.currency) for cell in amounts)


def _is_small(text: str) -> bool:
    return "," not in text and ("." in text or not re.search(r"\d{3}", text))


def _columns(block: tuple[tuple[Cell, ...], ...]) -> list[_Line]:
    columns = [_column(tuple(cell.text for cell in reversed(path))) for path in block]
    # A unit over the amounts too is not the counts' own.
    shared = {column.scales.amounts for column in columns if column.kind not in ("shares", "count")}
    return [
        column._replace(own_scale=column.scales.amounts) if column.scales.amounts not in shared else column
        for column in columns
    ]


@lru_cache(maxsize=4096)
def _column(innermost_first: tuple[str, ...]) -> _Line:
    lines = [_STATED_RATE.sub("", _EXCEPTION.sub("", line)) for line in innermost_first]
    is_percent = any(map(_PERCENT_COLUMN.search, lines[-2:] + lines[:1]))
    kinds = [named_kind(line) for line in lines]
    innermost = next((depth for depth, line in enumerate(lines) if kinds[depth] or not _is_unit_line(line)), 0)
    # A caption such as "Earnings per share" may stand over the earnings and the shares too.
    kind: Kind = next(
        (own for depth, own in enumerate(kinds) if own and (depth == innermost or own in ("shares", "count"))), ""
    )
    if kind == "count" and any("shares" in line.lower() for line in lines):
        kind = "shares"
    own_scale = next((stated_scale(line) for line, own in zip(lines, kinds, strict=True) if own == kind and own), "")
    return _Line(kind, is_percent, own_scale, _first_scales(innermost_first))


def _is_unit_line(text: str) -> bool:
    return bool(stated_scale(text)) and text.lower().startswith(("(", "in "))


@lru_cache(maxsize=4096)
def _first_scales(lines: tuple[str, ...]) -> _Scales:
    amounts, shares = "", None
    for own in map(_scales, lines):
        amounts, shares = amounts or own.amounts, own.shares if shares is None else shares
    return _Scales(amounts, shares)


@lru_cache(maxsize=4096)
def _scales(line: str) -> _Scales:
    if not (scale := stated_scale(line)):
        return _Scales("", None)
    line = _PER_SHARE.sub("each", line)
    if match := _SHARES_IN.search(line):
        shares = stated_scale(match[0])
        return _Scales(stated_scale(_SHARES_IN.sub("", line)) or (shares if match["both"] else ""), shares)
    return _Scales(scale, "" if _EXCEPT_SHARES.search(line) else None)
