"""What a reference in square brackets stands for in a document."""

import re
from typing import NamedTuple

from ..document.documents import Document, per_document
from ..document.facts import Fact
from ..document.listing import MOST_LISTED
from ..language.programs import ProgramError
from .labels import NoSuchName, column_label, folded, labels_of, names_many, qualified_label

LONGEST_REFERENCE = 1000
TEXT_PREFIX = "text:"
_ID = re.compile(r"r\d+c\d+|p\d+:\d+")


class Found(NamedTuple):
    """A group's cells, or else every fact that has the name."""

    facts: list[Fact]
    is_group: bool = False


def look_up(reference: str, document: Document) -> Found:
    """Raises `ProgramError`."""
    if len(reference) > LONGEST_REFERENCE:
        raise ProgramError(f"a reference has at most {LONGEST_REFERENCE:,} characters")
    name = reference.strip().lower()
    if _ID.fullmatch(name):
        if name not in _by_id(document):
            raise ProgramError(f'the document has no number with the id "{name}"')
        return Found([_by_id(document)[name]])
    if name.startswith(TEXT_PREFIX):
        return Found(_in_text(reference.strip()[len(TEXT_PREFIX) :], document))
    return _in_table(reference, document)


def candidates(facts: list[Fact]) -> str:
    """Facts that share a name, each as it can be told from the others."""

    def described(fact: Fact) -> str:
        if not fact.row:
            return f"[{fact.id}] = {fact.text}"
        return f"[{qualified_label(fact.row)}, {column_label(fact.header_path)}] or [{fact.id}] = {fact.text}"

    shown = facts[: 2 * MOST_LISTED]
    return "; ".join(map(described, shown)) + (
        f"; and {len(facts) - len(shown)} more" if len(shown) < len(facts) else ""
    )


def _in_table(reference: str, document: Document) -> Found:
    """Labels have commas of their own, so each comma is tried as the one between the row and the column."""
    labels = labels_of(document)
    splits = [(reference[: comma.start()], reference[comma.end() :]) for comma in re.finditer(",", reference)]
    readings: list[tuple[str, str | None]] = [
        (row, column) for row, column in splits if labels.has_row(row) or labels.names_many_rows(row)
    ]
    if labels.has_row(reference) or not splits:
        readings.append((reference, None))
    found: list[Found] = []
    errors: list[ProgramError] = []
    for row, column in readings or [_likeliest(splits)]:
        try:
            if column is not None and (labels.names_many_rows(row) or names_many(column)):
                found.append(Found(labels.group(row, column, document), is_group=True))
            else:
                found.append(Found(labels.matches(row, column)))
        except NoSuchName as error:
            errors.append(error)
    if not found:
        raise errors[-1]
    if len(found) > 1 and any(own.is_group for own in found):
        raise ProgramError("its commas can be read in several ways; name the cells by their ids")
    return Found(list(dict.fromkeys(fact for own in found for fact in own.facts)), found[0].is_group)


def _likeliest(splits: list[tuple[str, str]]) -> tuple[str, str]:
    """The split to report when no row is known. The comma of a date, as in "June 30, 2024", is not the one."""
    undated = [(row, column) for row, column in splits if not re.search(r"[a-z]\.? \d\d?$", row, re.IGNORECASE)]
    return (undated or splits)[-1]


def _in_text(written: str, document: Document) -> list[Fact]:
    numbers = [fact for sentence in document.sentences for fact in sentence.facts]
    if found := [fact for fact in numbers if folded(fact.text) == folded(written)]:
        return found
    digits = re.sub(r"\D", "", written)
    alike = dict.fromkeys(f'"{fact.text}"' for fact in numbers if re.sub(r"\D", "", fact.text) == digits)
    hint = f"; it has {', '.join(list(alike)[:MOST_LISTED])}" if alike else ""
    raise ProgramError(f'the text has no number written "{written.strip()}"{hint}')


@per_document
def _by_id(document: Document) -> dict[str, Fact]:
    return {fact.id: fact for fact in document.facts}
