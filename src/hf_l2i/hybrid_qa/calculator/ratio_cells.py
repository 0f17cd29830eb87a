"""Tells the cells that hold a percentage, and what they are worked out from, from those that hold an amount."""

from ..document.facts import Fact
from ..document.reports import AnyDocument
from ..language.expressions import Node, Op, call
from ..relations.flow import flow_of
from ..relations.lines import names_quotient
from .conversions import typical_size
from .dependencies import Dependencies
from .spreadsheet import with_formulas


def formula_of(cell: Fact, document: AnyDocument) -> Node | None:
    """The ratio or the growth that a percentage only reports. Setting the cell alone would move nothing."""
    if cell.scale != "percent" or not cell.row:
        return None
    flow = flow_of(document.part_of(cell))
    relation = next((own for own in flow.relations.get(cell, ()) if own.form in ("quotient", "growth")), None)
    if relation is None or flow.feeds_another(cell) or len(set(relation.operands)) < 2:
        return None
    if (spreadsheet := with_formulas(document)) and cell.address:
        formulas = spreadsheet.formulas()
        if Dependencies(formulas, [cell.address]).upstream(formulas).users().get(cell.address):
            return None
    return call(Op.RATIO if relation.form == "quotient" else Op.CHANGE_RATIO, *relation.operands)


def is_amount(cell: Fact, document: AnyDocument) -> bool:
    """Whether a cell with no unit is surely no percentage that lacks its sign."""
    if cell.scale or not cell.row or cell.kind == "rate" or names_quotient(f"{cell.section} {cell.place}"):
        return False
    if "margin" in cell.place.lower() or "percent" in cell.place.lower() or "growth" in cell.place.lower():
        return False
    flow = flow_of(document.part_of(cell))
    return any(typical_size(own, document) > 101 for own in (cell, *flow.downstream([cell])))
