"""The names by which a program can say which table it means, as in [Balance sheet: Inventories, 2024]."""

import re

from ..document.documents import Document
from ..document.reports import AnyDocument, Report
from ..document.statements import named_statement
from .label_names import folded

_NUMBER = re.compile(r"(?:table|sheet)([0-9]{1,6})")
_STATEMENT_NAMES = {
    "income": "Income statement",
    "comprehensive income": "Comprehensive income statement",
    "cash flow": "Cash flow statement",
    "equity": "Equity statement",
    "balance sheet": "Balance sheet",
}
_LONGEST_TITLE = 40


def tables_named(name: str, document: AnyDocument) -> list[Document]:
    """By number, by whole title, by kind of statement, or else by a part of the title."""
    wanted = folded(name)
    if not wanted:
        return []
    if number := _NUMBER.fullmatch(wanted):
        return [part for part in document.parts if part.number == int(number[1])]
    if titled := [part for part in document.parts if folded(part.title) == wanted]:
        return titled
    kind = named_statement(name.strip()) or named_statement(f"{name.strip().removesuffix('s')} statement")
    if isinstance(document, Report) and kind in document.statements.values():
        return [document.by_number[number] for number, own in document.statements.items() if own == kind]
    return [part for part in document.parts if wanted in folded(part.title)]


def sole_name(part: Document, document: AnyDocument) -> str:
    """The plainest name that means no other table."""
    names = names_of(part, document)
    return next((name for name in names if tables_named(name, document) == [part]), names[-1])


def names_of(part: Document, document: AnyDocument) -> list[str]:
    """The plainest first. Only the last is sure to mean this table alone."""
    kind = document.statements.get(part.number, "") if isinstance(document, Report) else ""
    title = part.title if len(part.title) <= _LONGEST_TITLE else ""
    return [*filter(None, (_STATEMENT_NAMES.get(kind), title)), f"Table {part.number}"]
