"""Gives a written question other numbers or another period, so that none can be learned by heart."""

import calendar
import random
import re
from collections.abc import Sequence

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Op
from hf_l2i.hybrid_qa.parsers.outline.encoding import numbers_and_periods
from hf_l2i.hybrid_qa.parsers.outline.items import Item, Kind, outline_of
from hf_l2i.hybrid_qa.parsers.outline.symbols import Act

from .choices import Choice, WordedExample

# A range of the question, and the text that takes its place.
Edit = tuple[int, int, str]


def other_numbers(example: WordedExample, choices: Sequence[Choice], rng: random.Random) -> list[Edit]:
    """Each keeps its size and its first digit, which may tell an amount from the cell's new value."""
    edits = []
    numbers = {(own.start, own.end) for own in choices if isinstance(own, Item) and own.kind == Kind.NUMBER}
    for start, end in sorted(numbers):
        text = example.question[start:end]
        digits = [match.start() for match in re.finditer("[1-9]", text)]
        if example.question.count(text) == 1 and not re.search(r"\b(?:19|20)\d\d\b", text):
            # A percentage's one digit says nothing of its use.
            changed = digits if text.endswith("%") and len(digits) == 1 else digits[1:]
            edits += [(start + place, start + place + 1, rng.choice("123456789")) for place in changed]
    return edits


def other_period(
    example: WordedExample, choices: Sequence[Choice], rng: random.Random
) -> tuple[list[Edit], Sequence[Choice]]:
    """Only where the question names one year or month, and the program reads only that column's cells."""
    items = [own for own in choices if isinstance(own, Item)]
    named = [own for own in numbers_and_periods(example.question) if own.kind == Kind.PERIOD]
    columns = {own for own in items if own.kind == Kind.COLUMN}
    is_plain = all(own.kind in (Kind.ROW, Kind.COLUMN, Kind.NUMBER) for own in items)
    # A text's number, or a new period, belongs to the period as it was.
    is_plain &= not any(isinstance(own, Fact) or own in (Op.PROJECT, Act.COLUMNS) for own in choices)
    if len(named) != 1 or len(columns) != 1 or not is_plain:
        return [], choices
    [column], text = columns, example.question[named[0].start : named[0].end]
    cells = outline_of(example.document).cells
    rows = [own for own in items if own.kind == Kind.ROW]
    shared = [own for own in (cells[rows[0]] if rows else ()) if all(own in cells[row] for row in rows)]
    options = [(own, words) for own in shared if own is not column and (words := _renamed(text, column, own))]
    if not options:
        return [], choices
    other, words = rng.choice(options)
    return [(named[0].start, named[0].end, words)], [other if choice is column else choice for choice in choices]


def _renamed(text: str, column: Item, other: Item) -> str | None:
    """The question's words for one column, made to name another that differs only in its year or its month."""
    old, new = column.period, other.period
    if not old or not new or old.months != new.months:
        return None
    if old.months == 1 and text.isalpha() and old.year == new.year and new.month:
        name = calendar.month_name[new.month]
        return name[:3] if len(text) == 3 and text.lower() != "may" else name
    before, after = str(old.named_year), str(new.named_year)
    if (
        before != after
        and re.sub(r"\d", "", column.label) == re.sub(r"\d", "", other.label)
        and old.number == new.number
    ):
        if re.fullmatch(rf"\D*{before}", text):
            return text.replace(before, after)
        if re.fullmatch(rf"(?i)fy ?{before[2:]}", text):
            return text[:-2] + after[2:]
    return None
