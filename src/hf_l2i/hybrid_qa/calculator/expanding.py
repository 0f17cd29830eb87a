"""Expands an expression into its working: plain arithmetic, with every change of unit and factor of 100 written out."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS
from ..language.expressions import Call, Node, Number, Op, Operand, Span, call, constant, is_call
from ..language.printing import print_expression
from ..language.programs import ProgramError
from .arithmetic import HUNDRED, ONE, converted, evaluate, total
from .comparisons import distinct_labels
from .conversions import Amount, is_cell, leading_amount, unit_factor
from .dimensions import Dimension, dimension, is_percentage, unit_power
from .rounding import rounded
from .world import World

TEXTUAL = (Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW, Op.SPANS)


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

    def texts(self, node: Node) -> list[str]:
        """The labels that a comparison gives, or the items of a list as the document writes them."""
        if isinstance(node, Call) and node.op in (Op.SPANS, Op.CELLS):
            return [text for argument in node.arguments for text in self.texts(argument)]
        if isinstance(node, Call) and node.op in TEXTUAL:
            return self._compare(node)
        if not isinstance(node, Span | Fact | Number):
            raise ProgramError("only cells, quotations and comparisons can be listed or counted", _offset(node))
        if isinstance(node, Fact) and (text := self.world.text(node)) is not None:
            return [text]
        self.read[node] = None
        if isinstance(node, Number):
            return [print_expression(node)]
        if isinstance(node, Span) or (node.value and not self.world.change_to(node)):
            return [node.text]
        return [f"{rounded(self.world.operand(node).value, [node.value]):,f}"]

    def _call(self, node: Call) -> Node:
        if node.op == Op.REPORTED:
            return replace(self, as_reported=True).number(node.arguments[0])
        if node.op == Op.COUNT:
            return total([Operand(f"1 for {label}", ONE.value, ONE) for label in self.texts(node.arguments[0])])
        if node.op in TEXTUAL:
            raise ProgramError("this gives labels, not a number; min, max and count give numbers")
        parts = [member for argument in node.arguments for member in members(argument)]
        if len(parts) > len(node.arguments) and node.op not in (Op.SUM, Op.AVERAGE, Op.MAX, Op.MIN):
            raise ProgramError("several cells stand where one number is needed; put them in sum, average, min or max")
        if node.op in (Op.TIMES, Op.RATIO):
            return self._product(node.op == Op.TIMES, *parts)
        if node.op == Op.ABS:
            return _magnitude(self.number(parts[0]))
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
            case Op.CELLS, [only]:
                return only
        raise ProgramError("several cells stand where one number is needed; put them in sum, average, min or max")

    def _terms(self, parts: list[Node]) -> list[Node]:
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

    def _compare(self, node: Call) -> list[str]:
        has_threshold = node.op in (Op.ABOVE, Op.BELOW)
        compared = {
            _only_fact(part, node): part
            for argument in (node.arguments[1:] if has_threshold else node.arguments)
            for part in members(argument)
        }
        facts = list(compared)
        in_unit = replace(self, leader=facts[0])
        values = [evaluate(in_unit.number(part)) for part in compared.values()]
        if has_threshold:
            limit = evaluate(in_unit.premise(node.arguments[0], facts[0]))
            chosen = [value > limit if node.op == Op.ABOVE else value < limit for value in values]
        else:
            best = max(values) if node.op == Op.LARGEST else min(values)
            chosen = [value == best for value in values]
        return [label for label, keep in zip(distinct_labels(facts), chosen, strict=True) if keep]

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


def _only_fact(node: Node, comparison: Call) -> Fact:
    while isinstance(node, Call) and is_call(node, Op.ABS, Op.REPORTED):
        node = node.arguments[0]
    if not isinstance(node, Fact):
        hint = "; the threshold goes first" if comparison.op in (Op.ABOVE, Op.BELOW) else ""
        raise ProgramError(f"only cells can be compared{hint}", comparison.offset)
    return node


def _offset(node: Node) -> int | None:
    return node.offset if isinstance(node, Call) else None


def spell_units(*cells: Amount) -> bool:
    """Whether any of the cells carries its own scale, as "$1.2m" does."""
    quantities = (cell.row.cells[cell.column or 0].quantity for cell in cells if isinstance(cell, Fact) and cell.row)
    return any(quantity and quantity.scale not in ("", "percent") for quantity in quantities)
