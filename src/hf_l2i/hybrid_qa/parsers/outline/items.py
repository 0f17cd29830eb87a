"""The things that a program can point at, and those of them that a document has whatever the question is."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum, auto

from ...calculator.label_names import column_label
from ...calculator.table_names import names_of
from ...document.documents import Document
from ...document.facts import Fact
from ...document.periods import Period
from ...document.reports import AnyDocument, Report, per_document
from ...document.tables import Cell, Row
from ...language.glossary import Term
from ...relations.flow import flow_of

# A longer text in a cell is a description, and no value to select rows by.
_LONGEST_VALUE = 200
MAIN_STATEMENTS = ("income", "balance sheet", "cash flow")


class Kind(IntEnum):
    ROW = 0
    COLUMN = auto()
    # The rows under a heading, or those of a whole table.
    SECTION = auto()
    # A text in a column such as "Status".
    VALUE = auto()
    TEXT_NUMBER = auto()
    # The rest are found in the question.
    NUMBER = auto()
    PERIOD = auto()
    MEASURE = auto()


@dataclass(frozen=True, eq=False)
class Item:
    """
    Attributes:
        context: A row's sections and table, a value's column, or a number's sentence.
        facts: A row's or a column's cells, or the number itself.
        cell: Where the label stands. A whole table has none.
        start, end: For what is found in the question, its characters.
    """

    kind: Kind
    label: str
    context: str = ""
    facts: tuple[Fact, ...] = field(default=(), repr=False)
    period: Period | None = None
    table: Document | None = field(default=None, repr=False)
    cell: Cell | None = field(default=None, repr=False)
    row: Row | None = field(default=None, repr=False)
    term: Term | None = field(default=None, repr=False)
    start: int = 0
    end: int = 0


class Outline:
    """A document's rows, columns, sections and values. Tables with the same header share its column.

    Attributes:
        cells: For each row, its number under each column.
        places: For each number of a table, its row and its column.
        dates: For each row, the periods of its cells.
        beside: For each row, its table, its sections and its values.
        items: The columns, the rows, and then all that is beside them, each once.
        statement_columns: Those of a report's main statements.
    """

    def __init__(self, document: AnyDocument) -> None:
        self.document = document
        self.rows: list[Item] = []
        self.beside: dict[Item, list[Item]] = {}
        for part in document.parts:
            self._add_table(part)
        by_header: dict[tuple[str, int], list[tuple[Item, Fact]]] = {}
        for row in self.rows:
            seen: Counter[str] = Counter()
            for fact in row.facts:
                seen[fact.column_label] += 1
                by_header.setdefault((fact.column_label, seen[fact.column_label]), []).append((row, fact))
        self.columns = [_column(label, pairs) for (label, _), pairs in by_header.items()]
        self.cells: dict[Item, dict[Item, Fact]] = {row: {} for row in self.rows}
        self.places: dict[Fact, tuple[Item, Item]] = {}
        for column, pairs in zip(self.columns, by_header.values(), strict=True):
            for row, fact in pairs:
                self.cells[row][column], self.places[fact] = fact, (row, column)
        self.dates = {row: frozenset(fact.dates for fact in row.facts if fact.dates) for row in self.rows}
        self.items = [*self.columns, *self.rows, *dict.fromkeys(item for own in self.beside.values() for item in own)]
        kinds = document.statements if isinstance(document, Report) else {}
        main = (row for row in self.rows if row.table and kinds.get(row.table.number) in MAIN_STATEMENTS)
        self.statement_columns = {column for row in main for column in self.cells[row]}
        self._reached: dict[tuple[Item, bool], frozenset[Item]] = {}

    def reached_from(self, row: Item, upstream: bool = False) -> frozenset[Item]:
        """The rows that follow from a row or, `upstream`, that it follows from."""
        if (row, upstream) not in self._reached:
            assert row.table
            flow = flow_of(row.table)
            facts = (flow.upstream if upstream else flow.downstream)(row.facts)
            self._reached[row, upstream] = frozenset(self.places[fact][0] for fact in facts) - {row}
        return self._reached[row, upstream]

    def _add_table(self, part: Document) -> None:
        title = ""
        if isinstance(self.document, Report):
            title = names_of(part, self.document)[0] if part.number in self.document.statements else part.title
        whole = Item(Kind.SECTION, title, table=part)
        shared: dict[object, Item] = {}
        for row in part.table.rows:
            facts = tuple(part.cells_in_row(row.index))
            context = "; ".join(filter(None, [*(cell.text for cell in reversed(row.sections[-2:])), title]))
            item = Item(Kind.ROW, row.label, context, facts, _own_period(facts, row.label), part, row.cells[0], row)
            others = [Item(Kind.SECTION, cell.text, title, table=part, cell=cell) for cell in row.sections]
            others += [Item(Kind.VALUE, text, name, table=part, cell=cell) for name, text, cell in _values(row, part)]
            self.rows.append(item)
            self.beside[item] = [whole, *(shared.setdefault((o.kind, o.label, o.context), o) for o in others)]


@per_document
def outline_of(document: AnyDocument) -> Outline:
    return Outline(document)


def _column(label: str, pairs: list[tuple[Item, Fact]]) -> Item:
    facts = tuple(fact for _, fact in pairs)
    header = facts[0].header_path[-1] if facts[0].header_path else None
    return Item(Kind.COLUMN, label, "", facts, _own_period(facts, label), pairs[0][0].table, header)


def _own_period(facts: tuple[Fact, ...], label: str) -> Period | None:
    """That of most of the cells. A cash flow statement has a few balances in its columns of years."""
    counts = Counter(fact.dates for fact in facts).most_common(1)
    return counts[0][0] if label and counts and 2 * counts[0][1] > len(facts) else None


def _values(row: Row, part: Document) -> list[tuple[str, str, Cell]]:
    """Each text with its column's name. Leading text columns were joined into the label, which keeps its parts."""
    label = row.cells[0]
    names = next((note.parts for note in reversed(part.table.notes) if len(note.parts) == len(label.parts)), ())
    values = [(name, text, label) for name, text in zip(names, label.parts, strict=False) if name]
    for cell, path in zip(row.cells[1:], row.headers[1:], strict=False):
        if not cell.quantity and not part.cells_in_column(cell.column):
            values.append((column_label(path), cell.text, cell))
    return [value for value in values if 0 < len(value[1]) <= _LONGEST_VALUE]
