"""An XLSX workbook as the calculator's `Spreadsheet`. The engine is imported and started only when it is needed."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.datetime import from_excel, to_excel

from hf_l2i.hybrid_qa.calculator.spreadsheet import CannotTell, CellError, Formula, SavedCell, Value
from hf_l2i.hybrid_qa.document.addresses import Address, AddressIndex, Area, parse_range
from hf_l2i.hybrid_qa.document.listing import listed
from hf_l2i.hybrid_qa.language.expressions import Node
from hf_l2i.hybrid_qa.language.programs import ProgramError

from .number_formats import displayed
from .workbook_xml import Error, Stored, WorkbookXml

if TYPE_CHECKING:
    from .engine import Engine

_TRUTH = {"TRUE": True, "FALSE": False}
_CONDITION = re.compile(r"\[\s*[<>=]")
_LAST_DAY = 2_958_465


class XlsxSpreadsheet:
    """
    Attributes:
        content: The workbook to read tables from. `compute_missing_values` replaces it with a completed copy.
    """

    def __init__(self, content: bytes, completed: bytes | None = None) -> None:
        self._original, self.content = content, completed or content
        self._xml = WorkbookXml(content)
        self._saved: dict[str, dict[Address, SavedCell]] = {}
        self._numbers: dict[str, AddressIndex] = {}
        self._lists: dict[str, list[tuple[Area, str]]] = {}
        self._displays: dict[tuple[str, float], tuple[Decimal, str]] = {}
        self._dates: set[Address] = set()
        self._engine: Engine | None = None
        # A run changes the engine's cells until it ends, and a server's threads share one document.
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """An engine cannot be copied, so a copy starts its own."""
        return XlsxSpreadsheet, (self._original, self.content)

    @property
    def titles(self) -> list[str]:
        return list(self._xml.paths)

    @property
    def has_formulas(self) -> bool:
        return bool(self._xml.with_formulas)

    def compute_missing_values(self) -> list[str]:
        """Give a value to each formula that was saved without one. Returns warnings."""
        if not self._xml.lacks_values:
            return []
        try:
            with self._running() as engine:
                values = engine.computed()
        except CannotTell as error:
            return [f"The workbook has formulas with no saved value, and {error}."]
        self.content = self._xml.with_values(values)
        doubts = [f"{cell} {engine.formulas[cell].doubt}" for cell in values if engine.formulas[cell].doubt]
        notes = ["The workbook has formulas with no saved value. They were computed, with nothing to check them by."]
        if doubts:
            notes.append(f"Some figures are missing or will differ in a spreadsheet program: {listed(doubts)}.")
        return notes

    def saved(self, sheet: str) -> Mapping[Address, SavedCell]:
        with self._lock:
            if sheet not in self._saved:
                with warnings.catch_warnings(action="ignore"):
                    self._saved[sheet] = dict(self._read(sheet))
            return self._saved[sheet]

    def choices(self, cell: Address) -> Sequence[str]:
        if cell.sheet not in self._lists:
            self._lists[cell.sheet] = self._xml.lists(cell.sheet)
        source = next((source for area, source in self._lists[cell.sheet] if area.holds(cell)), "")
        if source.startswith('"'):
            return [entry.strip() for entry in source.strip('"').split(",")]
        area = parse_range(source, cell.sheet)
        if area is None or area.first.sheet not in self.titles:
            return []
        entries = (own.value for address, own in self.saved(area.first.sheet).items() if area.holds(address))
        return [entry for entry in entries if isinstance(entry, str)]

    def formulas(self) -> Mapping[Address, Formula]:
        with self._running() as engine:
            return engine.formulas

    def arithmetic(self, cell: Address) -> Node | None:
        from .formulas import as_arithmetic

        return as_arithmetic(self.formulas()[cell].text, cell.sheet, self._numbers_in)

    def recompute(
        self, changes: Mapping[Address, Value], wanted: Sequence[Address], spoiled: Sequence[Address] = ()
    ) -> Mapping[Address, Value]:
        stored: dict[Address, Stored] = dict.fromkeys(spoiled, Error("#N/A"))
        stored |= {cell: self._stored(value, cell) for cell, value in changes.items()}
        with self._running() as engine:
            moved = engine.recompute(stored, wanted)
        return {cell: self._value(value, cell) for cell, value in moved.items()}

    @contextmanager
    def _running(self) -> Iterator["Engine"]:
        from .engine import Engine

        with self._lock:
            try:
                self._engine = self._engine or Engine(self._xml)
                yield self._engine
            # The engine's errors share no base class.
            except Exception as error:
                self._engine = None
                raise CannotTell(f"the spreadsheet engine cannot run this workbook's formulas ({error})") from error

    @cached_property
    def _workbook(self) -> Any:
        return load_workbook(io.BytesIO(self.content), read_only=True, data_only=True, keep_links=False)

    def _read(self, title: str) -> Iterator[tuple[Address, SavedCell]]:
        sheet = self._workbook[title]
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            if cell.value is None and cell.number_format in (None, "General"):
                continue
            address, value = Address(title, cell.row, cell.column), cell.value
            if isinstance(value, date):
                self._dates.add(address)
                value = _date_text(value)
            elif cell.data_type == "e":
                value = CellError(value)
            yield address, SavedCell(_plain(value), *self._display(cell))
        if self.content is self._original and self._xml.lacks_values:
            formulas = self._xml.formula_cells
            unsaved = (cell for cell in formulas if cell.sheet == title and formulas[cell].saved is None)
            yield from ((cell, SavedCell(CellError("#N/A"))) for cell in unsaved)

    def _display(self, cell: Any) -> tuple[Decimal, str]:
        """The factor and the scale of a cell's format, from what it makes of a number. Few depend on which."""
        number = cell.value if cell.data_type == "n" and cell.value and _CONDITION.search(cell.number_format) else 1
        if (key := (cell.number_format, number)) not in self._displays:
            shown = displayed(ReadOnlyCell(cell.parent, 1, 1, number, "n", cell._style_id)).quantity
            factor = shown.value / Decimal(f"{number:.15g}") if shown else Decimal(1)
            self._displays[key] = factor.normalize(), shown.scale if shown else ""
        return self._displays[key]

    def _numbers_in(self, area: Area) -> list[Address]:
        if (title := area.first.sheet) not in self._numbers:
            cells = self.saved(title) if title in self.titles else {}
            self._numbers[title] = AddressIndex(cell for cell in cells if isinstance(cells[cell].value, Decimal))
        return sorted(self._numbers[title].within(area))

    def _stored(self, value: Value, cell: Address) -> Stored:
        if not isinstance(value, str):
            return None if value is None else float(value)
        if self.saved(cell.sheet).get(cell, SavedCell(None)).value in _TRUTH:
            if value.upper() not in _TRUTH:
                raise ProgramError(f'{cell} takes "TRUE" or "FALSE"')
            return _TRUTH[value.upper()]
        if cell not in self._dates:
            return value
        try:
            return float(to_excel(datetime.fromisoformat(value).replace(tzinfo=None), self._workbook.epoch))
        except ValueError:
            raise ProgramError(f'{cell} takes a date, written as "2025-03-31"') from None

    def _value(self, value: Stored, cell: Address) -> Value:
        if isinstance(value, Error):
            return CellError(value.code)
        # Reading a sheet finds its dates.
        if cell in self.saved(cell.sheet) and cell in self._dates and isinstance(value, float):
            is_date = 1 <= value <= _LAST_DAY
            return _date_text(from_excel(value, self._workbook.epoch)) if is_date else CellError("#NUM!")
        return _plain(value)


def _plain(value: Any) -> Value:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # A spreadsheet keeps 15 digits; the rest is noise from binary fractions.
        return Decimal(f"{value:.15g}")
    return value if value is None or isinstance(value, str) else str(value)


def _date_text(value: date) -> str:
    return value.date().isoformat() if isinstance(value, datetime) and value.time() == time() else value.isoformat()
