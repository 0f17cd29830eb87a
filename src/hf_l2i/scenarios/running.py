"""Runs each output under each case, with the calculator's own functions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from hf_l2i.hybrid_qa.answering.ranking import why_no_answer, with_changes
from hf_l2i.hybrid_qa.answering.results import answered
from hf_l2i.hybrid_qa.calculator.binding import bind
from hf_l2i.hybrid_qa.calculator.executor import Outcome, execute
from hf_l2i.hybrid_qa.calculator.extending import extended
from hf_l2i.hybrid_qa.document.sources import Source
from hf_l2i.hybrid_qa.language.expressions import ADDITIONS
from hf_l2i.hybrid_qa.language.glossary import Glossary
from hf_l2i.hybrid_qa.language.parsing import explain, parse_program
from hf_l2i.hybrid_qa.language.programs import NoSolution, Program, ProgramError

from .plans import Output
from .program_texts import program_of
from .sweeps import Step, Sweep

# The calculator says this of one answer, but a case need not move every output.
NO_EFFECT = "The assumption does not affect the answer."


@dataclass(frozen=True)
class Bound:
    """A program over a document's facts, with the warnings from looking them up."""

    program: Program
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """
    Attributes:
        programs: One for each output, or none if the model declined the case.
        read_as: Its changes in the language.
        steps: In a sweep, its value of each input. In a ranking, its input and its change.
        read_by: "local" or "chat", for a case in words that a `ChatParser` read.
    """

    name: str
    programs: tuple[Bound, ...]
    read_as: str | None
    steps: tuple[str, ...] = ()
    score: float | None = 1.0
    warnings: tuple[str, ...] = ()
    read_by: str | None = None


@dataclass(frozen=True)
class Figure:
    """One output in one case. `answer` is None if there is none, and then `warnings` says why."""

    answer: float | list[str] | None = None
    unrounded: Decimal | None = None
    scale: str = ""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Runner:
    source: Source
    recompute: bool = True
    glossary: Glossary | None = None

    def grown(self, programs: Iterable[Program]) -> "Runner":
        """On the document with the lines and the period that these programs add."""
        added = {tuple(change for change in program.changes if change.op in ADDITIONS) for program in programs}
        longest = max(added, key=len, default=())
        if any(own != longest[: len(own)] for own in added):
            raise ValueError("The cases or outputs add different lines or periods; assume those for all of them.")
        return replace(self, source=replace(self.source, document=extended(self.source.document, longest)))

    def bind(self, text: str, place: str) -> Bound:
        """`place` says where the text came from, for a message."""
        with _explaining(text, place):
            program, warnings = bind(parse_program(text), self.source.document, self.glossary)
        return Bound(with_changes(program, None, self.recompute), tuple(warnings))

    def execute(self, program: Program) -> Outcome:
        """Raises `ZeroDivisionError` or `ProgramError`."""
        return execute(program, self.source.document)

    def figure(self, bound: Bound) -> Figure:
        outcome = self._attempt(bound)
        return outcome if isinstance(outcome, Figure) else _figure(outcome, self._warnings(bound, outcome))

    def swept_figures(self, cases: Sequence[Case], output: int) -> Iterator[Figure]:
        """Each case's own figure. Checking an answer costs more than finding it, so cases share those warnings.

        They are worked out for the first two cases of each kind, which moves and reads the same cells.
        """
        samples: dict[object, list[tuple[str, list[str]]]] = defaultdict(list)
        found: list[tuple[Figure, list[tuple[str, list[str]]]]] = []
        for case in cases:
            bound = case.programs[output]
            if isinstance(outcome := self._attempt(bound), Figure):
                found.append((outcome, []))
                continue
            moved = tuple((change.fact, change.moves) for change in outcome.changes)
            if len(kind := samples[moved, outcome.evidence, bound.warnings]) < 2:
                checks = [text for text in self._warnings(bound, outcome) if text not in (*outcome.warnings, NO_EFFECT)]
                kind.append((case.name, checks))
            found.append((_figure(outcome, outcome.warnings), kind))
        for figure, kind in found:
            yield replace(figure, warnings=(*figure.warnings, *_shared(kind))) if kind else figure

    def _attempt(self, bound: Bound) -> Outcome | Figure:
        """The outcome, or a figure that says why there is none."""
        try:
            return self.execute(bound.program)
        except ZeroDivisionError as error:
            return Figure(warnings=(*bound.warnings, why_no_answer(error)))
        except ProgramError as error:
            return Figure(warnings=(*bound.warnings, f"There is no answer: {error}."))

    def _warnings(self, bound: Bound, outcome: Outcome) -> list[str]:
        """All those that `calculate` gives."""
        return answered(bound.program, outcome, self.source.document, 1.0, bound.warnings)["warnings"]

    def base(self, output: Output) -> Bound:
        """An output that cannot be run even without a case is a mistake, unless it merely has no answer."""
        text, place = program_of(output.asked, output.changes), f'the output "{output.name or output.asked}"'
        bound = self.bind(text, place)
        with _explaining(text, place), suppress(ZeroDivisionError, NoSolution):
            self.execute(bound.program)
        return bound

    def case(self, name: str, changes: str, outputs: Sequence[Output]) -> Case:
        texts = [program_of(output.asked, output.changes, changes) for output in outputs]
        return Case(name, tuple(self.bind(text, f'the case "{name}"') for text in texts), changes)

    def swept(self, sweeps: Sequence[Sweep], outputs: Sequence[Output]) -> Iterator[Case]:
        """Every combination of steps, the last sweep's varying fastest. Numbers are put into a program bound once."""
        templates: dict[tuple[str | None, ...], Case] = {}
        for steps in product(*(sweep.steps for sweep in sweeps)):
            changes = "; ".join(sweep.change(step) for sweep, step in zip(sweeps, steps, strict=True))
            key = tuple(None if step.number else step.text for step in steps)
            if key not in templates:
                templates[key] = self.case(changes, changes, outputs)
                if len({own.target for own in templates[key].programs[0].program.changes[-len(steps) :]}) < len(steps):
                    raise ValueError("Both sweeps change the same cell.")
            programs = tuple(_with_numbers(bound, steps) for bound in templates[key].programs)
            yield Case(changes, programs, changes, tuple(step.text for step in steps))


def _shared(samples: Sequence[tuple[str, list[str]]]) -> list[str]:
    """The first case's warnings. One that the second lacks has figures in it, so it names its case."""
    (name, first), (_, second) = samples[0], samples[-1]
    return [text if text in second else f"{text} (The figures are for {name}.)" for text in first]


def _figure(outcome: Outcome, warnings: Sequence[str]) -> Figure:
    answer = float(outcome.answer) if isinstance(outcome.answer, Decimal) else list(outcome.answer)
    return Figure(answer, outcome.unrounded, outcome.scale, tuple(warnings))


def _with_numbers(bound: Bound, steps: Sequence[Step]) -> Bound:
    """The swept changes are a program's last."""
    kept, swept = bound.program.changes[: -len(steps)], bound.program.changes[-len(steps) :]
    changes = (replace(c, premise=step.number) if step.number else c for c, step in zip(swept, steps, strict=True))
    return Bound(replace(bound.program, changes=(*kept, *changes)), bound.warnings)


@contextmanager
def _explaining(text: str, place: str) -> Iterator[None]:
    try:
        yield
    except ProgramError as error:
        raise ValueError(f'In {place}, run as "{text}": {explain(error, text)}') from None
