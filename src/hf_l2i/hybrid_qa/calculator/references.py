"""What a reference in square brackets stands for in a document."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from ..document.addresses import parse_range
from ..document.documents import Document
from ..document.facts import Fact
from ..document.fiscal_years import fiscal_years_of
from ..document.listing import MOST_LISTED
from ..document.periods import Match, parse_period
from ..document.reports import AnyDocument, Report, fact_with_id
from ..document.synonyms import names_movements
from ..language.programs import ProgramError
from ..relations.repeats import repeats_of
from .label_names import NoSuchName, folded, no_such, qualified_label
from .labels import labels_of, names_many
from .period_doubts import year_doubt
from .sheet_cells import cells_at
from .table_names import names_of, sole_name, tables_named

LONGEST_REFERENCE = 1000
TEXT_PREFIX = "text:"
_ID = re.compile(r"(?:t\d+)?r\d+c\d+|p\d+:\d+")
_CURRENCY_LETTERS = re.compile(r"^[A-Z]{1,3}\s*(?=[$€£¥\d])")


class Found(NamedTuple):
    """A group's cells, or else every fact that has the name. `passed_over` are changes in it with the same label."""

    facts: list[Fact]
    is_group: bool = False
    passed_over: tuple[Fact, ...] = ()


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
    # What stands before a colon may be a section of a primary statement, a table's name, or any other section.
    tiers = _tiers(document.parts, document)
    searches = [(reference, parts) for parts in tiers[:-1] if parts]
    for colon in re.finditer(":", reference):
        named = tables_named(reference[: colon.start()], document)
        # In a table called "Income and costs", "Costs" is the section of that name, and not the whole table.
        in_part = [part for part in named if folded(part.title) != folded(reference[: colon.start()])]
        searches += [(reference, in_part)] if in_part else []
        searches += [(reference[colon.end() :], parts) for parts in _tiers(named, document) if parts]
    if found := _first_found([*searches, (reference, tiers[-1])], document):
        return found
    rest, parts = next((search for search in searches if search[0] != reference), (reference, list(chain(*tiers))))
    labels = (label for part in parts for label in labels_of(part).row_names())
    raise no_such("row", _likeliest(rest), labels, "the table" if len(parts) == 1 else "the document")


def in_tables(reference: str, parts: Sequence[Document], document: AnyDocument) -> Found:
    """As `look_up`, for a row and a column in some of the tables."""
    if found := _first_found([(reference, tier) for tier in _tiers(parts, document)], document):
        return found
    raise no_such("row", _likeliest(reference), (label for part in parts for label in labels_of(part).row_names()))


def candidates(facts: list[Fact], document: AnyDocument) -> str:
    """Facts that share a name, each as it can be told from the others."""

    def described(fact: Fact) -> str:
        if not fact.row:
            return f"[{fact.id}] = {fact.text}"
        label = f"{qualified_label(fact.row)}, {fact.column_label}"
        names = [f"{table}: {label}" for table in names_of(document.part_of(fact), document)] if fact.table else [label]
        for name in names:
            with suppress(ProgramError):
                if look_up(name, document).facts == [fact]:
                    return f"[{name}] or [{fact.id}] = {fact.text}"
        return f"[{fact.id}] = {fact.text} ({names[0]})"

    shown = facts[: 2 * MOST_LISTED]
    more = f"; and {len(facts) - len(shown)} more" if len(shown) < len(facts) else ""
    return "; ".join(map(described, shown)) + more


def year_warnings(reference: str, facts: Sequence[Fact], document: AnyDocument) -> list[str]:
    """Where a reference ends in a year, and its cell is only a part of that or may be of another."""
    name = reference.rpartition(",")[2].strip()
    is_date = any(parse_period(rest) for _, rest in splits(reference)[:-1])
    if is_date or len(facts) != 1 or not (wanted := parse_period(name)):
        return []
    return list(filter(None, [year_doubt(name, wanted, facts[0], fiscal_years_of(document))]))


def _first_found(searches: Sequence[tuple[str, Sequence[Document]]], document: AnyDocument) -> Found | None:
    """None if no table has the row."""
    missing: list[NoSuchName] = []
    for rest, parts in searches:
        found = []
        for part in (part for part in parts if _readings(rest, part)):
            try:
                found.append(_in_table(rest, part, document))
            except NoSuchName as error:
                missing.append(error)
        if found:
            return _together(found, rest, document)
    if missing:
        raise missing[0]
    return None


def _tiers(parts: Sequence[Document], document: AnyDocument) -> list[list[Document]]:
    """Where to look, in turn: the main statements, that of equity, and the other tables.

    The later ones use the statements' labels for parts of the whole, such as a segment or a class of shares.
    """
    statements = document.statements if isinstance(document, Report) else {}
    primary = [part for number in statements for part in parts if part.number == number]
    return [
        [part for part in primary if statements[part.number] != "equity"],
        [part for part in primary if statements[part.number] == "equity"],
        [part for part in parts if part.number not in statements],
    ]


def _together(found: list[Found], reference: str, document: AnyDocument) -> Found:
    """What several tables give for one reference. A figure that they repeat counts once."""
    if len(found) == 1:
        return found[0]
    repeats, first = repeats_of(document), found[0].facts
    if any(own.is_group for own in found):
        if all(len(own.facts) == len(first) and all(map(repeats.are_one, first, own.facts)) for own in found):
            return found[0]
        tables = (sole_name(document.part_of(own.facts[0]), document) for own in found[: 2 * MOST_LISTED])
        raise ProgramError(
            f"{len(found)} tables have such cells; put one's name and a colon first: {', '.join(tables)}"
        )
    facts = _best_dated([fact for own in found for fact in own.facts], reference, document)
    # Under "Changes in assets and liabilities", "Inventories" is short for their change, so the balance has the name.
    movements = [fact for fact in facts if names_movements(fact.section)]
    others = [fact for fact in facts if fact not in movements]
    if {folded(fact.row_label) for fact in others} != {folded(fact.row_label) for fact in movements}:
        others, movements = facts, []
    lead = others[0]
    same = [fact for fact in others[1:] if repeats.are_one(lead, fact) and (fact.value < 0) == (lead.value < 0)]
    return Found([fact for fact in others if fact not in same], passed_over=tuple(movements))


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
        (row, column) for row, column in splits(reference) if labels.has_row(row) or labels.names_many_rows(row)
    ]
    return [*readings, (reference, None)] if labels.has_row(reference) else readings


def _in_table(reference: str, part: Document, document: AnyDocument) -> Found:
    labels = labels_of(part).within(document)
    found: list[Found] = []
    errors: list[ProgramError] = []
    for row, column in _readings(reference, part):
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


def splits(reference: str) -> list[tuple[str, str]]:
    return [(reference[: comma.start()], reference[comma.end() :]) for comma in re.finditer(",", reference)]


def _likeliest(reference: str) -> str:
    """The row's name to report when none is known. The comma of a date, as in "June 30, 2024", does not end it."""
    every = splits(reference)
    undated = [(row, column) for row, column in every if not re.search(r"[a-z]\.? \d\d?$", row, re.IGNORECASE)]
    return (undated or every)[-1][0] if every else reference


def _in_text(written: str, document: AnyDocument) -> list[Fact]:
    digits = match[0] if (match := re.search(r"\d[\d,.]*\d|\d", written)) else written.strip()
    paragraphs = (index for index, paragraph in enumerate(document.paragraphs) if digits.lower() in paragraph.lower())
    numbers = [fact for index in paragraphs for sentence in document.sentences_in(index) for fact in sentence.facts]
    if found := [fact for fact in numbers if folded(fact.text) == folded(written)]:
        return found
    if found := [fact for fact in numbers if folded(_CURRENCY_LETTERS.sub("", fact.text)) == folded(written)]:
        return found
    alike = list(dict.fromkeys(f'"{fact.text}"' for fact in numbers if digits in fact.text))
    hint = f"; it has {', '.join(alike[:MOST_LISTED])}" if alike else ""
    raise ProgramError(f'the text has no number written "{written.strip()}"{hint}')
