"""What a fact rests on in its own table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.relations.flow import flow_of
from hf_l2i.hybrid_qa.relations.relation import Relation

from .running import Bound


def facts_named(bases: Sequence[Bound]) -> list[Fact]:
    return list(dict.fromkeys(node for base in bases for node in base.program.nodes() if isinstance(node, Fact)))


def relations_of(fact: Fact, document: AnyDocument) -> Sequence[Relation]:
    return flow_of(document.part_of(fact)).relations.get(fact, ()) if fact.row else ()


def upstream(facts: Iterable[Fact], document: AnyDocument) -> set[Fact]:
    by_table = defaultdict(list)
    for fact in facts:
        if fact.row:
            by_table[document.part_of(fact)].append(fact)
    return {source for part, cells in by_table.items() for source in flow_of(part).upstream(cells)}


def place_in_document(fact: Fact) -> tuple[int, ...]:
    """Sorts facts a table and a column at a time, with the numbers of the text last."""
    return not fact.row, fact.table, fact.column or 0, fact.row_index or 0, fact.paragraph or 0, fact.start
