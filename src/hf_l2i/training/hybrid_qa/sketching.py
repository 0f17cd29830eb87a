"""Finds the sketch for a program, which is the reverse of `parsers/translating.py`."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import product

from hf_l2i.hybrid_qa.calculator.arithmetic import HUNDRED
from hf_l2i.hybrid_qa.calculator.executor import Outcome, execute
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact, question_facts
from hf_l2i.hybrid_qa.document.quantities import SCALES
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Number, Op, Span, call, constant, is_call
from hf_l2i.hybrid_qa.language.programs import Change, Program, ProgramError
from hf_l2i.hybrid_qa.parsers.neural.grammar import SYMBOL_INDEX
from hf_l2i.hybrid_qa.parsers.sketches import CONSTANTS, GROUPS, Intervention, Sketch, SketchOp, members
from hf_l2i.hybrid_qa.parsers.translating import translate

from .change_labels import assumption_range
from .examples import Example, Skipped

_UNSAYABLE = "its program says what this model cannot"
# The operators that take any number of cells, so that a group may also be listed.
_OF_MANY = (Op.SUM, Op.AVERAGE, Op.MAX, Op.MIN, Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW, Op.SPANS)


def program_example(program: Program, document: Document, question: str) -> Example:
    """`program` is bound to the document. A sketch is kept only if it does just the same. Raises `Skipped`."""
    if not program.recompute:
        raise Skipped(_UNSAYABLE)
    sketcher = _Sketcher(document, question)
    answer, changes = sketcher.node(program.answer), sketcher.interventions(program.changes)
    start, end = assumption_range(question) if changes else (0, 0)
    answers = [answer]
    # A sketch leaves the "abs" of a difference to the question's wording, or to its order.
    if is_call(program.answer, Op.ABS) and isinstance(answer, Call) and answer.op == Op.DIFFERENCE:
        answers.append(call(Op.DIFFERENCE, *reversed(answer.arguments)))
    with suppress(ZeroDivisionError, ProgramError):
        wanted = execute(program, document)
        for node, magnitudes in product(answers if wanted.scale in SCALES else (), (False, True)):
            sketch = Sketch(node, wanted.scale, magnitudes, changes)
            found = execute(translate(sketch, document, question[:start] + question[end:]).program, document)
            if _effect(found) == _effect(wanted):
                return Example(document, question, sketch, ((start, end),) if changes else ())
    raise Skipped(_UNSAYABLE)


def _effect(outcome: Outcome) -> tuple[object, ...]:
    return outcome.answer, outcome.scale, {change.fact: round(float(change.new), 6) for change in outcome.changes}


class _Sketcher:
    def __init__(self, document: Document, question: str) -> None:
        self._document, self._stated = document, question_facts(question)

    def node(self, node: Node) -> Node:
        match node:
            case Fact() | Span():
                return node
            case Number():
                if number := self._stated_number(node) or next((own for own in CONSTANTS if own == node), None):
                    return number
                raise Skipped("its program has a number that the question lacks")
            case Call(Op.ABS, [inner]):
                return self.node(inner)
            case Call(Op.TIMES, [Call(Op.RATIO) as ratio, factor]) if factor == HUNDRED:
                return self.node(ratio)
            case Call(op, arguments) if op in _OF_MANY:
                return call(op, *(member for part in arguments for member in self._listed(part)))
            case Call(op, arguments) if op in SYMBOL_INDEX:
                return call(op, *map(self.node, arguments))
        raise Skipped(_UNSAYABLE)

    def interventions(self, changes: tuple[Change, ...]) -> tuple[Intervention, ...]:
        steps: dict[Fact | Call, list[Call]] = {}
        for change in changes:
            own = [] if change.op == Op.HOLD else [self._step(change)]
            for target in self._listed(change.target):
                if not (isinstance(target, Fact) or (isinstance(target, Call) and target.op in GROUPS)):
                    raise Skipped(_UNSAYABLE)
                steps.setdefault(target, []).extend(own)
        return tuple(Intervention(target, tuple(own)) for target, own in steps.items())

    def _step(self, change: Change) -> Call:
        op, premise = change.op, change.premise
        if op == Op.EXCLUDE:
            return call(Op.SWAP, constant(0))
        if premise is None or op not in SYMBOL_INDEX:
            raise Skipped(_UNSAYABLE)
        if isinstance(premise, Number):
            if op in (Op.ADD, Op.MINUS) and premise.scale == "percent" and not premise.in_points:
                return call(SketchOp.PERCENT_INC if op == Op.ADD else SketchOp.PERCENT_DEC, self.node(premise))
            # "Rises by 10%" may have been written as *= 1.1, and "halves" as *= 0.5.
            if op == Op.MULTIPLY and premise.is_bare and not self._stated_number(premise):
                if rate := self._stated_number(Number(abs(premise.value - 1) * 100, "percent")):
                    return call(SketchOp.PERCENT_INC if premise.value > 1 else SketchOp.PERCENT_DEC, rate)
                if premise.value == Decimal("0.5"):
                    return call(Op.DIVISION, constant(2))
        return call(op, self.node(premise))

    def _listed(self, node: Node) -> Iterator[Node]:
        """A whole row, column or section as one node, and any other cells one by one."""
        if isinstance(node, Call) and node.op == Op.ABS:
            node = node.arguments[0]
        if not (isinstance(node, Call) and node.op == Op.CELLS):
            yield self.node(node)
            return
        first = node.arguments[0]
        groups = (call(op, first) for op in GROUPS if isinstance(first, Fact) and first.row)
        group = next((own for own in groups if set(members(own, self._document)) == set(node.arguments)), None)
        yield from [group] if group else map(self.node, node.arguments)

    def _stated_number(self, number: Number) -> Fact | None:
        """The question's number of this value: one of the same scale, or else one where either has none."""
        alike = [fact for fact in self._stated if fact.value == number.value]
        same = [fact for fact in alike if fact.scale == number.scale]
        return next(iter(same or [fact for fact in alike if not (fact.scale and number.scale)]), None)
