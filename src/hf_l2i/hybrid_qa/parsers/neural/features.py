"""What string matching already knows, handed to the network so that it need not learn it."""

import math
from bisect import bisect_left
from collections import defaultdict
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...document.facts import Fact
from ...document.quantities import SCALES, is_year
from ...document.words import content_words, coverage, phrase_of, stems, years
from ...relations.flow import flow_of
from ..decoding.columns import Floats
from ..encoding.layout import Role
from ..encoding.tokens import Encoding
from .feature_names import (
    COLUMN,
    COLUMN_MATCH,
    FACT_FEATURES,
    LINKS,
    MATCHED_ROLES,
    OWN,
    ROW,
    ROW_MATCH,
    SECTION,
    TOKEN_FEATURES,
)

_OCCURS_IN = {role: TOKEN_FEATURES[f"occurs_in.{role.name.lower()}"] for role in MATCHED_ROLES}
# The characters on either side of a number in a sentence that stand in for its row label.
_NEARBY = 60


# A source, with the range of its characters.
_Stretch = tuple[str, int, float]


class _Labels(NamedTuple):
    row: str
    column: str
    section: str


def token_features(encoding: Encoding) -> Floats:
    """[tokens, TOKEN_FEATURES]: a token's role, and where else its word occurs."""
    features = np.zeros((len(encoding.tokens), len(TOKEN_FEATURES)), np.float32)
    words_by_role: dict[Role, frozenset[str]] = defaultdict(frozenset)
    segments = dict.fromkeys(token.segment for token in encoding.tokens)
    for segment in segments:
        words_by_role[segment.role] |= stems(segment.text)
    asked = encoding.asked
    for segment in segments:
        positions = encoding.positions(segment.source, segment.offset, segment.offset + len(segment.text))
        features[_run(positions[:1]), TOKEN_FEATURES["starts_segment"]] = 1
        if segment.role != Role.QUESTION:
            features[_run(positions), TOKEN_FEATURES["share_of_segment_asked"]] = coverage(segment.text, asked)
        for word in encoding.words if segment.role == Role.QUESTION else content_words(segment.text):
            meaningful = segment.role != Role.SENTENCE and word.stem.isalpha()
            if not meaningful and word.stem not in asked:
                continue
            matched = encoding.positions(segment.source, segment.offset + word.start, segment.offset + word.end)
            # A word's later pieces, such as "##ing", mean little alone.
            features[_run(matched[:1]), TOKEN_FEATURES["has_meaning"]] = meaningful
            if segment.role == Role.QUESTION:
                for role, column in _OCCURS_IN.items():
                    if word.stem in words_by_role[role]:
                        features[_run(matched), column] = 1
            elif word.stem in asked:
                features[_run(matched), TOKEN_FEATURES["is_asked"]] = 1
    roles = features[:, TOKEN_FEATURES["role"]]
    roles[np.arange(len(features)), [token.segment.role for token in encoding.tokens]] = 1
    return features


def fact_links(encoding: Encoding) -> Floats:
    """[facts, LINKS, tokens]: the weights that tie each fact to its tokens and to the question's words."""
    links = np.zeros((len(encoding.facts), LINKS, len(encoding.tokens)), np.float32)
    asked = [(word.stem, encoding.positions("q", word.start, word.end)) for word in encoding.words]
    matches: dict[str, Floats] = {}

    def match(label: str) -> Floats:
        # Each shared word weighs one over the label's length, so that a sum over tokens is a share of the label.
        if label not in matches:
            matches[label] = np.zeros(len(encoding.tokens), np.float32)
            for stem, positions in asked:
                if stem in stems(label) and positions:
                    matches[label][positions] += 1 / len(stems(label)) / len(positions)
        return matches[label]

    @cache
    def pooling(stretches: tuple[_Stretch, ...]) -> Floats:
        weights = np.zeros(len(encoding.tokens), np.float32)
        positions = [position for stretch in stretches for position in encoding.positions(*stretch)]
        weights[positions] = 1 / max(1, len(positions))
        return weights

    for index, fact in enumerate(encoding.facts):
        for link, stretches in _pooled(fact).items():
            links[index, link] = pooling(stretches)
    if labels := [labels_of(encoding, fact) for fact in encoding.facts]:
        rows, columns, sections = (np.array(list(map(match, own))) for own in zip(*labels, strict=True))
        links[:, ROW_MATCH], links[:, COLUMN_MATCH] = np.maximum(rows, sections / 2), columns
    return links


def fact_features(encoding: Encoding) -> Floats:
    """[facts, FACT_FEATURES]: how well a fact's labels and period match the question, and what kind of number it is."""
    facts, flow = encoding.facts, flow_of(encoding.document)
    if not facts:
        return np.zeros((0, len(FACT_FEATURES)), np.float32)
    asked = encoding.asked
    phrase = phrase_of(encoding.question)
    asked_years = years(encoding.question) or [0]
    periods = [fact.period for fact in facts if fact.row and fact.period] or [0]
    first_asked, last_asked, first_period, last_period = min(asked_years), max(asked_years), min(periods), max(periods)
    premises = {abs(fact.value) for fact in facts if fact.source == "question" and not is_year(fact.text)}
    stated = {abs(fact.value) for fact in facts if fact.source != "question"}
    columns = sorted({fact.column for fact in facts if fact.column}) or [0]
    rows = [row.index for row in encoding.document.table.rows[-1:]] or [0]

    in_row, in_column = defaultdict(list), defaultdict(list)
    for fact in facts:
        in_row[fact.row_index].append(fact.value)
        in_column[fact.column].append(fact.value)
    for values in (*in_row.values(), *in_column.values()):
        values.sort()

    labels = [labels_of(encoding, fact) for fact in facts]
    overlap = {label: _overlap(label, asked, phrase) for label in set().union(*labels)}
    # [facts, 3 labels, 3 measures]
    overlaps = np.array([[overlap[label] for label in fact_labels] for fact_labels in labels], np.float32)
    best = overlaps[[fact.source == "table" for fact in facts]].max(axis=0, initial=0)
    is_best = (overlaps >= best) & (overlaps > 0)
    described: list[dict[str, Any]] = [
        {
            "scale": [fact.scale == scale for scale in SCALES],
            "source": [fact.source == source for source in ("table", "text", "question")],
            "has_period": fact.period is not None,
            "period_is_asked": fact.period in asked_years,
            "period_is_last_asked": fact.period == last_asked,
            "period_is_first_asked": fact.period == first_asked,
            "period_is_between_asked": first_asked < (fact.period or 0) < last_asked,
            "period_precedes_asked": fact.period == first_asked - 1,
            "period_is_latest": fact.period == last_period,
            "period_precedes_latest": fact.period == last_period - 1,
            "period_is_earliest": fact.period == first_period,
            "in_total_row": bool(fact.row and fact.row.is_total),
            "in_total_column": fact.in_total_column,
            "in_first_column": fact.column == columns[0],
            "in_last_column": fact.column == columns[-1],
            "in_last_row": fact.row_index == rows[-1],
            "is_negative": fact.value < 0,
            "is_zero": fact.value == 0,
            "is_year_of_question": fact.source == "question" and is_year(fact.text),
            "is_in_question_and_document": abs(fact.value) in (stated if fact.source == "question" else premises),
            "closeness_to_premise": _closeness(fact, premises),
            "has_currency": fact.currency in ("$", "€", "£"),
            "rank_in_row": _rank(fact, in_row[fact.row_index]),
            "rank_in_column": _rank(fact, in_column[fact.column]),
            "is_computed": fact in flow.relations,
            "feeds_another": flow.feeds_another(fact),
            "is_in_points": fact.in_points,
            "is_spelled_out": fact.text.isalpha(),
        }
        for fact in facts
    ]
    features = np.zeros((len(facts), len(FACT_FEATURES)), np.float32)
    for index, label in enumerate(_Labels._fields):
        features[:, FACT_FEATURES[f"{label}_overlap"]] = overlaps[:, index]
    features[:, FACT_FEATURES["has_best_row_overlap"]] = is_best[:, 0]
    for name in described[0]:
        features[:, FACT_FEATURES[name]] = [own[name] for own in described]
    return features


def _run(positions: list[int]) -> slice:
    """Neighbouring positions, in the form that numpy indexes fastest."""
    return slice(positions[0], positions[-1] + 1) if positions else slice(0)


def _pooled(fact: Fact) -> dict[int, tuple[_Stretch, ...]]:
    if fact.row:
        groups = {ROW: fact.row.cells, COLUMN: fact.header_path, SECTION: fact.row.sections}
        return {link: tuple((cell.id, 0, math.inf) for cell in cells) for link, cells in groups.items()}
    source = "q" if fact.source == "question" else f"p{fact.paragraph}"
    return {OWN: ((source, fact.start, fact.end),), SECTION: ((source, fact.start - _NEARBY // 3, fact.start),)}


def labels_of(encoding: Encoding, fact: Fact) -> _Labels:
    if fact.row:
        return _Labels(fact.row_label, fact.column_label, fact.section)
    if fact.paragraph is None:
        return _Labels("", "", "")
    paragraph = encoding.document.paragraphs[fact.paragraph]
    before, after = paragraph[max(0, fact.start - _NEARBY) : fact.start], paragraph[fact.end : fact.end + _NEARBY]
    return _Labels(before.rsplit(". ")[-1], str(fact.period or ""), after.split(". ")[0])


def _overlap(label: str, asked: frozenset[str], phrase: str) -> tuple[float, float, float]:
    """The share of a label's words in the question, their number, and that number if they come in a row."""
    shared = math.log1p(len(stems(label) & asked)) / 2
    return coverage(label, asked), shared, shared * (phrase_of(label) in phrase)


def _rank(fact: Fact, values: list[Decimal]) -> float:
    """How large a cell is among its neighbours: "the difference between A and B" tends to put the larger first."""
    return bisect_left(values, fact.value) / len(values) if fact.row else 0.0


def _closeness(fact: Fact, premises: set[Decimal]) -> float:
    """Near 1 when a fact is of the size of a premise, as an assumed value and the one it replaces usually are."""
    if fact.source == "question":
        return 0.0
    size = abs(fact.value)
    return max((float(min(size, other) / max(size, other)) for other in premises if size or other), default=0.0)
