"""Adds an empty line beside another, whose unit, sign and totals it shares."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ..document.documents import Document
from ..document.facts import Fact
from ..document.periods import parse_period
from ..document.reports import AnyDocument
from ..document.tables import Cell
from ..language.expressions import Op, call, substitute
from ..language.programs import ProgramError
from ..relations.flow import flow_of
from ..relations.relation import Relation, sum_relation
from .grown_tables import GrownTable, relations_in
from .label_names import folded
from .references import candidates, look_up
from .signs import weight_in


def with_line(document: AnyDocument, label: str, like: str) -> Document:
    """The table that has the line `like`, with the new one."""
    found = look_up(like, document).facts
    first = next((cell for cell in found if cell.table == found[0].table and cell.row), None)
    if not (first and first.row) or any(c.table == first.table and c.row_index != first.row_index for c in found):
        raise ProgramError(f'"like" must name one row, but [{like}] is {candidates(found, document)}')
    table, model = document.part_of(first), first.row
    if not label or any(folded(row.label) == folded(label) for row in table.table.rows):
        raise ProgramError(f'the table already has a row "{label}"' if label else "the new line needs a label")
    if "," in label and parse_period(label.rpartition(",")[2]):
        raise ProgramError("give the new line only its label, as in add [Fees] like [Rent]; [Fees, 2024] = 30")
    index, prefix = len(table.grid), f"t{first.table}" if first.table else ""
    cells = tuple(Cell(index, column, "" if column else label) for column in range(len(model.cells)))
    row = replace(model, index=index, cells=cells)
    new = {
        cell: replace(
            cell, id=f"{prefix}r{index}c{cell.column}", text="", value=Decimal(0), row=row, tag=None, address=None
        )
        for cell in table.cells_in_row(model.index)
        if all(own.form == "sum" or not own.across for own in flow_of(table).relations.get(cell, ()))
    }
    rows = list(table.table.rows)
    rows.insert([own.index for own in rows].index(model.index) + 1, row)
    relations = [changed for relation in relations_in(table) for changed in _with_new_cells(relation, new)]
    return GrownTable(table, rows, list(new.values()), relations)


def is_unfilled(cell: Fact) -> bool:
    """Whether it is a cell of an added line, which has no reported value."""
    return bool(cell.row) and not cell.text


def _with_new_cells(relation: Relation, new: dict[Fact, Fact]) -> Iterator[Relation]:
    parts = [part for part in relation.operands if part in new]
    if relation.form == "sum" and not relation.across and parts and parts[0].column == relation.result.column:
        formula = substitute(relation.formula, {parts[0]: call(Op.SUM, parts[0], new[parts[0]])})
        yield replace(relation, formula=formula, operands=(*relation.operands, new[parts[0]]))
        return
    yield relation
    if relation.across and relation.result in new and len(parts) == len(relation.operands):
        yield sum_relation(new[relation.result], [(weight_in(relation, part), new[part]) for part in parts], True)
