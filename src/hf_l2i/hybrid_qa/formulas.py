"""Exact arithmetic that writes down its own formula, so that the two cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from .quantities import plain

_SUM, _PRODUCT, _ATOM = range(3)


@dataclass(frozen=True)
class Term:
    """A value and plain arithmetic that evaluates to it."""

    value: Decimal
    formula: str
    precedence: int = _ATOM

    @classmethod
    def of(cls, value: Decimal | int) -> "Term":
        text = plain(Decimal(value))
        return cls(Decimal(value), f"({text})" if value < 0 else text)

    def __add__(self, other: "Term") -> "Term":
        return Term(self.value + other.value, f"{self.formula} + {other._within(_PRODUCT)}", _SUM)

    def __sub__(self, other: "Term") -> "Term":
        return Term(self.value - other.value, f"{self.formula} - {other._within(_PRODUCT)}", _SUM)

    def __mul__(self, other: "Term") -> "Term":
        return Term(self.value * other.value, f"{self._within(_PRODUCT)} * {other._within(_ATOM)}", _PRODUCT)

    def __truediv__(self, other: "Term") -> "Term":
        formula = f"{self._within(_PRODUCT)} / {other._within(_ATOM)}"
        if not other.value:
            raise ZeroDivisionError(formula)
        return Term(self.value / other.value, formula, _PRODUCT)

    def __neg__(self) -> "Term":
        if self == Term.of(self.value):
            return Term.of(-self.value)
        return Term(-self.value, f"(-{self._within(_ATOM)})")

    def __abs__(self) -> "Term":
        return -self if self.value < 0 else self

    def converted(self, factor: Decimal) -> "Term":
        """Change the unit. A bare number is simply rewritten, to keep the formula short."""
        if factor == 1:
            return self
        return Term.of(self.value * factor) if self == Term.of(self.value) else self * Term.of(factor)

    def _within(self, precedence: int) -> str:
        return self.formula if self.precedence >= precedence else f"({self.formula})"


def total(terms: Sequence[Term]) -> Term:
    if len(terms) == 1:
        return terms[0]
    # Joined at once, since adding one by one is quadratic in a long column.
    formula = " + ".join(term._within(_PRODUCT) for term in terms)
    return Term(sum((term.value for term in terms), Decimal(0)), formula or "0", _SUM)
