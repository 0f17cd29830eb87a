"""The facts that a part of a program names."""

from ..document.documents import Document
from ..document.facts import Fact
from ..language.programs import GROUPS, Call, Node, Op, ProgramError, walk
from ..relations.peers import column_of, row_of, section_of


def members(node: Node, document: Document) -> list[Node]:
    """The cells that a group names; any other node stands for itself."""
    if not isinstance(node, Call) or node.op not in GROUPS:
        return [node]
    anchor = node.arguments[0]
    if not isinstance(anchor, Fact) or anchor.source != "table":
        raise ProgramError(f"{node.op} needs a cell")
    group = {Op.ROW: row_of, Op.COLUMN: column_of, Op.SECTION: section_of}[node.op]
    return list(group(anchor, document))


def operands(node: Node, document: Document) -> list[Fact]:
    """The document's facts that a node reads, each once."""
    found = (member for part in walk(node) for member in members(part, document))
    return list(dict.fromkeys(fact for fact in found if isinstance(fact, Fact) and fact.source != "question"))
