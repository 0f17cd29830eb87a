"""What the encoder reads: the question, the table's labels without its digits, and the relevant sentences.

The paper's flat layout has the digits too, and as many sentences as fit.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from ...document.documents import Document
from ...document.prose import Sentence
from ...document.tables import Cell, Row
from ...document.words import coverage, stems
from ..relevance import relevance

_Part = TypeVar("_Part", Row, Sentence)

_MOST_CELLS = 600
# In characters.
_SHORT_TEXT = 480
_OUTLINES: WeakKeyDictionary[Document, dict[bool, dict[int, list["Segment"]]]] = WeakKeyDictionary()


class Role(IntEnum):
    SPECIAL = 0
    QUESTION = 1
    NOTE = 2
    HEADER = 3
    SECTION = 4
    ROW_LABEL = 5
    CELL = 6
    SENTENCE = 7


class Segment(NamedTuple):
    """A piece of the input: `text` starts at `offset` in its `source`, a cell ("r2c0") or a paragraph ("p1")."""

    role: Role
    source: str
    text: str
    offset: int = 0


@dataclass(frozen=True)
class View:
    """The rows and sentences that the encoder sees, most relevant first. The executor always sees everything."""

    rows: tuple[Row, ...]
    sentences: tuple[Sentence, ...]
    text_is_long: bool = False


def choose_view(
    document: Document, question: str, length: Callable[[Segment], int], budget: int, text_budget: int, flat: bool
) -> View:
    """Fit a document into `budget` tokens, of which sentences take at most `text_budget`."""
    asked = frozenset(word.stem for word in document.vocabulary.read(question))
    outline = _outline(document, flat)
    row_words = [frozenset().union(*(stems(segment.text) for segment in parts)) for parts in outline.values()]
    row_scores, sentence_scores, floor = relevance(asked, row_words, document.sentences, _SHORT_TEXT)
    sentences, spent = [], 0
    for sentence in _ranked(document.sentences, sentence_scores, 0 if flat else floor):
        cost = length(_sentence_segment(sentence))
        if spent + cost <= min(text_budget, budget // 2):
            sentences.append(sentence)
            spent += cost

    row_scores = [
        score + coverage(row.label, asked) for row, score in zip(document.table.rows, row_scores, strict=True)
    ]
    rows, cells = [], 0
    seen = set(_note_segments(document))
    spent += sum(map(length, seen))
    for row in _ranked(document.table.rows, row_scores):
        new = set(outline[row.index]) - seen
        spent += sum(map(length, new))
        cells += len(document.cells_in_row(row.index))
        if spent > budget or cells > _MOST_CELLS:
            break
        rows.append(row)
        seen |= new
    lengths = accumulate(length(_sentence_segment(sentence)) for sentence in document.sentences)
    return View(tuple(rows), tuple(sentences), any(total > text_budget for total in lengths))


def segments(document: Document, view: View, flat: bool) -> list[Segment]:
    """A view in reading order. Headers and sections come once, before the first row under them."""
    rows = sorted(view.rows, key=lambda row: row.index)
    sentences = sorted(view.sentences, key=lambda sentence: (sentence.paragraph, sentence.start))
    outline = _outline(document, flat)
    table = [*_note_segments(document), *(segment for row in rows for segment in outline[row.index])]
    return [*dict.fromkeys(table), *map(_sentence_segment, sentences)]


def _ranked(parts: Sequence[_Part], scores: list[float], floor: float = 0) -> list[_Part]:
    order = sorted(range(len(parts)), key=lambda index: -scores[index])
    return [parts[index] for index in order if scores[index] >= floor]


def _note_segments(document: Document) -> list[Segment]:
    return _cell_segments(Role.NOTE, document.table.notes[-2:])


def _outline(document: Document, flat: bool) -> dict[int, list[Segment]]:
    """Each row's segments, made once for all the questions about a document."""
    outlines = _OUTLINES.setdefault(document, {})
    if flat not in outlines:
        outlines[flat] = {row.index: _row_segments(document, row, flat) for row in document.table.rows}
    return outlines[flat]


def _row_segments(document: Document, row: Row, flat: bool) -> list[Segment]:
    numeric = {fact.column for fact in document.cells_in_row(row.index)}
    headers = sorted({cell for path in row.headers for cell in path}, key=lambda cell: (cell.row, cell.column))
    return [
        *_cell_segments(Role.HEADER, headers),
        *_cell_segments(Role.SECTION, row.sections),
        *_cell_segments(Role.ROW_LABEL, row.cells[:1]),
        *_cell_segments(Role.CELL, (cell for cell in row.cells[1:] if flat or cell.column not in numeric)),
    ]


def _cell_segments(role: Role, cells: Iterable[Cell]) -> list[Segment]:
    return [Segment(role, cell.id, cell.text) for cell in cells if cell.text]


def _sentence_segment(sentence: Sentence) -> Segment:
    return Segment(Role.SENTENCE, f"p{sentence.paragraph}", sentence.text, sentence.start)
