"""Takes a table through the stages, each once: cells, tidying, notation, then a document's structure and facts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .cells import RawTable
from .documents import Document
from .doubts import notation_doubts, reading_doubts
from .inputs import check_paragraphs, check_table
from .listing import MOST_LISTED
from .notation import Notation
from .reports import AnyDocument, Report
from .tidying import tidy_table
from .unstated_scales import unstated_scales


@dataclass(frozen=True)
class Source:
    """A document, with what the user should know about how it was read.

    Attributes:
        origin: The file that it was read from and the options for that, as a training row has them; else empty.
    """

    document: AnyDocument
    notation: Notation
    warnings: tuple[str, ...]
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)


class CheckedSource(NamedTuple):
    """A tidy table and its paragraphs, both in the usual notation. `notation` is the one that they came in."""

    table: RawTable
    paragraphs: list[str]
    notation: Notation
    warnings: list[str]


def read_source(table: Any, text: Any = None, decimal: str | None = None) -> Source:
    """`table` is whatever `check_table` takes. `text` is its paragraphs."""
    if isinstance(table, Source):
        if text is not None or decimal is not None:
            raise TypeError("This document has already been read; give text and decimal to read_document.")
        return table
    checked = check_source(table, text, decimal)
    document = Document(checked.table, checked.paragraphs)
    return Source(document, checked.notation, (*checked.warnings, *reading_doubts(checked.table, document)))


def read_report(
    tables: Iterable[RawTable],
    read_prose: Callable[[], Sequence[str]],
    text: Any = None,
    decimal: str | None = None,
    unread: Sequence[str] = (),
) -> Source:
    """All of a file's tables. One that cannot be read is left out with a warning, which `unread` has for others."""
    given, errors = check_paragraphs(text), list(unread)
    tidied, parts, doubts = {}, {}, {}
    notations: Counter[Notation] = Counter()
    for table in tables:
        try:
            checked = check_source(table, None, decimal)
        except ValueError as error:
            errors.append(f"Table {table.number} was left out. {error}")
            continue
        if (part := Document(checked.table, in_report=True)).cells:
            tidied[part.number], parts[part.number] = checked.table, part
            doubts[part.number] = [*checked.warnings, *reading_doubts(checked.table, part)]
            notations[checked.notation] += 1
    if not parts:
        raise ValueError(errors[0] if errors else "The file has no table with numbers.")
    for number, scale in unstated_scales(list(parts.values())).items():
        parts[number] = Document(tidied[number], in_report=True, default_scale=scale)
        doubts[number].append(f"It states no unit, so its amounts were taken to be in {scale}s, as in other tables.")
    notation = notations.most_common(1)[0][0]
    rewritten = list(map(notation.rewrite, given))
    report = Report(list(parts.values()), lambda: [*(paragraph for paragraph, _ in rewritten), *read_prose()], doubts)
    return Source(report, notation, (*errors[:MOST_LISTED], *[w for _, own in rewritten for w in own][:MOST_LISTED]))


def check_source(table: Any, text: Any, decimal: str | None = None) -> CheckedSource:
    """The quick stages of reading, which are all that can fail."""
    paragraphs = check_paragraphs(text)
    raw = check_table(table)
    grid, notation, warnings = tidy_table(raw.rows, decimal)
    warnings += notation_doubts(raw, notation)
    rewritten = list(map(notation.rewrite, paragraphs))
    warnings += [warning for _, own in rewritten for warning in own][:MOST_LISTED]
    return CheckedSource(replace(raw, rows=grid), [paragraph for paragraph, _ in rewritten], notation, warnings)
