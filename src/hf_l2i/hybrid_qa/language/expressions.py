"""The one expression tree: an answer, a change's premise, a relation between cells, and the working of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from ..document.facts import Fact


class Op(StrEnum):
    SUM = "SUM"
    AVERAGE = "AVERAGE"
    DIFFERENCE = "DIFFERENCE"
    TIMES = "TIMES"
    RATIO = "RATIO"
    CHANGE_RATIO = "CHANGE_RATIO"
    CAGR = "CAGR"
    POWER = "POWER"
    NEGATE = "NEGATE"
    ABS = "ABS"
    MAX = "MAX"
    MIN = "MIN"
    # A value before any change.
    REPORTED = "REPORTED"
    # A product that only changes the unit. The calculator puts it into a working; no program has it.
    CONVERT = "CONVERT"
    # Several cells, which stand for as many arguments.
    CELLS = "CELLS"
    # "sum" of several arguments, which adds up groups where "+" pairs their cells. Binding turns it into SUM.
    TOTAL = "TOTAL"
    # Selections from a group. WHERE takes the group first, and TOP and BOTTOM how many to keep.
    WHERE = "WHERE"
    TOP = "TOP"
    BOTTOM = "BOTTOM"
    # Conditions, which give yes or no.
    EQUAL = "EQUAL"
    UNEQUAL = "UNEQUAL"
    GREATER = "GREATER"
    AT_LEAST = "AT_LEAST"
    LESS = "LESS"
    AT_MOST = "AT_MOST"
    AND = "AND"
    OR = "OR"
    # Only as a whole answer: what to solve for, the figure, and its goal.
    SOLVE = "SOLVE"
    # Comparisons, which give labels. ABOVE and BELOW take the threshold first.
    LARGEST = "LARGEST"
    SMALLEST = "SMALLEST"
    ABOVE = "ABOVE"
    BELOW = "BELOW"
    SPANS = "SPANS"
    COUNT = "COUNT"
    # What a change does to its target, by the names of the paper's appendix B.
    SWAP = "SWAP"
    ADD = "ADD"
    MINUS = "MINUS"
    MULTIPLY = "MULTIPLY"
    DIVISION = "DIVISION"
    HOLD = "HOLD"
    EXCLUDE = "EXCLUDE"
    # Changes that add a period or a line. Their references are names, and are never bound.
    PROJECT = "PROJECT"
    INSERT = "INSERT"


COMPARISONS = (Op.EQUAL, Op.UNEQUAL, Op.GREATER, Op.AT_LEAST, Op.LESS, Op.AT_MOST)
CONDITIONS = (*COMPARISONS, Op.AND, Op.OR)
SELECTIONS = (Op.WHERE, Op.TOP, Op.BOTTOM)
ADDITIONS = (Op.PROJECT, Op.INSERT)


@dataclass(frozen=True)
class Number:
    """A number that is written in the program.

    Attributes:
        scale: "", "thousand", "million", "billion" or "percent".
        in_points: For a percentage, whether it is written as points, which are added and never multiply.
        has_plus: Whether it is written with "+", which keeps it positive on a line of negative costs.
        origin: The number of the question that it was taken from, if any.
    """

    value: Decimal
    scale: str = ""
    currency: str = ""
    in_points: bool = False
    has_plus: bool = False
    origin: Fact | None = field(default=None, compare=False, repr=False)

    @property
    def is_bare(self) -> bool:
        return not (self.scale or self.currency)

    @property
    def is_money(self) -> bool:
        return self.scale != "percent" and not self.is_bare


@dataclass(frozen=True)
class Reference:
    """What stands between square brackets. Binding a program to a document turns it into a fact, or several."""

    text: str
    offset: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Quotation:
    """Words in quotes, perhaps with the id of their place. Binding turns it into a span."""

    text: str
    place: str = ""
    offset: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Span:
    """Text quoted from a cell ("r2c0"), a paragraph ("p1") or the question ("q"), with half-open offsets into it."""

    source: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Operand:
    """A fact in a working: its name, its value under the assumption, and the plain arithmetic that gave that value."""

    name: str
    value: Decimal
    arithmetic: "Node"
    # None for the 1 that a count adds for each item.
    fact: Fact | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Call:
    """`op` is an `Op`, except in a parser's own drafts. `offset` is the place in the program's text, for messages."""

    op: StrEnum
    arguments: tuple["Node", ...]
    offset: int | None = field(default=None, compare=False, repr=False)


Node = Call | Number | Reference | Quotation | Fact | Span | Operand


def call(op: StrEnum, *arguments: Node) -> Call:
    return Call(op, arguments)


def constant(value: Decimal | int) -> Number:
    return Number(Decimal(value))


def is_call(node: Node, *ops: StrEnum) -> bool:
    return isinstance(node, Call) and node.op in ops


def walk(node: Node) -> Iterator[Node]:
    """A node and everything under it, in prefix order."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Call):
            waiting += reversed(node.arguments)


def facts_in(node: Node) -> list[Fact]:
    """Each once, in order."""
    return list(dict.fromkeys(part for part in walk(node) if isinstance(part, Fact)))


def map_leaves(node: Node, replace: Callable[[Node], Node]) -> Node:
    if isinstance(node, Call):
        return Call(node.op, tuple(map_leaves(argument, replace) for argument in node.arguments), node.offset)
    return replace(node)


def substitute(node: Node, replacements: dict[Node, Node]) -> Node:
    """Replace leaves."""
    return map_leaves(node, lambda leaf: replacements.get(leaf, leaf))
