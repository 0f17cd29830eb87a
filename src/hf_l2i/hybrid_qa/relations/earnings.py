"""The end of an income statement: the owners' part of the profit, and earnings per share."""

import itertools
import re
from collections.abc import Container, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS
from ..language.expressions import Op, call, constant
from .lines import Line, conversion, convincing, last_digit, sum_evidence
from .relation import Relation, plus, scaled_relation, sum_relation

_EARNINGS = re.compile(r"\b(?:income|earnings|profits?|loss(?:es)?|eps|numerator)\b", re.IGNORECASE)
_NET = re.compile(
    r"\bnet\W+(?:income|earnings|profit|loss)|\b(?:attributable|available|applicable|allocated) to\b|\bafter tax"
    r"|\b(?:profit|loss|earnings)\W+for the (?:\w+ )?(?:year|period)|\b(?:dis)?continu\w+ operations",
    re.IGNORECASE,
)
_NOT_NET = re.compile(
    r"\b(?:before|comprehensive|dividends?|retained|operating|gross|interest income)\b", re.IGNORECASE
)
_MINORITY = re.compile(r"non-?\s?controlling|minority", re.IGNORECASE)
_OWNERS = re.compile(r"\b(?:owners?|(?:share|stock|equity ?)holders|parent)\b|\battributable to\b", re.IGNORECASE)
# Under a heading of earnings per share, these are the earnings; other lines are what adjusts them.
_EPS_UNDER_HEADING = re.compile(r"\b(?:basic|dilut\w+|(?:dis)?continu\w+ operations|class [a-c])\b|^total\W*$", re.I)
_NOT_EPS = re.compile(r"\b(?:dividends?|distributions?|book value|impact|effect|price|change|growth)\b", re.IGNORECASE)
# Earnings per share and their numerator agree in each of these.
_QUALIFIERS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (r"\bcontinuing", r"\bdiscontinu", r"\b(?:adjusted|non-(?:gaap|ifrs)|underlying|core|pro forma)\b")
)
_DILUTED, _BASIC = re.compile(r"\bdilut", re.IGNORECASE), re.compile(r"\bbasic\b", re.IGNORECASE)
# How many lines away the earnings and the shares are looked for.
_REACH = 24
# Preferred dividends and the like, which a statement need not show, may take this share of the earnings.
_UNSHOWN = 0.12
_IN_CENTS = Decimal(100)
# The digits of evidence that an exact quotient needs, or a sum, where the labels say what to expect.
_NEEDED = 1.0


class _Fit(NamedTuple):
    """`error` is 0 where every quotient rounds to what is shown, and otherwise the mean relative error."""

    error: float
    earnings: Line
    shares: Line
    factor: Decimal


def is_eps(line: Line) -> bool:
    if line.across or line.kind != "per share" or _NOT_EPS.search(line.label):
        return False
    if _EARNINGS.search(line.label):
        return True
    is_headed = _EARNINGS.search(line.section) or _EPS_UNDER_HEADING.search(line.section or line.label)
    return bool(is_headed and (not line.label or _EPS_UNDER_HEADING.search(line.label)))


def exact_eps(lines: Sequence[Line], index: int, computed: Container[Line]) -> list[Relation]:
    """Earnings over shares, where that rounds to what is shown. `computed` are the lines that follow from others."""
    return _best_quotients(lines[index], [fit for fit in _fits(lines, index, computed) if not fit.error])


def near_eps(lines: Sequence[Line], index: int, computed: Container[Line]) -> list[Relation]:
    """For a statement that shows no share count, or not all that is taken from its earnings.

    The numbers prove little here, so the earnings must be named as such, and be worked out in the table.
    """
    line = lines[index]
    if fits := [fit for fit in _fits(lines, index, computed) if fit.earnings in computed]:
        return _best_quotients(line, fits)
    above = reversed(lines[max(0, index - _REACH) : index])
    earnings = next((other for other in above if _is_numerator_of(other, line)), None)
    return _in_proportion(line, earnings) if earnings and earnings in computed else []


def owners_part(lines: Sequence[Line], index: int, totals: dict[Line, list[Relation]]) -> list[Relation]:
    """Where a result is worked out and then split, the owners get what the minority does not."""
    line = lines[index]
    if line.across or _MINORITY.search(line.label) or not _OWNERS.search(f"{line.section} {line.label}"):
        return []
    minority = next((other for other in lines[index + 1 : index + 2] if _MINORITY.search(other.label)), None)
    whole = lines[index - 1] if index else None
    if not (minority and whole and whole in totals):
        return []
    if any(cell in relation.operands for relation in totals[whole] for cell in line.cells.values()):
        return []
    parts = {
        place: [
            (sign * conversion(other.cells[place], cell), other.cells[place])
            for sign, other in ((1, whole), (-1, minority))
            if place in other.cells
        ]
        for place, cell in line.cells.items()
    }
    held = convincing(((place, sum_evidence(line.cells[place], parts[place])) for place in parts), _NEEDED)
    return [sum_relation(line.cells[place], parts[place], across=False) for place in held]


def _is_earnings(line: Line) -> bool:
    names = f"{line.section} {line.label}"
    is_named = _EARNINGS.search(names) or _OWNERS.search(names) or _NET.search(line.label)
    return line.kind in ("money", "") and not line.is_percent and bool(is_named)


def _is_numerator_of(earnings: Line, line: Line) -> bool:
    """By the labels alone."""
    label = earnings.label
    is_net = _NET.search(label) or (_OWNERS.search(label) and "attributable" in earnings.section.lower())
    is_other = _NOT_NET.search(label) or (_MINORITY.search(label) and "includ" not in label.lower())
    return bool(_is_earnings(earnings) and is_net and not is_other) and _qualifiers(earnings) == _qualifiers(line)


def _qualifiers(line: Line) -> list[bool]:
    names = f"{line.section} {line.label}" if line.kind == "per share" else line.label
    return [qualifier.search(names) is not None for qualifier in _QUALIFIERS]


def _dilution(line: Line) -> str:
    """Empty for a line that is both or neither."""
    for names in (line.label, line.section):
        is_basic, is_diluted = _BASIC.search(names), _DILUTED.search(names)
        if is_basic or is_diluted:
            return "" if is_basic and is_diluted else "basic" if is_basic else "diluted"
    return ""


def _fits(lines: Sequence[Line], index: int, computed: Container[Line]) -> list[_Fit]:
    """The likeliest first."""
    line = lines[index]
    above, below = lines[max(0, index - _REACH) : index], lines[index + 1 : index + 1 + _REACH]
    alike = [
        other for other in (*reversed(above), *below) if {_dilution(other), _dilution(line)} != {"basic", "diluted"}
    ]
    # Of several lines that fit, the last one to be worked out is moved by all that moves the others.
    earnings = sorted(filter(_is_earnings, alike), key=lambda other: other not in computed)
    counts = [other for other in alike if other.kind == "shares"]
    counts.sort(key=lambda other: _dilution(other) != _dilution(line))
    return [fit for pair in itertools.product(earnings, counts) if (fit := _fit(line, *pair))]


def _best_quotients(line: Line, fits: list[_Fit]) -> list[Relation]:
    if not fits:
        return []
    best = min(fits, key=lambda fit: (_qualifiers(fit.earnings) != _qualifiers(line), fit.error))
    return [_quotient(line.cells[place], best, place) for place in _places(line, best.earnings, best.shares)]


def _places(line: Line, earnings: Line, shares: Line | None = None) -> list[int]:
    """A column of changes is no quotient."""
    return [
        place
        for place, cell in line.cells.items()
        if cell.kind == "per share" and (cell.in_total_column or not cell.in_derived_column)
        if place in earnings.values and (shares is None or shares.values.get(place))
    ]


def _fit(line: Line, earnings: Line, shares: Line) -> _Fit | None:
    if not (places := _places(line, earnings, shares)):
        return None
    scales = earnings.cells[places[0]].scale, shares.cells[places[0]].scale
    if "percent" in scales:
        return None
    stated = MULTIPLIERS[scales[0]] / MULTIPLIERS[scales[1]]
    is_named = _is_numerator_of(earnings, line)
    # A table may leave the unit of its shares unsaid.
    for factor in (
        unit * cents for unit in (stated, stated * 1000, stated / 1000, stated * 10**6) for cents in (1, _IN_CENTS)
    ):
        errors = [_error(line.cells[p], earnings.cells[p], shares.cells[p], factor) for p in places]
        digits = sum(len(line.cells[p].value.as_tuple().digits) - 1 for p in places)
        if not any(errors) and (digits >= (2 if is_named else 4) or (is_named and line.is_empty)):
            return _Fit(0.0, earnings, shares, factor)
        if is_named and max(errors) <= _UNSHOWN and digits >= 2 and factor in (stated, stated * _IN_CENTS):
            return _Fit(sum(errors) / len(errors), earnings, shares, factor)
    return None


def _error(eps: Fact, earnings: Fact, shares: Fact, factor: Decimal) -> float:
    """Relative, and 0 if rounding accounts for it."""
    quotient, shown = float(factor * earnings.value / shares.value), float(eps.value)
    rounding = abs(quotient) * last_digit(shares) + float(factor) * last_digit(earnings)
    slack = 0.5001 * last_digit(eps) + min(rounding / 2 / abs(float(shares.value)), 0.005 * abs(shown))
    return 0.0 if abs(quotient - shown) <= slack else abs(quotient - shown) / max(abs(shown), 10 * last_digit(eps))


def _quotient(eps: Fact, fit: _Fit, place: int) -> Relation:
    """What the statement does not show stays as it is, as a last term."""
    earnings, shares = fit.earnings.cells[place], fit.shares.cells[place]
    relation = scaled_relation(eps, "quotient", earnings, shares, fit.factor, across=False)
    if not _error(eps, earnings, shares, fit.factor):
        return relation
    unshown = eps.value - round(fit.factor * earnings.value / shares.value, -int(eps.value.as_tuple().exponent))
    return Relation(eps, plus(relation.formula, unshown), relation.operands, "quotient", across=False)


def _in_proportion(line: Line, earnings: Line) -> list[Relation]:
    """With no share count to be seen, the one that the reported figures imply is held."""
    pairs = [
        (line.cells[p], earnings.cells[p]) for p in _places(line, earnings) if line.values[p] and earnings.values[p]
    ]
    counts = [amount.value / eps.value for eps, amount in pairs]
    if not counts or min(counts) <= 0 or max(counts) > 2 * min(counts):
        return []
    return [
        Relation(
            eps,
            call(Op.RATIO, call(Op.TIMES, amount, constant(abs(eps.value))), constant(abs(amount.value))),
            (amount,),
            "proportion",
            across=False,
        )
        for eps, amount in pairs
    ]
