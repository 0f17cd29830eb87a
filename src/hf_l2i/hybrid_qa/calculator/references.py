"""What a reference in square brackets stands for in a document."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..document.addresses import parse_range
from ..document.documents import Document
from ..document.facts import Fact
from ..document.listing import MOST_LISTED
from ..document.periods import Match
from ..document.reports import AnyDocument, Report, fact_with_id
from ..language.programs import ProgramError
from ..relations.repeats import repeats_of
from .labels import NoSuchName, folded, labels_of, names_many, no_such, qualified_label
from .sheet_cells import cells_at
from .table_names import names_of, tables_named

LONGEST_REFERENCE = 1000
TEXT_PREFIX = "text:"
_ID = re.compile(r"(?:t\d+)?r\d+c\d+|p\d+:\d+")


class Found(NamedTuple):
    """A group's cells, or else every fact that has the name."""

    facts: list[Fact]
    is_group: bool = False


def look_up(reference: str, document: AnyDocument) -> Found:
    """Raises `ProgramError`."""
    if len(reference) > LONGEST_REFERENCE:
        raise ProgramError(f"a reference has at most {LONGEST_REFERENCE:,} characters")
    if corners := parse_range(reference.strip()):
        return Found(cells_at(corners, document), is_group=corners[0] != corners[1])
    name = reference.strip().lower()
    if _ID.fullmatch(name):
        if (fact := fact_with_id(document, name)) is None:
            raise ProgramError(f'the document has no number with the id "{name}"')
        return Found([fact])
    if name.startswith(TEXT_PREFIX):
        return Found(_in_text(reference.strip()[len(TEXT_PREFIX) :], document))
    errors = []
    # What stands before a colon may be a table's name, or a section's.
    for colon in re.finditer(":", reference):
        if parts := tables_named(reference[: colon.start()], document):
            try:
                return _in_tables(reference[colon.end() :], parts, document)
            except NoSuchName as error:
                errors.append(error)
    try:
        return _in_tables(reference, document.parts, document)
    except NoSuchName as error:
        raise errors[0] if errors else error from None


def candidates(facts: list[Fact], document: AnyDocument) -> str:
    """Facts that share a name, each as it can be told from the others."""

    def described(fact: Fact) -> str:
        if not fact.row:
            return f"[{fact.id}] = {fact.text}"
        table = f"{names_of(document.part_of(fact), document)[0]}: " if fact.table else ""
        return f"[{table}{qualified_label(fact.row)}, {fact.column_label}] or [{fact.id}] = {fact.text}"

    shown = facts[: 2 * MOST_LISTED]
    more = f"; and {len(facts) - len(shown)} more" if len(shown) < len(facts) else ""
    return "; ".join(map(described, shown)) + more


def _in_tables(reference: str, parts: Sequence[Document], document: AnyDocument) -> Found:
    """The primary statements come first, since the notes use their labels for segments and subsidiaries."""
    if len(parts) == 1:
        return _in_table(reference, parts[0])
    statements = document.statements if isinstance(document, Report) else {}
    primary = sorted((p for p in parts if p.number in statements), key=lambda p: list(statements).index(p.number))
    missing: list[NoSuchName] = []
    for group in (primary, [part for part in parts if part.number not in statements]):
        found = []
        for part in (part for part in group if _readings(reference, part)):
            try:
                found.append(_in_table(reference, part))
            except NoSuchName as error:
                missing.append(error)
        if found:
            return _together(found, reference, document)
    labels = (row.label for part in (*primary, *parts) for row in part.table.rows if part.cells_in_row(row.index))
    raise missing[0] if missing else no_such("row", _likeliest(reference)[0], labels, "the document")


def _together(found: list[Found], reference: str, document: AnyDocument) -> Found:
    """What several tables give for one reference. A figure that they repeat counts once."""
    if len(found) == 1:
        return found[0]
    repeats, first = repeats_of(document), found[0].facts
    if any(own.is_group for own in found):
        if all(len(own.facts) == len(first) and all(map(repeats.are_one, first, own.facts)) for own in found):
            return found[0]
        tables = (names_of(document.part_of(own.facts[0]), document)[0] for own in found[: 2 * MOST_LISTED])
        raise ProgramError(
            f"{len(found)} tables have such cells; put one's name and a colon first: {', '.join(tables)}"
        )
    facts = _best_dated([fact for own in found for fact in own.facts], reference, document)
    return Found([fact for fact in facts if fact is facts[0] or not repeats.are_one(facts[0], fact)])


def _best_dated(facts: list[Fact], reference: str, document: AnyDocument) -> list[Fact]:
    """A day or a span tells a balance from a movement of the same name. A year alone fits both."""

    def match(fact: Fact) -> Match:
        labels = labels_of(document.part_of(fact))
        columns = (column for _, column in _readings(reference, document.part_of(fact)) if column)
        return max((labels.match_beyond_year(column, fact) for column in columns), default=Match.NONE)

    best = max(map(match, facts))
    return [fact for fact in facts if match(fact) == best]


def _readings(reference: str, part: Document) -> list[tuple[str, str | None]]:
    """Labels have commas of their own, so each comma is tried as the one between the row and the column."""
    labels = labels_of(part)
    readings: list[tuple[str, str | None]] = [
        (row, column) for row, column in _splits(reference) if labels.has_row(row) or labels.names_many_rows(row)
    ]
    return [*readings, (reference, None)] if labels.has_row(reference) else readings


def _in_table(reference: str, part: Document) -> Found:
    labels = labels_of(part)
    found: list[Found] = []
    errors: list[ProgramError] = []
    for row, column in _readings(reference, part) or [_likeliest(reference)]:
        try:
            if column is not None and (labels.names_many_rows(row) or names_many(column)):
                found.append(Found(labels.group(row, column), is_group=True))
            else:
                found.append(Found(labels.matches(row, column)))
        except NoSuchName as error:
            errors.append(error)
    if not found:
        raise errors[-1]
    if len(found) > 1 and any(own.is_group for own in found):
        raise ProgramError("its commas can be read in several ways; name the cells by their ids")
    return Found(list(dict.fromkeys(fact for own in found for fact in own.facts)), found[0].is_group)


def _splits(reference: str) -> list[tuple[str, str]]:
    return [(reference[: comma.start()], reference[comma.end() :]) for comma in re.finditer(",", reference)]


def _likeliest(reference: str) -> tuple[str, str | None]:
    """The split to report when no row is known. The comma of a date, as in "June 30, 2024", is not the one."""
    splits = _splits(reference)
    undated = [(row, column) for row, column in splits if not re.search(r"[a-z]\.? \d\d?$", row, re.IGNORECASE)]
    return (undated or splits)[-1] if splits else (reference, None)


def _in_text(written: str, document: AnyDocument) -> list[Fact]:
    digits = match[0] if (match := re.search(r"\d[\d,.]*\d|\d", written)) else written.strip()
    paragraphs = (index for index, paragraph in enumerate(document.paragraphs) if digits.lower() in paragraph.lower())
    numbers = [fact for index in paragraphs for sentence in document.sentences_in(index) for fact in sentence.facts]
    if found := [fact for fact in numbers if folded(fact.text) == folded(written)]:
        return found
    alike = list(dict.fromkeys(f'"{fact.text}"' for fact in numbers if digits in fact.text))
    hint = f"; it has {', '.join(alike[:MOST_LISTED])}" if alike else ""
    raise ProgramError(f'the text has no number written "{written.strip()}"{hint}')
