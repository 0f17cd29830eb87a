"""Ties the references of a typed program to a document's facts. `naming` goes the other way."""

from dataclasses import replace

from ..document.reports import AnyDocument
from ..language.expressions import Call, Node, Op, Quotation, Reference, map_leaves
from ..language.programs import Program, ProgramError
from .quotations import locate
from .references import candidates, look_up
from .sheet_cells import address_warnings, bind_switch


def bind(program: Program, document: AnyDocument) -> tuple[Program, list[str]]:
    """The program over facts, and warnings. Raises `ProgramError` for a name that is unknown or ambiguous."""
    warnings: dict[str, None] = {}

    def bound(leaf: Node, is_target: bool = False) -> Node:
        if isinstance(leaf, Quotation):
            return locate(leaf, document)
        if not isinstance(leaf, Reference):
            return leaf
        try:
            facts, is_group, passed_over = look_up(leaf.text, document)
        except ProgramError as error:
            raise ProgramError(str(error), leaf.offset) from None
        if passed_over:
            change = candidates(list(passed_over), document)
            warnings[f"[{leaf.text}] was read as the figure itself, not as its change: {change}."] = None
        if len(facts) > 1 and not is_group:
            options = candidates(facts, document)
            if len({(fact.value, fact.scale) for fact in facts}) > 1:
                raise ProgramError(f"this matches {len(facts)} different numbers: {options}", leaf.offset)
            taken = "all were changed" if is_target else "the first was read"
            warnings[f"[{leaf.text}] matches {len(facts)} equal numbers, and {taken}: {options}."] = None
        return Call(Op.CELLS, tuple(facts), leaf.offset) if is_group or (is_target and facts[1:]) else facts[0]

    answer = map_leaves(program.answer, bound)
    changes = tuple(
        bind_switch(change, document)
        or replace(
            change,
            target=map_leaves(change.target, lambda leaf: bound(leaf, is_target=True)),
            premise=change.premise and map_leaves(change.premise, bound),
        )
        for change in program.changes
    )
    result = replace(program, answer=answer, changes=changes)
    return result, [*warnings, *address_warnings(program, result)]
