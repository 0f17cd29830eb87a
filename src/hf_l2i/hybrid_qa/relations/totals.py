"""Finds the lines that add up a run of their neighbours: subtotals, totals, profits and net figures."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..document.facts import Fact
from .lines import Line, conversion, convincing, last_digit, sum_evidence
from .relation import Relation, sum_relation

# The digits of evidence that a formula needs. A label that announces it, and the usual signs, need the fewest.
_ANNOUNCED, _HINTED, _LIKELY, _UNANNOUNCED = 0.3, 1.5, 2.5, 4.0
# Percentages are short, and most do not add up.
_FOR_PERCENTAGES = 1.5
# A named total may add any number of lines; other formulas span at most these many.
_RUN, _FREELY_SIGNED = 24, 6
_PROBES, _MOST_CHECKED = 3, 24

# The signs of the last few open lines, and the evidence needed.
_Guess = tuple[tuple[int, ...], float]


def find_totals(lines: Sequence[Line]) -> dict[Line, list[Relation]]:
    """Totals that come after their parts, and then those that head them."""
    found: dict[Line, list[Relation]] = {}
    # Percentages and per-share figures between the amounts are no part of their sums.
    kinds: dict[tuple[bool, bool], list[Line]] = defaultdict(list)
    for line in lines:
        kinds[line.is_percent, line.is_percent or line.is_per_unit].append(line)
    for alike in kinds.values():
        found |= _totals_by_year(alike)
        found = _scan(alike, heading=False, settled=frozenset(found)) | found
        taken = {part for sums in found.values() for relation in sums for part in relation.operands}
        rest = [line for line in reversed(alike) if taken.isdisjoint(line.cells.values())]
        found = _scan(rest, heading=True, settled=frozenset(found)) | found
    return found


def _totals_by_year(lines: Sequence[Line]) -> dict[Line, list[Relation]]:
    """Where each segment has a column for each year, a year's total adds only that year's columns."""
    years = [next(iter(line.cells.values())).period for line in lines if line.across]
    if None in years or len(list(itertools.groupby(years))) == len(set(years)):
        return {}
    groups = ([line for line, own in zip(lines, years, strict=True) if own == year] for year in dict.fromkeys(years))
    return {line: sums for group in groups for line, sums in _scan(group, heading=False).items() if line.is_total}


def _scan(lines: Sequence[Line], heading: bool, settled: frozenset[Line] = frozenset()) -> dict[Line, list[Relation]]:
    """A total closes the lines that it adds, and stands for them in later totals."""
    found = {}
    open_lines: list[Line] = []
    # Looking no further back than a total that could not be explained keeps the search linear.
    barrier = 0
    for line, following in itertools.zip_longest(lines, lines[1:]):
        window = open_lines[max(0, (barrier if line.is_total else len(open_lines)) - _RUN) :]
        count, sums = (0, []) if line in settled else _explain(line, window, heading)
        if sums and not line.is_total and not sums[0].only_adds and _is_last_part(line, following, window):
            sums = []
        if sums:
            found[line] = sums
            del open_lines[-count:]
        barrier = len(open_lines) if line.is_total and not sums else min(barrier, len(open_lines))
        open_lines.append(line)
    return found


def _is_last_part(line: Line, following: Line | None, window: list[Line]) -> bool:
    """Where two totals are equal, as in a balance sheet, the second one's last part passes for what is left over."""
    if not (following and following.is_total):
        return False
    count, sums = _explain(following, [*window, line], heading=False)
    return count > 2 and sums[0].only_adds


def _explain(line: Line, window: list[Line], heading: bool) -> tuple[int, list[Relation]]:
    probes = [place for place, value in line.values.items() if value][:_PROBES]
    guesses = {guess for place in probes for guess in itertools.islice(_guesses(line, window, place, heading), 200)}
    best: tuple[int, list[Relation]] = (0, [])
    for signs, needed in sorted(guesses, key=lambda guess: (guess[1], -1 in guess[0], len(guess[0]), guess[0]))[
        :_MOST_CHECKED
    ]:
        parts = _signed(line, window, signs)
        evidence = ((place, _evidence(line, parts, place)) for place in line.cells)
        if line.is_total:
            evidence = ((place, own) for place, own in evidence if own is not None or place not in line.averages)
        held = convincing(evidence, needed + _FOR_PERCENTAGES * line.is_percent)
        if len(held) > len(best[1]):
            best = len(parts), [sum_relation(line.cells[place], _at(line, parts, place), line.across) for place in held]
    # Shares that make 100% still would after a change.
    return (0, []) if line.is_percent and all(relation.result.value == 100 for relation in best[1]) else best


def _guesses(line: Line, window: list[Line], place: int, heading: bool) -> Iterator[_Guess]:
    """The signs with which the last few lines come near the result at one place."""
    result = line.cells[place]
    cells = [other.cells.get(place) for other in reversed(window)]
    values = [float(cell.value * conversion(cell, result)) if cell else 0.0 for cell in cells]
    sums = [0.0, *itertools.accumulate(values)]
    unit = max((last_digit(cell) for cell in (result, *cells[:2]) if cell and cell.value), default=1)

    def near(value: float, count: int) -> bool:
        return abs(value - line.values[place]) <= unit * (1 + count**0.5)

    announced = line.is_total or (not heading and (line.is_result or any(map(line.is_quarter_after, window[-1:]))))
    # A total of one line is that line, if it stands right under it.
    alone = (
        line.is_total
        and not (heading or line.across)
        and any(not up.is_result and up.section == line.section for up in window[-1:])
    )
    if heading:
        needed = _ANNOUNCED if announced else _LIKELY if line.is_profit else _UNANNOUNCED
    else:
        needed = _ANNOUNCED if announced else _HINTED if line.may_be_subtotal else _UNANNOUNCED
    for count in range(1, len(values) + 1):
        if (count > 1 or alone) and near(sums[count], count) and not _adds_back_costs(line, window[-count:]):
            yield (1,) * count, needed
    # Accounting packages print "Net other income" even where it nets a single total.
    if not heading and window and line.nets_alone(window[-1]):
        sign = -1 if window[-1].is_spending else 1
        if near(sign * values[0], 1):
            yield (sign,), _ANNOUNCED
    # a - b = c could as well be a = b + c, so a difference needs labels that say which way it runs.
    deducts = bool(window) and line.is_net_of(window[-1])
    if heading and line.is_profit:
        # What is taken away may stand first or last under its result, so its label must tell.
        for count in range(2, min(len(values), _FREELY_SIGNED) + 1):
            signs = tuple(-1 if other.is_spending else 1 for other in window[-count:])
            # Under the income, what is taken from it may have any name.
            if -1 not in signs and window[-1].is_income and not any(other.is_income for other in window[-count:-1]):
                signs = (-1,) * (count - 1) + (1,)
            if set(signs) == {1, -1} and near(sum(map(float.__mul__, values, reversed(signs))), count):
                yield signs, _LIKELY
    if heading or not (announced or deducts):
        return
    for count in range(2, min(len(values), _RUN) + 1):
        for taken in range(1, count):
            if near(sums[count] - 2 * sums[taken], count):
                usual = announced and taken == count - 1
                yield (1,) * (count - taken) + (-1,) * taken, _ANNOUNCED if usual else _LIKELY
    for count in range(3, min(len(values), _FREELY_SIGNED) + 1 if announced else 0):
        for signs in itertools.product((1, -1), repeat=count - 1):
            if near(values[count - 1] + sum(map(float.__mul__, values, reversed(signs))), count):
                yield (1, *signs), _LIKELY + 0.1 * count


def _adds_back_costs(line: Line, parts: list[Line]) -> bool:
    """Revenue equals profit plus costs, but it is the profit that follows."""
    return line.is_revenue and any(part.is_profit for part in parts) and any(part.is_deduction for part in parts)


def _signed(line: Line, window: list[Line], signs: tuple[int, ...]) -> list[tuple[int, Line]]:
    """The numbers say nothing of a line of dashes, so its place and its label do."""
    start = len(window) - len(signs)
    while line.is_total and start and window[start - 1].is_empty and window[start - 1].section == window[start].section:
        start -= 1
    padded = (1,) * (len(window) - start - len(signs)) + signs
    plain_total = line.is_total and -1 not in signs

    def settled(sign: int, part: Line) -> int:
        if not part.is_empty or plain_total:
            return sign
        if part.is_income or any(cell.negated for cell in part.cells.values()):
            return 1
        return -1 if part.is_deduction else sign

    return [(settled(sign, part), part) for sign, part in zip(padded, window[start:], strict=True)]


def _at(line: Line, parts: list[tuple[int, Line]], place: int) -> tuple[tuple[Decimal, Fact], ...]:
    result = line.cells[place]
    cells = ((sign, part.cells[place]) for sign, part in parts if place in part.cells)
    return tuple((Decimal(sign) * conversion(cell, result), cell) for sign, cell in cells)


def _evidence(line: Line, parts: list[tuple[int, Line]], place: int) -> float | None:
    return sum_evidence(line.cells[place], _at(line, parts, place))
