"""One question with its view of a document: the tokens, and the items that a program can point at."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase

from ...calculator.resolving import glossary_of
from ...document.abbreviations import Vocabulary
from ...document.facts import question_facts
from ...document.periods import Match, find_periods, match_period
from ...document.prose import Sentence
from ...document.reports import AnyDocument
from ...document.words import Word, coverage, stems
from ...language.expressions import Span
from ...language.glossary import Glossary, Term
from .items import Item, Kind, Outline, outline_of
from .pieces import pieces_of
from .retrieval import choose_rows, choose_sentences

# Stands between an earlier question and its follow-up.
FOLLOW_UP = " | "
LONGEST_QUESTION, LONGEST_SENTENCE = 128, 96
_MOST = {Kind.COLUMN: 64, Kind.SECTION: 48, Kind.VALUE: 48}
_LONGEST_TERM = 6
_TERM_WORD = re.compile(r"[\w&/’'-]+")
# Characters on either side of a number in a sentence that stand in for its label.
_NEARBY = 60


class Token(NamedTuple):
    """`sentence` is None in the question. The offsets are into the question or the sentence."""

    id: int
    start: int
    end: int
    sentence: Sentence | None = None


@dataclass(frozen=True)
class OutlineEncoding:
    """
    Attributes:
        tokens: The question's, between its two special ones, and then the sentences'.
        terms: The glossary's terms that the question names, each with its characters.
        renamed: Labels that training shows in place of an item's own.
    """

    outline: Outline
    glossary: Glossary
    question: str
    question_length: int
    tokens: tuple[Token, ...]
    sentences: tuple[Sentence, ...]
    items: tuple[Item, ...]
    terms: tuple[tuple[Term, int, int], ...]
    renamed: Mapping[Item, str] = field(default_factory=dict)

    @property
    def document(self) -> AnyDocument:
        return self.outline.document

    @cached_property
    def labels(self) -> list[str]:
        return [self.renamed.get(item, item.label) for item in self.items]

    @cached_property
    def index(self) -> dict[Item, int]:
        return {item: index for index, item in enumerate(self.items)}

    @cached_property
    def by_kind(self) -> dict[Kind, list[int]]:
        return {kind: [index for index, item in enumerate(self.items) if item.kind == kind] for kind in Kind}

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The question's, with what its short forms stand for."""
        labels = (label for item, label in zip(self.items, self.labels, strict=True) if item.kind < Kind.NUMBER)
        return _vocabulary(tuple(labels)).read(self.question)

    @cached_property
    def text_stems(self) -> frozenset[str]:
        return frozenset().union(*(stems(sentence.text) for sentence in self.sentences))

    def positions(self, start: int, end: int, sentence: Sentence | None = None) -> list[int]:
        """The tokens that overlap some characters of the question, or of a sentence."""
        first, last = (self.question_length, len(self.tokens)) if sentence else (1, self.question_length - 1)
        tokens = enumerate(self.tokens[first:last], first)
        return [i for i, token in tokens if token.start < end and start < token.end and token.sentence is sentence]

    def sentence_at(self, paragraph: int | None, offset: int) -> Sentence | None:
        own = (sentence for sentence in self.sentences if sentence.paragraph == paragraph)
        return next((sentence for sentence in own if 0 <= offset - sentence.start < len(sentence.text)), None)

    def span(self, first: int, last: int) -> Span:
        (_, start, _, sentence), end = self.tokens[first], self.tokens[last].end
        if sentence is None:
            return Span("q", start, end, self.question[start:end])
        return Span(f"p{sentence.paragraph}", sentence.start + start, sentence.start + end, sentence.text[start:end])


def encode_outline(
    tokenizer: PreTrainedTokenizerBase,
    document: AnyDocument,
    question: str,
    text_length: int,
    glossary: Glossary | None = None,
    renamed: Mapping[Item, str] | None = None,
    hidden: Collection[Item] = (),
) -> OutlineEncoding:
    """`text_length` is the most tokens of sentences. Training passes `renamed` and `hidden`, to vary a document."""
    pieces = pieces_of(tokenizer, question)
    if len(pieces) > LONGEST_QUESTION:
        raise ValueError(f"The question has {len(pieces)} tokens, past the limit of {LONGEST_QUESTION}.")
    outline, glossary = outline_of(document), glossary or glossary_of(document)
    rows = [row for row in choose_rows(document, question) if row not in hidden]

    def length(text: str) -> int:
        return min(len(pieces_of(tokenizer, text)), LONGEST_SENTENCE)

    sentences = choose_sentences(document, question, rows, length, text_length)
    tokens = [Token(tokenizer.cls_token_id, 0, 0), *(Token(*p) for p in pieces), Token(tokenizer.sep_token_id, 0, 0)]
    tokens += [Token(*piece, own) for own in sentences for piece in pieces_of(tokenizer, own.text)[:LONGEST_SENTENCE]]
    terms = _terms_in(question, glossary)
    in_question = [
        *numbers_and_periods(question),
        *(Item(Kind.MEASURE, term.names[0], term=term, start=s, end=e) for term, s, e in terms if is_measure(term)),
    ]
    items = [*rows, *_around(rows, outline, question, in_question), *_text_numbers(sentences), *in_question]
    parts = (tuple(tokens), tuple(sentences), tuple(items), tuple(terms))
    return OutlineEncoding(outline, glossary, question, len(pieces) + 2, *parts, renamed or {})


def numbers_and_periods(question: str) -> list[Item]:
    return [
        *(Item(Kind.NUMBER, "", facts=(fact,), start=fact.start, end=fact.end) for fact in question_facts(question)),
        *(Item(Kind.PERIOD, period.label, period=period, start=s, end=e) for period, s, e in find_periods(question)),
    ]


def is_measure(term: Term) -> bool:
    return bool(term.formulas) and term.names[0] != "days"


def _around(rows: list[Item], outline: Outline, question: str, in_question: list[Item]) -> list[Item]:
    """The rows' columns, sections and values. Of too many, those that the question names come first."""
    used = {column for row in rows for column in outline.cells[row]}
    found = [*(column for column in outline.columns if column in used), *(o for r in rows for o in outline.beside[r])]
    found = list(dict.fromkeys(found))
    periods = [item.period for item in in_question if item.period]

    def score(item: Item) -> float:
        dated = max((match_period(period, item.period) for period in periods), default=Match.NONE)
        return dated + coverage(item.label, stems(question))

    dropped: set[Item] = set()
    for kind, most in _MOST.items():
        if len(own := [item for item in found if item.kind == kind]) > most:
            dropped.update(sorted(own, key=score, reverse=True)[most:])
    return [item for item in found if item not in dropped]


def _text_numbers(sentences: list[Sentence]) -> list[Item]:
    items = []
    for sentence in sentences:
        for fact in sentence.facts:
            start, end = fact.start - sentence.start, fact.end - sentence.start
            label = f"{sentence.text[max(0, start - _NEARBY) : start]} {sentence.text[end : end + _NEARBY // 2]}"
            items.append(Item(Kind.TEXT_NUMBER, label, sentence.text, (fact,)))
    return items


def _terms_in(question: str, glossary: Glossary) -> list[tuple[Term, int, int]]:
    """From left to right, the longest name wins."""
    words, found, first = list(_TERM_WORD.finditer(question)), [], 0
    while first < len(words):
        for last in reversed(range(first, min(first + _LONGEST_TERM, len(words)))):
            start, end = words[first].start(), words[last].end()
            if term := glossary.get(question[start:end]) or glossary.get(question[start:end].removesuffix("s")):
                found.append((term, start, end))
                first = last
                break
        first += 1
    return found


@lru_cache(maxsize=64)
def _vocabulary(labels: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(labels)
