"""The features of an item that no question changes. A document's are worked out once."""

import math

import numpy as np

from ...document.facts import Fact
from ...document.quantities import is_year
from ...document.reports import AnyDocument, Report, per_document
from ...relations.flow import flow_of
from ...relations.peers import is_derived, is_total
from ..decoding.columns import Floats
from .encoding import OutlineEncoding
from .feature_names import OWN_FEATURES
from .glossary_lines import term_of
from .items import Item, Kind, Outline

_PLACES = {name: index for index, name in enumerate(OWN_FEATURES.names)}


def own_features(encoding: OutlineEncoding) -> Floats:
    """[items, OWN_FEATURES]"""
    known, features = _known(encoding.document), np.zeros((len(encoding.items), len(OWN_FEATURES)), np.float32)
    for index, item in enumerate(encoding.items):
        if item in known:
            features[index] = known[item]
            continue
        for name, value in _described(item, encoding).items():
            if name in _PLACES:
                features[index, _PLACES[name]] = value
        if item.kind < Kind.TEXT_NUMBER:
            known[item] = features[index].copy()
    return features


@per_document
def _known(document: AnyDocument) -> dict[Item, Floats]:
    return {}


def _described(item: Item, encoding: OutlineEncoding) -> dict[str, float]:
    document, facts = encoding.document, item.facts
    features: dict[str, float] = {f"kind.{item.kind.name.lower()}": 1, "has_no_label": not item.label}
    for fact in facts:
        for name in (f"scale.{fact.scale}", f"unit.{fact.kind}"):
            features[name] = features.get(name, 0) + 1 / len(facts)
    if facts:
        features["is_negative"] = sum(fact.value < 0 for fact in facts) / len(facts)
        features["has_currency"] = any(fact.currency for fact in facts)
        features["is_in_points"] = facts[0].in_points
    if item.period:
        features |= {"has_period": 1, f"months.{item.period.months}": 1}
    if isinstance(document, Report) and item.table and (kind := document.statements.get(item.table.number)):
        features[f"statement.{kind}" if f"statement.{kind}" in _PLACES else "statement.other"] = 1
    if item.kind == Kind.NUMBER:
        features |= {"is_spelled_out": facts[0].text.isalpha(), "is_year": is_year(facts[0].text)}
    elif item.kind == Kind.ROW:
        features |= _of_row(item, encoding.outline) | {
            "is_glossary_line": bool(term_of(item.label, item, encoding.glossary))
        }
    elif item.kind == Kind.COLUMN:
        features |= _of_column(item, encoding.outline)
    return features


def _of_row(row: Item, outline: Outline) -> dict[str, float]:
    assert row.table
    flow = flow_of(row.table)
    own = [relation for fact in row.facts for relation in flow.relations.get(fact, ()) if not relation.across]
    largest = max((abs(fact.value) for fact in row.table.cells), default=0)
    size = max((abs(fact.value) for fact in row.facts), default=0)
    return _among(row, [other for other in outline.rows if other.table is row.table]) | {
        "has_no_number": not row.facts,
        "is_total": any(is_total(fact, row.table) for fact in row.facts),
        "is_computed": bool(own),
        "feeds_another": bool(outline.reached_from(row)),
        "size": math.sqrt(size / largest) if largest else 0,
    }


def _of_column(column: Item, outline: Outline) -> dict[str, float]:
    assert column.table
    first: Fact = column.facts[0]
    peers = {outline.places[fact][1]: None for fact in sorted(column.table.cells, key=lambda fact: fact.column or 0)}
    return _among(column, list(peers)) | {
        "is_total": first.in_total_column,
        "is_derived": is_derived(first, column.table),
    }


def _among(item: Item, peers: list[Item]) -> dict[str, float]:
    place = peers.index(item)
    features = {"is_first": place == 0, "is_last": place == len(peers) - 1, "position": place / len(peers)}
    ends = sorted({other.period.order[:2] for other in peers if other.period})
    if item.period and len(ends) > 1:
        own = item.period.order[:2]
        features |= {"is_latest": own == ends[-1], "precedes_latest": own == ends[-2], "is_earliest": own == ends[0]}
    return features
