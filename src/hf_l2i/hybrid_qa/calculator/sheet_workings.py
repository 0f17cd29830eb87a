"""The working of a cell that a workbook's formula recomputed. Its value is the engine's; the working only shows it."""

from decimal import Decimal

from ..document.addresses import Address, parse_range
from ..document.facts import Fact
from ..document.reports import AnyDocument, per_document
from ..language.expressions import Node, Operand, Reference, constant, map_leaves
from .arithmetic import converted, evaluate
from .naming import shown_name
from .sheet_cells import cells_at, display_factor
from .spreadsheet import Spreadsheet
from .world import AppliedChange, World

# How far decimal arithmetic may stray from the engine's binary one, as a share of the value.
_TOLERANCE = Decimal("1e-11")


def recomputed_cell(world: World, spreadsheet: Spreadsheet, fact: Fact, new: Decimal) -> AppliedChange:
    """Plain arithmetic is written over the names of its cells. Any other formula stands as the workbook has it."""
    assert fact.address
    working = _arithmetic(world, spreadsheet, fact)
    if working is None or not _gives(working, new):
        working = Operand(spreadsheet.formulas()[fact.address].text.removeprefix("="), new, constant(new))
    return AppliedChange(fact, new, working, "recomputed")


def _arithmetic(world: World, spreadsheet: Spreadsheet, fact: Fact) -> Node | None:
    document, names = world.document, _names(world.document)
    assert fact.address

    def bound(leaf: Node) -> Node:
        area = parse_range(leaf.text) if isinstance(leaf, Reference) else None
        return cells_at(area, document)[0] if area else leaf

    def valued(leaf: Node) -> Node:
        if not isinstance(leaf, Fact):
            return leaf
        if leaf not in names:
            names[leaf] = shown_name(leaf, document)
        value = world.value(leaf)
        return converted(Operand(names[leaf], value, constant(value), leaf), 1 / display_factor(leaf, document))

    if fact.address not in (known := _formulas(document)):
        formula = spreadsheet.arithmetic(fact.address)
        known[fact.address] = formula and map_leaves(formula, bound)
    formula = known[fact.address]
    return formula and converted(map_leaves(formula, valued), display_factor(fact, document))


def _gives(working: Node, value: Decimal) -> bool:
    try:
        return abs(evaluate(working) - value) <= _TOLERANCE * abs(value)
    except ZeroDivisionError:
        return False


@per_document
def _formulas(document: AnyDocument) -> dict[Address, Node | None]:
    """Filled as they are needed, with facts in place of addresses."""
    return {}


@per_document
def _names(document: AnyDocument) -> dict[Fact, str]:
    return {}
