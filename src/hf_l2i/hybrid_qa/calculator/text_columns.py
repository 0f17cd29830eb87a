"""The words in a row's text columns, which `where` selects by and a reference may read."""

from collections.abc import Sequence
from typing import NamedTuple

from ..document.documents import Document
from ..document.facts import Fact
from ..document.reports import AnyDocument, Report
from ..document.tables import Row
from ..language.expressions import Reference, Span
from ..language.programs import ProgramError
from .label_names import column_label, column_names, folded, no_such
from .labels import labels_of
from .references import splits
from .table_names import tables_named


class _Field(NamedTuple):
    """A row's text under a header. Leading text columns are read as one label, so it may be only a part of `text`."""

    text: str
    has_more_before: bool = False
    has_more_after: bool = False

    def is_equal(self, wanted: str) -> bool:
        if not (self.has_more_before or self.has_more_after):
            return "".join(_words(self.text)) == "".join(_words(wanted))
        words, own = _words(self.text), _words(wanted)
        return any(
            (self.has_more_before or not start) and (self.has_more_after or start + len(own) == len(words))
            for start in _places(own, words)
        )


def has_text(cell: Fact, column: str, text: str, document: Document) -> bool:
    field = _field(cell.row, column, document) if cell.row else None
    return field is not None and field.is_equal(text)


def check_text(cells: Sequence[Fact], column: str, text: str, document: Document) -> str | None:
    """A warning, if any. A misspelt word would select nothing, so it is an error."""
    rows = document.table.rows
    fields = [field for row in rows if (field := _field(row, column, document))]
    if not fields:
        headers = [column_label(path) for cell in cells[:1] if cell.row for path in cell.row.headers]
        raise no_such("column", column, [*(note.text for note in document.table.notes[-1:]), *headers])
    if not (matching := [field for field in fields if field.is_equal(text)]):
        raise ProgramError(str(no_such("value", text, (field.text for field in fields), f'"{column.strip()}"')))
    for field in matching:
        others = field.has_more_before + field.has_more_after
        if others and len(_words(field.text)) > len(_words(text)) + others:
            return (
                f'"{column.strip()}" was read as a part of each row\'s label, so "{text}" also selects any longer '
                f'value that has these words; it selected "{field.text}", for one.'
            )
    return None


def text_cell(reference: Reference, document: AnyDocument) -> Span | None:
    """The words at `[row, column]`, with or without a table's name in front. None if there are none."""
    table, _, rest = reference.text.partition(":")
    searches = [(reference.text, document.parts), (rest, tables_named(table, document) if rest else [])]
    spans = [
        Span((f"t{part.number}" if isinstance(document, Report) else "") + cell.id, 0, len(cell.text), cell.text)
        for text, parts in searches
        for name, column in splits(text)
        for part in parts
        if labels_of(part).has_row(name)
        for row in labels_of(part).named_rows(name)
        for cell, path in zip(row.cells[1:], row.headers[1:], strict=False)
        if cell.text and not cell.quantity and path and folded(column) in column_names(path)[1]
    ]
    if len(found := {span.text for span in spans}) > 1:
        raise ProgramError(f"this matches {len(found)} different texts; name the section or table", reference.offset)
    return spans[0] if spans else None


def _field(row: Row, column: str, document: Document) -> _Field | None:
    for rank in range(2):
        for cell, path in zip(row.cells[1:], row.headers[1:], strict=False):
            if path and folded(column) in column_names(path)[rank]:
                return _Field(cell.text)
    wanted = _words(column)
    for note in reversed(document.table.notes):
        if places := _places(wanted, header := _words(note.text)):
            return _Field(row.label, places[0] > 0, places[0] + len(wanted) < len(header))
    return _Field(row.label) if wanted in (["row"], ["label"]) else None


def _words(text: str) -> list[str]:
    """A closing full stop makes no other word: "Acme Inc." is "Acme Inc" too."""
    return [folded(word).removesuffix(".") for word in text.split()]


def _places(run: list[str], words: list[str]) -> list[int]:
    return [start for start in range(len(words)) if run and words[start : start + len(run)] == run]
