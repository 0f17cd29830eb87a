"""Sketches: what the networks choose, and what their labels hold. `translating` turns one into a program.

A sketch is built of the language's own tree, with the shorthand that the networks were trained on: the question's
numbers are facts, a group is named by one of its cells, and the scale is only a guess.
"""

from dataclasses import dataclass
from enum import StrEnum

from ..document.documents import Document
from ..document.facts import Fact
from ..language.expressions import Call, Node, Op, Span, constant, walk
from ..language.programs import ProgramError
from ..relations.peers import column_of, row_of, section_of


class SketchOp(StrEnum):
    # The cells that compare with one cell.
    ROW = "ROW"
    COLUMN = "COLUMN"
    SECTION = "SECTION"
    # The deriving operators of the paper's appendix B that the language writes in other ways.
    PERCENT_INC = "PERCENT_INC"
    PERCENT_DEC = "PERCENT_DEC"
    SWAP_MIN_NUM = "SWAP_MIN_NUM"


_PEERS = {SketchOp.ROW: row_of, SketchOp.COLUMN: column_of, SketchOp.SECTION: section_of}
GROUPS: tuple[StrEnum, ...] = tuple(_PEERS)
# Saved models depend on the order of both.
DERIVING_OPERATORS: tuple[StrEnum, ...] = (
    *(Op.SWAP, Op.ADD, Op.MINUS, Op.MULTIPLY, Op.DIVISION),
    *(SketchOp.PERCENT_INC, SketchOp.PERCENT_DEC, SketchOp.SWAP_MIN_NUM),
)
# Numbers that a question implies without writing them: "doubled", "per quarter", "over five years".
CONSTANTS = tuple(map(constant, (0, 1, 2, 3, 4, 5, 10, 12, 100, 365, 1000)))


@dataclass(frozen=True)
class Intervention:
    """Deriving operators applied to `target` in turn, each to the result of the last.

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
class Sketch:
    """`magnitudes` drops the facts' signs, as when a question compares costs that are shown in parentheses.

    `absent` quotes the question's words for something that the document lacks. Such a sketch has no program.
    """

    answer: Node
    scale: str = ""
    magnitudes: bool = False
    changes: tuple[Intervention, ...] = ()
    absent: Span | None = None


@dataclass(frozen=True)
class ScoredSketch:
    sketch: Sketch
    probability: float


def leaves(sketch: Sketch) -> list[Fact | Span]:
    """The facts and spans that a sketch and its changes point at."""
    roots = [sketch.answer, *(node for change in sketch.changes for node in change.nodes)]
    return [node for root in roots for node in walk(root) if isinstance(node, Fact | Span)]


def members(node: Node, document: Document) -> list[Node]:
    """The cells that a group names; any other node stands for itself."""
    if not isinstance(node, Call) or node.op not in GROUPS:
        return [node]
    anchor = node.arguments[0]
    if not isinstance(anchor, Fact) or anchor.source != "table":
        raise ProgramError(f"{node.op} needs a cell")
    return list(_PEERS[SketchOp(node.op)](anchor, document))


def operands(node: Node, document: Document) -> list[Fact]:
    """The document's facts that a node reads, each once."""
    found = (member for part in walk(node) for member in members(part, document))
    return list(dict.fromkeys(fact for fact in found if isinstance(fact, Fact) and fact.source != "question"))
