"""One case as a column of formulas, taken from the calculator's workings and the document's relations."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from hf_l2i.hybrid_qa.calculator.arithmetic import evaluate
from hf_l2i.hybrid_qa.calculator.executor import Outcome
from hf_l2i.hybrid_qa.calculator.expanding import members
from hf_l2i.hybrid_qa.calculator.world import AppliedChange, World
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Number, Op, Operand, call, constant, map_leaves, walk
from hf_l2i.hybrid_qa.language.programs import Program
from hf_l2i.hybrid_qa.relations.relation import Relation

from ..dependencies import own_formula, relations_of
from ..running import Runner
from .cells import address
from .formulas import ARITHMETIC, NotLive, formula_text, reading
from .relocating import relocated
from .runs import Run, attempt, operands_of

REPORTED, BASE = 3, 4
# For these a working holds whatever the inputs are. For `max`, say, it has only the term that won.
_LIVE = (*ARITHMETIC, Op.AVERAGE, Op.CHANGE_RATIO, Op.CAGR, Op.REPORTED, Op.CELLS)
_MOST_PERIODS = 12
_TOLERANCE = Decimal("1e-15")


@dataclass(frozen=True)
class Column:
    """
    Attributes:
        rows: The row of each fact.
        copies: For a figure that repeats another, how it follows from that one.
        numbers: The cell of each number that the case's changes state, by the `id` of its `Decimal`. A working keeps
            that object, which tells the 100 of "+= 100%" from the 100 that it is divided by.
    """

    index: int
    run: Run
    runner: Runner
    rows: Mapping[Fact, int]
    copies: Mapping[Fact, Relation]
    numbers: Mapping[int, Node]

    def line(self, fact: Fact) -> str | None:
        """A fact's formula, or None for an input. Raises `NotLive`, or `ZeroDivisionError` if it is undefined."""
        change = self.run.changes.get(fact)
        program = self.run.leading[0] if self.run.leading else Program(fact)
        if change and change.cause == "assumed":
            nodes = list(replace(program, answer=constant(0)).nodes())
            _check_live(*nodes)
            _check_constants(change.working, nodes)
            # Only a change that moves its fact shows which way it travels between tables.
            if not change.moves and self.numbers and len({own.table for own in self.rows if not own.address}) > 1:
                raise NotLive
            return formula_text(self._working(change.working, fact, program), fact.scale)
        document = self.runner.source.document
        if program.recompute and (formula := own_formula(fact, document)):
            return relocated(fact, formula, self._addresses, self.run.assumed, document)
        relations = relations_of(fact, document) if program.recompute else ()
        if relation := self._fitting(fact, relations):
            return self._related(relation)
        if change:
            return formula_text(self._following(change, program), fact.scale)
        if self.index != BASE:
            return address(self.rows[fact], BASE)
        return self._related(self.copies[fact]) if fact in self.copies else None

    def answer(self, program: Program, outcome: Outcome) -> str:
        """Raises `NotLive`."""
        answer = program.answer
        if isinstance(answer, Call) and answer.op in (Op.ABS, Op.MAX, Op.MIN):
            parts = [replace(program, answer=part) for argument in answer.arguments for part in members(argument)]
            ran = [(part, own) for part in parts if (own := attempt(self.runner, part)) and own.scale == outcome.scale]
            sizes = [(own.unrounded or Decimal(0)).copy_abs() for _, own in ran]
            # A bare number takes its unit from the other arguments, so on its own it may mean something else.
            is_ambiguous = any(isinstance(part.answer, Number) and part.answer.value for part in parts)
            if len(ran) < len(parts) or is_ambiguous or (outcome.unrounded or Decimal(0)).copy_abs() not in sizes:
                raise NotLive
            return f"{answer.op}({','.join(self.answer(*pair) for pair in ran)})"
        _check_live(*walk(answer))
        if outcome.working is None:
            raise NotLive
        # The working of a recomputed cell repeats that cell's formula, where a reference to it will do.
        cells = {id(change.working): change.fact for change in outcome.changes}

        def translated(node: Node) -> Node:
            if id(node) in cells:
                return self._cell(cells[id(node)])
            if isinstance(node, Call) and node.op in ARITHMETIC:
                return Call(node.op, tuple(map(translated, node.arguments)))
            return self._working(node, None, program)

        return formula_text(translated(outcome.working), outcome.scale)

    @cached_property
    def _addresses(self) -> dict[Fact, str]:
        return {fact: address(row, self.index) for fact, row in self.rows.items()}

    def _cell(self, fact: Fact, column: int | None = None) -> Node:
        if fact not in self.rows:
            raise NotLive
        return reading(self.rows[fact], column or self.index, fact.scale)

    def _working(self, working: Node, target: Fact | None, program: Program) -> Node:
        def translated(leaf: Node) -> Node:
            if isinstance(leaf, Number):
                return self.numbers.get(id(leaf.value), leaf)
            if not isinstance(leaf, Operand) or leaf.fact is None:
                raise NotLive
            if leaf == World(self.runner.source.document).reported(leaf.fact):
                return self._cell(leaf.fact, BASE)
            if leaf.fact != target and leaf.value == self.run.value(leaf.fact):
                return self._cell(leaf.fact)
            return self._earlier(leaf.fact, leaf.value, program)

        if any(isinstance(node, Call) and node.op not in ARITHMETIC for node in walk(working)):
            raise NotLive
        return map_leaves(working, translated)

    def _earlier(self, fact: Fact, value: Decimal, program: Program) -> Node:
        """A fact as it stood before a later change moved it again, which has no cell of its own."""
        for count in reversed(range(1, len(program.changes))):
            earlier = replace(program, answer=fact, unit=None, changes=program.changes[:count])
            outcome = attempt(self.runner, earlier)
            for change in outcome.changes if outcome else ():
                if (change.fact, change.new) == (fact, value):
                    return self._working(change.working, fact, earlier)
        if value != fact.value:
            raise NotLive
        return self._cell(fact, BASE)

    def _following(self, change: AppliedChange, program: Program) -> Node:
        """A figure that moves with its repeat in another table moves as far from its base as that one does."""
        working, fact = change.working, change.fact
        reported = map_leaves(working, lambda leaf: leaf.fact or leaf if isinstance(leaf, Operand) else leaf)
        moved = self._working(working, fact, program)
        if not operands_of([working]) or evaluate(reported) != fact.value:
            raise NotLive
        if fact in self.copies and set(self.copies[fact].operands) == operands_of([working]):
            return moved
        shift = call(Op.DIFFERENCE, moved, self._over_cells(reported, BASE))
        return call(Op.SUM, self._cell(fact, BASE), shift)

    def _over_cells(self, formula: Node, column: int) -> Node:
        return map_leaves(formula, lambda leaf: self._cell(leaf, column) if isinstance(leaf, Fact) else leaf)

    def _fitting(self, fact: Fact, relations: Sequence[Relation]) -> Relation | None:
        """The one that gives the fact's value. As in the calculator, a quotient goes first and a product last."""
        for relation in sorted(relations, key=lambda own: {"sum": 1, "product": 2}.get(own.form, 0)):
            is_untouched = all(self.run.value(operand) == operand.value for operand in relation.operands)
            if (is_untouched and fact not in self.run.changes) or _gives(relation, self.run):
                return relation
        if relations and fact not in self.run.changes:
            raise NotLive
        return None

    def _related(self, relation: Relation) -> str:
        fact = relation.result
        text = formula_text(self._over_cells(relation.formula, self.index), fact.scale)
        with suppress(ZeroDivisionError):
            if evaluate(relation.formula) == fact.value:
                return text
        # A figure that the report rounded stays as reported until one of its operands moves.
        rows = [self.rows[operand] for operand in relation.operands]
        same = ",".join(f"{address(row, self.index)}={address(row, REPORTED)}" for row in rows)
        return f"IF(AND({same}),{address(self.rows[fact], REPORTED)},{text})"


def _gives(relation: Relation, run: Run) -> bool:
    value = run.value(relation.result)
    return abs(evaluate(relation.formula, run.value) - value) <= _TOLERANCE * (1 + abs(value))


def _check_constants(working: Node, written: Sequence[Node]) -> None:
    """A constant that is not written, a unit's factor or a count of cells was worked out from the reported figures."""
    stated = {abs(node.value) for node in written if isinstance(node, Number)}
    counts = range(max(_MOST_PERIODS, len(written)) + 1)
    for size in (abs(node.value) for node in walk(working) if isinstance(node, Number)):
        if size not in stated and size not in counts and size.normalize().as_tuple().digits != (1,):
            raise NotLive


def _check_live(*nodes: Node) -> None:
    if any(isinstance(node, Call) and node.op not in _LIVE for node in nodes):
        raise NotLive
