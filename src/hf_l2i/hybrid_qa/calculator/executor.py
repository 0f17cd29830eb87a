"""Runs a program on the imagined document, in `Decimal`. The network never computes a number."""

from dataclasses import dataclass
from decimal import Decimal

from ..document.documents import Document
from ..document.facts import Fact
from ..language.programs import Call, Program, ProgramError, Span
from .changes import AppliedChange
from .dimensions import Dimension, dimension
from .groups import operands
from .imagining import imagine
from .world import HUNDRED, TEXTUAL, World, rounded


@dataclass(frozen=True)
class Outcome:
    """What a program gave: a rounded number with its formula, or strings."""

    answer: Decimal | tuple[str, ...]
    scale: str
    formula: str | None
    changes: tuple[AppliedChange, ...]
    evidence: tuple[Fact | Span, ...]
    warnings: tuple[str, ...]
    unrounded: Decimal | None = None
    named_formula: str | None = None


def execute(program: Program, document: Document, recompute: bool = True) -> Outcome:
    """Apply the changes, `recompute` what follows, then answer. Raises `ZeroDivisionError` or `ProgramError`."""
    if program.absent:
        raise ProgramError("it names something that the document lacks")
    world = World(document)
    changes = imagine(world, program.changes, recompute)
    world.evidence.clear()
    world.magnitudes = program.magnitudes
    node = program.answer
    if isinstance(node, Span) or (isinstance(node, Call) and node.op in TEXTUAL):
        texts = tuple(world.texts(node))
        return Outcome(texts, program.scale, None, changes, tuple(world.evidence), tuple(world.warnings))
    facts = [fact for fact in operands(node, document) if fact.scale != "percent"]
    world.reference = max(facts, key=lambda fact: (fact.scale == program.scale != "", bool(fact.row)), default=None)
    term = world.number(node)
    scale = world.scale_of(node, program.scale, facts)
    if scale == "percent" and dimension(node) == Dimension.FRACTION:
        term *= HUNDRED
    answer = rounded(term.value, [item for item in world.evidence if isinstance(item, Fact)], changes)
    return Outcome(
        answer,
        scale,
        term.formula,
        changes,
        tuple(world.evidence),
        tuple(world.warnings),
        term.value,
        term.named_formula,
    )
