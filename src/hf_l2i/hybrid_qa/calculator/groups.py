"""Groups of cells: their members, arithmetic between them cell by cell, and selections from them."""

import operator
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

from ..document.facts import Fact
from ..language.expressions import (
    COMPARISONS,
    CONDITIONS,
    SELECTIONS,
    Call,
    Node,
    Number,
    Op,
    Quotation,
    Reference,
    facts_in,
)
from ..language.programs import ProgramError

_CELL_BY_CELL = (Op.ABS, Op.REPORTED, Op.NEGATE, Op.DIFFERENCE, Op.TIMES, Op.RATIO, Op.POWER, Op.CHANGE_RATIO, Op.CAGR)
_TESTS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    Op.EQUAL: operator.eq,
    Op.UNEQUAL: operator.ne,
    Op.GREATER: operator.gt,
    Op.AT_LEAST: operator.ge,
    Op.LESS: operator.lt,
    Op.AT_MOST: operator.le,
}


class Reader(Protocol):
    """Gives a selection the values that it goes by."""

    def values(self, parts: Sequence[Node]) -> list[Decimal]:
        """All in one unit."""

    def is_left_out(self, cell: Fact) -> bool: ...

    def before_changes(self) -> "Reader": ...

    def has_text(self, cell: Fact, column: str, text: str) -> bool: ...


class Member(NamedTuple):
    """`cell` is the one of the group that `node` is worked out from, if there is one such."""

    node: Node
    cell: Fact | None

    @property
    def place(self) -> Fact | None:
        return self.cell or next(iter(facts_in(self.node)), None)


def is_group(node: Node) -> bool:
    """Whether it stands for several values. A sum of one group is a single value; a sum of two is a group."""
    if not isinstance(node, Call):
        return False
    if node.op == Op.CELLS or node.op in SELECTIONS:
        return True
    keeps_groups = node.op in (*_CELL_BY_CELL, *CONDITIONS) or (node.op == Op.SUM and len(node.arguments) > 1)
    return keeps_groups and any(map(is_group, node.arguments))


def members_of(node: Node, reader: Reader) -> list[Member]:
    """Any node that is no group is its own only member."""
    if not (isinstance(node, Call) and is_group(node)):
        return [Member(node, node if isinstance(node, Fact) else None)]
    try:
        if node.op == Op.CELLS:
            return [member for argument in node.arguments for member in members_of(argument, reader)]
        if node.op == Op.WHERE:
            return _where(*node.arguments, reader=reader)
        if node.op in (Op.TOP, Op.BOTTOM):
            return _ranked(node, reader)
        rows = side_by_side(node.arguments, reader.before_changes() if node.op == Op.REPORTED else reader)
        return [Member(Call(node.op, parts, node.offset), cell) for parts, cell in rows]
    except ProgramError as error:
        error.offset = node.offset if error.offset is None else error.offset
        raise


def remaining(nodes: Sequence[Node], reader: Reader) -> list[Member]:
    """The members of all these, less the excluded lines. A zero would still count in an average or a ranking."""
    members = (member for node in nodes for member in members_of(node, reader))
    return [member for member in members if not (member.cell and reader.is_left_out(member.cell))]


def side_by_side(nodes: Sequence[Node], reader: Reader) -> list[tuple[tuple[Node, ...], Fact | None]]:
    """For each member of the first group: it, its partner in each other group, and the nodes that are no groups."""
    groups = {index: members_of(node, reader) for index, node in enumerate(nodes) if is_group(node)}
    first = next(iter(groups.values()))
    aligned = {index: own if own is first else _aligned(own, first) for index, own in groups.items()}
    return [
        (tuple(aligned[i][place].node if i in aligned else node for i, node in enumerate(nodes)), member.cell)
        for place, member in enumerate(first)
    ]


def holds(condition: Node, reader: Reader, cell: Fact | None = None) -> bool:
    """`cell` is the one whose row a text column is read in."""
    match condition:
        case Call(Op.AND | Op.OR as op, parts):
            results = [holds(part, reader, cell) for part in parts]
            return all(results) if op == Op.AND else any(results)
        case Call(op, [Reference(column), Quotation(text)]) if cell:
            return reader.has_text(cell, column, text) == (op == Op.EQUAL)
        case Call(op, parts) if op in COMPARISONS:
            # Twelve digits, so that a third times three is one.
            left, right = (Decimal(f"{value:.11e}") for value in reader.values(parts))
            return _TESTS[op](left, right)
    raise ProgramError("expected a comparison, such as [Amount] > 100")


def _where(group: Node, condition: Node, *, reader: Reader) -> list[Member]:
    members = members_of(group, reader)
    if not is_group(condition):
        return [member for member in members if holds(condition, reader, member.place)]
    paired = _aligned(members_of(condition, reader), members, may_be_longer=True)
    return [member for member, own in zip(members, paired, strict=True) if holds(own.node, reader, member.place)]


def _ranked(node: Call, reader: Reader) -> list[Member]:
    count, members = node.arguments[0], remaining(node.arguments[1:], reader)
    if not (isinstance(count, Number) and count.is_bare and count.value >= 1 and count.value == int(count.value)):
        raise ProgramError("how many to take goes first, as in top(3, [*, 2024])")
    if count.value > len(members):
        raise ProgramError(f"this asks for {int(count.value)} of only {len(members)}")
    values = reader.values([member.node for member in members])
    order = sorted(range(len(members)), key=values.__getitem__, reverse=node.op == Op.TOP)
    return [members[index] for index in order[: int(count.value)]]


def _aligned(members: list[Member], model: list[Member], may_be_longer: bool = False) -> list[Member]:
    """In the order of their partners in `model`: by row, by column, by label or, between tables, by period."""
    own, theirs = ([cell for member in group if (cell := member.place)] for group in (members, model))
    if len(own) == len(members) and len(theirs) == len(model):
        for key in _keys(own + theirs):
            by_key, wanted = dict(zip(map(key, own), members, strict=True)), list(map(key, theirs))
            fits = len(by_key) == len(members) and by_key.keys() >= set(wanted) and len(set(wanted)) == len(model)
            if fits and (may_be_longer or len(members) == len(model)):
                return [by_key[name] for name in wanted]
    # Ranges of periods may be shifted, as in growth([Sales, Feb..Jun], [Sales, Jan..May]).
    if len(members) == len(model) and (not own or not theirs or _are_shifted(own, theirs)):
        return members
    raise ProgramError(
        f"groups of {len(model)} and {len(members)} cells do not pair up by row or by period; give both the same range"
    )


def _keys(cells: list[Fact]) -> list[Callable[[Fact], Hashable]]:
    if len({cell.table for cell in cells}) == 1:
        return [lambda cell: cell.row_index, lambda cell: cell.column, lambda cell: cell.row_label.casefold()]
    return [
        lambda cell: cell.row_label.casefold(),
        lambda cell: (cell.dates.named_year, cell.dates.month, cell.dates.number) if cell.dates else cell.column_label,
        lambda cell: cell.dates.named_year if cell.dates else cell.id,
    ]


def _are_shifted(own: list[Fact], theirs: list[Fact]) -> bool:
    if own[0].table != theirs[0].table:
        return False
    pairs = zip(own, theirs, strict=False)
    steps = {((a.row_index or 0) - (b.row_index or 0), (a.column or 0) - (b.column or 0)) for a, b in pairs}
    return len(steps) == 1 and len({cell.dates for cell in own + theirs}) > 1
