"""A table and its text, read once for all the questions about them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..relations.flow import Flow
from .abbreviations import Vocabulary
from .facts import Fact, sentence_facts, table_facts
from .quantities import stated_scale
from .tables import read_table

_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”’)]?\s+(?=[\"“(•]?[A-Z•])|\n\s*\n\s*")
_ABBREVIATION = re.compile(r"(?:\b(?:Inc|Corp|Co|Ltd|No|Mr|Ms|Mrs|Dr|St|vs)|\b[A-Z])\.$")
# A unit note is in parentheses, or says "in millions" of nothing but money or shares.
_UNIT_NOTE = re.compile(
    r"\((?:[^()\d]|000){2,300}\)|\bin\s+(?:\S*[$€£]\s*|(?:U\.?S\.?D?|EUR|GBP|RMB)\s+)?(?:thousands|millions|billions)\b"
    r"(?=(?!\s+of\b)|\s+of\s+(?:\S+\s+){0,2}(?:dollars|euros?|pounds|shares|USD|\S*[$€£]))",
    re.IGNORECASE,
)
# Longer runs of text, such as lists with no full stops, are cut at a space so that each piece can be chosen alone.
_LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class Sentence:
    paragraph: int
    start: int
    text: str
    facts: tuple[Fact, ...]


class Document:
    """The facts of a table and its paragraphs, and the groups of cells that a program can name."""

    def __init__(self, grid: Sequence[Sequence[str]], paragraphs: Sequence[str] = ()) -> None:
        self.grid = grid
        self.table = read_table(grid)
        self.paragraphs = tuple(paragraphs)
        self.sentences = tuple(
            Sentence(index, start, text, tuple(sentence_facts(text, index, start)))
            for index, paragraph in enumerate(paragraphs)
            for start, text in _split_sentences(paragraph)
        )
        notes = (note for paragraph in paragraphs for note in _UNIT_NOTE.findall(paragraph))
        self.cells = tuple(table_facts(self.table, next(filter(None, map(stated_scale, notes)), "")))
        self.facts = self.cells + tuple(fact for sentence in self.sentences for fact in sentence.facts)
        self._by_row: dict[int | None, list[Fact]] = defaultdict(list)
        self._by_column: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in self.cells:
            self._by_row[fact.row_index].append(fact)
            self._by_column[fact.column].append(fact)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.cells)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        labels = (cell.text for row in self.table.rows for cell in (row.cells[0], *row.sections))
        blocks = {id(row.headers): row.headers for row in self.table.rows}.values()
        headers = (cell.text for block in blocks for path in block for cell in path)
        return Vocabulary([*labels, *headers, *(sentence.text for sentence in self.sentences if sentence.facts)])

    def cells_in_row(self, index: int) -> list[Fact]:
        return self._by_row.get(index, [])

    def row_of(self, fact: Fact) -> list[Fact]:
        """The cells of a fact's row that compare with it: its periods if it has several; no totals or changes."""
        peers = _comparable(fact, self._by_row[fact.row_index])
        peers = [peer for peer in peers if self._is_derived(peer) == self._is_derived(fact)]
        periods = [peer for peer in peers if peer.measure == fact.measure]
        return periods if len(periods) > 1 else peers

    def column_of(self, fact: Fact) -> list[Fact]:
        """The line items of a fact's column that compare with it, without totals."""
        return [
            peer
            for peer in _comparable(fact, self._by_column[fact.column])
            if peer is fact or (not self._is_total(peer) and peer.header_path == fact.header_path)
        ]

    def section_of(self, fact: Fact) -> list[Fact]:
        """As `column_of`, within the fact's section and between the totals around it."""
        totals = [peer.row_index or 0 for peer in self._by_column[fact.column] if self._is_total(peer)]
        here = fact.row_index or 0
        above = max((index for index in totals if index < here), default=-1)
        below = min((index for index in totals if index > here), default=float("inf"))
        return [p for p in self.column_of(fact) if p.section == fact.section and above < (p.row_index or 0) < below]

    def _is_total(self, cell: Fact) -> bool:
        return bool(cell.row and cell.row.is_total) or self.flow.adds_up(cell, across=False)

    def _is_derived(self, cell: Fact) -> bool:
        return cell.in_derived_column or self.flow.adds_up(cell, across=True)


def _comparable(fact: Fact, others: list[Fact]) -> list[Fact]:
    return [other for other in others if (other.scale == "percent") == (fact.scale == "percent")]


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
