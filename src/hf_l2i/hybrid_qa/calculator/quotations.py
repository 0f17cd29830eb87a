"""Where the words of a quotation stand in a document."""

from ..document.reports import AnyDocument, Report, per_document
from ..language.expressions import Quotation, Span
from ..language.programs import ProgramError


def locate(quotation: Quotation, document: AnyDocument) -> Span:
    """At its stated place, or else the first cell that it fills, or the first place where it occurs."""
    sources, text = _sources(document), quotation.text
    if quotation.place:
        source, _, offset = quotation.place.partition(":")
        start = int(offset[:9]) if offset else sources.get(source, "").find(text)
        if text and start >= 0 and sources.get(source, "").startswith(text, start):
            return Span(source, start, start + len(text), text)
        raise ProgramError(f"these words are not at {quotation.place}", quotation.offset)
    holding = [source for source, content in sources.items() if text and text in content]
    if not holding:
        raise ProgramError("the document does not have these words", quotation.offset)
    source = min(holding, key=lambda own: sources[own] != text)
    start = sources[source].index(text)
    return Span(source, start, start + len(text), text)


def quote(span: Span, document: AnyDocument) -> Quotation:
    """With its place only where it is needed."""
    if locate(plain := Quotation(span.text), document) == span:
        return plain
    return Quotation(span.text, f"{span.source}:{span.start}" if span.start else span.source)


@per_document
def _sources(document: AnyDocument) -> dict[str, str]:
    """The text of each cell and paragraph, by its id."""
    sources: dict[str, str] = {}
    for part in document.parts:
        prefix = f"t{part.number}" if isinstance(document, Report) else ""
        cells = (*part.table.notes, *(cell for row in part.table.rows for cell in row.cells_with_headings))
        sources |= {prefix + cell.id: cell.text for cell in cells if cell.text}
    return sources | {f"p{index}": paragraph for index, paragraph in enumerate(document.paragraphs)}
