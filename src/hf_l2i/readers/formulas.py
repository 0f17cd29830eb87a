"""What a formula reads and calls, and its form as plain arithmetic. The engine's parser does the reading."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

import formualizer

from hf_l2i.hybrid_qa.calculator.arithmetic import HUNDRED, total
from hf_l2i.hybrid_qa.calculator.spreadsheet import Formula
from hf_l2i.hybrid_qa.document.addresses import Address, Area, parse_range
from hf_l2i.hybrid_qa.language.expressions import Node, Op, Reference, call, constant

_QUOTED = re.compile(r""""[^"]*"|'[^']*'|\[[^]]*]""")
_FUNCTION = re.compile(r"(?:_XL\w+\.)*([^\W\d][\w.]*)\(")
# A range whose end is itself computed, as in A1:INDEX(...), holds cells that the formula does not name.
_COMPUTED_RANGE = re.compile(r"\)\s*:|:\s*[\w.]+\(")
_RANDOM = {"RAND", "RANDBETWEEN", "RANDARRAY"}
_CLOCK = {"TODAY", "NOW"}
_INDIRECT = {"OFFSET", "INDIRECT"}
# These take a cell for its place, not its value, so a formula may give them its own cell.
_POSITIONAL = {"OFFSET", "ROW", "ROWS", "COLUMN", "COLUMNS"}
_OPERATORS = {"+": Op.SUM, "-": Op.DIFFERENCE, "*": Op.TIMES, "/": Op.RATIO}
_MOST_READ = 10_000
_MOST_TERMS_WRITTEN = 30

IS_RANDOM, READS_CLOCK = "uses random numbers", "uses the current date"


def read_formula(book: formualizer.Workbook, cell: Address, titles: dict[str, str]) -> Formula:
    """`titles` has the sheets' titles by their case-folded forms."""
    text = book.get_formula(*cell) or ""
    bare = _QUOTED.sub("", text).upper()
    functions = set(_FUNCTION.findall(bare))
    report = book.precedents(str(cell), max_links=_MOST_READ)
    reads_others = bool(functions & _INDIRECT or _COMPUTED_RANGE.search(bare)) or report.truncation.incomplete
    reads: list[Address | Area] = []
    doubt = _doubt(functions)
    for reference in (precedent.reference.to_dict() for precedent in report.precedents):
        place = reference["resolution"] or reference
        if reference["kind"] == "External":
            doubt = "reads another workbook"
        elif area := _area(place, titles):
            if not (area.holds(cell) and functions & _POSITIONAL):
                reads.append(area.first if area.first == area.last else area)
            elif area.first != area.last:
                reads_others = True
        elif place["kind"] != "Literal":
            reads_others = True
    return Formula(text, tuple(reads), reads_others, doubt)


def as_arithmetic(text: str, sheet: str, numbers_in: Callable[[Area], list[Address]]) -> Node | None:
    """None unless the formula needs only the four operators and SUM. `sheet` is the one that it stands on."""

    def area_of(node: dict[str, Any]) -> Area:
        if (area := parse_range(node["reference"], sheet)) is None:
            raise _NotArithmetic
        return area

    def terms(node: dict[str, Any]) -> list[Node]:
        if node["node_type"] != "Reference":
            return [converted(node)]
        if len(cells := numbers_in(area_of(node))) > _MOST_TERMS_WRITTEN:
            raise _NotArithmetic
        return [Reference(str(cell)) for cell in cells]

    def converted(node: dict[str, Any]) -> Node:
        match node:
            case {"node_type": "Literal", "value": float(value)}:
                return constant(Decimal(f"{value:.15g}"))
            case {"node_type": "Reference"} if (area := area_of(node)).first == area.last:
                return Reference(str(area.first))
            case {"node_type": "UnaryOp", "operator": "+", "operand": operand}:
                return converted(operand)
            case {"node_type": "UnaryOp", "operator": "-", "operand": operand}:
                return call(Op.NEGATE, converted(operand))
            case {"node_type": "UnaryOp", "operator": "%", "operand": operand}:
                return call(Op.RATIO, converted(operand), HUNDRED)
            case {"node_type": "BinaryOp", "operator": sign, "left": left, "right": right} if sign in _OPERATORS:
                return call(_OPERATORS[sign], converted(left), converted(right))
            case {"node_type": "Function", "name": name, "args": arguments} if name.upper() == "SUM":
                return total([term for argument in arguments for term in terms(argument)])
        raise _NotArithmetic

    if len(re.findall(r"[-+*/]", text)) > _MOST_TERMS_WRITTEN:
        return None
    try:
        return converted(formualizer.parse(text).to_dict())
    except (_NotArithmetic, formualizer.ParserError):
        return None


class _NotArithmetic(Exception):
    pass


def _area(place: dict[str, Any], titles: dict[str, str]) -> Area | None:
    """A whole column or row is taken as declared, since a change may fill a cell past its last."""
    declared = re.sub(r"!\$?([A-Z]+):\$?([A-Z]+)$", r"!\g<1>1:\g<2>1048576", place["declared"] or "")
    declared = re.sub(r"!\$?(\d+):\$?(\d+)$", r"!A\1:XFD\2", declared)
    area = parse_range(declared) or parse_range(place["address"] or place["resolved"] or "")
    if area is None or (title := titles.get(area.first.sheet.casefold())) is None:
        return None
    return Area(area.first._replace(sheet=title), area.last._replace(sheet=title))


def _doubt(functions: set[str]) -> str:
    if unknown := sorted(name for name in functions if not _is_known(name)):
        return f"uses the function {unknown[0]}, which the spreadsheet engine lacks"
    return IS_RANDOM if functions & _RANDOM else READS_CLOCK if functions & _CLOCK else ""


@cache
def _is_known(function: str) -> bool:
    """Asked apart from any formula, where IFERROR could hide the answer."""
    book = formualizer.Workbook()
    book.add_sheet("Sheet")
    book.set_formula("Sheet", 1, 1, f"={function}()")
    value = book.evaluate_cell("Sheet", 1, 1)
    return not (isinstance(value, dict) and value.get("kind") == "Name")
