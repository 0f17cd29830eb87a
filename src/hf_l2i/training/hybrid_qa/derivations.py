"""Parses the arithmetic that TAT-QA's annotators typed, such as "($1,200 - (13)) / 2"."""

import ast
import operator
import re
from dataclasses import dataclass
from decimal import Decimal

_NUMBER = re.compile(r"(\d[\d,]*(?:\.\d+)?|\.\d+)\s*(%|(?:percent|thousand|million|billion)s?\b|[mk]\b|bn\b)?", re.I)
_YEAR_COUNT = re.compile(r"\(\s*(20\d\d)\s*-\s*(20\d\d)\s*\+\s*1\s*\)")
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_LONGEST = 400


@dataclass(frozen=True)
class TypedNumber:
    """An unsigned number as typed. `bracketed` is "(13)", which may be -13 or only 13."""

    value: Decimal
    percent: bool = False
    bracketed: bool = False


@dataclass(frozen=True)
class Operation:
    """A minus sign on its own has one operand."""

    symbol: str
    operands: tuple["Expression", ...]


Expression = TypedNumber | Operation


def parse_derivation(derivation: str) -> Expression | None:
    """The derivation's tree, or None if it is not arithmetic. The text is parsed and never evaluated."""
    if len(derivation) > _LONGEST:
        return None
    text = derivation.split("=")[0].translate(str.maketrans("[]{}−–×", "()()--*", "$€£"))
    text = _YEAR_COUNT.sub(lambda match: str(int(match[1]) - int(match[2]) + 1), text)
    found: list[TypedNumber] = []

    def name(match: re.Match[str]) -> str:
        bracketed = text[: match.start()].rstrip().endswith("(") and text[match.end() :].lstrip().startswith(")")
        percent = (match[2] or "").lower().startswith(("%", "percent"))
        found.append(TypedNumber(Decimal(match[1].replace(",", "")), percent, bracketed))
        return f" n{len(found) - 1} "

    named = _NUMBER.sub(name, text).replace("%", " ")
    if re.search(r"[^\s()+\-*/]", re.sub(r" n\d+ ", "", named)):
        return None
    try:
        return _convert(ast.parse(" ".join(named.split()), mode="eval").body, found)
    except SyntaxError:
        return None


def numbers(expression: Expression) -> list[TypedNumber]:
    if isinstance(expression, TypedNumber):
        return [expression]
    return [number for operand in expression.operands for number in numbers(operand)]


def values(expression: Expression, scale: str) -> list[Decimal]:
    """What a derivation may come to. It may leave out a percentage's factor of 100, and "(13)" may be negative."""
    try:
        found = [_value(expression, signed) for signed in (True, False)]
    except ArithmeticError:
        return []
    factors = (100, 1) if scale == "percent" else (1,)
    return list(dict.fromkeys(value * factor for value in found for factor in factors))


def _value(expression: Expression, signed: bool) -> Decimal:
    if isinstance(expression, TypedNumber):
        return -expression.value if signed and expression.bracketed else expression.value
    *left, right = (_value(operand, signed) for operand in expression.operands)
    return _ARITHMETIC[expression.symbol](left[0] if left else Decimal(0), right)


def _convert(node: ast.expr, found: list[TypedNumber]) -> Expression:
    match node:
        case ast.Name(id=name):
            return found[int(name[1:])]
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _convert(operand, found)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Operation("-", (_convert(operand, found),))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return Operation(_OPERATORS[type(op)], (_convert(left, found), _convert(right, found)))
    raise SyntaxError("not arithmetic")
