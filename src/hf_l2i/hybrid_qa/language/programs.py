"""Programs and changes: what the network chooses and the executor runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from ..document.facts import Fact


class Op(StrEnum):
    # Arithmetic. With SPANS, COUNT and a bare fact or span, these include TAGOP's ten operators.
    SUM = "SUM"
    AVERAGE = "AVERAGE"
    DIFFERENCE = "DIFFERENCE"
    TIMES = "TIMES"
    RATIO = "RATIO"
    CHANGE_RATIO = "CHANGE_RATIO"
    NEGATE = "NEGATE"
    MAX = "MAX"
    MIN = "MIN"
    # A value before any change, for questions about the assumption's effect.
    REPORTED = "REPORTED"
    # Groups of cells, each named by one of its members.
    ROW = "ROW"
    COLUMN = "COLUMN"
    SECTION = "SECTION"
    # Comparisons, which give labels. ABOVE and BELOW take the threshold first.
    LARGEST = "LARGEST"
    SMALLEST = "SMALLEST"
    ABOVE = "ABOVE"
    BELOW = "BELOW"
    SPANS = "SPANS"
    COUNT = "COUNT"
    # The deriving operators of the paper's appendix B, which take a premise.
    SWAP = "SWAP"
    ADD = "ADD"
    MINUS = "MINUS"
    MULTIPLY = "MULTIPLY"
    DIVISION = "DIVISION"
    PERCENT_INC = "PERCENT_INC"
    PERCENT_DEC = "PERCENT_DEC"
    SWAP_MIN_NUM = "SWAP_MIN_NUM"


GROUPS = (Op.ROW, Op.COLUMN, Op.SECTION)
DERIVING_OPERATORS = (
    *(Op.SWAP, Op.ADD, Op.MINUS, Op.MULTIPLY, Op.DIVISION),
    *(Op.PERCENT_INC, Op.PERCENT_DEC, Op.SWAP_MIN_NUM),
)
# Numbers that a question implies without writing them: "doubled", "per quarter", "over five years".
CONSTANTS = tuple(map(Decimal, (0, 1, 2, 3, 4, 5, 10, 12, 100, 365, 1000)))


class ProgramError(ValueError):
    """A program that makes no sense on this document."""


@dataclass(frozen=True)
class Span:
    """Text quoted from a cell ("r2c0"), a paragraph ("p1") or the question ("q"), with half-open offsets into it."""

    source: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Call:
    op: Op
    arguments: tuple["Node", ...]


Node = Call | Fact | Span | Decimal


@dataclass(frozen=True)
class Change:
    """An intervention on `target`: deriving operators applied in turn, each to the result of the last.

    "Doubled, then cut by 5" is (MULTIPLY 2, MINUS 5). A premise is any numeric expression, so it may refer to other
    facts. SWAP_MIN_NUM has a second argument, the sum that moves with the target. With no steps, the target is held as
    reported. A group of cells as the target changes each of them.
    """

    target: Fact | Call
    steps: tuple[Call, ...]

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.target, *self.steps


@dataclass(frozen=True)
class Program:
    """`magnitudes` drops the facts' signs, as when a question compares costs that are shown in parentheses.

    `absent` quotes the question's words for something that the document lacks. Such a program has no answer.
    """

    answer: Node
    scale: str = ""
    magnitudes: bool = False
    changes: tuple[Change, ...] = ()
    absent: Span | None = None


def call(op: Op, *arguments: Node) -> Call:
    return Call(op, arguments)


def walk(node: Node) -> Iterator[Node]:
    """A node and everything under it, in prefix order."""
    yield node
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from walk(argument)


def substitute(node: Node, replacements: dict[Node, Node]) -> Node:
    if node in replacements:
        return replacements[node]
    if isinstance(node, Call):
        return Call(node.op, tuple(substitute(argument, replacements) for argument in node.arguments))
    return node


def leaves(program: Program) -> list[Fact | Span]:
    """The facts and spans that a program and its changes point at."""
    roots = [program.answer, *(node for change in program.changes for node in change.nodes)]
    return [node for root in roots for node in walk(root) if isinstance(node, Fact | Span)]
