"""How well a document's rows and sentences match a question, for choosing those that a network reads."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..document.prose import Sentence
from ..document.words import stems


class Relevance(NamedTuple):
    """A score for each row and each sentence. A sentence under the `floor` is not worth reading."""

    rows: list[float]
    sentences: list[float]
    floor: float


def relevance(
    asked: frozenset[str],
    row_words: Sequence[frozenset[str]],
    sentences: Sequence[Sentence],
    short_text: int,
    shares: tuple[float, float] = (0.8, 0.45),
) -> Relevance:
    """A sentence is read only if it matches the question by `shares` as well as the best row, and the best sentence.

    A text is short if its sentences with numbers have at most `short_text` characters in all.
    """
    sentence_words = [stems(sentence.text) for sentence in sentences]
    # Rows share their headers, so the table counts once towards a word's frequency.
    frequency = Counter(word for words in (frozenset().union(*row_words), *sentence_words) for word in words & asked)
    weights = {word: math.log(1 + (len(sentences) + 2) / count) for word, count in frequency.items()}

    def score(words: frozenset[str]) -> float:
        return math.fsum(weights[word] for word in words & asked)

    row_scores, scores = list(map(score, row_words)), list(map(score, sentence_words))
    floor = max(shares[0] * max(row_scores, default=0), shares[1] * max(scores, default=0))
    # A short text's numbers are all read, since a question may call them something else.
    if sum(len(sentence.text) for sentence in sentences if sentence.facts) <= short_text:
        scores = [own + floor * bool(sentence.facts) for sentence, own in zip(sentences, scores, strict=True)]
    return Relevance(row_scores, scores, floor)


def long_table_warning(seen: int, rows: int) -> str:
    return f"The table is long: the model read the {seen} of its {rows} rows that best match the question."


def long_text_warning(seen: int, sentences: int) -> str:
    return f"The text is long: the model read the {seen} of its {sentences} sentences that best match."
