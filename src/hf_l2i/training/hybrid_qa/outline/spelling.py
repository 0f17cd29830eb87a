"""Gives a program its one spelling: the choices that the network should make."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from hf_l2i.hybrid_qa.calculator.binding import bind
from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.calculator.label_names import folded
from hf_l2i.hybrid_qa.calculator.quotations import locate
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.periods import parse_period
from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Number, Op, Quotation, Reference, Span, is_call, walk
from hf_l2i.hybrid_qa.language.printing import print_expression
from hf_l2i.hybrid_qa.language.programs import Change, Program, ProgramError
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.outline.building import build, label_of, leaf, magnitudes, next_period, own_unit
from hf_l2i.hybrid_qa.parsers.outline.encoding import numbers_and_periods
from hf_l2i.hybrid_qa.parsers.outline.items import Item, Kind, outline_of
from hf_l2i.hybrid_qa.parsers.outline.symbols import CONSTANTS, READINGS, SIGNATURES, Act

from ..written.notation import ABSENT
from .choices import Choice, WordedExample, Words
from .references import ReferenceFinder

# More cells than this are a group, or out of reach.
_MOST_CELLS = 8


def choices_of(example: WordedExample) -> tuple[Choice, ...]:
    """Raises `Unreachable`."""
    if example.program is None:
        mention = next(mention for mention in example.mentions if mention.name == ABSENT)
        return Act.ABSENT, Words(mention.start, mention.end)
    program, drops_signs = _plainest(example.program, example.document)
    speller = _Speller(example, program)
    choices: list[Choice] = [choice for change in program.changes for choice in speller.change(change)]
    choices += [Act.ASK] if program.recompute else [Act.HOLD_REST, Act.ASK]
    choices += speller.expression(program.answer)
    unit = None if own_unit(program.answer) else program.unit
    return *choices, *([Act.MAGNITUDES] if drops_signs else []), unit or Act.OWN_UNIT


def answer_of(program: Program, document: AnyDocument) -> object:
    """Something to compare programs by; None if it does not run."""
    with suppress(ProgramError, ZeroDivisionError):
        outcome = execute(bind(program, document)[0], document)
        return outcome.answer, outcome.scale
    return None


def _plainest(program: Program, document: AnyDocument) -> tuple[Program, bool]:
    """Without a unit or an `abs` that changes nothing. The flag says that every cell's sign is to be dropped."""
    has_abs = any(map(_is_abs_of_cells, walk(program.answer)))
    if not (program.unit or has_abs):
        return program, False
    if (wanted := answer_of(program, document)) is None:
        raise Unreachable("does not run")
    if program.unit and answer_of(replace(program, unit=None), document) == wanted:
        program = replace(program, unit=None)
    plain = replace(program, answer=_without_abs(program.answer))
    if has_abs and answer_of(plain, document) == wanted:
        return plain, False
    if has_abs and answer_of(replace(plain, answer=magnitudes(plain.answer)), document) == wanted:
        return plain, True
    return program, False


def _is_abs_of_cells(node: Node) -> bool:
    """Not that of a difference, which says that the question gives it no direction."""
    return isinstance(node, Call) and node.op == Op.ABS and not is_call(node.arguments[0], Op.DIFFERENCE)


def _without_abs(node: Node) -> Node:
    if not isinstance(node, Call):
        return node
    parts = tuple(map(_without_abs, node.arguments))
    return parts[0] if _is_abs_of_cells(node) else replace(node, arguments=parts)


class _Speller:
    def __init__(self, example: WordedExample, program: Program) -> None:
        self._question, self._outline = example.question, outline_of(example.document)
        found = numbers_and_periods(example.question)
        self._periods = [item for item in found if item.kind == Kind.PERIOD]
        # A number that is also part of a period is the last resort.
        self._numbers = sorted((item for item in found if item.kind == Kind.NUMBER), key=self._is_in_period)
        self._finder = ReferenceFinder(self._outline, self._periods, program.changes)
        self._used: list[Item] = []

    def change(self, change: Change) -> Iterator[Choice]:
        if change.op == Op.PROJECT:
            yield from (Op.PROJECT, self._period(_text(change.target)))
        elif change.op == Op.INSERT:
            start = self._question.lower().find(_text(change.target).lower())
            like = self._finder.meaning(Reference(_text(change.premise)))
            cell = next((node for node in walk(like) if isinstance(node, Fact)), None) if like else None
            if start < 0 or not cell or not (row := self._finder.row_of(cell)):
                raise Unreachable("adds a line that the question does not name")
            yield from (Op.INSERT, Words(start, start + len(_text(change.target))), row)
        else:
            yield from (Act.CHANGE, *self.expression(change.target), change.op)
            yield from self.expression(change.premise) if change.premise else ()

    def expression(self, node: Node) -> Iterator[Choice]:
        match node:
            case Number():
                yield from self._number(node)
            case Fact(row=None):
                yield node
            case Quotation():
                yield from self._quotation(locate(node, self._outline.document))
            case Span():
                yield from self._quotation(node)
            case Fact() | Reference():
                yield from self._reference(node)
            case Call(Op.EQUAL | Op.UNEQUAL as op, [Reference() as column, value]) if item := self._value(
                column, value
            ):
                yield from [Act.IS_NOT] * (op == Op.UNEQUAL)
                yield item
            case Call(Op.DIFFERENCE | Op.CHANGE_RATIO as op, [new, Call(Op.REPORTED, [old])]) if new == old:
                yield from (Act.EFFECT if op == Op.DIFFERENCE else Act.EFFECT_GROWTH, *self.expression(new))
            case Call(Op.DIFFERENCE, [Call(Op.REPORTED, [old]), new]) if new == old:
                yield from (Act.FALL, *self.expression(new))
            case Call(Op.CELLS) if group := self._finder.choices(node):
                yield from group
            case Call(op, parts) if op in SIGNATURES and len(parts) <= _MOST_CELLS:
                # "sum(a, b)" and "a + b" are one thing, unless a part is a group.
                is_plain = op == Op.TOTAL and all(isinstance(self._finder.bound(part), Fact) for part in parts)
                yield Op.SUM if is_plain else op
                for part in parts:
                    yield from self.expression(part)
                yield from [Act.END] if SIGNATURES[op][1] is not None else []
            case _:
                raise Unreachable("is outside the grammar")

    def _reference(self, node: Fact | Reference) -> Iterator[Choice]:
        meaning = self._finder.meaning(node) if isinstance(node, Reference) else node
        if meaning and (choices := self._finder.choices(meaning, _text(node))):
            yield from choices
        elif isinstance(meaning, Call) or (isinstance(meaning, Fact) and not meaning.row):
            yield from self.expression(meaning)
        else:
            raise Unreachable("names a cell that cannot be pointed at")

    def _number(self, number: Number) -> Iterator[Choice]:
        if number.value < 0:
            yield Act.NEGATIVE
        size = abs(number.value)
        equal = [item for item in self._numbers if abs(item.facts[0].value) == size]
        equal.sort(key=lambda item: (item.facts[0] != number.origin, item in self._used))
        options: list[Item | Number] = [*equal, *(own for own in CONSTANTS if own.value == size)]
        options.sort(key=lambda option: isinstance(option, Item) and self._is_in_period(option))
        for reading in (None, *READINGS[1:]):
            for option in options:
                plain = leaf(option) if isinstance(option, Item) else option
                read = build(reading, [plain], self._outline, ()) if reading else plain
                if isinstance(read, Number) and _is_same(read, number, size):
                    self._used += [option] if isinstance(option, Item) else []
                    yield from (reading, option) if reading else [option]
                    return
        raise Unreachable("has a number that is not in the question")

    def _quotation(self, span: Span) -> list[Choice]:
        if span.source.startswith("p"):
            return [Act.QUOTE, Words(span.start, span.end, int(span.source[1:]))]
        outline = self._outline
        for same_place in (True, False):
            for act, item in ((act, item) for act in (Act.YEAR, Act.LABEL) for item in outline.items):
                own = label_of(item, outline, act == Act.YEAR)
                if own.text == span.text and (not same_place or (isinstance(own, Span) and own.source == span.source)):
                    return [act, item]
        raise Unreachable("quotes a part of a cell")

    def _value(self, column: Reference, value: Node) -> Item | None:
        text = print_expression(value, grouped=False) if isinstance(value, Number) else _text(value)
        values = (item for item in self._outline.items if item.kind == Kind.VALUE)
        name = folded(column.text.removeprefix("*,"))
        return next((own for own in values if folded(own.label) == folded(text) and name in folded(own.context)), None)

    def _period(self, name: str) -> Choice:
        wanted = parse_period(name)
        found = next((item for item in self._periods if item.period == wanted), None)
        if not found and not (wanted and parse_period(next_period(self._outline))):
            raise Unreachable("projects a period that the question does not name")
        return found or Act.NEXT_PERIOD

    def _is_in_period(self, number: Item) -> bool:
        return any(period.start <= number.start < period.end for period in self._periods)


def _is_same(read: Number, number: Number, size: Decimal) -> bool:
    """A currency matters only where it alone makes a number an amount, and a program may leave it out."""
    is_alike = (read.value, read.scale, read.in_points) == (size, number.scale, number.in_points)
    return is_alike and bool(read.currency or read.scale or not number.currency)


def _text(node: Node | None) -> str:
    return node.text.strip() if isinstance(node, Reference | Quotation) else ""
