"""A workbook's cells as facts: found by their addresses or, for a text switch, by the label beside it."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from ..document.addresses import Address, Area, parse_range
from ..document.facts import Fact
from ..document.listing import listed
from ..document.quantities import plain
from ..document.reports import AnyDocument, per_document
from ..language.expressions import Number, Op, Quotation, Reference, facts_in
from ..language.programs import Change, Program, ProgramError
from .label_names import folded
from .spreadsheet import CannotTell, SavedCell, Spreadsheet, spreadsheet_of

_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384


class SheetCell(Fact):
    """A cell that is no figure of the document's tables, such as one on a hidden sheet. Its id is its address."""

    @property
    def place(self) -> str:
        return self.id


class TextCell(SheetCell):
    """A cell that holds a text, a truth value or a date. Its `value` means nothing."""


def cells_at(area: Area, document: AnyDocument) -> list[Fact]:
    """One cell, or the numbers of a range. Raises `ProgramError`."""
    if (spreadsheet := spreadsheet_of(document)) is None:
        raise ProgramError("only a workbook that was read from its file has addresses; name the cell as [row, column]")
    first, last = area
    if not (sheets := _sheets_named(first.sheet, spreadsheet)):
        raise ProgramError(f'the workbook has no sheet "{first.sheet}"; it has {_quoted(list(spreadsheet.titles))}')
    if last.row > _LAST_ROW or last.column > _LAST_COLUMN:
        raise ProgramError("this is past the last cell of a sheet")
    area = Area(first._replace(sheet=sheets[0]), last._replace(sheet=sheets[0]))
    if first == last:
        return [fact_at(area.first, document)]
    saved = spreadsheet.saved(sheets[0])
    numbers = [fact_at(cell, document) for cell in saved if area.holds(cell) and isinstance(saved[cell].value, Decimal)]
    if not numbers:
        raise ProgramError("this range has no numbers")
    return numbers


def fact_at(address: Address, document: AnyDocument) -> Fact:
    return facts_at(address, document)[0]


def facts_at(address: Address, document: AnyDocument) -> list[Fact]:
    """A merged cell is a figure in each of its places."""
    known = _facts_by_address(document)
    if address not in known:
        known[address] = [_sheet_cell(address, saved_cell(address, document))]
    return known[address]


def saved_cell(address: Address, document: AnyDocument) -> SavedCell:
    spreadsheet = spreadsheet_of(document)
    assert spreadsheet
    return spreadsheet.saved(address.sheet).get(address, SavedCell(None))


def display_factor(fact: Fact, document: AnyDocument) -> Decimal:
    """A fact's value over its cell's: 100 where 0.125 is shown as 12.5%. Raises `CannotTell`."""
    assert fact.address
    saved = saved_cell(fact.address, document)
    if not (isinstance(saved.value, Decimal) and saved.value) or fact.value == saved.value * saved.display_factor:
        return saved.display_factor
    factor = (fact.value / saved.value).normalize()
    if factor.as_tuple().digits != (1,):
        raise CannotTell(f"{fact.address} holds {saved.value}, but was read as {fact.text}")
    return factor


def bind_switch(change: Change, document: AnyDocument) -> Change | None:
    """A change such as [Scenario] = "Bear", with its cell found. None for any other change."""
    target, premise, spreadsheet = change.target, change.premise, spreadsheet_of(document)
    if not (spreadsheet and isinstance(target, Reference) and isinstance(premise, Quotation) and change.op == Op.SWAP):
        return None
    try:
        corners = parse_range(target.text.strip())
        cells = cells_at(corners, document) if corners else _switches(target.text, spreadsheet, document)
        if len(cells) > 1:
            raise ProgramError(f"this matches several cells; give one's address: {listed([c.place for c in cells])}")
        if not isinstance(cells[0], TextCell) and cells[0].text:
            raise ProgramError(f"{cells[0].name} holds a number, so it cannot be set to a text")
    except ProgramError as error:
        raise ProgramError(str(error), target.offset) from None
    assert cells[0].address
    choices = spreadsheet.choices(cells[0].address)
    chosen = next((choice for choice in choices if choice.casefold() == premise.text.casefold()), None)
    if choices and chosen is None:
        raise ProgramError(f"{cells[0].place} takes one of {_quoted(list(choices))}", premise.offset)
    return replace(change, target=cells[0], premise=Quotation(chosen or premise.text, "", premise.offset))


def address_warnings(typed: Program, bound: Program) -> list[str]:
    """Slips that an address invites: an empty cell, and 0.45 for 45%, which is how the workbook stores it."""
    changed = {fact for change in bound.changes for fact in facts_in(change.target)}
    empty = [node for node in bound.nodes() if isinstance(node, SheetCell) and not node.text and node not in changed]
    warnings = [f"{cell.place} is empty, and was read as 0." for cell in dict.fromkeys(empty)]
    for written, change in zip(typed.changes, bound.changes, strict=True):
        target, premise = change.target, change.premise
        by_address = isinstance(written.target, Reference) and parse_range(written.target.text.strip())
        is_rate = isinstance(target, Fact) and target.scale == "percent" and change.op in (Op.SWAP, Op.ADD, Op.MINUS)
        if by_address and is_rate and isinstance(premise, Number) and premise.is_bare and 0 < abs(premise.value) <= 1:
            value = plain(premise.value)
            warnings.append(f"{value} was read as {value}%; write {plain(premise.value * 100)}% if that was meant.")
    return warnings


@per_document
def _facts_by_address(document: AnyDocument) -> dict[Address, list[Fact]]:
    facts = defaultdict(list)
    for cell in document.cells:
        if cell.address:
            facts[cell.address].append(cell)
    return dict(facts)


def _sheet_cell(address: Address, saved: SavedCell) -> SheetCell:
    if isinstance(saved.value, str):
        return TextCell(str(address), "table", saved.value, Decimal(0), "", address=address)
    value = Decimal(plain((saved.value or 0) * saved.display_factor))
    text = "" if saved.value is None else f"{value:f}%" if saved.scale == "percent" else f"{value:f}"
    return SheetCell(str(address), "table", text, value, saved.scale, address=address)


def _sheets_named(name: str, spreadsheet: Spreadsheet) -> list[str]:
    alike = [title for title in spreadsheet.titles if title.strip().casefold() == name.strip().casefold()]
    return [name] if name in alike else alike


def _switches(reference: str, spreadsheet: Spreadsheet, document: AnyDocument) -> list[Fact]:
    """The text cells that "sheet: label, column" names. A copy of a switch, which is a formula, is left out."""
    prefix, _, rest = reference.partition(":")
    sheets = _sheets_named(prefix, spreadsheet) if rest else []
    found = [
        cell
        for sheet in sheets or spreadsheet.titles
        for cell in _beside_label(rest if sheets else reference, sheet, spreadsheet)
    ]
    if not found:
        raise ProgramError("no text stands beside such a label; give the cell's address, as in Assumptions!B3")
    if len(found) > 1 and spreadsheet.has_formulas:
        found = [cell for cell in found if cell not in spreadsheet.formulas()] or found
    return [fact_at(cell, document) for cell in found]


def _beside_label(name: str, sheet: str, spreadsheet: Spreadsheet) -> list[Address]:
    """The first value to the right of each cell with this label or, for "label, column", that under the heading."""
    filled = {address: cell.value for address, cell in spreadsheet.saved(sheet).items() if cell.value is not None}

    def reading(text: str) -> list[Address]:
        wanted = folded(text)
        return [address for address, value in filled.items() if wanted and folded(str(value)) == wanted]

    if labels := reading(name):
        following = dict(zip(filled, list(filled)[1:], strict=False))
        cells = [following[label] for label in labels if label in following and following[label].row == label.row]
    else:
        row, _, column = name.rpartition(",")
        pairs = ((label, heading) for label in reading(row) for heading in reading(column) if heading.row < label.row)
        cells = list(dict.fromkeys(label._replace(column=heading.column) for label, heading in pairs))
    return [cell for cell in cells if isinstance(filled.get(cell), str)]


def _quoted(names: list[str]) -> str:
    return listed([f'"{name}"' for name in names])
