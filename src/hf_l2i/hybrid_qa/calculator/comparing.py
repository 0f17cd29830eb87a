"""The answers that are text: the labels that a comparison or a selection picks, a list, and yes or no."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Protocol

from ..document.facts import Fact
from ..language.expressions import (
    CONDITIONS,
    SELECTIONS,
    Call,
    Node,
    Number,
    Op,
    Quotation,
    Span,
    facts_in,
    is_call,
    walk,
)
from ..language.programs import ProgramError
from .comparisons import distinct_labels
from .derived_periods import calendar_name
from .groups import Member, Reader, holds, is_group, remaining

_RANKINGS = (Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW)
TEXTUAL = (*_RANKINGS, *SELECTIONS, *CONDITIONS, Op.SPANS)


class TextReader(Reader, Protocol):
    def text_of(self, item: Span | Fact | Number) -> str: ...

    def name_of(self, node: Node) -> str: ...

    def against(self, parts: Sequence[Node], threshold: Node) -> tuple[list[Decimal], Decimal]: ...


def texts(node: Node, reader: TextReader) -> list[str]:
    if isinstance(node, Span | Fact | Number):
        return [reader.text_of(node)]
    if isinstance(node, Call) and node.op in (Op.SPANS, Op.CELLS):
        parts = [part for part in node.arguments if node.op == Op.SPANS or remaining([part], reader)]
        return [text for part in parts for text in texts(part, reader)]
    if isinstance(node, Call) and node.op in _RANKINGS:
        return _ranking(node, reader)
    if is_call(node, *CONDITIONS) and not is_group(node):
        return ["yes" if holds(node, reader) else "no"]
    if is_call(node, *CONDITIONS):
        members = remaining([node], reader)
        return _picked(members, [holds(member.node, reader) for member in members], reader)
    if is_call(node, *SELECTIONS):
        members = remaining([node], reader)
        reader.values([member.node for member in members])
        return _labels(members, reader)
    offset = node.offset if isinstance(node, Call) else None
    raise ProgramError("only cells, quotations and comparisons can be listed or counted", offset)


def _ranking(node: Call, reader: TextReader) -> list[str]:
    has_threshold = node.op in (Op.ABOVE, Op.BELOW)
    members = list(dict.fromkeys(remaining(node.arguments[1:] if has_threshold else node.arguments, reader)))
    if not all(member.place for member in members):
        hint = "the threshold goes first" if has_threshold else "the second largest is smallest(top(2, ...))"
        raise ProgramError(f"only cells can be compared; {hint}", node.offset)
    if not members:
        return []
    parts = [member.node for member in members]
    if has_threshold:
        values, limit = reader.against(parts, node.arguments[0])
        return _picked(members, [own > limit if node.op == Op.ABOVE else own < limit for own in values], reader)
    values = reader.values(parts)
    best = max(values) if node.op == Op.LARGEST else min(values)
    return _picked(members, [value == best for value in values], reader)


def _picked(members: list[Member], chosen: list[bool], reader: TextReader) -> list[str]:
    return [label for label, keep in zip(_labels(members, reader), chosen, strict=True) if keep]


def _labels(members: list[Member], reader: TextReader) -> list[str]:
    """A formula is named by what its cells share: their row, or their period. Else it is written out."""
    if names := _filter_names(members):
        return names
    cells = [facts_in(member.node) for member in members]
    places = [member.cell or own[0] for member, own in zip(members, cells, strict=True) if own]
    if len(places) < len(members):
        return [reader.name_of(member.node) for member in members]
    if all(member.cell or len(own) == 1 for member, own in zip(members, cells, strict=True)):
        return distinct_labels(places) if places else []
    rows = [{(cell.table, cell.row_index) for cell in own} for own in cells]
    if all(len(own) == 1 for own in rows) and len(set().union(*rows)) == len(members):
        return [place.row_label for place in places]
    if all(own == rows[0] for own in rows):
        spans = [[cell for cell in own if cell.row is place.row] for own, place in zip(cells, places, strict=True)]
        if all(len(span) == 1 for span in spans) and len(set(places)) == len(places):
            return distinct_labels(places)
        if all(names := [calendar_name(span) or "" for span in spans]):
            return names
    return [reader.name_of(member.node) for member in members]


def _filter_names(members: list[Member]) -> list[str]:
    """Sums over `where` are named by the texts that they select and do not all share; none unless those differ."""
    selected = [
        dict.fromkeys(
            part.arguments[1].text
            for part in walk(member.node)
            if isinstance(part, Call) and part.op == Op.EQUAL and isinstance(part.arguments[1], Quotation)
        )
        for member in members
    ]
    names = [", ".join(text for text in own if not all(text in other for other in selected)) for own in selected]
    return names if all(names) and len(set(names)) == len(names) else []
