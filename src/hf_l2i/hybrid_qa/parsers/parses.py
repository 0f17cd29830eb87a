"""All that a parser gives for a question: scored programs, and what it noticed on the way."""

from dataclasses import dataclass, field

from ..language.programs import Program
from .sketches import Sketch


@dataclass(frozen=True)
class Candidate:
    """`warnings` say where the parser took a guess. `sketch` is what a network chose, for studying its heads."""

    program: Program
    probability: float
    warnings: tuple[str, ...] = ()
    sketch: Sketch | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Parse:
    """
    Attributes:
        candidates: The likeliest first.
        assumption: The ranges of the question's characters that state an assumption.
        absent: Words of the question that may name something which the document lacks, each with that chance.
        implicit: True for a model that can answer under an assumption only by reading its numbers in place of the
            document's.
        warnings: What holds for every candidate, such as how much of a long table was read.
    """

    candidates: tuple[Candidate, ...]
    assumption: tuple[tuple[int, int], ...] = ()
    absent: tuple[tuple[str, float], ...] = ()
    implicit: bool = False
    warnings: tuple[str, ...] = ()
