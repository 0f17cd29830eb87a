"""Finds the lines that follow from one or two others: ratios, growth, products, variances and opening balances."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..document.facts import Fact
from .earnings import exact_eps, is_eps, near_eps, owners_part
from .lines import Line, conversion, convincing, last_digit, sum_evidence
from .relation import Parts, Relation, scaled_relation, sum_relation

# How many lines back a formula's operands are looked for, and how many where they are expected close by.
_REACH, _NEAR = 20, 4
# The digits of evidence needed beyond those that the number of guesses uses up.
_MARGIN = 1.5
_UNITS = (1.0, 1e3, 1e-3, 1e6)
_FORMS: dict[str, Callable[[float, float], float]] = {
    "quotient": lambda a, b: a / b if b else math.inf,
    "growth": lambda a, b: (a - b) / b if b else math.inf,
    "product": lambda a, b: a * b,
    "sum": lambda a, b: a + b,
    "difference": lambda a, b: a - b,
}
_OPENING = re.compile(r"\b(?:opening|beginning|starting|start of|brought forward|b/f)\b", re.IGNORECASE)
_CLOSING = re.compile(r"\b(?:closing|ending|end of|carried forward|c/f)\b", re.IGNORECASE)


class _Guess(NamedTuple):
    """The second operand is at the result's place moved by `step`, or always at the place `fixed`."""

    form: str
    first: Line
    second: Line
    factor: float = 1.0
    step: int = 0
    fixed: int | None = None

    def second_place(self, place: int) -> int:
        return place + self.step if self.fixed is None else self.fixed


def find_pairs(lines: Sequence[Line], totals: dict[Line, list[Relation]]) -> Iterator[Relation]:
    """For the lines that are not among `totals`, and for earnings per share, which may be a total too."""
    computed = set(totals)
    for index, line in enumerate(lines):
        if is_eps(line) and (relations := exact_eps(lines, index, computed)):
            yield from relations
            continue
        if line in totals:
            yield from near_eps(lines, index, computed) if is_eps(line) else ()
            continue
        if relations := owners_part(lines, index, totals):
            computed.add(line)
            yield from relations
            continue
        if _OPENING.search(line.label):
            yield from _carried(line, lines[index + 1 : index + 1 + 3 * _REACH])
            continue
        guesses = list(_guesses(line, lines[max(0, index - _REACH) : index]))
        found = _best(line, guesses, list(line.cells), _MARGIN + math.log10(len(guesses) or 1))
        # A variance is often signed one way for income and the other way for costs.
        if found and (rest := [place for place, model in _models(line).items() if model not in found]):
            found |= _best(line, guesses, rest, _MARGIN)
        if found:
            computed.add(line)
        elif is_eps(line):
            yield from near_eps(lines, index, computed)
        yield from found.values()


def _models(line: Line) -> dict[int, int]:
    """For each place, the one that shows its formula: a zero fits either sign, so it follows the next other value."""
    model = max((place for place, value in line.values.items() if value), default=0)
    models = {}
    for place in reversed(line.values):
        models[place] = model = place if line.values[place] else model
    return dict(sorted(models.items()))


def _guesses(line: Line, earlier: Sequence[Line]) -> Iterator[_Guess]:
    # Earnings per share follow from the earnings and the shares, and never the other way round.
    if not line.is_quotient:
        earlier = [other for other in earlier if not is_eps(other)]
    amounts = [other for other in earlier if not other.is_percent]
    if line.is_quotient or "margin" in line.label.lower():
        factors = (100.0,) if line.is_percent else (*_UNITS, 100.0)
        yield from (_Guess("quotient", a, b, f) for a, b in itertools.permutations(amounts, 2) for f in factors)
    if line.is_percent:
        yield from (_Guess("growth", a, b, 100) for a, b in itertools.permutations(amounts[-2 * _NEAR :], 2))
        wholes = [place for place, value in line.values.items() if value == 100][:_NEAR]
        for base in amounts:
            yield from (_Guess("growth", base, base, 100, step=step) for step in (-1, 1))
            yield from (_Guess("quotient", base, base, 100, fixed=whole) for whole in wholes or [max(base.cells)])
    elif not line.is_quotient:
        for a, b in itertools.combinations(earlier[-_NEAR:], 2):
            yield from (_Guess("product", a, b, f) for f in ((0.01,) if a.is_percent or b.is_percent else _UNITS[::2]))
    if line.is_result:
        alike = [other for other in earlier if other.is_percent == line.is_percent]
        yield from (_Guess("sum", a, b) for a, b in itertools.combinations(alike, 2))
        yield from (_Guess("difference", a, b) for a, b in itertools.permutations(alike, 2))


def _best(line: Line, guesses: list[_Guess], places: list[int], needed: float) -> dict[int, Relation]:
    stated = [place for place in places if line.values[place]]
    probes = [(place, line.values[place], 2 * last_digit(line.cells[place])) for place in {*stated[:1], *stated[-1:]}]
    best: dict[int, Relation] = {}
    # The nearest lines come last, and win a tie.
    for guess in reversed(guesses):
        if not any(abs(_value(guess, place) - value) <= slack + abs(value) / 200 for place, value, slack in probes):
            continue
        pairs = {place: pair for place in places if (pair := _operands(guess, place))}
        if any(line.cells[p].kind == "shares" and "per share" in (a.kind, b.kind) for p, (a, b) in pairs.items()):
            continue
        held = convincing(((place, _evidence(guess, line.cells[place], *pairs[place])) for place in pairs), needed)
        if len(held) > len(best):
            best = {place: _relation(guess, line.cells[place], *pairs[place], line.across) for place in held}
        if len(best) == len(places):
            break
    return best


def _value(guess: _Guess, place: int) -> float:
    first, second = guess.first.values.get(place), guess.second.values.get(guess.second_place(place))
    return math.inf if first is None or second is None else guess.factor * _FORMS[guess.form](first, second)


def _operands(guess: _Guess, place: int) -> tuple[Fact, Fact] | None:
    first, second = guess.first.cells.get(place), guess.second.cells.get(guess.second_place(place))
    return (first, second) if first and second else None


def _parts(guess: _Guess, result: Fact, first: Fact, second: Fact) -> Parts:
    sign = 1 if guess.form == "sum" else -1
    return (conversion(first, result), first), (sign * conversion(second, result), second)


def _relation(guess: _Guess, result: Fact, first: Fact, second: Fact, across: bool) -> Relation:
    if guess.form in ("sum", "difference"):
        return sum_relation(result, _parts(guess, result, first, second), across)
    return scaled_relation(result, guess.form, first, second, Decimal(str(guess.factor)), across)


def _evidence(guess: _Guess, result: Fact, first: Fact, second: Fact) -> float | None:
    if guess.form in ("sum", "difference"):
        return sum_evidence(result, _parts(guess, result, first, second))
    a, b = float(first.value), float(second.value)
    stated, unit = float(result.value), last_digit(result)
    value = guess.factor * _FORMS[guess.form](a, b)
    # The operands were rounded too, though seldom by enough to matter.
    slack = min(0.005, _coarseness(first) + _coarseness(second)) * abs(stated)
    if not (error := abs(value - stated)) <= 0.5001 * unit + slack:
        return None
    # Multiplying by one, or a share of itself, shows nothing.
    trivial = not stated or 1 in (abs(a), abs(b)) or a == b
    return 0.0 if trivial else max(0.0, math.log10(abs(stated) / max(unit, 2 * error)))


def _coarseness(fact: Fact) -> float:
    return last_digit(fact) / 2 / abs(float(fact.value)) if fact.value else 0.0


def _carried(opening: Line, later: Sequence[Line]) -> Iterator[Relation]:
    """An opening balance is the closing one of the period before, which may be on either side."""
    closing = next((line for line in later if _CLOSING.search(line.label)), None)
    options = [
        [
            sum_relation(cell, ((Decimal(1), before),), opening.across)
            for place, cell in opening.cells.items()
            if closing and (before := closing.cells.get(place + step)) and before.value == cell.value
            if not (cell.in_total_column or before.in_total_column)
        ]
        for step in (-1, 1)
    ]
    carried = max(options, key=len)
    if any(relation.result.value for relation in carried) and 2 * len(carried) >= len(opening.cells) - 1:
        yield from carried
