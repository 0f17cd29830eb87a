"""A table as lines, its rows or its columns, and how much it means when their numbers fit a formula."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from ..document.facts import Fact
from ..document.kinds import Kind, named_kind
from ..document.quantities import MONTH, MULTIPLIERS
from ..document.tables import names_deduction, names_total

_RESULT = re.compile(
    r"\b(?:net|gross|profit|loss|earnings|ebit\w*|noi|margin|surplus|deficit|contribution|result|balance|remaining|left"
    r"|cash flow|ending|closing|end of|equity|working capital|variance|var|change|difference|increase|decrease|ytd)\b"
    r"|\b(?:operating|taxable|pre-?tax|adjusted|comprehensive) income|\bincome (?:before|from|after)"
    r"|\bcash (?:generated|available)\b|^(?:fy|year|h[12])$",
    re.IGNORECASE,
)
# As a row, a gain or an amount outstanding is an ordinary line.
_DIFFERENCE_COLUMN = re.compile(
    r"\b(?:over\W+under|under\W+over|(?:over|under)spend|gains?|(?:still|amount) due|outstanding|owed|owing|unpaid"
    r"|shortfall|headroom|gap)\b",
    re.IGNORECASE,
)
# These are often subtotals, but as often plain lines.
_SUBTOTAL = re.compile(
    r"^(?:(?:non-?\s?)?current|fixed|long-term) (?:assets|liabilities)\b"
    r"|^(?:group |consolidated )?(?:revenues?|turnover|outgoings|expenditure)$"
    r"|^(?:cash provided by|funds from) operations",
    re.IGNORECASE,
)
_LESS = re.compile(r"^\W*(?:less(?! than)|minus|deduct)\b", re.IGNORECASE)
_OTHER_ITEMS = re.compile(r"(?:net|total(?: for)?) other (?:income|expenses?)\b", re.IGNORECASE)
_AVERAGE = re.compile(r"\b(?:average|avg)\b", re.IGNORECASE)
_QUOTIENT = re.compile(r"\b(?:per|ratio|eps|rate|yield|cover(?:age)?|average|avg)\b|%|\(x\)", re.IGNORECASE)
# "Balance per bank statement" is an amount like any other.
_PER_UNIT = re.compile(r"(?<!\bas) per (?!the |bank|(?:cash )?books?|(?:general )?ledger|statement|accounts)", re.I)
_INCOME = re.compile(r"\b(?:income|gains?|revenues?|sales|receipts|grants?)\b", re.IGNORECASE)
_REVENUE = re.compile(r"\b(?:revenues?|sales|turnover|total income)\b", re.IGNORECASE)
_PROFIT = re.compile(
    r"\b(?:profit|ebit\w*|surplus|contribution|gross margin|(?:net|operating) (?:income|earnings|loss|result))\b"
    r"|\b(?:income|earnings) before\b",
    re.IGNORECASE,
)
_SPENDING = re.compile(r"\b(?:expenditures?|outgoings|outflows?|spend(?:ing)?|overheads?|payments|opex|cogs)\b", re.I)


def names_result(label: str) -> bool:
    return _RESULT.search(label) is not None


def names_profit(label: str) -> bool:
    return _PROFIT.search(label) is not None


def names_quotient(label: str) -> bool:
    return _QUOTIENT.search(label) is not None


@dataclass(frozen=True, eq=False)
class Line:
    """A row, with its cells by column; or, if `across`, a column with its cells by row."""

    label: str
    section: str
    cells: dict[int, Fact]
    across: bool
    is_percent: bool

    @cached_property
    def values(self) -> dict[int, float]:
        return {place: float(fact.value) for place, fact in self.cells.items()}

    @cached_property
    def kind(self) -> Kind:
        """That of most of its cells."""
        return Counter(fact.kind for fact in self.cells.values()).most_common(1)[0][0]

    @cached_property
    def is_total(self) -> bool:
        return not (self.label or self.across) or names_total(self.label)

    @cached_property
    def is_result(self) -> bool:
        return self.is_total or names_result(self.label) or bool(self.across and _DIFFERENCE_COLUMN.search(self.label))

    @cached_property
    def may_be_subtotal(self) -> bool:
        return _SUBTOTAL.search(self.label) is not None

    @cached_property
    def averages(self) -> set[int]:
        """The places of a row that hold averages beside amounts, and so need not add up."""
        places = {place for place, cell in self.cells.items() if not self.across and _AVERAGE.search(cell.column_label)}
        return places if len(places) < len(self.cells) else set()

    @cached_property
    def is_quotient(self) -> bool:
        return self.is_percent or names_quotient(self.label) or self.is_per_unit

    @cached_property
    def is_per_unit(self) -> bool:
        if not self.across and self.kind in ("per share", "shares"):
            return self.kind == "per share"
        # "Common stock, par value $1 per share" is an amount.
        if named_kind(self.label) == "money":
            return False
        is_fine = all(abs(value) < 1000 for value in self.values.values())
        return bool(_PER_UNIT.search(self.label) or (is_fine and _PER_UNIT.search(f" {self.section}")))

    @cached_property
    def is_deduction(self) -> bool:
        return names_deduction(self.label)

    @cached_property
    def is_spending(self) -> bool:
        return self.is_deduction or _SPENDING.search(self.label) is not None

    @cached_property
    def is_income(self) -> bool:
        return not self.is_deduction and _INCOME.search(self.label) is not None

    @cached_property
    def is_profit(self) -> bool:
        return not self.across and names_profit(self.label)

    @cached_property
    def is_revenue(self) -> bool:
        return not (self.is_deduction or self.is_profit) and _REVENUE.search(self.label) is not None

    @cached_property
    def is_empty(self) -> bool:
        return not any(self.values.values())

    def is_net_of(self, other: "Line") -> bool:
        """Whether the labels let the other line be taken away to give this one. A cost needs an outright "Less"."""
        if self.is_deduction:
            return bool(_LESS.search(other.label) and not _LESS.search(self.label))
        return other.is_deduction or (other.is_total and other.is_spending)

    def nets_alone(self, other: "Line") -> bool:
        return other.is_total and all(_OTHER_ITEMS.match(own.label) for own in (self, other)) and not self.is_total

    def is_quarter_after(self, other: "Line") -> bool:
        return bool(re.search(r"\bQ[1-4]\b", self.label) and re.search(rf"\b{MONTH}\b", other.label, re.IGNORECASE))


def tables_of_lines(cells: Sequence[Fact]) -> Iterator[list[Line]]:
    """For each run of rows under one header: its rows, and then its columns."""
    for _, run in groupby(cells, lambda fact: id(fact.row and fact.row.headers)):
        rows: dict[int, dict[int, Fact]] = defaultdict(dict)
        columns: dict[int, dict[int, Fact]] = defaultdict(dict)
        for fact in run:
            row, column = fact.row_index or 0, fact.column or 0
            rows[row][column] = columns[column][row] = fact
        yield [line for row in rows.values() for line in _lines(row, across=False)]
        yield [line for index in sorted(columns) for line in _lines(columns[index], across=True)]


def conversion(part: Fact, result: Fact) -> Decimal:
    """What puts a part in its result's unit."""
    if part.scale == result.scale or not {part.scale, result.scale}.isdisjoint(("", "percent")):
        return Decimal(1)
    return MULTIPLIERS[part.scale] / MULTIPLIERS[result.scale]


def last_digit(fact: Fact) -> float:
    """The unit to which a cell is rounded."""
    return 10.0 ** int(fact.value.as_tuple().exponent)


def sum_evidence(result: Fact, parts: Sequence[tuple[Decimal, Fact]]) -> float | None:
    """The chance that these numbers add up so well by coincidence, as -log10; None if they do not add up."""
    terms = [weight * fact.value for weight, fact in parts if fact.value]
    error = float(abs(sum(terms) - result.value))
    if len(terms) < 2:
        return None if error else 0.5 * len(terms)
    # The largest part explains little, since neighbouring lines are often of a size.
    size = float(sorted(map(abs, terms))[-2])
    if not error:
        return max(0.3, math.log10(size / _grain([*terms, result.value])))
    unit = max(last_digit(fact) * abs(float(weight)) for weight, fact in (*parts, (Decimal(1), result)) if fact.value)
    evidence = math.log10(size / (2 * error + unit))
    if error > unit * min(len(terms) + 1, 2 * len(terms) ** 0.5 + 0.5) / 2:
        return None
    # Parts that are lost in the rounding of a large total show nothing, for or against.
    return evidence if evidence > 0 else 0.0 if abs(result.value) >= 100 * error else None


def convincing(evidence: Iterable[tuple[int, float | None]], needed: float) -> dict[int, float]:
    """The places of a line at which a formula holds, if it holds at most of them and is more than luck."""
    held: dict[int, float] = {}
    failed = 0
    for place, digits in evidence:
        if digits is not None:
            held[place] = digits
        elif (failed := failed + 1) > 2 * len(held) + 3:
            return {}
    informative = sum(digits > 0 for digits in held.values())
    return held if informative >= max(1, failed) and sum(held.values()) >= needed + 1.5 * min(failed, 3) else {}


def _lines(cells: dict[int, Fact], across: bool) -> Iterator[Line]:
    """Amounts and percentages follow different formulas, so they make a line each. A bare dash goes with the rest."""
    first = next(iter(cells.values()))
    label, section = (first.column_label, "") if across else (first.row_label, first.section)
    kinds = {fact.scale == "percent" for fact in cells.values() if fact.value} or {first.scale == "percent"}
    for is_percent in sorted(kinds):
        own = {
            place: fact for place, fact in cells.items() if (fact.scale == "percent") == is_percent or len(kinds) == 1
        }
        yield Line(label, section, own, across, is_percent)


def _grain(values: Iterable[Decimal]) -> float:
    """Round numbers add up by chance far more often than their digits suggest."""
    return 10.0 ** min(int(value.normalize().as_tuple().exponent) for value in values if value)
