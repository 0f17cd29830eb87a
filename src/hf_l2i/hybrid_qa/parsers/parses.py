"""All that a parser gives for a question: scored programs, and what it noticed on the way."""

from dataclasses import dataclass, field

from ..language.programs import Program
from .sketches import Sketch


@dataclass(frozen=True)
class Leftovers:
    """The parts of a question that a program does not account for.

    Attributes:
        labels: Words that name some other row or column.
        unknown: Words that neither the document nor the model's training has.
        names: Those of `labels` that are rare or in capitals, such as a segment's or a customer's name.
        passed_over: Labels that the question has word for word, where the program takes a row with a like label.
        unnamed_rows: How many of the program's rows share no word with the question.
    """

    numbers: tuple[str, ...] = ()
    periods: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    unnamed_rows: int = 0


@dataclass(frozen=True)
class Candidate:
    """
    Attributes:
        warnings: Where the parser took a guess.
        sketch: What a network chose, for studying its heads.
        leftovers: None from a parser that does not keep track of them.
        names_period: Whether the program asks the calculator for a period, which no column need have.
    """

    program: Program
    probability: float
    warnings: tuple[str, ...] = ()
    sketch: Sketch | None = field(default=None, compare=False)
    leftovers: Leftovers | None = None
    names_period: bool = False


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
        unbound: Why a program names nothing in the document, each with that program's chance.
    """

    candidates: tuple[Candidate, ...]
    assumption: tuple[tuple[int, int], ...] = ()
    absent: tuple[tuple[str, float], ...] = ()
    implicit: bool = False
    warnings: tuple[str, ...] = ()
    unbound: tuple[tuple[str, float], ...] = ()
