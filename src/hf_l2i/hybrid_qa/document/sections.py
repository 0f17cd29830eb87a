"""Which headings each line of a table stands under. Indentation is not known, so the labels and totals must tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from .quantities import Quantity
from .words import stems, years

# A balance sheet shows it with no amounts, and nothing stands under it.
_EMPTY_LINE = re.compile(r"commitments?(?:,| and| &) conting|contingencies (?:and|&) commitments", re.IGNORECASE)
_MAY_CLOSE = re.compile(r"net |cash .*activities", re.IGNORECASE)
_CASH_FLOW = stems("cash flows provided used generated inflow outflow")
_TOTAL = stems("total subtotal net")
_NET_OF = re.compile(r"\bnet of\b.*", re.IGNORECASE)
_OF_RESULT = re.compile(r"\b(?:revenues?|sales|costs?|expenses?|expenditure|overheads?)\b", re.IGNORECASE)
_RESTATES_RESULT = re.compile(r"\bper\b|%|percent|reconcil|adjust|\bdata\b|summary|effect|impact", re.IGNORECASE)
_RESULT = re.compile(
    r"(?:gross (?:profit|margin)|(?:operating|net) \(?(?:income|profit|loss|earnings)|ebit(?:da)?\b"
    r"|\(?(?:income|earnings|profit|loss)\b.{0,12}\b(?:from operations|before))(?!.*\bon\b)",
    re.IGNORECASE,
)
_BASIC_OR_DILUTED = re.compile(r"\b(?:basic|dilut\w+)", re.IGNORECASE)
_CONTINUES_SUM = re.compile(r"less\b|accumulated|valuation|allowance|net\b.{0,40}$", re.IGNORECASE)
_BALANCE = re.compile(r"balances?\b.*\d{4}", re.IGNORECASE)
_OPENING = re.compile(r"balance|beginning|opening|\d{4}", re.IGNORECASE)
_DEEPEST = 3
# A label is compared with the headings word by word only if this many of its letters match one's.
_START = 12


class Line(NamedTuple):
    """A "start" is the header of another table, which ends every section."""

    kind: Literal["item", "total", "heading", "start"]
    label: str
    quantities: Sequence[Quantity | None] = ()


@dataclass
class _Section:
    """`end` is the line that names it again, as "Total current assets" does. `child` is its last subsection."""

    heading: int
    end: int | None
    child: int | None = None
    items: list[Line] = field(default_factory=list)


def find_sections(lines: Sequence[Line]) -> dict[int, tuple[int, ...]]:
    """For each item and total, the places of the headings over it, outermost first."""
    if not any(line.kind == "heading" for line in lines):
        return dict.fromkeys(range(len(lines)), ())
    ends = _named_ends(lines)
    found = {}
    # A dated section ("2018") outlasts the totals inside it.
    dated: tuple[int, ...] = ()
    stack: list[_Section] = []
    for index, line in enumerate(lines):
        if line.kind == "start":
            dated, stack = (), []
        elif line.kind == "heading" and years(line.label):
            dated, stack = (index,), []
        elif line.kind == "heading":
            _open(stack, lines, index, ends.get(index))
        else:
            closed = next((depth for depth, section in enumerate(stack) if section.end == index), None)
            if closed is not None:
                del stack[closed + 1 :]
            while stack and stack[-1].end is None and _is_past(stack[-1], lines, line):
                stack.pop()
            found[index] = (*dated, *(section.heading for section in stack))
            if closed is not None or (stack and stack[-1].end is None and _closes(stack[-1], lines, index)):
                stack.pop()
            elif stack:
                stack[-1].items.append(line)
    return found


def _named_ends(lines: Sequence[Line]) -> dict[int, int]:
    ends = {}
    below: dict[frozenset[str], int] = {}
    starts = {line.label[:_START].lower() for line in lines if line.kind == "heading"}
    for index in reversed(range(len(lines))):
        kind, label, _ = lines[index]
        if kind == "start" or (kind == "heading" and years(label)):
            below = {}
        elif kind == "heading":
            # "Net sales" right under "Sales" is its first line.
            if (end := below.pop(_subject(label), 0)) > index + 1 and _subject(label) and _reaches(lines, index, end):
                ends[index] = end
        elif kind == "total":
            below[_subject(label)] = index
        elif label[:_START].lower() in starts or _MAY_CLOSE.match(label):
            # "Other expenses" may be one of the lines above "Total other expenses".
            later = below.get(_subject(label))
            if later is None or lines[later].kind != "total":
                below[_subject(label)] = index
    return ends


def _reaches(lines: Sequence[Line], heading: int, end: int) -> bool:
    """Whether a section runs on to a line that names it again."""
    inner = next((index for index in range(heading + 1, end) if lines[index].kind == "heading"), end)
    if any(line.kind == "total" and not _subject(line.label) for line in lines[heading + 1 : inner]):
        return False
    if lines[end].kind != "total" and not _MAY_CLOSE.match(lines[end].label):
        return inner in (heading + 1, end) or len(_subject(lines[end].label)) > 2
    # "Net assets" are the assets less the liabilities, which are no part of the assets.
    added = stems(lines[end].label) - stems(lines[heading].label)
    return inner == end or "net" not in added or "activity" in _subject(lines[end].label)


@lru_cache(maxsize=4096)
def _subject(label: str) -> frozenset[str]:
    """The same for "Cash flows from operating activities" and "Net cash used in operating activities"."""
    words = stems(_NET_OF.sub("", label)) - _TOTAL
    return words - _CASH_FLOW if "activity" in words else words


def _open(stack: list[_Section], lines: Sequence[Line], index: int, end: int | None) -> None:
    is_empty = _EMPTY_LINE.match(lines[index].label) is not None
    if is_empty or not stack or stack[-1].heading != index - 1:
        while stack and stack[-1].end is None and not _is_next_child(stack[-1], lines, index):
            stack.pop()
    elif len(stack) >= _DEEPEST - 1 and stack[-2].end is None:
        # A long run of labels with no amounts is a form that is not filled in.
        del stack[-2]
    if not is_empty:
        if stack:
            stack[-1].child = index
        stack.append(_Section(index, end))


def _is_next_child(section: _Section, lines: Sequence[Line], index: int) -> bool:
    """Whether a heading is like the section's last subsection, as "Diluted" is like "Basic"."""
    if section.child is None or index + 1 == len(lines) or lines[index + 1].kind == "heading":
        return False
    outer, last, new = (lines[place].label for place in (section.heading, section.child, index))
    if _style(new) == _style(last) != _style(outer):
        return True
    is_pair = all(map(_is_basic_or_diluted, (last, new)))
    return is_pair or (
        len(new.split()) <= len(last.split()) + 2 and lines[index + 1].label == lines[section.child + 1].label
    )


def _style(heading: str) -> tuple[bool, bool]:
    return heading.isupper(), heading.endswith(":")


def _is_basic_or_diluted(label: str) -> bool:
    return len(label.split()) <= 3 and _BASIC_OR_DILUTED.search(label) is not None


def _is_past(section: _Section, lines: Sequence[Line], line: Line) -> bool:
    """Whether a section that has no total has ended before this line."""
    if section.child is not None:
        return line.kind != "total"
    if not section.items:
        return False
    if len(section.items) == 2 and all(_is_basic_or_diluted(item.label) for item in section.items):
        return not _BASIC_OR_DILUTED.search(line.label)
    heading = lines[section.heading].label
    # A closing balance belongs to a section only with its opening one.
    if _BALANCE.match(line.label):
        return not (_BALANCE.match(heading) or _OPENING.search(section.items[0].label))
    return bool(
        _RESULT.match(line.label)
        and _OF_RESULT.search(heading)
        and not _RESTATES_RESULT.search(heading)
        and not any(_RESULT.match(item.label) for item in section.items[:1])
    )


def _closes(section: _Section, lines: Sequence[Line], index: int) -> bool:
    """Whether a line is its section's total, by its label or by its amounts."""
    if lines[index].kind == "total":
        return True
    # A result such as "Net loss" is a step in a running sum.
    if (
        _RESULT.match(lines[index].label)
        or not 2 <= len(section.items) <= 30
        or not _adds_up(section.items, lines[index])
    ):
        return False
    rest = lines[index + 1 : index + 5]
    following = next((line.kind for line in rest if line.kind != "item"), None)
    return following != "total" and not (rest and _CONTINUES_SUM.match(rest[0].label))


def _adds_up(items: list[Line], line: Line) -> bool:
    agreeing = 0
    for column, total in enumerate(line.quantities):
        if total and total.value and total.scale != "percent":
            parts = [part.value for item in items if (part := item.quantities[column]) and part.value]
            if sum(parts, Decimal(0)) != total.value:
                return False
            agreeing += len(parts) > 1
    return agreeing > 1
