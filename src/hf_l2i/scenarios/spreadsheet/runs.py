"""A case run for a sheet, and the facts that the sheet needs."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from hf_l2i.hybrid_qa.calculator.executor import Outcome
from hf_l2i.hybrid_qa.calculator.sheet_cells import SheetCell, TextCell
from hf_l2i.hybrid_qa.calculator.spreadsheet import with_formulas
from hf_l2i.hybrid_qa.calculator.world import AppliedChange
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Op, Operand, Quotation, walk
from hf_l2i.hybrid_qa.language.programs import Program, ProgramError
from hf_l2i.hybrid_qa.relations.relation import Relation
from hf_l2i.hybrid_qa.relations.repeats import repeats_of

from ..dependencies import is_input, place_in_document, upstream
from ..running import Runner
from .relocating import is_plain_text


@dataclass(frozen=True)
class Run:
    """A case's program for each output, with its outcome if it has one.

    Attributes:
        states: The runs that show the case's figures. That of a goal seek is without its solution.
    """

    name: str
    programs: Sequence[Program]
    outcomes: Sequence[Outcome | None]
    states: Sequence[tuple[Program, Outcome]]

    @classmethod
    def of(cls, name: str, programs: Sequence[Program], runner: Runner) -> "Run":
        outcomes, states = [attempt(runner, program) for program in programs], []
        for program, outcome in zip(programs, outcomes, strict=True):
            if isinstance(program.answer, Call) and program.answer.op == Op.SOLVE:
                program = replace(program, answer=program.answer.arguments[1], unit=None)
                outcome = attempt(runner, program)
            states += [(program, outcome)] if outcome else []
        return cls(name, programs, outcomes, states)

    @property
    def leading(self) -> tuple[Program, Outcome] | None:
        return self.states[0] if self.states else None

    @cached_property
    def changes(self) -> dict[Fact, AppliedChange]:
        """An outcome from a workbook has only the cells that its own answer needs."""
        return {change.fact: change for _, outcome in reversed(self.states) for change in outcome.changes}

    @cached_property
    def assumed(self) -> set[Fact]:
        return {fact for fact, change in self.changes.items() if change.cause == "assumed"}

    @cached_property
    def switches(self) -> dict[Node, str]:
        """The texts that it sets in a workbook's cells."""
        changes = self.leading[0].changes if self.leading else ()
        return {change.target: change.premise.text for change in changes if isinstance(change.premise, Quotation)}

    def value(self, fact: Fact) -> Decimal:
        return self.changes[fact].new if fact in self.changes else fact.value


def attempt(runner: Runner, program: Program) -> Outcome | None:
    with suppress(ZeroDivisionError, ProgramError):
        return runner.execute(program)
    return None


def facts_needed(runs: Sequence[Run], document: AnyDocument) -> list[Fact]:
    """Those that are read or assumed, those that move in the same tables, and all that these rest on."""
    outcomes = [outcome for run in runs for _, outcome in run.states]
    changes = [change for run in runs for change in run.changes.values()]
    facts = {item for outcome in outcomes for item in outcome.evidence if isinstance(item, Fact)}
    facts |= {change.fact for change in changes if change.cause == "assumed"}
    tables = {fact.table for fact in facts if fact.row}
    new = facts | {change.fact for change in changes if change.fact.row and change.fact.table in tables}
    while new:
        facts |= new
        workings = (change.working for change in changes if change.fact in new)
        new = (upstream(new, document) | operands_of(workings)) - facts
    kept = (fact for fact in facts if not isinstance(fact, TextCell) or is_plain_text(fact, document))
    return sorted(kept, key=place_in_document)


def operands_of(workings: Iterable[Node]) -> set[Fact]:
    return {node.fact for working in workings for node in walk(working) if isinstance(node, Operand) and node.fact}


def copies_among(facts: Sequence[Fact], document: AnyDocument) -> Mapping[Fact, Relation]:
    """A figure that stands in several places is an input in only one, or in none if a formula gives it."""
    inputs = {fact for fact in facts if is_input(fact, document)}
    copies: dict[Fact, Relation] = {}
    # A workbook's formulas say themselves which of its cells are linked.
    if len({(fact.source, fact.table) for fact in facts}) > 1 and not with_formulas(document):
        for fact in sorted(facts, key=lambda fact: fact in inputs):
            if fact not in copies and not isinstance(fact, SheetCell):
                inputs.discard(fact)
                repeats = repeats_of(document).of(fact)
                copies |= {own.result: own for own in repeats if own.result in inputs and own.result not in copies}
    return copies
