"""Makes the parts of a program from what the decoder chose. References are left for the calculator to bind."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...calculator.label_names import qualified_label
from ...calculator.labels import EVERY, RANGE, labels_of
from ...document.facts import Fact
from ...document.period_phrases import MONTH_NAMES
from ...document.reports import Report
from ...document.words import year_words
from ...language.expressions import ADDITIONS, Call, Node, Number, Op, Quotation, Reference, Span, call, map_leaves
from ...language.programs import Change, Unit
from .items import Item, Kind, Outline
from .symbols import Act, Symbol

_FOOTNOTES = re.compile(r"(?:\s?\(\w\)|[*:]|(?<=[a-z]{3})\d){1,4}$")
_READINGS: dict[Symbol, dict[str, Any]] = {
    Act.AS_PERCENT: {"scale": "percent", "in_points": False, "currency": ""},
    Act.AS_POINTS: {"scale": "percent", "in_points": True, "currency": ""},
    Act.AS_PLAIN: {"scale": "", "in_points": False, "currency": ""},
    Act.AS_MONEY: {"currency": "$"},
}


def leaf(item: Item) -> Node:
    """For an item that stands alone. A number of the question has no sign, since "-5%" is more often a fall."""
    if item.kind == Kind.VALUE:
        return call(Op.EQUAL, Reference(item.context), Quotation(item.label))
    fact = item.facts[0]
    if item.kind == Kind.NUMBER:
        return Number(abs(fact.value), fact.scale, fact.currency, fact.in_points, origin=fact)
    return fact


def build(op: Symbol, arguments: Sequence[Any], outline: Outline, changes: Sequence[Change]) -> Any:
    """`changes` are those so far, which may have added a line or a period."""
    first = arguments[0]
    match op:
        case Act.REFERENCE | Act.ROWS:
            return reference(arguments[:-1], arguments[-1], outline, changes)
        case Act.COLUMNS:
            return tuple(arguments)
        case Act.EFFECT | Act.EFFECT_GROWTH:
            return call(Op.DIFFERENCE if op == Act.EFFECT else Op.CHANGE_RATIO, first, call(Op.REPORTED, first))
        case Act.FALL:
            return call(Op.DIFFERENCE, call(Op.REPORTED, first), first)
        case Act.NEGATIVE:
            return replace(first, value=-first.value)
        case Act.IS_NOT:
            return call(Op.UNEQUAL, Reference(first.context), Quotation(first.label))
        case Act.LABEL | Act.YEAR:
            return label_of(first, outline, op == Act.YEAR)
        case Act.CHANGE if isinstance(arguments[1], Call):
            return Change(first, Op(arguments[1].op), arguments[1].arguments[0])
        case Act.CHANGE:
            return Change(first, arguments[1])
        case Op.PROJECT:
            return Change(Reference(first.label if isinstance(first, Item) else next_period(outline)), Op.PROJECT)
        case Op.INSERT:
            return Change(Reference(first.text), Op.INSERT, Reference(_line_name([arguments[1]], outline, ())))
    return replace(first, **_READINGS[op]) if op in _READINGS else Call(Op(str(op)), tuple(arguments))


def reference(lines: Sequence[Any], column: Any, outline: Outline, changes: Sequence[Change]) -> Fact | Reference:
    """`lines` is one line, or the two ends of a range of rows."""
    added = {change.op: change.target.text for change in changes if isinstance(change.target, Reference)}
    added = {op: name for op, name in added.items() if op in ADDITIONS}
    if not added and len(lines) == 1 and (cell := outline.cells.get(lines[0], {}).get(column)):
        return cell

    def name(end: Any) -> str:
        if end == Act.NEXT_PERIOD:
            return added.get(Op.PROJECT) or next_period(outline)
        return end.label if isinstance(end, Item) else EVERY if end == Act.EVERY_COLUMN else ""

    columns = RANGE.join(map(name, column)) if isinstance(column, tuple) else name(column)
    line = _line_name(lines, outline, [added.get(Op.INSERT, "")])
    return Reference(f"{line}, {columns}" if columns else line)


def label_of(item: Item, outline: Outline, only_year: bool) -> Span | Quotation:
    """The cell with an item's label, or the year in it."""
    cells = item.facts[0].header_path if item.kind == Kind.COLUMN else filter(None, [item.cell])
    prefix = f"t{item.table.number}" if item.table and isinstance(outline.document, Report) else ""
    for cell in reversed(list(cells)):
        whole = (0, len(_FOOTNOTES.sub("", cell.text)))
        ranges = [word[1:] for word in year_words(cell.text)] if only_year else [whole]
        if ranges and whole[1]:
            start, end = ranges[-1]
            return Span(prefix + cell.id, start, end, cell.text[start:end])
    return Quotation("")


def magnitudes(answer: Node) -> Node:
    return map_leaves(answer, lambda own: call(Op.ABS, own) if isinstance(own, Fact | Reference) else own)


def own_unit(answer: Node) -> Unit | None:
    """The calculator lists figures as they are written, so a list is labelled with the scale that they share."""
    parts = answer.arguments if isinstance(answer, Call) and answer.op == Op.SPANS else ()
    scales = {part.scale if isinstance(part, Fact) and part.row else "" for part in parts}
    return Unit(scales.pop(), converts=False) if len(scales) == 1 and "" not in scales else None


def next_period(outline: Outline) -> str:
    """The name of the one after the last column."""
    periods = [own.period for own in outline.columns if own.period and not own.facts[0].in_derived_column]
    if not periods:
        return "the next period"
    last = max(periods, key=lambda period: period.order) if periods[-1].named_year else periods[-1]
    if last.months not in (1, 3, 6):
        return f"{'FY' if last.fiscal_year else ''}{(last.named_year or 0) + 1}"
    count = 12 // last.months
    place = last.number or -(-(last.month or 12) // last.months)
    name = MONTH_NAMES[place % 12] if count == 12 else f"{'Q' if count == 4 else 'H'}{place % count + 1}"
    return f"{name} {last.named_year + (place == count)}" if last.named_year else name


def _line_name(lines: Sequence[Any], outline: Outline, new_line: Sequence[str]) -> str:
    first = lines[0]
    if not isinstance(first, Item):
        return "".join(new_line) if first == Act.NEW_LINE else first
    if not first.table:
        return first.label
    table = f"Table {first.table.number}: " if isinstance(outline.document, Report) else ""
    if first.kind == Kind.SECTION:
        return f"{table}{first.label.rstrip(': ')}: {EVERY}" if first.cell else f"{table}{EVERY}"
    labels = labels_of(first.table)
    return table + RANGE.join(qualified_label(own.row) if labels.is_repeated(own.row) else own.label for own in lines)
