"""Finds the words, numbers and periods of a question that a program does not account for."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from ...document.facts import Fact
from ...document.quantities import MULTIPLIERS
from ..parses import Leftovers
from .encoding import FOLLOW_UP, OutlineEncoding
from .feature_names import CONTEXT_LINK, LABEL_LINK, OWN_LINK
from .features import Features
from .items import Item, Kind
from .typos import ranks_of

# The weight of a link from which the words name most of a label.
_NAMING = 0.7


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

    in_document = [index for index, item in enumerate(items) if item.kind < Kind.TEXT_NUMBER]
    names_another = links[in_document, LABEL_LINK].max(axis=0, initial=0) >= _NAMING
    occurs = links[:, [LABEL_LINK, CONTEXT_LINK, OWN_LINK]].max(axis=(0, 1), initial=0) > 0
    in_text = encoding.text_stems
    labels, unknown = [], []
    for word in encoding.words:
        text, positions = question[word.start : word.end], encoding.positions(word.start, word.end)
        in_period = any(items[i].start <= word.start < items[i].end for i in encoding.by_kind[Kind.PERIOD])
        if text.isalpha() and not in_period and is_left(word.start, word.end):
            if names_another[positions].any():
                labels.append(text)
            elif lexicon and not (occurs[positions].any() or word.stem in in_text or text.lower() in ranks_of(lexicon)):
                unknown.append(text)
    numbers = [index for index in features.premises if not _is_implied(items[index], chosen)]
    rows = [index for index in pointed if items[index].kind == Kind.ROW]
    return Leftovers(
        numbers=texts(numbers),
        periods=texts(encoding.by_kind[Kind.PERIOD]),
        labels=tuple(dict.fromkeys(labels)),
        unknown=tuple(dict.fromkeys(unknown)),
        unnamed_rows=sum(not np.any(links[index, LABEL_LINK]) for index in set(rows)),
    )


def _is_implied(number: Item, chosen: Sequence[Item]) -> bool:
    """As in "the two years", "from 120 to 150", and a number that is said twice."""
    fact = number.facts[0]
    if fact.text.isalpha():
        return True
    own = (other for item in chosen if item.kind != Kind.COLUMN for other in item.facts)
    return any(abs(other.value) == abs(fact.value) or _size(other) == _size(fact) for other in own)


def _size(fact: Fact) -> Decimal:
    return abs(fact.value) * MULTIPLIERS.get(fact.scale, 1)
