"""Rearranges plain arithmetic to give one of its operands."""

from ..language.expressions import Call, Node, Op, call, is_call, walk
from ..language.programs import ProgramError
from .arithmetic import ONE, total


def solved_for(unknown: Node, working: Node, wanted: Node) -> Node:
    """What `unknown` must be for `working` to come to `wanted`. Where it stands again, it is taken as it is."""
    while working != unknown:
        parts = working.arguments if isinstance(working, Call) else ()
        places = [index for index, part in enumerate(parts) if unknown in walk(part)]
        if not isinstance(working, Call) or not places:
            raise ProgramError("this cannot be set directly; set one of its cells, or use solve")
        others = [part for index, part in enumerate(parts) if index != places[0]]
        wanted, working = _undone(working, places[0] == 0, others, wanted), parts[places[0]]
    return wanted


def _undone(working: Call, is_first: bool, others: list[Node], wanted: Node) -> Node:
    if working.op == Op.NEGATE:
        return wanted.arguments[0] if isinstance(wanted, Call) and wanted.op == Op.NEGATE else call(Op.NEGATE, wanted)
    other = total(others)
    match working.op, is_first:
        case Op.SUM, _:
            return call(Op.DIFFERENCE, wanted, other)
        case Op.DIFFERENCE, True:
            return call(Op.SUM, other, wanted)
        case Op.DIFFERENCE, False:
            return call(Op.DIFFERENCE, other, wanted)
        case Op.TIMES | Op.CONVERT, _:
            cancels = isinstance(wanted, Call) and is_call(wanted, Op.TIMES) and wanted.arguments[1] == other
            return wanted.arguments[0] if isinstance(wanted, Call) and cancels else call(Op.RATIO, wanted, other)
        case Op.RATIO, True:
            return scaled(other, wanted)
        case Op.RATIO, False:
            return call(Op.RATIO, other, wanted)
        case Op.POWER, True:
            is_root = isinstance(other, Call) and other.op == Op.RATIO and other.arguments[0] == ONE
            exponent = other.arguments[1] if isinstance(other, Call) and is_root else call(Op.RATIO, ONE, other)
            return call(Op.POWER, wanted, exponent)
    raise ProgramError("an exponent cannot be set directly; use solve")


def scaled(amount: Node, factor: Node) -> Node:
    """Dividing last keeps 300 * (1 / 3) at exactly 100."""
    if isinstance(factor, Call) and factor.op == Op.RATIO:
        return call(Op.RATIO, call(Op.TIMES, amount, factor.arguments[0]), factor.arguments[1])
    return call(Op.TIMES, amount, factor)
