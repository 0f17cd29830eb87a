"""Writes plain arithmetic as a spreadsheet formula. Its leaves are numbers, and references that hold an address."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from openpyxl.utils.cell import coordinate_to_tuple, rows_from_range

from hf_l2i.hybrid_qa.calculator.arithmetic import HUNDRED
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Op, Reference, call, is_call
from hf_l2i.hybrid_qa.language.printing import print_expression

from .cells import address

ARITHMETIC = (Op.SUM, Op.DIFFERENCE, Op.TIMES, Op.CONVERT, Op.RATIO, Op.POWER, Op.NEGATE)
_SHORTEST_RANGE = 4


class NotLive(Exception):
    """No formula is known that would follow an edited input."""


def reading(row: int, column: int, scale: str) -> Node:
    """A cell's value as the calculator has it, which is 12 for 12%."""
    reference = Reference(address(row, column))
    return call(Op.TIMES, reference, HUNDRED) if scale == "percent" else reference


def formula_text(node: Node, scale: str = "") -> str:
    """Without the "=". `scale` is that of the cell which the formula goes in."""
    simple = _simplified(call(Op.RATIO, node, HUNDRED) if scale == "percent" else node)
    return print_expression(simple, grouped=False).translate(str.maketrans("", "", "[] "))


def cells_in(formula: str) -> set[str]:
    """The addresses that a formula reads."""
    ranges = re.findall(r"\b[A-Z]+\d+(?::[A-Z]+\d+)?\b", formula)
    return {name for cells in ranges for row in rows_from_range(cells) for name in row}


def _simplified(node: Node) -> Node:
    """Without the factors of 100 that cancel, and with long runs of cells as ranges."""
    if not isinstance(node, Call):
        return node
    arguments = tuple(map(_simplified, node.arguments))
    if node.op == Op.RATIO and arguments[1] == HUNDRED and (hundredth := _without_hundred(arguments[0])):
        return hundredth
    if node.op == Op.SUM:
        arguments = tuple(_with_ranges(arguments))
    return arguments[0] if node.op == Op.SUM and len(arguments) == 1 else Call(node.op, arguments)


def _without_hundred(node: Node) -> Node | None:
    """A hundredth of an expression, if that only takes leaving out a factor."""
    if not isinstance(node, Call):
        return None
    parts = [_without_hundred(argument) for argument in node.arguments]
    if is_call(node, Op.SUM, Op.DIFFERENCE, Op.NEGATE):
        return Call(node.op, tuple(filter(None, parts))) if all(parts) else None
    if node.op != Op.TIMES:
        return None
    left, right = node.arguments
    if right == HUNDRED:
        return left
    if parts[1]:
        return call(Op.TIMES, left, parts[1])
    return call(Op.TIMES, parts[0], right) if parts[0] else None


def _with_ranges(terms: Sequence[Node]) -> Iterator[Node]:
    def run_of(numbered: tuple[int, Node]) -> object:
        index, term = numbered
        if not isinstance(term, Reference) or not term.text.isalnum():
            return index
        row, column = coordinate_to_tuple(term.text)
        return row - index, column

    for _, group in groupby(enumerate(terms), key=run_of):
        run = [term for _, term in group]
        if len(run) < _SHORTEST_RANGE:
            yield from run
        else:
            yield Reference(f"SUM({formula_text(run[0])}:{formula_text(run[-1])})")
