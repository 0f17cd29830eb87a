"""What running a program gives."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ..document.facts import Fact
from ..language.expressions import Node, Span
from .arithmetic import formula, named_formula
from .world import AppliedChange


@dataclass(frozen=True)
class Outcome:
    """What a program gave: a rounded number with its working, or strings."""

    answer: Decimal | tuple[str, ...]
    scale: str
    changes: tuple[AppliedChange, ...]
    evidence: tuple[Fact | Span, ...]
    warnings: tuple[str, ...]
    unrounded: Decimal | None = None
    working: Node | None = None

    @cached_property
    def formula(self) -> str | None:
        return formula(self.working) if self.working else None

    @cached_property
    def named_formula(self) -> str | None:
        return named_formula(self.working) if self.working else None
