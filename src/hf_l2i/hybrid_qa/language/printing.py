"""Writes a tree as text. For a program, `parse_program` gives the same tree back."""

import re
from enum import IntEnum, StrEnum

from ..document.addresses import ADDRESS
from .expressions import COMPARISONS, Call, Node, Number, Op, Quotation, Reference, is_call
from .programs import Change, Program, Unit
from .vocabulary import ASSIGNMENTS, COMPARISON_SIGNS, FUNCTIONS, PRODUCTS, SUMS


class _Binding(IntEnum):
    """How tightly an expression holds together. It needs parentheses where a tighter one is expected."""

    WHERE = 0
    OR = 1
    AND = 2
    COMPARISON = 3
    SIGNED = 4
    SUM = 5
    PRODUCT = 6
    POWER = 7
    ATOM = 8


# Brackets in pairs, as in "Cost [1]", need no backslashes.
_PAIRED = re.compile(r"(?:[^][]|\[[^][]*])*")
_NAMES: dict[StrEnum, str] = {function.op: name for name, function in FUNCTIONS.items()} | {Op.SUM: "sum"}
_SIGNS: dict[StrEnum, str] = {op: sign for sign, op in (SUMS | PRODUCTS | ASSIGNMENTS).items()} | {Op.CONVERT: "*"}
_COMPARING: dict[StrEnum, str] = {op: sign for sign, op in COMPARISON_SIGNS.items()}
_BARE_PERIOD = re.compile(r"(?:FY|[QH][1-4] |[A-Z][a-z]{2} ?)?[0-9]{4}|[QH][1-4]|(?!And)[A-Z][a-z]{2}")


def print_program(program: Program) -> str:
    changes = [_change(change) for change in program.changes]
    if not program.recompute:
        changes.append("hold the rest")
    text = _answer(program.answer)
    if program.unit:
        text += f" {_unit(program.unit)}"
    return f"{text} if {'; '.join(changes)}" if changes else text


def print_expression(node: Node, grouped: bool = True) -> str:
    """`grouped` parts thousands with commas, which a formula for another program to read must not have."""
    return _printed(node, grouped)[0]


def _answer(answer: Node) -> str:
    match answer:
        case Call(Op.SOLVE, [unknown, figure, goal]):
            return f"solve {_target(unknown)} for {_value(figure)} = {_value(goal)}"
        case Call(Op.EQUAL, [left, right]):
            return f"{_value(left)} == {_value(right)}"
    return print_expression(answer)


def _change(change: Change) -> str:
    if change.op == Op.PROJECT:
        is_bare = isinstance(change.target, Reference) and _BARE_PERIOD.fullmatch(change.target.text)
        return f"project {_value(change.target).strip('[]') if is_bare else _value(change.target)}"
    if change.premise is None:
        return f"{change.op.lower()} {_target(change.target)}"
    if change.op == Op.INSERT:
        return f"add {_value(change.target)} like {_value(change.premise)}"
    return f"{_target(change.target)} {_SIGNS[change.op]} {_value(change.premise)}"


def _target(node: Node) -> str:
    return print_expression(node) if is_call(node, Op.WHERE) else _value(node)


def _value(node: Node) -> str:
    text, binding = _printed(node, True)
    return text if binding >= _Binding.SIGNED else f"({text})"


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
        case Call(Op.POWER, [base, exponent]):
            return f"{within(base, _Binding.ATOM)} ^ {within(exponent, _Binding.ATOM)}", _Binding.POWER
        case Call(Op.WHERE, [group, condition]):
            return f"{within(group, _Binding.SIGNED)} where {within(condition, _Binding.OR)}", _Binding.WHERE
        case Call(Op.AND | Op.OR as op, parts):
            return f" {op.lower()} ".join(within(part, _Binding(_Binding[op] + 1)) for part in parts), _Binding[op]
        case Call(op, parts) if op in COMPARISONS:
            return f" {_COMPARING[op]} ".join(within(part, _Binding.SIGNED) for part in parts), _Binding.COMPARISON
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
