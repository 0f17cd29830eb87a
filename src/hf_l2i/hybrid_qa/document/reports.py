"""A file with several tables, such as a filing or a workbook."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar

from .documents import Document
from .facts import Fact
from .prose import Sentence, read_sentences
from .statements import Statement, primary_statements

_Derived = TypeVar("_Derived")
_Owner = TypeVar("_Owner", bound="AnyDocument")

# The order in which the statements follow from each other.
STATEMENT_ORDER: tuple[Statement, ...] = ("income", "comprehensive income", "cash flow", "equity", "balance sheet")


class Report:
    """
    Args:
        parts: Each table as a document of its own, with a number and no paragraphs.
        read_paragraphs: Gives the prose. It is called only if that is needed.
        doubts: What the user should know about how a table was read, by its number.
    """

    def __init__(
        self,
        parts: Sequence[Document],
        read_paragraphs: Callable[[], Sequence[str]] = tuple,
        doubts: Mapping[int, Sequence[str]] | None = None,
    ) -> None:
        self.parts = tuple(parts)
        self.by_number = {part.number: part for part in parts}
        self.doubts = doubts or {}
        self.derived: dict[str, Any] = {}
        self._read_paragraphs = read_paragraphs
        self._sentences: dict[int, tuple[Sentence, ...]] = {}

    @cached_property
    def statements(self) -> dict[int, Statement]:
        """The primary statements' kinds by their numbers, in `STATEMENT_ORDER`."""
        kinds = primary_statements([(part.table, part.title) for part in self.parts])
        found = [(part.number, kind) for part, kind in zip(self.parts, kinds, strict=True) if kind]
        return dict(sorted(found, key=lambda pair: STATEMENT_ORDER.index(pair[1])))

    @cached_property
    def cells(self) -> tuple[Fact, ...]:
        return tuple(cell for part in self.parts for cell in part.cells)

    @cached_property
    def paragraphs(self) -> tuple[str, ...]:
        return tuple(self._read_paragraphs())

    def part_of(self, cell: Fact) -> Document:
        return self.by_number[cell.table]

    def sentences_in(self, paragraph: int) -> Sequence[Sentence]:
        if paragraph not in self._sentences:
            self._sentences[paragraph] = read_sentences(self.paragraphs[paragraph : paragraph + 1], paragraph)
        return self._sentences[paragraph]


AnyDocument = Document | Report


def per_document(compute: Callable[[_Owner], _Derived]) -> Callable[[_Owner], _Derived]:
    """Remember what a function derives from a document, for as long as the document lives."""
    key = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def remembered(document: _Owner) -> _Derived:
        if key not in document.derived:
            document.derived[key] = compute(document)
        return document.derived[key]

    return remembered


def fact_with_id(document: AnyDocument, name: str) -> Fact | None:
    if name.startswith("p"):
        paragraph = name[1:].partition(":")[0]
        sentences = document.sentences_in(int(paragraph[:9])) if paragraph.isdecimal() else ()
        return next((fact for sentence in sentences for fact in sentence.facts if fact.id == name), None)
    return _cells_by_id(document).get(name)


@per_document
def _cells_by_id(document: AnyDocument) -> dict[str, Fact]:
    return {cell.id: cell for cell in document.cells}
