"""The document as an assumption leaves it: the paper's counterfactual context."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from typing import Literal

from ..document.facts import Fact
from ..document.reports import AnyDocument
from ..language.expressions import Node, Number, Operand, constant, walk
from ..language.programs import OutOfRange, ProgramError
from .arithmetic import evaluate, in_numbers
from .naming import shown_name
from .sheet_cells import TextCell

# Arithmetic with more nodes is carried on as its value, so that a chain of changes cannot make a formula explode.
_LONGEST_CARRIED = 100
# A value with more decimals is always carried on as its arithmetic, which is exact.
_MOST_DECIMALS_CARRIED = 6
_LARGEST_EXPONENT = 100


@dataclass(frozen=True)
class AppliedChange:
    """A fact's `new` value, with the `working` that gave it."""

    fact: Fact
    new: Decimal
    working: Node
    cause: Literal["assumed", "recomputed"]

    @property
    def moves(self) -> bool:
        return self.new != self.fact.value


@dataclass
class World:
    document: AnyDocument
    # Facts that the program sets or holds, and those that follow from them.
    assumed: dict[Fact, AppliedChange] = field(default_factory=dict)
    recomputed: dict[Fact, AppliedChange] = field(default_factory=dict)
    # The same for a workbook's cells whose new value is a text.
    assumed_texts: dict[Fact, str] = field(default_factory=dict)
    recomputed_texts: dict[Fact, str] = field(default_factory=dict)
    # Assumed facts that are taken out, and so are no zeros in an average or a ranking.
    excluded: set[Fact] = field(default_factory=set)
    # Ratios that the assumption makes a division by zero, with their formulas.
    undefined: dict[Fact, str] = field(default_factory=dict)
    # For a fact with no stated unit, the one that the program's wording puts it in.
    implied_scales: dict[Fact, str] = field(default_factory=dict)
    warnings: dict[str, None] = field(default_factory=dict)

    @property
    def changes(self) -> tuple[AppliedChange, ...]:
        return *self.assumed.values(), *(c for fact, c in self.recomputed.items() if fact not in self.assumed)

    def warn(self, warning: str | None) -> None:
        if warning:
            self.warnings[warning] = None

    def change_to(self, fact: Fact) -> AppliedChange | None:
        return self.assumed.get(fact) or self.recomputed.get(fact)

    def value(self, fact: Fact) -> Decimal:
        return change.new if (change := self.change_to(fact)) else fact.value

    def text(self, fact: Fact) -> str | None:
        """What a workbook's cell now holds, if that is a text."""
        saved = fact.text if isinstance(fact, TextCell) and not self.change_to(fact) else None
        return self.assumed_texts.get(fact, self.recomputed_texts.get(fact, saved))

    def operand(self, fact: Fact, brief: bool = False) -> Operand:
        """A fact as it now stands. Unless `brief`, an assumed one brings the arithmetic that gave it.

        Raises `ZeroDivisionError` if it has become undefined.
        """
        if fact in self.undefined and fact not in self.assumed:
            raise ZeroDivisionError(self.undefined[fact])
        _check_number(fact, self.text(fact))
        change = self.change_to(fact)
        arithmetic = _carried(change, brief or change.cause == "recomputed") if change else in_numbers(fact)
        return Operand(shown_name(fact, self.document), self.value(fact), arithmetic, fact)

    def reported(self, fact: Fact) -> Operand:
        _check_number(fact, fact.text if isinstance(fact, TextCell) else None)
        return Operand(f"{shown_name(fact, self.document)}, as reported", fact.value, in_numbers(fact), fact)


def checked_value(working: Node) -> Decimal:
    value = evaluate(working)
    if value and abs(value.adjusted()) > _LARGEST_EXPONENT:
        raise OutOfRange(f"a value is past the limit of {_LARGEST_EXPONENT} digits before or after its point")
    return value or Decimal(0)


def _check_number(fact: Fact, text: str | None) -> None:
    if text is not None:
        raise ProgramError(f'{fact.name} holds the text "{text}", not a number')


def _carried(change: AppliedChange, brief: bool) -> Node:
    """What stands for a changed fact in the formulas that read it."""
    value = in_numbers(constant(change.new))
    assert isinstance(value, Number)
    if brief and int(value.value.as_tuple().exponent) >= -_MOST_DECIMALS_CARRIED:
        return value
    arithmetic = in_numbers(change.working)
    return value if next(islice(walk(arithmetic), _LONGEST_CARRIED, None), None) else arithmetic
