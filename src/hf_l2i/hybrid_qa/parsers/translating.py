"""Turns a sketch into a program that says outright what the sketch leaves to convention."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ..calculator.arithmetic import HUNDRED, ONE
from ..calculator.conversions import Amount, leading_amount, unit_factor
from ..calculator.dimensions import Dimension, dimension, is_growth, is_percentage
from ..calculator.executor import Outcome, execute
from ..document.documents import Document
from ..document.facts import Fact
from ..document.quantities import plain
from ..language.expressions import Call, Node, Number, Op, call, facts_in, is_call
from ..language.programs import Change, Program, ProgramError
from .parses import Candidate
from .scale_guess import unit_for
from .sketches import GROUPS, Intervention, Sketch, SketchOp, members

# "The difference between" two values has no direction: 94% of them in TAT-QA's train split are the larger less the
# smaller. The networks have no symbol for that, so it is read off the wording.
_UNDIRECTED = re.compile(
    r"\b(?:difference(?! to\b)|gap(?= between))\b(?!.*\b(?:from|makes?|minus|less|versus|vs|against)\b)", re.IGNORECASE
)
_TERMS = (Op.SUM, Op.AVERAGE, Op.DIFFERENCE, Op.CHANGE_RATIO, Op.MAX, Op.MIN)


def translate(sketch: Sketch, document: Document, asked: str = "", probability: float = 1.0) -> Candidate:
    """`asked` is the question without its assumption. Raises `ProgramError`."""
    if sketch.absent:
        raise ProgramError("it names something that the document lacks")
    translator = _Translator(document)
    changes = tuple(change for intervention in sketch.changes for change in translator.changes(intervention))
    answer = translator.expression(sketch.answer, sketch.magnitudes)
    if isinstance(answer, Call) and answer.op == Op.DIFFERENCE and _UNDIRECTED.search(asked):
        is_effect = any(is_call(part, Op.REPORTED) for part in answer.arguments)
        answer = answer if is_effect else call(Op.ABS, answer)
    program = Program(answer, None, changes)
    unit, doubt = unit_for(sketch, program, document)
    return Candidate(replace(program, unit=unit), probability, (*translator.warnings, *filter(None, [doubt])), sketch)


def run_sketch(sketch: Sketch, document: Document, recompute: bool = True) -> Outcome:
    """Raises `ZeroDivisionError` or `ProgramError`."""
    return execute(replace(translate(sketch, document).program, recompute=recompute), document)


class _Translator:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.warnings: dict[str, None] = {}

    def expression(self, node: Node, magnitudes: bool = False) -> Node:
        if isinstance(node, Fact) and node.source == "question":
            value = abs(node.value) if magnitudes else node.value
            return Number(value, node.scale, node.currency, node.in_points, node.text.startswith("+"), node)
        if isinstance(node, Fact) or is_call(node, *GROUPS):
            cells = node if isinstance(node, Fact) else call(Op.CELLS, *members(node, self._document))
            return call(Op.ABS, cells) if magnitudes else cells
        if not isinstance(node, Call):
            return node
        parts = [self.expression(part, magnitudes and node.op != Op.SPANS) for part in node.arguments]
        if node.op in _TERMS and Dimension.RATE in map(dimension, parts):
            parts = _beside_rates(parts)
        elif node.op in (Op.TIMES, Op.RATIO):
            parts = [self._in_product(part, other, node) for part, other in zip(parts, reversed(parts), strict=True)]
        return call(node.op, *parts)

    def changes(self, intervention: Intervention) -> Iterator[Change]:
        target = self.expression(intervention.target)
        if not intervention.steps:
            yield Change(target, Op.HOLD)
        for step in intervention.steps:
            premise, cells = self.expression(step.arguments[0]), facts_in(target)
            if step.op in (SketchOp.PERCENT_INC, SketchOp.PERCENT_DEC):
                yield Change(target, *_relative(step.op == SketchOp.PERCENT_INC, premise, cells[0]))
            elif step.op in (Op.ADD, Op.MINUS):
                yield Change(target, Op(step.op), self._step(premise, cells[0]))
            elif step.op in (Op.MULTIPLY, Op.DIVISION):
                yield Change(target, Op(step.op), premise)
            else:
                yield Change(target, Op.SWAP, self._new_value(premise, cells))
            if step.op == SketchOp.SWAP_MIN_NUM:
                yield _moved_with(step.arguments[1], target)

    def _in_product(self, part: Node, other: Node, product: Call) -> Node:
        """In a product a bare number has no unit, so one that the question means as an amount gets a currency."""
        if not (isinstance(part, Number) and part.is_bare and part.origin):
            return part
        leader: Amount | None = leading_amount(other)
        if product.op == Op.TIMES:
            is_amount = dimension(other) == Dimension.RATE
        else:
            is_amount = leader is not None and unit_factor(part, leader, self._document)[0] != 1
        return replace(part, currency=(leader and leader.currency) or "$") if is_amount else part

    def _step(self, premise: Node, target: Fact) -> Node:
        """A sketch's ADD never multiplies, so its percentage is points."""
        if isinstance(premise, Number) and is_percentage(premise):
            if target.scale == "percent" and premise.origin:
                self.warnings[f'"{premise.origin.text}" was read as percentage points.'] = None
            return replace(premise, in_points=True)
        if dimension(premise) == Dimension.RATE and target.is_money:
            raise ProgramError("a percentage cannot be added to an amount")
        return premise

    def _new_value(self, premise: Node, targets: list[Fact]) -> Node:
        if not isinstance(premise, Number):
            return premise
        if not premise.origin and premise.value > 0 and (costs := [fact for fact in targets if fact.negated]):
            given = f"but {plain(premise.value)} was taken as given"
            self.warnings[f'"{costs[0].row_label}" is shown as a negative cost, {given}.'] = None
            return replace(premise, has_plus=True)
        # A percentage whose cell has no "%" takes the table's scale, and passes for an amount.
        if premise.scale == "percent" and targets[0].is_money and not targets[0].currency:
            return replace(premise, scale="", in_points=False)
        return premise


def _beside_rates(parts: list[Node]) -> list[Node]:
    """Spell out the numbers that the language would find ambiguous beside a percentage."""
    has_amounts = Dimension.AMOUNT in map(dimension, parts)

    def spelled(place: int, part: Node) -> Node:
        if not isinstance(part, Number):
            return part
        if (has_amounts and is_percentage(part)) or (part == ONE and part.origin):
            return replace(part, scale="percent", in_points=True)
        return Number(Decimal(100), "percent", in_points=has_amounts) if part == ONE and place else part

    return [spelled(place, part) for place, part in enumerate(parts)]


def _relative(rises: bool, premise: Node, target: Fact) -> tuple[Op, Node]:
    """The paper's PERCENT_INC and PERCENT_DEC, whose premise is a percentage however it is written."""
    op, kind = Op.ADD if rises else Op.MINUS, dimension(premise)
    if isinstance(premise, Number):
        return op, replace(
            premise, scale="percent", currency="", in_points=premise.in_points and target.scale == "percent"
        )
    if target.scale != "percent" and (kind == Dimension.RATE or is_growth(premise)):
        return op, premise
    share = call(Op.RATIO, premise, HUNDRED) if kind == Dimension.AMOUNT else premise
    return Op.MULTIPLY, call(Op.SUM if rises else Op.DIFFERENCE, ONE, share)


def _moved_with(total: Node, part: Node) -> Change:
    """The paper's SWAP_MIN_NUM also moves the sum that includes its target."""
    if not isinstance(total, Fact) or total == part:
        raise ProgramError("SWAP_MIN_NUM needs a second fact")
    rest = call(Op.DIFFERENCE, call(Op.REPORTED, total), call(Op.REPORTED, part))
    return Change(total, Op.SWAP, call(Op.SUM, rest, part))
