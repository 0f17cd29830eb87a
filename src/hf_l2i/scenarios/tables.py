"""A comparison as tables of text, which the terminal and the page share."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from hf_l2i.hybrid_qa.answering.display import printable
from hf_l2i.hybrid_qa.document.listing import listed

from .plans import BASE

Fields = Mapping[str, Any]
NO_ANSWER = "n/a"
_MOST_BESIDE = 4
_FIGURE = re.compile(r"-?\d[\d,.]*")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class Table:
    """The first row is the header, and the first column has the labels."""

    title: str
    rows: Sequence[Sequence[str]]


class Figures:
    """One output's figures, all written with the same number of decimals."""

    def __init__(self, comparison: Fields, output: Fields) -> None:
        self.name, self.base, self.scale = output["name"], output["base"], output["scale"]
        self.answers = [case["answers"][self.name] for case in comparison["cases"]]
        self.differences = [case["differences"][self.name] for case in comparison["cases"]]
        self.places = places_of([self.base, *self.answers])

    @property
    def label(self) -> str:
        return self.name if self.scale in ("", "percent") else f"{self.name} ({self.scale}s)"

    @property
    def title(self) -> str:
        return f"{self.label}: base {self.answer(self.base)}"

    def answer(self, value: float | list[str] | None) -> str:
        if value is None:
            return NO_ANSWER
        if isinstance(value, list):
            return "; ".join(value) or "none of them"
        return f"{self._rounded(value):,f}" + ("%" if self.scale == "percent" else "")

    def difference(self, value: float | None, sign: str = "+") -> str:
        if value is None:
            return NO_ANSWER
        digits = f"{self._rounded(value):{sign if value else ''},f}"
        return digits + (" pts" if self.scale == "percent" else "")

    def _rounded(self, value: float) -> Decimal:
        return _EXACT.quantize(Decimal(str(value)), Decimal(1).scaleb(-self.places))


def places_of(answers: Iterable[Any]) -> int:
    """As many decimals as the answers have, but no more than 2, or than give the largest 4 significant digits."""
    numbers = [Decimal(str(answer)).normalize() for answer in answers if isinstance(answer, float | Decimal) and answer]
    if not numbers:
        return 0
    needed = max(-int(number.as_tuple().exponent) for number in numbers)
    largest = max(number.adjusted() for number in numbers)
    return max(0, min(needed, 2 if largest >= 0 else 3 - largest))


def all_figures(comparison: Fields) -> list[Figures]:
    return [Figures(comparison, output) for output in comparison["outputs"]]


def tables(comparison: Fields) -> list[Table]:
    outputs = all_figures(comparison)
    if comparison["kind"] == "cases":
        return [side_by_side(comparison, outputs)]
    if comparison["kind"] == "ranking":
        return [ranking(comparison, figures) for figures in outputs]
    if len(comparison["sweeps"]) == 1:
        return [one_way(comparison, outputs)]
    return [two_way(comparison, figures) for figures in outputs]


def side_by_side(comparison: Fields, outputs: Sequence[Figures]) -> Table:
    """A few cases stand beside each other, and many under each other."""
    names = [case["name"] for case in comparison["cases"]]
    if len(names) > max(_MOST_BESIDE, len(outputs)):
        return _cases_down("", names, outputs)
    rows = [["", BASE, *(heading for name in names for heading in (name, "vs base"))]]
    for own in outputs:
        pairs = zip(map(own.answer, own.answers), map(own.difference, own.differences), strict=True)
        rows.append([own.label, own.answer(own.base), *(text for pair in pairs for text in pair)])
    return Table("", rows)


def one_way(comparison: Fields, outputs: Sequence[Figures]) -> Table:
    (sweep,) = comparison["sweeps"]
    return _cases_down(sweep["input"], sweep["values"], outputs)


def _cases_down(corner: str, names: Sequence[str], outputs: Sequence[Figures]) -> Table:
    rows = [[corner, *(heading for own in outputs for heading in (own.label, "vs base"))]]
    rows.append([BASE, *(text for own in outputs for text in (own.answer(own.base), ""))])
    for index, name in enumerate(names):
        pairs = ((own.answer(own.answers[index]), own.difference(own.differences[index])) for own in outputs)
        rows.append([name, *(text for pair in pairs for text in pair)])
    return Table("", rows)


def two_way(comparison: Fields, figures: Figures) -> Table:
    down, across = comparison["sweeps"]
    answers = map(figures.answer, figures.answers)
    rows = [["", *across["values"]], *([value, *(next(answers) for _ in across["values"])] for value in down["values"])]
    return Table(f"{figures.title}\nDown: {down['input']}   Across: {across['input']}", rows)


def ranking(comparison: Fields, figures: Figures) -> Table:
    rows = [["Input", "Low", "Answer", "vs base", "High", "Answer", "vs base", "Swing"]]
    for entry in comparison["rankings"][figures.name]:
        ends = zip(entry["moves"], entry["answers"], entry["differences"], strict=True)
        texts = (
            text for move, value, shift in ends for text in (move, figures.answer(value), figures.difference(shift))
        )
        rows.append([entry["input"], *texts, figures.difference(entry["swing"], sign="")])
    return Table(figures.title, rows)


def readings(comparison: Fields) -> list[tuple[str, str]]:
    """How each named case was read, and what all cases assume."""
    lines = [("All cases", comparison["assume"])] if comparison["assume"] else []
    if comparison["kind"] == "cases":
        for case in comparison["cases"]:
            reader = f" (read by the {case['read_by']} model)" if "read_by" in case else ""
            lines.append((case["name"], (case["read_as"] or "not read; see its warning") + reader))
    return lines


def grouped_warnings(comparison: Fields) -> list[str]:
    """Each warning once, with the cases that have it. Unless those are named, its figures may differ."""
    groups: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for case in comparison["cases"]:
        name = " and ".join(case["steps"]) if comparison["sweeps"] else case["name"]
        for warning in case["warnings"]:
            groups[warning if comparison["kind"] == "cases" else _FIGURE.sub("", warning)].append((name, warning))
    lines = [f"Warning: {warning}" for warning in comparison["warnings"]]
    for group in groups.values():
        names, first = list(dict.fromkeys(name for name, _ in group)), group[0][1]
        if any(warning != first for _, warning in group):
            lines.append(f"Warning ({names[0]}; {len(names) - 1:,} more cases have it, with other figures): {first}")
        elif len(names) == len(comparison["cases"]) > 1:
            lines.append(f"Warning (every case): {first}")
        else:
            lines.append(f"Warning ({listed(names)}): {first}")
    return list(map(printable, lines))


def plain_text(comparison: Fields) -> str:
    """Without the warnings, which a command sends to stderr."""
    parts = [_aligned(table) for table in tables(comparison)]
    if lines := readings(comparison):
        parts.append("\n".join(["Read as", *(f"  {printable(name)}: {printable(text)}" for name, text in lines)]))
    return "\n\n".join(parts)


def _aligned(table: Table) -> str:
    rows = [list(map(printable, row)) for row in table.rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = list(map(printable, table.title.splitlines()))
    for label, *texts in rows:
        padded = [" " * (width - _width(text)) + text for text, width in zip(texts, widths[1:], strict=True)]
        lines.append("  ".join([label + " " * (widths[0] - _width(label)), *padded]).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    """Chinese and Japanese characters take two columns of a terminal."""
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)
