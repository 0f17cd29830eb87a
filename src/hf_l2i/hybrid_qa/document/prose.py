"""A document's paragraphs as sentences, each with its numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from ...portable.sentences import split_sentences
from .facts import Fact, sentence_facts

# Longer runs of text, such as lists with no full stops, are cut at a space so that each piece can be chosen alone.
_LONGEST_SENTENCE = 600
# The number of "Note 4. Leases" is a piece too: the model learned to choose and read a title without it.
_HEADING_NUMBER = re.compile(r"(?:[A-Za-z]+\s)?\d{1,2}[A-Z]?\.\s+(?=[A-Z])")


@dataclass(frozen=True)
class Sentence:
    paragraph: int
    start: int
    text: str
    facts: tuple[Fact, ...]


def read_sentences(paragraphs: Sequence[str], first: int = 0) -> tuple[Sentence, ...]:
    """`first` is the index of the first paragraph in its document."""
    return tuple(
        Sentence(index, start, text, tuple(sentence_facts(text, index, start)))
        for index, paragraph in enumerate(paragraphs, first)
        for start, text in _pieces(paragraph)
    )


def _pieces(paragraph: str) -> Iterator[tuple[int, str]]:
    for sentence in chain.from_iterable(split_sentences([paragraph])):
        start, end = sentence.start, sentence.start + len(sentence.text)
        if number := _HEADING_NUMBER.match(sentence.text):
            yield start, number[0].rstrip()
            start += number.end()
        while start < end:
            limit = start + _LONGEST_SENTENCE
            cut = end if end <= limit else (paragraph.rfind(" ", start + 1, limit) + 1 or limit)
            if text := paragraph[start:cut].rstrip():
                yield start, text
            start = cut
