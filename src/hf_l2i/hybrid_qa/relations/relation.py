"""How a cell follows from other cells."""

from dataclasses import dataclass
from decimal import Decimal

from ..document.facts import Fact


@dataclass(frozen=True, eq=False)
class Sum:
    """A total or a difference. A part's weight is its sign, times any change of unit. `across` is along a row."""

    result: Fact
    parts: tuple[tuple[Decimal, Fact], ...]
    across: bool

    @property
    def operands(self) -> tuple[Fact, ...]:
        return tuple(fact for _, fact in self.parts)


@dataclass(frozen=True, eq=False)
class Scaled:
    """`factor` times a "quotient" a / b, a "growth" (a - b) / b or a "product" a * b."""

    result: Fact
    form: str
    operands: tuple[Fact, Fact]
    factor: Decimal


Relation = Sum | Scaled
