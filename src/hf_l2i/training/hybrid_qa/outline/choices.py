"""A program as the choices that spell it. Unlike actions, they hold for any wording and any view of the document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.language.programs import Program
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.outline.encoding import OutlineEncoding
from hf_l2i.hybrid_qa.parsers.outline.items import Item, Kind
from hf_l2i.hybrid_qa.parsers.outline.symbols import SYMBOL_INDEX, SYMBOLS, Symbol

from ..written.notation import Mention


@dataclass(frozen=True)
class WordedExample:
    """A question with its program, which is None if a mention names what the document lacks.

    `assumption` has the ranges of characters that state the changes, if they are known.
    """

    document: AnyDocument
    question: str
    program: Program | None
    mentions: tuple[Mention, ...] = ()
    assumption: tuple[tuple[int, int], ...] | None = None


class Words(NamedTuple):
    """Characters of a paragraph or, if that is None, of the question."""

    start: int
    end: int
    paragraph: int | None = None


class Measure(NamedTuple):
    name: str


# An item is one of the document's, or a number or a period that was found in the question. A fact is in the text.
Choice = Symbol | Item | Fact | Words | Measure


def actions_of(choices: Sequence[Choice], encoding: OutlineEncoding) -> Iterator[int]:
    """Raises `Unreachable` for what is not in view."""
    first_item, first_token = len(SYMBOLS), len(SYMBOLS) + len(encoding.items)
    for choice in choices:
        if isinstance(choice, Words):
            positions = _positions(choice, encoding)
            yield from (first_token + positions[0], first_token + positions[-1])
        elif isinstance(choice, Item | Fact | Measure):
            if (index := _index(choice, encoding)) is not None:
                yield first_item + index
            elif isinstance(choice, Measure) and choice.name in SYMBOL_INDEX:
                yield SYMBOL_INDEX[choice.name]
            else:
                raise Unreachable("points outside what the encoder sees")
        else:
            yield SYMBOL_INDEX[choice]


def _index(choice: Item | Fact | Measure, encoding: OutlineEncoding) -> int | None:
    items = encoding.items
    if isinstance(choice, Fact):
        return next((i for i in encoding.by_kind[Kind.TEXT_NUMBER] if items[i].facts == (choice,)), None)
    if isinstance(choice, Measure):
        return next((i for i in encoding.by_kind[Kind.MEASURE] if items[i].label == choice.name), None)
    if choice.kind < Kind.NUMBER:
        return encoding.index.get(choice)
    alike = (index for index in encoding.by_kind[choice.kind] if items[index].period == choice.period)
    return next((i for i in alike if items[i].start < choice.end and choice.start < items[i].end), None)


def _positions(words: Words, encoding: OutlineEncoding) -> list[int]:
    if words.paragraph is None:
        positions = encoding.positions(words.start, words.end)
    elif (sentence := encoding.sentence_at(words.paragraph, words.start)) is None:
        positions = []
    else:
        positions = encoding.positions(words.start - sentence.start, words.end - sentence.start, sentence)
        # A quotation may not run on past its sentence, but for a full stop.
        positions = positions if positions and encoding.span(positions[0], positions[-1]).end + 2 >= words.end else []
    if not positions:
        raise Unreachable("points outside what the encoder sees")
    return positions
