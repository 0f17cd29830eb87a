"""Lets a question use the terms of a user's glossary with a model of the cells grammar, which cannot point at them.

The model is given a row's label in place of each. For a measure that row only stands in, and the measure then takes its
place in the model's program.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ..calculator.references import look_up
from ..calculator.resolving import Resolver
from ..document.facts import Fact
from ..document.reports import AnyDocument
from ..document.sources import Source
from ..document.synonyms import label_terms, terms
from ..language.expressions import Call, Node, Op, Reference, facts_in, map_leaves
from ..language.glossary import Glossary
from ..language.parsing import parse_program
from ..language.printing import print_program
from ..language.programs import ProgramError
from .calculating import calculate
from .results import no_answer


@dataclass
class Rewording:
    """`stand_ins` has, for each measure in the question, a cell of the row that the model reads in its place."""

    as_asked: str
    question: str
    source: Source
    glossary: Glossary
    stand_ins: dict[str, Fact] = field(default_factory=dict)

    def restored(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The result of the model's program, with the measures put back."""
        if not self.stand_ins:
            return fields
        if fields["answer"] is None:
            return no_answer(fields["warnings"])
        program = parse_program(fields["program"])
        swapped = program.mapped(lambda node: map_leaves(node, self._measure))
        if swapped.changes != program.changes or swapped.answer == program.answer:
            name = next(iter(self.stand_ins))
            return no_answer([f'The model could not place "{name}" in the question; a program can name it anywhere.'])
        # The model's guess at the unit was for the row that stood in.
        unit = swapped.unit if swapped.unit and swapped.unit.converts else None
        try:
            result = calculate(self.source, print_program(replace(swapped, unit=unit)), glossary=self.glossary)
        except ValueError as error:
            return no_answer([str(error)])
        return dict(result) | {"score": fields["score"] if result["answer"] is not None else 0.0}

    def _measure(self, leaf: Node) -> Node:
        if not isinstance(leaf, Reference):
            return leaf
        cells = look_up(leaf.text, self.source.document).facts
        for name, own in self.stand_ins.items():
            if all((cell.table, cell.row_index) == (own.table, own.row_index) for cell in cells):
                return Reference(f"{name}, {leaf.text.partition(f'{own.row_label}, ')[2] or cells[0].column_label}")
        return leaf


def reword(question: str, source: Source, glossary: Glossary) -> Rewording:
    rewording = Rewording(question, question, source, glossary)
    for name in glossary.own_names:
        mention = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
        if not mention.search(rewording.question) or not (node := _line(name, source.document, glossary)):
            continue
        cells = facts_in(node)
        if not (isinstance(node, Call) and node.op == Op.CELLS):
            rest = terms(mention.sub("", rewording.question))
            # A row that the question names for its own sake could not be told from the measure.
            others = (cell for cell in source.document.part_of(cells[0]).cells if cell.scale == cells[0].scale)
            cells = [cell for cell in (*cells, *others) if cell.row_label and not label_terms(cell.row_label) <= rest]
            if not cells:
                raise ValueError(f'The model cannot read "{name}" in this question; a program can name it anywhere.')
            rewording.stand_ins[name] = cells[0]
        rewording.question = cells[0].row_label.join(mention.split(rewording.question))
    return rewording


def _line(name: str, document: AnyDocument, glossary: Glossary) -> Node | None:
    """In all its periods. None if the document lacks its cells."""
    resolver = Resolver(document, glossary)
    with suppress(ProgramError):
        node = resolver.in_statements(f"{name}, *") or resolver.anywhere(f"{name}, *")
        return node if node and facts_in(node) else None
    return None
