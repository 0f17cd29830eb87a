"""What a fact rests on: through a workbook's own formulas, or else through the relations of its table."""

from collections.abc import Iterable, Sequence

from hf_l2i.hybrid_qa.calculator.sheet_cells import fact_at
from hf_l2i.hybrid_qa.calculator.spreadsheet import Formula, with_formulas
from hf_l2i.hybrid_qa.document.addresses import AddressIndex, Area
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.reports import AnyDocument, per_document
from hf_l2i.hybrid_qa.relations.flow import flow_of
from hf_l2i.hybrid_qa.relations.relation import Relation

from .running import Bound


def facts_named(bases: Sequence[Bound]) -> list[Fact]:
    return list(dict.fromkeys(node for base in bases for node in base.program.nodes() if isinstance(node, Fact)))


def own_formula(fact: Fact, document: AnyDocument) -> Formula | None:
    spreadsheet = with_formulas(document)
    return spreadsheet.formulas().get(fact.address) if spreadsheet and fact.address else None


def filled_cells(area: Area, document: AnyDocument) -> list[Fact]:
    return [fact_at(cell, document) for cell in _filled(document).within(area)]


def relations_of(fact: Fact, document: AnyDocument) -> Sequence[Relation]:
    if not fact.row or own_formula(fact, document):
        return ()
    return flow_of(document.part_of(fact)).relations.get(fact, ())


def is_input(fact: Fact, document: AnyDocument) -> bool:
    return not (own_formula(fact, document) or relations_of(fact, document))


def parts_of(fact: Fact, document: AnyDocument) -> list[Fact]:
    """The facts that its formula or its relations read, less a workbook's empty cells."""
    if formula := own_formula(fact, document):
        areas = (read if isinstance(read, Area) else Area(read, read) for read in formula.reads)
        return [cell for area in areas for cell in filled_cells(area, document)]
    return [operand for relation in relations_of(fact, document) for operand in relation.operands]


def upstream(facts: Iterable[Fact], document: AnyDocument) -> set[Fact]:
    found: set[Fact] = set()
    new = set(facts)
    while new := {part for fact in new for part in parts_of(fact, document)} - found:
        found |= new
    return found


def place_in_document(fact: Fact) -> tuple[object, ...]:
    """Sorts facts a table and a column at a time, with the numbers of the text last."""
    if fact.address:
        return 0, fact.address.sheet, fact.address.column, fact.address.row
    return 1, not fact.row, fact.table, fact.column or 0, fact.row_index or 0, fact.paragraph or 0, fact.start


@per_document
def _filled(document: AnyDocument) -> AddressIndex:
    spreadsheet = with_formulas(document)
    assert spreadsheet
    saved = (item for title in spreadsheet.titles for item in spreadsheet.saved(title).items())
    return AddressIndex([*(cell for cell, own in saved if own.value is not None), *spreadsheet.formulas()])
