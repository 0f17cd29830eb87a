"""A table and its text, read once for all the questions about them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from .abbreviations import Vocabulary
from .cells import RawTable, text_cell
from .facts import Fact, table_facts
from .prose import read_sentences
from .quantities import stated_scale
from .tables import read_structure

_Derived = TypeVar("_Derived")

# A unit note is in parentheses, or says "in millions" of nothing but money or shares.
_UNIT_NOTE = re.compile(
    r"\((?:[^()\d]|000){2,300}\)|\bin\s+(?:\S*[$€£]\s*|(?:U\.?S\.?D?|EUR|GBP|RMB)\s+)?(?:thousands|millions|billions)\b"
    r"(?=(?!\s+of\b)|\s+of\s+(?:\S+\s+){0,2}(?:dollars|euros?|pounds|shares|USD|\S*[$€£]))",
    re.IGNORECASE,
)


class Document:
    """The facts of a table and its paragraphs. The table is taken as it is; `read_source` tidies it first."""

    def __init__(self, grid: RawTable | Sequence[Sequence[str]], paragraphs: Sequence[str] = ()) -> None:
        self.grid: Sequence[Sequence[str]]
        if isinstance(grid, RawTable):
            self.grid, rows = grid.texts(), grid.rows
        else:
            self.grid, rows = grid, [list(map(text_cell, row)) for row in grid]
        self.table = read_structure(rows)
        self.paragraphs = tuple(paragraphs)
        self.sentences = read_sentences(paragraphs)
        notes = (note for paragraph in paragraphs for note in _UNIT_NOTE.findall(paragraph))
        self.cells = tuple(table_facts(self.table, next(filter(None, map(stated_scale, notes)), "")))
        self.facts = self.cells + tuple(fact for sentence in self.sentences for fact in sentence.facts)
        self._by_row: dict[int | None, list[Fact]] = defaultdict(list)
        self._by_column: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in self.cells:
            self._by_row[fact.row_index].append(fact)
            self._by_column[fact.column].append(fact)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        labels = (cell.text for row in self.table.rows for cell in (row.cells[0], *row.sections))
        blocks = {id(row.headers): row.headers for row in self.table.rows}.values()
        headers = (cell.text for block in blocks for path in block for cell in path)
        return Vocabulary([*labels, *headers, *(sentence.text for sentence in self.sentences if sentence.facts)])

    def cells_in_row(self, index: int) -> list[Fact]:
        return self._by_row.get(index, [])

    def cells_in_column(self, index: int) -> list[Fact]:
        return self._by_column.get(index, [])


def per_document(compute: Callable[[Document], _Derived]) -> Callable[[Document], _Derived]:
    """Remember what a function derives from a document, for as long as the document lives."""
    known: WeakKeyDictionary[Document, _Derived] = WeakKeyDictionary()

    @wraps(compute)
    def remembered(document: Document) -> _Derived:
        if document not in known:
            known[document] = compute(document)
        return known[document]

    return remembered
