"""Reads FinQA's steps as one nested expression over the numbers that they name, with one spelling for each meaning."""

import re
from decimal import Decimal

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Number, Op, call, constant, is_call

from .examples import Skipped

# A row's label may hold commas and parentheses.
_STEP = re.compile(r"(\w+)\((.*?), (none|#\d+|const_\w+|[-$\d.,% ]+?)\)(?:, |$)")
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_OVER_A_ROW = {"table_sum": Op.SUM, "table_average": Op.AVERAGE, "table_max": Op.MAX, "table_min": Op.MIN}
_BINARY = {
    "add": Op.SUM,
    "subtract": Op.DIFFERENCE,
    "multiply": Op.TIMES,
    "divide": Op.RATIO,
    "exp": Op.POWER,
    "greater": Op.GREATER,
}
_CONVERSIONS = ("const_1000", "const_1000000", "const_1000000000")


def read_steps(program: str, table: list[list[str]], document: Document) -> Node:
    """Without the steps that only change the unit. Raises `Skipped`."""
    steps = _STEP.findall(program)
    if not steps or _STEP.sub("", program):
        raise Skipped("the program cannot be read")
    if any(f"#{place}" not in [part for step in steps for part in step] for place in range(len(steps) - 1)):
        raise Skipped("a step's result is never used")
    results: list[Node] = []
    for name, first, second in steps:
        if name in _OVER_A_ROW:
            results.append(call(_OVER_A_ROW[name], *_row(first, table, document)))
        elif name not in _BINARY:
            raise Skipped("the program cannot be read")
        elif name in ("multiply", "divide") and second in _CONVERSIONS:
            results.append(_operand(first, results))
        elif name == "multiply" and first in _CONVERSIONS:
            results.append(_operand(second, results))
        else:
            results.append(_combined(_BINARY[name], _operand(first, results), _operand(second, results)))
    return results[-1]


def _row(label: str, table: list[list[str]], document: Document) -> list[Node]:
    for index, row in enumerate(table):
        if row and row[0] == label.strip().replace("$ ", "$") and (cells := document.cells_in_row(index)):
            return list(cells)
    raise Skipped("a row of the program is not in the table")


def _operand(text: str, results: list[Node]) -> Node:
    if re.fullmatch(r"#\d+", text) and int(text[1:]) < len(results):
        return results[int(text[1:])]
    digits = re.sub(r"const_|[$,% ]", "", text.replace("const_m", "-"))
    if not _NUMBER.fullmatch(digits):
        raise Skipped("the program cannot be read")
    return Number(Decimal(digits))


def _combined(op: Op, left: Node, right: Node) -> Node:
    if op == Op.SUM:
        return call(op, *_terms(left), *_terms(right))
    if op == Op.TIMES and constant(-1) in (left, right):
        return call(Op.NEGATE, left if right == constant(-1) else right)
    if op == Op.RATIO and isinstance(left, Call):
        if left.op == Op.SUM and right == constant(len(left.arguments)):
            return call(Op.AVERAGE, *left.arguments)
        if left.op == Op.DIFFERENCE and left.arguments[1] == right:
            return call(Op.CHANGE_RATIO, *left.arguments)
    if op == Op.DIFFERENCE and isinstance(left, Call) and left.op == Op.RATIO and right == constant(1):
        return call(Op.CHANGE_RATIO, *left.arguments)
    return call(op, left, right)


def without_hundred(node: Node) -> Node:
    """Without a last "* 100" that only makes a percentage of a quotient."""
    if isinstance(node, Call) and node.op == Op.TIMES:
        for part, other in (node.arguments, node.arguments[::-1]):
            if other == constant(100) and is_call(part, Op.RATIO, Op.CHANGE_RATIO, Op.DIFFERENCE):
                return part
    return node


def _terms(node: Node) -> tuple[Node, ...]:
    return node.arguments if isinstance(node, Call) and node.op == Op.SUM else (node,)
