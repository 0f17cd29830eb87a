"""The deriving operators (the paper's appendix B), with the target's sign convention."""

from dataclasses import dataclass
from typing import Literal

from .facts import Fact
from .formulas import Term
from .programs import Op


@dataclass(frozen=True)
class AppliedChange:
    fact: Fact
    old: Term
    new: Term
    cause: Literal["assumed", "recomputed"]


def derive(op: Op, current: Term, premise: Term, target: Fact) -> Term:
    """The paper's f(T, P). On a line of costs shown as negatives, a positive premise is a cost too."""
    amount = -premise if target.negated and premise.value > 0 else premise
    match op:
        case Op.SWAP | Op.SWAP_MIN_NUM:
            return amount
        case Op.ADD:
            return current + amount
        case Op.MINUS:
            return current - amount
        case Op.MULTIPLY:
            return current * premise
        case Op.DIVISION:
            return current / premise
        case Op.PERCENT_INC:
            return current * (Term.of(1) + premise / Term.of(100))
        case Op.PERCENT_DEC:
            return current * (Term.of(1) - premise / Term.of(100))
    raise ValueError(f"{op} is not a deriving operator")
