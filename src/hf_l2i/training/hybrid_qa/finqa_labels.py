"""Turns FinQA's programs into the package's, bound to each document's facts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from hf_l2i.hybrid_qa.calculator.dimensions import Dimension, dimension, is_growth
from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact, question_facts
from hf_l2i.hybrid_qa.document.quantities import is_year
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Number, Op, call, constant, facts_in, is_call
from hf_l2i.hybrid_qa.language.programs import Program, ProgramError, Unit
from hf_l2i.records import Record, with_documents
from hf_l2i.submissions.finqa import score_finqa

from .arithmetic_labels import in_order, relevance
from .examples import Skipped
from .finqa_steps import read_steps, without_hundred

_BINDINGS_KEPT = 8
# The numbers that a question may imply without writing them.
_IMPLIED = frozenset(map(constant, (0, 1, 2, 3, 4, 5, 6, 10, 12, 52, 100, 365, 1000)))
_ASKS_FOR_PERCENTAGE = re.compile(
    r"percent|(?<!\d)%|\b(?:(?:pro)?portion|fraction|margin|rate|return|roi|yield)\b"
    r"|(?<!per )(?<!per-)\bshare of\b|\bhow much of\b",
    re.IGNORECASE,
)
_OVER_A_GROUP = (Op.SUM, Op.AVERAGE, Op.MAX, Op.MIN)
# This many cells or more are written as their row or column, if they are all of it.
_SMALLEST_GROUP = 3

Scored = tuple[float, Node]


def finqa_programs(records: Iterable[Record]) -> tuple[list[tuple[Document, str, Program]], Counter[str]]:
    """The questions whose program gives FinQA's answer, and how many were skipped for each reason."""
    examples = []
    skipped: Counter[str] = Counter()
    for record, document in with_documents(records):
        try:
            examples.append((document, record["question"], _program(record, document)))
        except Skipped as reason:
            skipped[str(reason)] += 1
    return examples, skipped


def _program(record: Record, document: Document) -> Program:
    if not record["exe_ans"]:
        raise Skipped("the question has no answer")
    steps = read_steps(record["program"], record["table"], document)
    expression = without_hundred(steps)
    as_percentage = expression != steps or bool(_ASKS_FOR_PERCENTAGE.search(record["question"]))
    answers = [node for _, node in _Binder(document, record["question"]).bindings(expression) if facts_in(node)]
    if not answers:
        raise Skipped("the program reads nothing of the document")
    converts = "const_1000" in record["program"]
    for answer in answers:
        for unit in _units(answer, record["question"], as_percentage, converts):
            with suppress(ProgramError, ZeroDivisionError):
                outcome = execute(program := Program(answer, unit), document)
                value = outcome.answer if outcome.unrounded is None else outcome.unrounded
                if score_finqa(value, outcome.scale, record["exe_ans"]):
                    return program
    raise Skipped("no unit gives the converted answer" if converts else "the program does not give the answer")


def _units(answer: Node, question: str, as_percentage: bool, converts: bool) -> Iterator[Unit | None]:
    if as_percentage and dimension(answer) == Dimension.FRACTION and not is_growth(answer):
        yield Unit("percent")
    yield None
    if converts:
        # Any other unit would contradict the question.
        asked = re.findall(r"\bin (thousand|million|billion)", question.lower())
        yield from map(Unit, asked or ["", "thousand", "million", "billion"])


class _Binder:
    """Ties each number of an expression to a fact, a number of the question or a constant."""

    def __init__(self, document: Document, question: str) -> None:
        self._document, self._question = document, question
        self._asked = [fact for fact in question_facts(question) if not is_year(fact.text)]

    def bindings(self, node: Node, likely_constant: bool = False) -> list[Scored]:
        """The best first. Raises `Skipped`."""
        if isinstance(node, Number):
            return sorted(self._leaves(node, likely_constant), key=lambda option: -option[0])
        if not isinstance(node, Call):
            return [(0.0, node)]
        beam: list[tuple[float, tuple[Node, ...]]] = [(0.0, ())]
        for place, argument in enumerate(node.arguments):
            options = self.bindings(argument, _is_likely_constant(node, place))
            extended = [
                (score + fit + _coherence(part, chosen), (*chosen, part))
                for (score, chosen), (fit, part) in product(beam, options)
            ]
            beam = sorted(extended, key=lambda entry: -entry[0])[:_BINDINGS_KEPT]
        if node.op in (Op.SUM, Op.AVERAGE):
            # Some of FinQA's averages add their count to the sum, by a slip.
            beam = [(score, parts) for score, parts in beam if not _adds_constant(parts)]
            if not beam:
                raise Skipped("the program adds a constant to amounts")
        return [(score, self._call(Op(node.op), parts)) for score, parts in beam]

    def _leaves(self, number: Number, likely_constant: bool) -> list[Scored]:
        options: list[Scored] = []
        for fact in self._document.facts:
            if abs(fact.value) != abs(number.value):
                continue
            fit = relevance(fact, self._document, self._question)
            if fact.value == number.value:
                options.append((fit, fact))
            else:
                options.append((fit - 1, call(Op.ABS if fact.value < 0 else Op.NEGATE, fact)))
        for fact in self._asked:
            is_hundredths = fact.scale == "percent" and fact.value == number.value * 100
            if fact.value == number.value or is_hundredths:
                written = Number(fact.value, fact.scale, fact.currency, fact.in_points, fact.text.startswith("+"), fact)
                options.append((1.0, written))
        if number in _IMPLIED:
            options.append((3.0 if likely_constant else -1.0, number))
        if not options:
            raise Skipped("a number of the program is not in the document")
        return options

    def _call(self, op: Op, parts: Sequence[Node]) -> Call:
        """Operands whose order means nothing are put in the document's."""
        if op not in (*_OVER_A_GROUP, Op.TIMES):
            return call(op, *parts)
        facts = in_order([part for part in parts if isinstance(part, Fact)])
        if op in _OVER_A_GROUP and len(facts) == len(parts) >= _SMALLEST_GROUP and (row := facts[0].row):
            lines = self._document.cells_in_row(row.index), self._document.cells_in_column(facts[0].column or 0)
            if facts in lines:
                return call(op, call(Op.CELLS, *facts))
        return call(op, *facts, *(part for part in parts if not isinstance(part, Fact)))


def _is_likely_constant(parent: Call, place: int) -> bool:
    """A small factor or divisor, or the 1 beside a quotient, is a constant even if some cell holds it too."""
    number = parent.arguments[place]
    if number == constant(1) and any(is_call(part, Op.RATIO, Op.CHANGE_RATIO, Op.POWER) for part in parent.arguments):
        return True
    scales = parent.op == Op.TIMES or (parent.op in (Op.RATIO, Op.POWER) and place == 1)
    return scales and number != constant(100)


def _coherence(part: Node, chosen: tuple[Node, ...]) -> float:
    """Operands tend to share a row or a column, and two equal operands tend to be two facts."""
    if facts_in(part) and part in chosen:
        return -3.0
    own, others = facts_in(part), [fact for other in chosen for fact in facts_in(other)]
    pairs = [(one, other) for one, other in product(own, others) if one.row and other.row]
    same_row = any(one.row_index == other.row_index for one, other in pairs)
    return 1.5 * same_row + 1.0 * any(one.column == other.column for one, other in pairs)


def _adds_constant(parts: Sequence[Node]) -> bool:
    has_constant = any(isinstance(part, Number) and not part.origin for part in parts)
    return has_constant and any(dimension(part) == Dimension.AMOUNT for part in parts)
