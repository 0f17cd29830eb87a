"""Which rows are the glossary's lines, such as revenue."""

from contextlib import suppress
from functools import cache

from ...calculator.resolving import Resolver
from ...document.facts import Fact
from ...document.reports import AnyDocument, Report, per_document
from ...document.synonyms import without_asides
from ...language.expressions import Op, facts_in, is_call
from ...language.glossary import Glossary, Term, built_in_glossary
from ...language.programs import ProgramError
from .items import Item, outline_of


def term_of(label: str, row: Item, glossary: Glossary) -> Term | None:
    """The line or measure that a row is, by its label or its tag."""
    tag = row.facts[0].tag if row.facts and label == row.label else None
    concept = tag.concept.partition(":")[2] if tag and not tag.dimensions else ""
    found = glossary.get(label) or glossary.get(without_asides(label))
    return found or _other_names().get(concept) or _other_names().get(label.lower())


def statement_rows(term: Term, document: AnyDocument) -> list[Item]:
    """Those that the calculator takes for a built-in line. A 10-Q may have a statement for each length of period."""
    if not isinstance(document, Report) or not term.statement:
        return []
    name, known = term.names[0], _found_rows(document)
    if name not in known:
        known[name], resolver = [], Resolver(document, built_in_glossary())
        for part in (part for part in document.parts if document.statements.get(part.number) == term.statement):
            with suppress(ProgramError):
                node = resolver.in_tables(f"{name}, *", [part])
                cells = facts_in(node) if node and (isinstance(node, Fact) or is_call(node, Op.CELLS)) else []
                rows = {outline_of(document).places[cell][0] for cell in cells}
                known[name] += rows if len(rows) == 1 else ()
    return known[name]


@per_document
def _found_rows(document: AnyDocument) -> dict[str, list[Item]]:
    return {}


@cache
def _other_names() -> dict[str, Term]:
    return {name: term for term in built_in_glossary().terms.values() for name in (*term.labels, *term.concepts)}
