"""One question and its view of a document, as tokens and as the things a program can point at."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...document.documents import Document
from ...document.facts import Fact
from ...document.words import Word
from ...language.expressions import Span
from .layout import Role, Segment, View


class Token(NamedTuple):
    """`start` and `end` are offsets into the segment's source."""

    id: int
    segment: Segment
    start: int
    end: int

    def _character(self, position: int) -> str:
        index = position - self.segment.offset
        return self.segment.text[index : index + 1] if index >= 0 else ""

    @property
    def starts_word(self) -> bool:
        return not (self._character(self.start - 1).isalnum() and self._character(self.start).isalnum())

    @property
    def ends_word(self) -> bool:
        return not (self._character(self.end - 1).isalnum() and self._character(self.end).isalnum())


@dataclass(frozen=True)
class Encoding:
    document: Document
    question: str
    view: View
    tokens: tuple[Token, ...]
    facts: tuple[Fact, ...]

    @cached_property
    def fact_index(self) -> dict[Fact, int]:
        return {fact: index for index, fact in enumerate(self.facts)}

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The question's, with what its short forms stand for."""
        return self.document.vocabulary.read(self.question)

    @cached_property
    def asked(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @cached_property
    def _by_source(self) -> dict[str, tuple[tuple[int, ...], ...]]:
        """Each source's positions, starts and ends."""
        places = defaultdict(list)
        for position, token in enumerate(self.tokens):
            places[token.segment.source].append((position, token.start, token.end))
        return {source: tuple(zip(*own, strict=True)) for source, own in places.items()}

    def positions(self, source: str, start: int = 0, end: float = float("inf")) -> list[int]:
        """The tokens of a source ("q" for the question) that overlap a range of its characters."""
        own, starts, ends = self._by_source.get(source, ((), (), ()))
        return list(own[bisect_right(ends, start) : bisect_left(starts, end)])

    def fact_positions(self, fact: Fact) -> list[int]:
        """A number's own tokens. A cell has them only in the flat layout."""
        if fact.source == "table":
            return self.positions(fact.id)
        return self.positions("q" if fact.paragraph is None else f"p{fact.paragraph}", fact.start, fact.end)

    @cached_property
    def span_starts(self) -> list[int]:
        return [i for i, token in enumerate(self.tokens) if token.segment.role > Role.QUESTION and token.starts_word]

    @cached_property
    def question_starts(self) -> list[int]:
        return [position for position in self.positions("q") if self.tokens[position].starts_word]

    def span_ends(self, first: int) -> list[int]:
        """Where a span may end: in its own cell or paragraph, before any sentence that the encoder did not see."""
        ends = []
        previous = self.tokens[first]
        for position in self.positions(previous.segment.source):
            token = self.tokens[position]
            if position < first:
                continue
            if token.segment != previous.segment and self._source_text(token)[previous.end : token.start].strip():
                break
            if token.ends_word:
                ends.append(position)
            previous = token
        return ends or [first]

    def span(self, first: int, last: int) -> Span:
        token, end = self.tokens[first], self.tokens[last].end
        return Span(token.segment.source, token.start, end, self._source_text(token)[token.start : end])

    def _source_text(self, token: Token) -> str:
        segment = token.segment
        return self.document.paragraphs[int(segment.source[1:])] if segment.role == Role.SENTENCE else segment.text
