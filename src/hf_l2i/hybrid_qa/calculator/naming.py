"""Writes a program over facts as text. Each name is checked by looking it up, so the text runs to the same answer."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..document.facts import Fact
from ..document.quantities import is_year
from ..document.reports import AnyDocument, Report
from ..document.words import years
from ..language.expressions import Call, Node, Op, Reference, Span
from ..language.printing import print_program
from ..language.programs import Program, ProgramError
from .extending import extended
from .label_names import qualified_label
from .labels import EVERY, RANGE, labels_of
from .quotations import quote
from .references import TEXT_PREFIX, Found, look_up
from .sheet_cells import SheetCell
from .table_names import names_of

# A longer name is harder to read than an id.
_LONGEST_NAME = 200


def program_text(program: Program, document: AnyDocument) -> str:
    document = extended(document, program.changes)
    return print_program(program.mapped(lambda node: _named(node, document)))


def reference_to(fact: Fact, document: AnyDocument) -> Reference:
    """The shortest usual name that means only this fact."""
    if isinstance(fact, SheetCell):
        return Reference(fact.id)
    if fact.row:
        names = [f"{row}, {column}" for row in _row_names(fact, document) for column in _column_names(fact)]
        names = _with_tables([*names, *_row_names(fact, document)], fact, document)
    else:
        names = [f"{TEXT_PREFIX} {fact.text}"]
    address = [str(fact.address)] if fact.address else []
    return _first_meaning([*names, *address], Found([fact]), document) or Reference(fact.id)


def shown_name(fact: Fact, document: AnyDocument) -> str:
    """A fact's name in a working. Unlike a reference it is never an id, so it may not be unique."""
    if isinstance(fact, SheetCell):
        return fact.id
    if not fact.row:
        return f"{fact.text} in the text"
    row = next(iter(_row_names(fact, document)), "")
    if not isinstance(document, Report):
        return ", ".join(filter(None, (row, fact.column_label))) or fact.text
    place = ", ".join(filter(None, [row, *_column_names(fact)[:1]]))
    is_income = document.statements.get(fact.table) == "income"
    return place if is_income else f"{names_of(document.part_of(fact), document)[0]}: {place}"


def _named(node: Node, document: AnyDocument) -> Node:
    if isinstance(node, Fact):
        return reference_to(node, document)
    if isinstance(node, Span):
        return quote(node, document)
    if not isinstance(node, Call):
        return node
    cells = [part for part in node.arguments if isinstance(part, Fact) and part.row]
    if node.op == Op.CELLS and len(cells) == len(node.arguments):
        names = _with_tables(list(_group_names(cells[0], cells[-1], document)), cells[0], document)
        if group := _first_meaning(names, Found(cells, is_group=True), document):
            return group
    return Call(node.op, tuple(_named(argument, document) for argument in node.arguments))


def _with_tables(names: list[str], cell: Fact, document: AnyDocument) -> list[str]:
    """In a report, a cell outside the primary statements always names its table, so that the user sees it."""
    if not isinstance(document, Report):
        return names
    prefixed = [f"{table}: {name}" for table in names_of(document.part_of(cell), document) for name in names]
    return [*names, *prefixed] if cell.table in document.statements else prefixed


def _first_meaning(names: Iterable[str], meaning: Found, document: AnyDocument) -> Reference | None:
    for name in names:
        # A name with control characters would be shown escaped, and could not be copied.
        if name.isprintable() and len(name) <= _LONGEST_NAME:
            with suppress(ProgramError):
                if look_up(name, document) == meaning:
                    return Reference(name)
    return None


def _row_names(cell: Fact, document: AnyDocument) -> list[str]:
    assert cell.row
    if not cell.row.label:
        return []
    names = [cell.row.label, qualified_label(cell.row)]
    return list(dict.fromkeys(reversed(names) if labels_of(document.part_of(cell)).is_repeated(cell.row) else names))


def _column_names(cell: Fact) -> list[str]:
    """A year alone names a column that is no more than that year or its end; "Budget 2024" keeps its word."""
    innermost = [header.text for header in cell.header_path[-1:] if header.text in cell.column_label]
    is_plain_year = not cell.measure and not (cell.dates and 0 < cell.dates.months < 12)
    year = [str(year) for year in years(cell.column_label)[-1:] if is_plain_year]
    if cell.dates and 0 < cell.dates.months < 12 and all(map(is_year, innermost)):
        innermost = []
    return list(dict.fromkeys(filter(None, [*year, *innermost, cell.column_label])))


def _group_names(first: Fact, last: Fact, document: AnyDocument) -> Iterator[str]:
    rows, columns = _row_names(first, document), _column_names(first)
    if first.row_index == last.row_index:
        ranges = [f"{start}{RANGE}{end}" for start, end in zip(columns, _column_names(last), strict=False)]
        yield from (f"{row}, {span}" for span in (EVERY, *ranges) for row in rows)
    if first.column == last.column:
        ranges = [f"{start}{RANGE}{end}" for start in rows for end in _row_names(last, document)]
        section = [f"{first.section.rstrip(': ')}: {EVERY}"] if first.section else []
        yield from (f"{span}, {column}" for span in (EVERY, *section, *ranges) for column in columns)
