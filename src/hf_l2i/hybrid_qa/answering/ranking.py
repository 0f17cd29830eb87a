"""Runs a parser's programs, and picks the answer that most of the probability agrees on."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from ..calculator.executor import Outcome, execute
from ..calculator.spreadsheet import CannotTell
from ..document.documents import Document
from ..document.facts import Fact
from ..document.reports import AnyDocument
from ..language.expressions import Node, Span
from ..language.programs import Change, NoSolution, Program, ProgramError
from ..parsers.parses import Candidate, Parse
from .score_doubts import doubts_of, is_idle

# Keeps the log-odds finite.
_LEAST = 1e-5
# The weight of a program whose changes do not reach its answer, since an assumption usually bears on its question.
_UNUSED_CHANGE = 0.5


class Calibration(Protocol):
    score_slope: float
    score_shift: float
    doubt_weights: dict[str, float] | None


class Odds(NamedTuple):
    """What a score is made of: the parser's own log-odds, and the `DOUBTS` by name."""

    log_odds: float
    doubts: Mapping[str, float]


@dataclass(frozen=True)
class Question:
    """
    Attributes:
        changes: The user's own, which take the place of any assumption in the text.
        excerpt: For a report, the part of it that the parser was given or, if that was all, that the answer reads.
    """

    text: str
    document: AnyDocument
    changes: tuple[Change, ...] | None = None
    recompute: bool = True
    excerpt: Document | None = None

    @property
    def seen(self) -> Document:
        return self.excerpt or self.document.parts[0]

    @cached_property
    def stems(self) -> frozenset[str]:
        """Its words, with what its short forms stand for."""
        return frozenset(word.stem for word in self.seen.vocabulary.read(self.text))


@dataclass(frozen=True)
class Prediction:
    """The best program that runs, if any.

    Attributes:
        probability: That of all the programs which give its answer.
        objection: Why it should not be given as the answer.
        passage: For a quotation, the probability of all that overlap it.
        readings: The best program for each answer, the likeliest first.
    """

    question: Question
    parse: Parse
    chosen: Candidate | None = None
    outcome: Outcome | None = None
    probability: float = 0.0
    objection: str | None = None
    passage: float = 0.0
    doubts: Mapping[str, float] = field(default_factory=dict)
    readings: tuple[Program, ...] = ()

    @property
    def program(self) -> Program | None:
        return self.chosen.program if self.chosen else None

    @property
    def odds(self) -> Odds:
        return Odds(_log_odds(self.probability), self.doubts)

    def score(self, calibration: Calibration) -> float:
        """The calibrated chance that the answer is right, wherever exactly a quotation should start and stop."""
        return calibrated(Odds(_log_odds(max(self.probability, self.passage)), self.doubts), calibration)


def calibrated(odds: Odds, calibration: Calibration) -> float:
    doubt = sum(weight * odds.doubts.get(name, 0) for name, weight in (calibration.doubt_weights or {}).items())
    return (1 + math.tanh((calibration.score_slope * odds.log_odds + calibration.score_shift + doubt) / 2)) / 2


def why_no_answer(error: ZeroDivisionError | NoSolution | CannotTell) -> str:
    if isinstance(error, ZeroDivisionError):
        return f"The answer is undefined, as it divides by zero: {error}."
    return f"There is no answer: {error}."


def choose(question: Question, parse: Parse) -> Prediction:
    objection = None
    agreeing: dict[object, list[tuple[Candidate, Outcome]]] = defaultdict(list)
    for candidate in parse.candidates:
        program = with_changes(candidate.program, question.changes, question.recompute)
        try:
            outcome = execute(program, question.document)
        except (ZeroDivisionError, NoSolution, CannotTell) as error:
            # The next best program would answer some other question.
            if not agreeing and not objection:
                objection = why_no_answer(error)
            continue
        except ProgramError:
            continue
        if parse.implicit or any(not isinstance(item, Fact) or item.source != "question" for item in outcome.evidence):
            agreeing[outcome.answer, outcome.scale].append((replace(candidate, program=program), outcome))
    groups = sorted(agreeing.values(), key=lambda group: -sum(c.probability * _weight(o) for c, o in group))
    probability, second, *_ = (*(min(1.0, sum(c.probability for c, _ in group)) for group in groups), 0.0, 0.0)
    if sum(chance for _, chance in parse.unbound) > probability:
        objection = parse.unbound[0][0]
    if sum(chance for _, chance in parse.absent) > probability:
        objection = f'The question names "{parse.absent[0][0]}", which was not found in the document.'
    if not groups:
        return Prediction(question, parse, objection=objection or "No way to answer from the document was found.")
    chosen, outcome = groups[0][0]
    passage = sum(c.probability for c in parse.candidates if _overlap(c.program.answer, chosen.program.answer))
    cell = next((item for item in outcome.evidence if isinstance(item, Fact) and item.row), None)
    if cell and not question.excerpt:
        question = replace(question, excerpt=question.document.part_of(cell))
    doubts = doubts_of(chosen, outcome, second / max(probability, _LEAST))
    readings = tuple(group[0][0].program for group in groups)
    return Prediction(question, parse, chosen, outcome, probability, objection, passage, doubts, readings)


def with_changes(program: Program, changes: tuple[Change, ...] | None, recompute: bool) -> Program:
    """The user's options become part of the program, so that it gives the same answer without them."""
    changes = program.changes if changes is None else changes
    return replace(program, changes=changes, recompute=(program.recompute and recompute) or not changes)


def _weight(outcome: Outcome) -> float:
    return _UNUSED_CHANGE if is_idle(outcome) else 1


def _overlap(one: Node, other: Node) -> bool:
    if not isinstance(one, Span) or not isinstance(other, Span):
        return False
    return one.source == other.source and one.start < other.end and other.start < one.end


def _log_odds(probability: float) -> float:
    probability = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(probability / (1 - probability))
