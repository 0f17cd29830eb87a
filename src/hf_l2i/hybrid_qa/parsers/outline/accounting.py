"""Finds the words, numbers and periods of a question that a program does not account for."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from ...document.facts import Fact
from ...document.quantities import MULTIPLIERS
from ...document.synonyms import label_terms, terms, without_asides
from ...document.words import phrase_of
from ..parses import Leftovers
from .encoding import FOLLOW_UP, OutlineEncoding
from .feature_names import CONTEXT_LINK, LABEL_LINK, MATCH_FEATURES, OWN_LINK
from .features import Features
from .items import Item, Kind
from .typos import ranks_of

# The weight of a link from which the words name most of a label.
_NAMING = 0.7
# The lexicon's first words, which a question may use in passing.
_COMMON_WORDS = 1000


def leftovers(encoding: OutlineEncoding, features: Features, pointed: Sequence[int], lexicon: str) -> Leftovers:
    """`pointed` has the indices of the program's items. Of a follow-up, only its own words count."""
    question, items, links = encoding.question, encoding.items, features.links[:, :, : encoding.question_length]
    chosen = [items[index] for index in pointed]
    explained = links[list(pointed)].max(axis=(0, 1), initial=0) > 0
    start = question.rfind(FOLLOW_UP) + 1

    def is_left(first: int, last: int) -> bool:
        return first >= start and not explained[encoding.positions(first, last)].any()

    def texts(indices: Sequence[int]) -> tuple[str, ...]:
        return tuple(question[items[i].start : items[i].end] for i in indices if is_left(items[i].start, items[i].end))

    def narrows(positions: list[int]) -> bool:
        return bool((links[_on_the_same_subject(encoding, chosen), LABEL_LINK][:, positions] >= _NAMING).any())

    in_document = [index for index, item in enumerate(items) if item.kind < Kind.TEXT_NUMBER]
    names_another = links[in_document, LABEL_LINK].max(axis=0, initial=0) >= _NAMING
    occurs = links[:, [LABEL_LINK, CONTEXT_LINK, OWN_LINK]].max(axis=(0, 1), initial=0) > 0
    in_text = encoding.text_stems
    labels, names, unknown = [], [], []
    for word in encoding.words:
        text, positions = question[word.start : word.end], encoding.positions(word.start, word.end)
        in_period = any(items[i].start <= word.start < items[i].end for i in encoding.by_kind[Kind.PERIOD])
        if text.isalpha() and not in_period and is_left(word.start, word.end):
            if names_another[positions].any():
                labels.append(text)
                if _is_name(text, question, lexicon) and narrows(positions):
                    names.append(text)
            elif lexicon and not (occurs[positions].any() or word.stem in in_text or text.lower() in ranks_of(lexicon)):
                unknown.append(text)
    numbers = [index for index in features.premises if not _is_implied(items[index], chosen)]
    rows = [index for index in pointed if items[index].kind == Kind.ROW]
    return Leftovers(
        numbers=texts(numbers),
        periods=texts(encoding.by_kind[Kind.PERIOD]),
        labels=tuple(dict.fromkeys(labels)),
        unknown=tuple(dict.fromkeys(unknown)),
        names=tuple(dict.fromkeys(names)),
        passed_over=_passed_over(encoding, features, pointed),
        unnamed_rows=sum(not np.any(links[index, LABEL_LINK]) for index in set(rows)),
    )


def _is_name(word: str, question: str, lexicon: str) -> bool:
    is_capitalised = word.isupper() or (word.istitle() and re.search(rf"[\w,] {word}", question) is not None)
    return len(word) > 1 and (is_capitalised or ranks_of(lexicon).get(word.lower(), _COMMON_WORDS) >= _COMMON_WORDS)


def _on_the_same_subject(encoding: OutlineEncoding, chosen: Sequence[Item]) -> list[int]:
    """The items of the tables that speak of a chosen row, which leaves out the company's name in a chart of returns."""
    subject = frozenset().union(*(label_terms(item.label) for item in chosen if item.kind in (Kind.ROW, Kind.MEASURE)))
    items = [(index, item) for index, item in enumerate(encoding.items) if item.table]
    tables = {item.table for _, item in items if item in chosen or subject & terms(f"{item.label} {item.context}")}
    return [index for index, item in items if item.table in tables]


def _passed_over(encoding: OutlineEncoding, features: Features, pointed: Sequence[int]) -> tuple[str, ...]:
    """As "Net income" is, if the program answers with "Net operating income"."""
    rows, asked = encoding.by_kind[Kind.ROW], phrase_of(encoding.question)
    chosen = [index for index in rows if index in pointed]
    taken = [phrase_of(without_asides(encoding.labels[index])) for index in chosen]
    loose = [
        label_terms(encoding.labels[index])
        for index in chosen
        if not label_terms(encoding.labels[index]) <= terms(encoding.question)
        and not features.matches[index, MATCH_FEATURES["is_named_by_glossary"]]
    ]
    found = []
    for label in (encoding.labels[index] for index in rows if loose and encoding.items[index].facts):
        phrase, words = phrase_of(without_asides(label)), label_terms(label)
        if (
            len(words) > 1
            and phrase in asked
            and not any(phrase in own for own in taken)
            and any(words < own for own in loose)
        ):
            found.append(label)
    return tuple(dict.fromkeys(found))


def _is_implied(number: Item, chosen: Sequence[Item]) -> bool:
    """As in "the two years", "from 120 to 150", and a number that is said twice."""
    fact = number.facts[0]
    if fact.text.isalpha():
        return True
    own = (other for item in chosen if item.kind != Kind.COLUMN for other in item.facts)
    return any(abs(other.value) == abs(fact.value) or _size(other) == _size(fact) for other in own)


def _size(fact: Fact) -> Decimal:
    return abs(fact.value) * MULTIPLIERS.get(fact.scale, 1)
