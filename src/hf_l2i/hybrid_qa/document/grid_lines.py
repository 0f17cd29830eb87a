"""A cell in its place, and a line of such cells."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .addresses import Address
from .quantities import Quantity, stated_scale
from .tags import Tag
from .words import years


@dataclass(frozen=True, init=False)
class Cell:
    """A cell in its place."""

    row: int
    column: int
    text: str
    quantity: Quantity | None = field(default=None, compare=False, repr=False)
    tag: Tag | None = field(default=None, compare=False, repr=False)
    address: Address | None = field(default=None, compare=False, repr=False)
    parts: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __init__(
        self,
        row: int,
        column: int,
        text: str,
        quantity: Quantity | None = None,
        tag: Tag | None = None,
        address: Address | None = None,
        parts: tuple[str, ...] = (),
    ) -> None:
        # A frozen dataclass's own takes three times as long, and a filing has ten thousand cells.
        vars(self).update(row=row, column=column, text=text, quantity=quantity, tag=tag, address=address, parts=parts)

    @cached_property
    def id(self) -> str:
        return f"r{self.row}c{self.column}"


class GridLine(NamedTuple):
    """A row that is not yet known to be a header, a heading or a line item. `filled` leaves out its label."""

    cells: tuple[Cell, ...]
    filled: list[Cell]
    has_amounts: bool
    has_periods: bool

    @property
    def row(self) -> int:
        return self.cells[0].row

    @property
    def label(self) -> str:
        return self.cells[0].text

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.label, *(cell.text for cell in self.filled))

    @property
    def names_columns(self) -> bool:
        """Whether it tells columns apart, as a caption does not."""
        return len({cell.text for cell in self.filled}) > 1

    @property
    def is_unit(self) -> bool:
        return all(stated_scale(cell.text) and not years(cell.text) for cell in self.filled)
