"""The one evaluator. A working is plain arithmetic, so its value and its two written forms cannot disagree."""

from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from operator import attrgetter

from ..document.facts import Fact
from ..document.quantities import plain
from ..language.expressions import Call, Node, Number, Op, Operand, Reference, call, constant, map_leaves
from ..language.printing import print_expression
from ..language.programs import OutOfRange

ONE, HUNDRED = constant(1), constant(100)


def evaluate(node: Node, value_of: Callable[[Fact], Decimal] = attrgetter("value")) -> Decimal:
    """`value_of` gives the facts of a relation's formula their values. Raises `ZeroDivisionError`."""
    if isinstance(node, Number | Operand):
        return node.value
    if isinstance(node, Fact):
        return value_of(node)
    assert isinstance(node, Call)
    match node.op, [evaluate(argument, value_of) for argument in node.arguments]:
        case Op.SUM, values:
            return sum(values[1:], values[0])
        case Op.DIFFERENCE, [left, right]:
            return left - right
        case Op.TIMES | Op.CONVERT, [left, right]:
            return left * right
        case Op.RATIO, [left, right]:
            if not right:
                raise ZeroDivisionError(formula(node))
            return left / right
        case Op.POWER, [base, exponent]:
            if not base and exponent <= 0:
                raise ZeroDivisionError(formula(node))
            try:
                return base**exponent
            except InvalidOperation:
                raise OutOfRange("a negative number has no such power") from None
        case Op.NEGATE, [value]:
            return -value
    raise TypeError(f"{node.op} is not plain arithmetic.")


def total(terms: list[Node]) -> Node:
    return call(Op.SUM, *terms) if len(terms) > 1 else terms[0] if terms else constant(0)


def converted(node: Node, factor: Decimal) -> Node:
    """In another unit."""
    return node if factor == 1 else call(Op.CONVERT, node, constant(factor))


def in_numbers(node: Node) -> Node:
    """A working without its names. A lone number is simply rewritten in a new sign or unit, to keep it short."""
    if isinstance(node, Operand):
        return node.arithmetic
    if isinstance(node, Number | Fact):
        return _shortest(node.value)
    assert isinstance(node, Call)
    arguments = tuple(map(in_numbers, node.arguments))
    if node.op in (Op.NEGATE, Op.CONVERT) and isinstance(arguments[0], Number):
        return _shortest(evaluate(Call(node.op, arguments)))
    if node.op == Op.SUM and isinstance(first := arguments[0], Call) and first.op == Op.SUM:
        return Call(Op.SUM, (*first.arguments, *arguments[1:]))
    return Call(node.op, arguments)


def formula(working: Node) -> str:
    """Numbers, the four operators and powers, which any calculator can check."""
    return print_expression(in_numbers(working), grouped=False)


def named_formula(working: Node) -> str:
    """The same, with each fact's name in place of its value."""

    def named(leaf: Node) -> Node:
        return Reference(leaf.name) if isinstance(leaf, Operand) else in_numbers(leaf)

    return print_expression(map_leaves(working, named), grouped=False)


def _shortest(value: Decimal) -> Number:
    return Number(Decimal(plain(value)))
