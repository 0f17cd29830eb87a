"""Exact arithmetic that writes down its own formula, so that the two cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from ..document.quantities import plain

_SUM, _PRODUCT, _ATOM = range(3)
# Each operator's own precedence, and what its right operand needs.
_OPERATORS = {"+": (_SUM, _PRODUCT), "-": (_SUM, _PRODUCT), "*": (_PRODUCT, _ATOM), "/": (_PRODUCT, _ATOM)}


class _Written(NamedTuple):
    text: str
    precedence: int = _ATOM

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"

    def joined(self, operator: str, other: "_Written") -> "_Written":
        own, right = _OPERATORS[operator]
        return _Written(f"{self.within(own)} {operator} {other.within(right)}", own)

    def negated(self) -> "_Written":
        return _Written(f"(-{self.within(_ATOM)})")


@dataclass(frozen=True)
class Term:
    """A value, plain arithmetic that evaluates to it, and the same arithmetic with its facts' names."""

    value: Decimal
    _numbers: _Written
    _names: _Written = field(compare=False)

    @classmethod
    def of(cls, value: Decimal | int) -> "Term":
        text = plain(Decimal(value))
        written = _Written(f"({text})" if value < 0 else text)
        return cls(Decimal(value), written, written)

    @property
    def formula(self) -> str:
        return self._numbers.text

    @property
    def named_formula(self) -> str:
        return self._names.text

    def named(self, name: str) -> "Term":
        return replace(self, _names=_Written(f"[{name}]"))

    def __add__(self, other: "Term") -> "Term":
        return self._joined(self.value + other.value, "+", other)

    def __sub__(self, other: "Term") -> "Term":
        return self._joined(self.value - other.value, "-", other)

    def __mul__(self, other: "Term") -> "Term":
        return self._joined(self.value * other.value, "*", other)

    def __truediv__(self, other: "Term") -> "Term":
        if not other.value:
            raise ZeroDivisionError(self._numbers.joined("/", other._numbers).text)
        return self._joined(self.value / other.value, "/", other)

    def __neg__(self) -> "Term":
        return self._shortened(Term(-self.value, self._numbers.negated(), self._names.negated()))

    def __abs__(self) -> "Term":
        return -self if self.value < 0 else self

    def converted(self, factor: Decimal) -> "Term":
        """Change the unit."""
        return self if factor == 1 else self._shortened(self * Term.of(factor))

    def _shortened(self, result: "Term") -> "Term":
        """A bare number is simply rewritten, to keep the formula short."""
        if self != Term.of(self.value):
            return result
        short = Term.of(result.value)
        return short if self._names == self._numbers else replace(short, _names=result._names)

    def _joined(self, value: Decimal, operator: str, other: "Term") -> "Term":
        return Term(value, self._numbers.joined(operator, other._numbers), self._names.joined(operator, other._names))


def total(terms: Sequence[Term]) -> Term:
    if len(terms) == 1:
        return terms[0]
    # Joined at once, since adding one by one is quadratic in a long column.
    numbers, names = (
        _Written(" + ".join(part.within(_PRODUCT) for part in parts) or "0", _SUM)
        for parts in ([term._numbers for term in terms], [term._names for term in terms])
    )
    return Term(sum((term.value for term in terms), Decimal(0)), numbers, names)
