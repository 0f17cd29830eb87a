"""Writes a tree as text. For a program, `parse_program` gives the same tree back."""

import re
from enum import IntEnum, StrEnum

from ..document.addresses import ADDRESS
from .expressions import Call, Node, Number, Op, Quotation, Reference
from .programs import Change, Program, Unit
from .vocabulary import ASSIGNMENTS, FUNCTIONS, PRODUCTS, SUMS


class _Binding(IntEnum):
    """How tightly an expression holds together. It needs parentheses where a tighter one is expected."""

    SIGNED = 0
    SUM = 1
    PRODUCT = 2
    ATOM = 3


# Brackets in pairs, as in "Cost [1]", need no backslashes.
_PAIRED = re.compile(r"(?:[^][]|\[[^][]*])*")
_NAMES: dict[StrEnum, str] = {function.op: name for name, function in FUNCTIONS.items()}
_SIGNS: dict[StrEnum, str] = {op: sign for sign, op in (SUMS | PRODUCTS | ASSIGNMENTS).items()} | {Op.CONVERT: "*"}


def print_program(program: Program) -> str:
    changes = [_change(change) for change in program.changes]
    if not program.recompute:
        changes.append("hold the rest")
    text = print_expression(program.answer)
    if program.unit:
        text += f" {_unit(program.unit)}"
    return f"{text} if {'; '.join(changes)}" if changes else text


def print_expression(node: Node, grouped: bool = True) -> str:
    """`grouped` parts thousands with commas, which a formula for another program to read must not have."""
    return _printed(node, grouped)[0]


def _change(change: Change) -> str:
    target = print_expression(change.target)
    if change.premise is None:
        return f"hold {target}"
    return f"{target} {_SIGNS[change.op]} {print_expression(change.premise)}"


def _unit(unit: Unit) -> str:
    if unit.converts:
        return "in " + {"": "units", "percent": "%"}.get(unit.scale, f"{unit.scale}s")
    return "labelled " + {"": "none", "percent": "%"}.get(unit.scale, unit.scale)


def _printed(node: Node, grouped: bool) -> tuple[str, _Binding]:
    def within(part: Node, least: _Binding) -> str:
        text, binding = _printed(part, grouped)
        return text if binding >= least else f"({text})"

    match node:
        case Number():
            is_signed = node.value < 0 or node.has_plus
            return _number(node, grouped), _Binding.SIGNED if is_signed else _Binding.ATOM
        case Reference(text) if ADDRESS.fullmatch(text):
            return text, _Binding.ATOM
        case Reference(text):
            return f"[{_escaped(text, '' if _PAIRED.fullmatch(text) else '[]')}]", _Binding.ATOM
        case Quotation(text, place):
            quoted = '"' + _escaped(text, '"') + '"'
            return f"{quoted} at {place}" if place else quoted, _Binding.ATOM
        case Call(Op.NEGATE, [Number() as number]):
            return f"-({_number(number, grouped)})", _Binding.SIGNED
        case Call(Op.NEGATE, [operand]):
            return f"-{within(operand, _Binding.ATOM)}", _Binding.SIGNED
        case Call(op, [first, *rest]) if rest and op in _SIGNS:
            own = _Binding.SUM if op in SUMS.values() else _Binding.PRODUCT
            # Without parentheses, a sum that starts with a sum would be read back as one longer sum.
            is_nested_sum = op == Op.SUM and isinstance(first, Call) and first.op == Op.SUM
            tighter = _Binding(own + 1)
            operands = [within(first, tighter if is_nested_sum else own), *(within(part, tighter) for part in rest)]
            return f" {_SIGNS[op]} ".join(operands), own
        case Call(op, arguments) if op in _NAMES:
            return f"{_NAMES[op]}({', '.join(print_expression(part, grouped) for part in arguments)})", _Binding.ATOM
    raise TypeError(f"{node!r} has no text form; name its facts first.")


def _number(number: Number, grouped: bool) -> str:
    sign = "-" if number.value < 0 else "+" if number.has_plus else ""
    size = number.value.copy_abs()
    digits = f"{sign}{number.currency}{size:{',' if grouped else ''}f}"
    if number.in_points:
        return f"{digits} point" if size == 1 else f"{digits} points"
    return digits + {"": "", "percent": "%"}.get(number.scale, f" {number.scale}")


def _escaped(text: str, marks: str) -> str:
    return re.sub(f"[\\\\{re.escape(marks)}]", r"\\\g<0>", text).replace("\n", "\\n")
