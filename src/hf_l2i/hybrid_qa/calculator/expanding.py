"""Expands an expression into its working: plain arithmetic, with every change of unit and factor of 100 written out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS
from ..language.expressions import (
    CONDITIONS,
    SELECTIONS,
    Call,
    Node,
    Number,
    Op,
    Operand,
    Reference,
    Span,
    call,
    constant,
    is_call,
    map_leaves,
)
from ..language.printing import print_expression
from ..language.programs import ProgramError
from .arithmetic import HUNDRED, ONE, converted, evaluate, total
from .comparing import TEXTUAL, texts
from .compounding import compound_rate, power
from .conversions import Amount, is_cell, leading_amount, spell_units, unit_factor
from .dimensions import Dimension, dimension, is_percentage, unit_power
from .groups import is_group, members_of, remaining
from .naming import shown_name
from .new_lines import is_unfilled
from .rounding import rounded
from .text_columns import has_text
from .world import World

__all__ = ["TEXTUAL", "Expander", "members", "spell_units"]


def members(node: Node) -> list[Node]:
    """The cells of a group, each under the group's `abs` or `reported` if it has one. Any other node is itself."""
    if isinstance(node, Call) and node.op == Op.CELLS:
        return [member for argument in node.arguments for member in members(argument)]
    if isinstance(node, Call) and node.op in (Op.ABS, Op.REPORTED):
        return [Call(node.op, (member,), node.offset) for member in members(node.arguments[0])]
    return [node]


@dataclass
class Expander:
    """
    Attributes:
        leader: The amount whose unit the others are put in.
        as_reported: Whether facts are read as they were before any change.
        read: The facts, spans and numbers that were read, in order.
        rescaled: The numbers without a scale of their own that were put in the leader's.
    """

    world: World
    leader: Amount | None
    as_reported: bool = False
    read: dict[Fact | Span | Number, None] = field(default_factory=dict)
    rescaled: set[Node] = field(default_factory=set)

    def number(self, node: Node) -> Node:
        if isinstance(node, Number) and node.is_bare:
            return self._as_written(node)
        if isinstance(node, Fact | Number):
            return self.amount(node)
        if not isinstance(node, Call):
            raise ProgramError("a quotation is not a number")
        try:
            return self._call(node)
        except ProgramError as error:
            error.offset = node.offset if error.offset is None else error.offset
            raise

    def amount(self, node: Node, is_step: bool = False) -> Node:
        """An operand in the leader's unit, even if it is a bare number."""
        if not isinstance(node, Fact | Number):
            return self.number(node)
        working, leader = self._as_written(node), self.leader
        if leader is None or node.scale == leader.scale or (node.scale == "percent" and isinstance(node, Fact)):
            return working
        if is_cell(node) and is_cell(leader) and not (node.scale and leader.scale) and not spell_units(node, leader):
            return working  # A per-share row beside one in thousands is as it should be.
        factor, warning = unit_factor(node, leader, self.world.document, is_step)
        self.world.warn(warning)
        if factor != 1 and not node.scale:
            self.rescaled.add(node)
        has_scale = isinstance(node, Number) and node.value and node.scale not in ("", "percent")
        if has_scale and isinstance(leader, Fact) and not leader.scale:
            unit = MULTIPLIERS[node.scale] / factor
            self.world.implied_scales[leader] = next(scale for scale, size in MULTIPLIERS.items() if size == unit)
        return converted(working, factor)

    def factor(self, node: Node) -> Node:
        """An operand of a product, where a number with no scale of its own is a price, a count or a rate."""
        if isinstance(node, Fact | Number) and node.scale in ("", "percent"):
            return self._as_written(node)
        return self.number(node)

    def text_of(self, item: Span | Fact | Number) -> str:
        """As the document writes it, unless it has changed."""
        if isinstance(item, Fact) and (text := self.world.text(item)) is not None:
            return text
        self.read[item] = None
        if isinstance(item, Number):
            return print_expression(item)
        if isinstance(item, Span) or (item.value and not self.world.change_to(item)):
            return item.text
        return f"{rounded(self.world.operand(item).value, [item.value]):,f}"

    def name_of(self, node: Node) -> str:
        def named(leaf: Node) -> Node:
            return Reference(shown_name(leaf, self.world.document)) if isinstance(leaf, Fact) else leaf

        return print_expression(map_leaves(node, named))

    def values(self, parts: Sequence[Node]) -> list[Decimal]:
        in_unit = replace(self, leader=leading_amount(call(Op.CELLS, *parts)))
        return [evaluate(term) for term in in_unit._terms(parts)]

    def against(self, parts: Sequence[Node], threshold: Node) -> tuple[list[Decimal], Decimal]:
        first = parts[0]
        while isinstance(first, Call) and is_call(first, Op.ABS, Op.REPORTED):
            first = first.arguments[0]
        if not isinstance(first, Fact):
            *values, limit = self.values([*parts, threshold])
            return values, limit
        in_unit = replace(self, leader=first)
        return [evaluate(in_unit.number(part)) for part in parts], evaluate(in_unit.premise(threshold, first))

    def is_left_out(self, cell: Fact) -> bool:
        is_excluded = cell in self.world.excluded and not self.as_reported
        return is_excluded or (is_unfilled(cell) and (self.as_reported or not self.world.change_to(cell)))

    def before_changes(self) -> "Expander":
        return replace(self, as_reported=True)

    def has_text(self, cell: Fact, column: str, text: str) -> bool:
        return has_text(cell, column, text, self.world.document.part_of(cell))

    def _call(self, node: Call) -> Node:
        if node.op == Op.REPORTED:
            return self.before_changes().number(node.arguments[0])
        if node.op == Op.COUNT:
            if is_call(counted := node.arguments[0], *CONDITIONS) and not is_group(counted):
                raise ProgramError("count needs a group, as in count([Sales, *] > 100)")
            return total([Operand(f"1 for {label}", ONE.value, ONE) for label in texts(counted, self)])
        if node.op in TEXTUAL and node.op not in SELECTIONS:
            raise ProgramError("this gives labels or a yes, not a number; min, max and count give numbers")
        if is_group(node):
            if len(only := members_of(node, self)) != 1:
                found = "several cells stand" if only else "no cells stand"
                raise ProgramError(f"{found} where one number is needed; put them in sum, average, min or max")
            return self.number(only[0].node)
        parts = list(node.arguments)
        if node.op == Op.SUM:
            parts = [member.node for argument in parts for member in members_of(argument, self)]
        elif node.op in (Op.AVERAGE, Op.MAX, Op.MIN) and not (parts := [own.node for own in remaining(parts, self)]):
            raise ProgramError("no cells are left to take this of")
        if node.op == Op.POWER:
            return power(node, self.number)
        if node.op in (Op.TIMES, Op.RATIO):
            return self._product(node.op == Op.TIMES, *parts)
        if node.op == Op.ABS:
            return _magnitude(self.number(parts[0]))
        if node.op == Op.CAGR:
            return compound_rate(node, self._terms(parts[:2]), self.number)
        match node.op, self._terms(parts):
            case Op.SUM, terms:
                return total(terms)
            case Op.AVERAGE, terms:
                return call(Op.RATIO, total(terms), constant(len(terms)))
            case Op.MAX | Op.MIN, terms:
                return (max if node.op == Op.MAX else min)(terms, key=evaluate)
            case Op.NEGATE | Op.DIFFERENCE, terms:
                return call(node.op, *terms)
            case Op.CHANGE_RATIO, [new, old]:
                return call(Op.RATIO, call(Op.DIFFERENCE, new, old), old)
        raise ProgramError("this cannot stand inside an expression")

    def _terms(self, parts: Sequence[Node]) -> list[Node]:
        """Operands that are added or compared, all in one unit."""
        kinds = [dimension(part) for part in parts]
        # A bare number takes the unit of those beside it, which a count of staff does not share with sales.
        is_scaled = any(unit_power(part) == 1 for part in parts)
        terms = [self.amount(part) if is_scaled else self.number(part) for part in parts]
        if Dimension.RATE not in kinds:
            return terms
        if Dimension.AMOUNT in kinds and any(map(is_percentage, parts)):
            raise ProgramError("a percentage cannot be added to an amount; multiply, as in [Sales, 2024] * (1 + 5%)")
        if ONE in parts[1:]:
            raise ProgramError("after a percentage, 1 could be 100% or 1 point; write which")
        # Beside a percentage, a quotient is one too, and so is the 1 of "1 - 20%".
        return [
            call(Op.TIMES, term, HUNDRED) if kind == Dimension.FRACTION or part == ONE else term
            for term, kind, part in zip(terms, kinds, parts, strict=True)
        ]

    def _product(self, multiplies: bool, left: Node, right: Node) -> Node:
        kinds = dimension(left), dimension(right)
        if multiplies:
            product = call(Op.TIMES, self.factor(left), self.factor(right))
            applies_rate = Dimension.RATE in kinds and (Dimension.AMOUNT in kinds or kinds[0] == kinds[1])
            return call(Op.RATIO, product, HUNDRED) if applies_rate else product
        factors = left.arguments if isinstance(left, Call) and left.op == Op.TIMES else ()
        if right == HUNDRED and set(map(dimension, factors)) == {Dimension.AMOUNT, Dimension.RATE}:
            self.world.warn('A percentage already counts as hundredths, so "/ 100" divides it again.')
        numerator = self.number(left)
        if kinds[1] == Dimension.RATE != kinds[0]:
            return call(Op.RATIO, numerator, call(Op.RATIO, self.factor(right), HUNDRED))
        return call(Op.RATIO, numerator, self.number(right))

    def premise(self, node: Node, target: Fact, is_step: bool = False) -> Node:
        """A value that takes a fact's place, is added to it or is compared with it, in that fact's unit."""
        if dimension(node) != Dimension.FRACTION:
            return self.amount(node, is_step)
        # A quotient has no unit, so its operands need only agree with each other.
        working = replace(self, leader=leading_amount(node, target.scale)).number(node)
        return call(Op.TIMES, working, HUNDRED) if target.scale == "percent" else working

    def _as_written(self, amount: Amount) -> Node:
        self.read[amount] = None
        if isinstance(amount, Number):
            return constant(amount.value)
        return self.world.reported(amount) if self.as_reported else self.world.operand(amount)


def _magnitude(working: Node) -> Node:
    if evaluate(working) >= Decimal(0):
        return working
    if isinstance(working, Call) and working.op == Op.DIFFERENCE:
        return call(Op.DIFFERENCE, *reversed(working.arguments))
    return call(Op.NEGATE, working)
