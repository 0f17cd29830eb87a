"""The deriving operators (the paper's appendix B)."""

from dataclasses import dataclass
from typing import Literal

from ..document.facts import Fact
from ..language.programs import Op
from .formulas import Term


@dataclass(frozen=True)
class AppliedChange:
    fact: Fact
    old: Term
    new: Term
    cause: Literal["assumed", "recomputed"]


def derive(op: Op, current: Term, premise: Term) -> Term:
    """The paper's f(T, P), with P already in the unit and sign convention of T."""
    match op:
        case Op.SWAP | Op.SWAP_MIN_NUM:
            return premise
        case Op.ADD:
            return current + premise
        case Op.MINUS:
            return current - premise
        case Op.MULTIPLY:
            return current * premise
        case Op.DIVISION:
            return current / premise
        case Op.PERCENT_INC:
            return current * (Term.of(1) + premise / Term.of(100))
        case Op.PERCENT_DEC:
            return current * (Term.of(1) - premise / Term.of(100))
    raise ValueError(f"{op} is not a deriving operator")
