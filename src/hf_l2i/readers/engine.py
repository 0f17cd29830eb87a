"""A workbook in formualizer, the spreadsheet engine, checked against the values that it was saved with."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import formualizer

from hf_l2i.hybrid_qa.calculator.dependencies import Dependencies
from hf_l2i.hybrid_qa.calculator.spreadsheet import Formula
from hf_l2i.hybrid_qa.document.addresses import Address

from .formulas import IS_RANDOM, READS_CLOCK, read_formula
from .workbook_xml import Error, Stored, WorkbookXml

# Programs differ in the order of their additions, and in where they stop iterating for a rate of return.
_RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE = 1e-7, 1e-7
_MOST_ROUNDS = 20
_CODES = {"Div": "#DIV/0!", "Na": "#N/A", "Name": "#NAME?", "Null": "#NULL!", "Num": "#NUM!", "Ref": "#REF!"}
# The engine's own failures, which no spreadsheet program would show.
_FAILURES = {"Circ", "NImpl", "Error", "Spill", "Calc", "Cancelled"}
_FAILED, NOT_AVAILABLE = Error("an error of the spreadsheet engine"), Error("#N/A")


class Engine:
    """Each formula that cannot be trusted has a doubt, and is replaced in the engine by its saved value.

    Attributes:
        values: What each formula gives before any change.
    """

    def __init__(self, xml: WorkbookXml) -> None:
        self._cells = xml.formula_cells
        self._book = formualizer.Workbook.from_bytes(xml.without_unused_names())
        self._book.set_temporal_egress("serial")
        for name, (first, last), columns, has_header, has_totals in xml.tables():
            corners = (first.row, first.column, last.row, last.column)
            self._book.add_table(name, first.sheet, corners, columns, header_row=has_header, totals_row=has_totals)
        self._book.evaluate_all()
        self.formulas = self._read_formulas({title.casefold(): title for title in xml.paths})
        self._dependencies = Dependencies(self.formulas)
        doubts = dict.fromkeys(self._dependencies.circular(), "is part of a circular reference")
        self._distrust(doubts | {cell: formula.doubt for cell, formula in self.formulas.items() if formula.doubt})
        self._check()
        self.values = self._read(self.formulas)

    def recompute(self, changes: Mapping[Address, Stored], wanted: Sequence[Address]) -> dict[Address, Stored]:
        """The wanted formulas whose values move. The changes are taken back afterwards."""
        before = self._read(changes)
        try:
            self._write(changes)
            self._book.evaluate_all()
            return {cell: value for cell, value in self._read(wanted).items() if value != self.values[cell]}
        finally:
            for cell, value in before.items():
                if (formula := self.formulas.get(cell)) and not formula.doubt:
                    self._book.set_formula(*cell, formula.text)
                else:
                    self._write({cell: value})

    def computed(self) -> dict[Address, Stored]:
        """The values of the formulas that were saved without one; #N/A for any that rests on an unknown value."""
        unsaved = [address for address, cell in self._cells.items() if cell.saved is None]
        unknown = [cell for cell in unsaved if self.formulas[cell].doubt and self.values[cell] == NOT_AVAILABLE]
        lost = self._dependencies.upstream(unsaved).reached_from(unknown)
        return {cell: NOT_AVAILABLE if cell in lost else self.values[cell] for cell in unsaved}

    def _read_formulas(self, titles: dict[str, str]) -> dict[Address, Formula]:
        formulas: dict[Address, Formula] = {}
        for address, cell in self._cells.items():
            if cell.kind == "dataTable":
                formulas[address] = Formula("=TABLE()", (), reads_others=True, doubt="is part of a Data Table")
            elif cell.kind == "array":
                formula = read_formula(self._book, cell.anchor or address, titles)
                formulas[address] = replace(formula, doubt="is part of an array formula that fills several cells")
            else:
                formulas[address] = read_formula(self._book, address, titles)
        return formulas

    def _check(self) -> None:
        """A wrong cell makes those after it wrong too, so each round distrusts only the first ones."""
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            values = self._read(cell for cell, formula in self.formulas.items() if not formula.doubt)
            wrong = {cell: value for cell, value in values.items() if not _agrees(value, self._cells[cell].saved)}
            if not wrong:
                return
            first = self._dependencies.first_of(wrong) if rounds_left else wrong
            self._distrust({cell: _difference(wrong[cell], self._cells[cell].saved) for cell in first})

    def _distrust(self, doubts: Mapping[Address, str]) -> None:
        kept = {}
        for cell, doubt in doubts.items():
            self.formulas[cell] = replace(self.formulas[cell], doubt=doubt)
            if (value := self._cells[cell].saved) is None:
                value = self._read([cell])[cell] if doubt in (IS_RANDOM, READS_CLOCK) else NOT_AVAILABLE
            kept[cell] = value
        self._write(kept)
        self._book.evaluate_all()

    def _read(self, cells: Iterable[Address]) -> dict[Address, Stored]:
        return {cell: _stored(self._book.get_value(*cell)) for cell in cells}

    def _write(self, values: Mapping[Address, Stored]) -> None:
        for cell, value in values.items():
            if isinstance(value, Error):
                kind = next((kind for kind, code in _CODES.items() if code == value.code), "Value")
                self._book.set_value(*cell, formualizer.LiteralValue.error(kind, None))
            else:
                self._book.set_value(*cell, value)


def _stored(value: Any) -> Stored:
    if isinstance(value, dict):
        return _FAILED if value.get("kind") in _FAILURES else Error(_CODES.get(value.get("kind", ""), "#VALUE!"))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if math.isfinite(value) else Error("#NUM!")
    return value if value is None or isinstance(value, str | bool) else _FAILED


def _agrees(value: Stored, saved: Stored) -> bool:
    if value == _FAILED or saved is None:
        return value != _FAILED
    if isinstance(saved, float) and isinstance(value, float):
        return math.isclose(value, saved, rel_tol=_RELATIVE_TOLERANCE, abs_tol=_ABSOLUTE_TOLERANCE)
    return value == saved or (isinstance(value, Error) and isinstance(saved, Error))


def _difference(value: Stored, saved: Stored) -> str:
    if value == _FAILED:
        return "has a formula that the spreadsheet engine cannot work out"
    return f"was saved as {_shown(saved)}, but the spreadsheet engine gets {_shown(value)}"


def _shown(value: Stored) -> str:
    return value.code if isinstance(value, Error) else f"{value:,.10g}" if isinstance(value, float) else f'"{value}"'
