"""A table and its text, read once for all the questions about them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from .abbreviations import Vocabulary
from .cells import RawTable, text_cell
from .facts import Fact, table_facts
from .prose import Sentence, read_sentences
from .quantities import stated_scale
from .tables import Table, read_structure

# A unit note is in parentheses, or says "in millions" of nothing but money or shares.
_UNIT_NOTE = re.compile(
    r"\((?:[^()\d]|000){2,300}\)|\bin\s+(?:\S*[$€£]\s*|(?:U\.?S\.?D?|EUR|GBP|RMB)\s+)?(?:thousands|millions|billions)\b"
    r"(?=(?!\s+of\b)|\s+of\s+(?:\S+\s+){0,2}(?:dollars|euros?|pounds|shares|USD|\S*[$€£]))",
    re.IGNORECASE,
)


class Document:
    """The facts of a table and its paragraphs. The table is taken as it is; `read_source` tidies it first.

    Args:
        in_report: Whether it is one of a `Report`'s tables, whose facts have its number in their ids.
        default_scale: Applies where neither the table nor its paragraphs state one.

    Attributes:
        derived: What later stages have worked out from it; see `per_document`.
    """

    def __init__(
        self,
        grid: RawTable | Sequence[Sequence[str]],
        paragraphs: Sequence[str] = (),
        in_report: bool = False,
        default_scale: str = "",
    ) -> None:
        raw = grid if isinstance(grid, RawTable) else RawTable([list(map(text_cell, row)) for row in grid])
        self.grid: Sequence[Sequence[str]] = grid.texts() if isinstance(grid, RawTable) else grid
        self.number, self.title, self.paragraphs = raw.number, raw.title, tuple(paragraphs)
        table = read_structure(raw.rows)
        notes = [note for paragraph in paragraphs for note in _UNIT_NOTE.findall(paragraph) if stated_scale(note)]
        cells = table_facts(table, default_scale, self.number if in_report else 0, self.title, notes[:1])
        self._hold(table, tuple(cells), read_sentences(paragraphs))

    def _hold(self, table: Table, cells: tuple[Fact, ...], sentences: tuple[Sentence, ...]) -> None:
        self.table, self.cells, self.sentences = table, cells, sentences
        self.facts = cells + tuple(fact for sentence in sentences for fact in sentence.facts)
        self.derived: dict[str, Any] = {}
        self._by_row: dict[int, list[Fact]] = defaultdict(list)
        self._by_column: dict[int | None, list[Fact]] = defaultdict(list)
        self._by_paragraph: dict[int, list[Sentence]] = defaultdict(list)
        for fact in cells:
            self._by_row[fact.row.index if fact.row else 0].append(fact)
            self._by_column[fact.column].append(fact)
        for sentence in sentences:
            self._by_paragraph[sentence.paragraph].append(sentence)

    @property
    def parts(self) -> tuple["Document"]:
        """With `part_of` and `sentences_in`, this lets a table stand wherever a `Report` can."""
        return (self,)

    def part_of(self, cell: Fact) -> "Document":
        return self

    def sentences_in(self, paragraph: int) -> Sequence[Sentence]:
        return self._by_paragraph.get(paragraph, ())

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
