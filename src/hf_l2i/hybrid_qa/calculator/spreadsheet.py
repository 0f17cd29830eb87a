"""What the calculator needs from a workbook. The package's readers supply it, with a spreadsheet engine behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Protocol

from ..document.addresses import Address, Area
from ..document.reports import AnyDocument
from ..language.expressions import Node
from ..language.programs import ProgramError

# A number as the workbook stores it, or a text. Truth values, dates and errors are texts too. None is an empty cell.
Value = Decimal | str | None


class CellError(str):
    """A value such as #DIV/0!."""


class CannotTell(ProgramError):
    """The program is sound, but the workbook's formulas cannot be trusted to answer it."""


class SavedCell(NamedTuple):
    """`display_factor` is what its format multiplies a number by: 100 for a percentage, 0.001 to show thousands."""

    value: Value
    display_factor: Decimal = Decimal(1)
    scale: str = ""


@dataclass(frozen=True)
class Formula:
    """
    Attributes:
        reads: The cells that it names.
        reads_others: Whether it may read cells that it does not name, as OFFSET does.
        doubt: Why it cannot be recalculated, as in "uses random numbers". Such a cell keeps its saved value.
    """

    text: str
    reads: tuple[Address | Area, ...]
    reads_others: bool = False
    doubt: str = ""


class Spreadsheet(Protocol):
    """Only `formulas`, `arithmetic` and `recompute` start the engine. They raise `CannotTell` if it fails."""

    @property
    def titles(self) -> Sequence[str]: ...

    @property
    def has_formulas(self) -> bool: ...

    def saved(self, sheet: str) -> Mapping[Address, SavedCell]:
        """The sheet's cells that have a value or a number format, row by row."""

    def choices(self, cell: Address) -> Sequence[str]:
        """The entries of the cell's drop-down list, if it has one."""

    def formulas(self) -> Mapping[Address, Formula]: ...

    def arithmetic(self, cell: Address) -> Node | None:
        """The cell's formula over references to addresses, if it needs no more than the four operators."""

    def recompute(
        self, changes: Mapping[Address, Value], wanted: Sequence[Address], spoiled: Sequence[Address] = ()
    ) -> Mapping[Address, Value]:
        """The wanted cells that the changes move, with an error in each `spoiled` cell. Nothing is kept afterwards."""


def attach(document: AnyDocument, spreadsheet: Spreadsheet) -> None:
    document.derived[__name__] = spreadsheet


def spreadsheet_of(document: AnyDocument) -> Spreadsheet | None:
    """The workbook that a document was read from, if any."""
    return document.derived.get(__name__)


def with_formulas(document: AnyDocument) -> Spreadsheet | None:
    """The same, only if it has formulas."""
    spreadsheet = spreadsheet_of(document)
    return spreadsheet if spreadsheet and spreadsheet.has_formulas else None
