"""A document's paragraphs as sentences, each with its numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .facts import Fact, sentence_facts

_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”’)]?\s+(?=[\"“(•]?[A-Z•])|\n\s*\n\s*")
_ABBREVIATION = re.compile(r"(?:\b(?:Inc|Corp|Co|Ltd|No|Mr|Ms|Mrs|Dr|St|vs)|\b[A-Z])\.$")
# Longer runs of text, such as lists with no full stops, are cut at a space so that each piece can be chosen alone.
_LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class Sentence:
    paragraph: int
    start: int
    text: str
    facts: tuple[Fact, ...]


def read_sentences(paragraphs: Sequence[str]) -> tuple[Sentence, ...]:
    return tuple(
        Sentence(index, start, text, tuple(sentence_facts(text, index, start)))
        for index, paragraph in enumerate(paragraphs)
        for start, text in _split_sentences(paragraph)
    )


def _split_sentences(paragraph: str) -> Iterator[tuple[int, str]]:
    breaks = [
        match.end()
        for match in _SENTENCE_END.finditer(paragraph)
        if not _ABBREVIATION.search(paragraph[max(0, match.start() - 6) : match.start()])
    ]
    for start, end in zip([0, *breaks], [*breaks, len(paragraph)], strict=True):
        while start < end:
            limit = start + _LONGEST_SENTENCE
            cut = end if end <= limit else (paragraph.rfind(" ", start + 1, limit) + 1 or limit)
            if text := paragraph[start:cut].rstrip():
                yield start, text
            start = cut
