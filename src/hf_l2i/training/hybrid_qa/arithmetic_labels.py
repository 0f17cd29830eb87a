"""Turns a typed derivation into a program over a document's facts."""

import itertools
from collections.abc import Iterator, Sequence

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact, question_facts
from hf_l2i.hybrid_qa.document.quantities import is_year
from hf_l2i.hybrid_qa.document.words import coverage, stems, years
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Number, Op, call, constant, walk
from hf_l2i.hybrid_qa.parsers.sketches import CONSTANTS, GROUPS, Sketch, members
from hf_l2i.records import Record

from .derivations import Expression, TypedNumber, numbers, parse_derivation
from .examples import Skipped, reproduces

_GROUNDINGS_TRIED = 12
# Sums of this many cells or more are labelled as their whole row, column or section, if they are one.
_SMALLEST_GROUP = 4

Leaf = Fact | Number


def arithmetic_sketch(record: Record, document: Document) -> Sketch:
    """The likeliest program that follows the derivation and gives the answer. Raises `Skipped`."""
    expression = parse_derivation(record["derivation"])
    if expression is None:
        raise Skipped("the derivation is not arithmetic")
    for grounding in _groundings(numbers(expression), document, record["question"]):
        for sketch in _readings(expression, grounding, record["scale"], document):
            if reproduces(sketch, document, record):
                return sketch
    raise Skipped("the derivation does not give the answer")


def relevance(fact: Fact, document: Document, question: str) -> float:
    """How well a question names a fact, to choose among facts of the same value."""
    asked = stems(question)
    dated = fact.period in years(question)
    if fact.row:
        shared = len(stems(fact.row_label) & asked)
        named = 2 * coverage(fact.row_label, asked) + shared / 4 + coverage(fact.section, asked)
        return 0.5 + named + coverage(fact.column_label, asked) + dated
    if fact.paragraph is None:
        return 0.0
    nearby = document.paragraphs[fact.paragraph][max(0, fact.start - 150) : fact.end + 80]
    return 2.5 * coverage(question, stems(nearby)) + dated


def in_order(facts: Sequence[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: (fact.source, fact.row_index, fact.column, fact.paragraph, fact.start))


def gathered(op: Op, parts: Sequence[Node], document: Document) -> Call:
    """A sum or an average with its operands in a fixed order, so that equal programs are spelled alike."""
    facts = in_order([part for part in parts if isinstance(part, Fact)])
    if len(facts) == len(parts) >= _SMALLEST_GROUP and facts[0].row:
        for group in (call(name, facts[0]) for name in GROUPS):
            if members(group, document) == facts:
                return call(op, group)
    return call(op, *facts, *(part for part in parts if not isinstance(part, Fact)))


def _groundings(typed: list[TypedNumber], document: Document, question: str) -> list[tuple[Leaf, ...]]:
    """Ways to tie each typed number to a fact or a constant, best first."""
    facts = [*document.facts, *(fact for fact in question_facts(question) if not is_year(fact.text))]
    beam: list[tuple[float, tuple[Leaf, ...]]] = [(0.0, ())]
    for number in typed:
        matches = [fact for fact in facts if abs(fact.value) == number.value]
        if not matches and constant(number.value) not in CONSTANTS:  # The annotator may have changed its unit.
            matches = [fact for fact in facts if abs(fact.value) in (number.value * 1000, number.value / 1000)]
        options: list[tuple[float, Leaf]] = [(relevance(fact, document, question), fact) for fact in matches]
        if constant(number.value) in CONSTANTS or number.value < len(typed):
            # A small number is usually a divisor even if some cell holds it too; a large one is usually that cell.
            options.append((2.0 if 0 < number.value <= 12 else -2.0 if number.value else 0.5, constant(number.value)))
        if not options:
            raise Skipped("a number of the derivation is not in the document")
        extended = [
            (score + fit + _coherence(leaf, chosen), (*chosen, leaf)) for score, chosen in beam for fit, leaf in options
        ]
        beam = sorted(extended, key=lambda entry: -entry[0])[: 4 * _GROUNDINGS_TRIED]
    return [chosen for _, chosen in beam[:_GROUNDINGS_TRIED]]


def _coherence(leaf: Leaf, chosen: tuple[Leaf, ...]) -> float:
    """Operands tend to share a row or a column, and two equal numbers tend to be two facts."""
    others = [other for other in chosen if isinstance(other, Fact)]
    if not isinstance(leaf, Fact) or not others:
        return 0.0
    if leaf in others:
        return -1.5
    same_row = any((leaf.row_index, leaf.paragraph) == (other.row_index, other.paragraph) for other in others)
    return 1.5 * same_row + 0.75 * any(leaf.row and leaf.column == other.column for other in others)


def _readings(expression: Expression, leaves: tuple[Leaf, ...], scale: str, document: Document) -> Iterator[Sketch]:
    """The programs that a grounded derivation may mean, plainest first, as it may drop or keep the facts' signs."""
    negative = any(isinstance(leaf, Fact) and leaf.value < 0 for leaf in leaves)
    modes = ("magnitudes", "signed", "bracketed") if negative else ("signed", "bracketed")
    found = [
        Sketch(node, scale, magnitudes=mode == "magnitudes")
        for mode, tidy in itertools.product(modes, (True, False))
        for node in [_Builder(leaves, mode, tidy, document).build(expression)]
        if any(isinstance(part, Fact) and part.source != "question" for part in walk(node))
    ]
    found += [Sketch(sketch.answer, scale) for sketch in found if sketch.magnitudes]
    yield from sorted(dict.fromkeys(found), key=lambda sketch: (_awkwardness(sketch.answer), sketch.magnitudes))


def _awkwardness(node: Node) -> int:
    return sum(3 if isinstance(part, Call) and part.op == Op.NEGATE else 1 for part in walk(node))


class _Builder:
    """Rewrites a derivation in the operators' terms. Signs move outwards, so that most of them cancel."""

    def __init__(self, leaves: tuple[Leaf, ...], mode: str, tidy: bool, document: Document) -> None:
        self.leaves = iter(leaves)
        self.mode = mode
        # Whether to drop factors that only convert units or make a percentage, which the executor supplies.
        self.tidy = tidy
        self.document = document

    def build(self, expression: Expression) -> Node:
        sign, node = self._combined(self._terms(expression))
        return node if sign > 0 else call(Op.NEGATE, node)

    def _terms(self, expression: Expression) -> list[tuple[int, Node]]:
        if isinstance(expression, TypedNumber):
            leaf = next(self.leaves)
            flipped = isinstance(leaf, Fact) and leaf.value < 0 and self.mode != "magnitudes"
            return [(-1 if flipped != (expression.bracketed and self.mode == "bracketed") else 1, leaf)]
        parts = [self._terms(operand) for operand in expression.operands]
        if expression.symbol == "+":
            return parts[0] + parts[1]
        if expression.symbol == "-":
            kept = parts[0] if len(parts) == 2 else []
            return kept + [(-sign, node) for sign, node in parts[-1]]
        (left_sign, left), (right_sign, right) = map(self._combined, parts)
        if self.tidy and right in (constant(100), constant(1000)):
            return [(left_sign * right_sign, left)]
        if expression.symbol == "*":
            return [(left_sign * right_sign, call(Op.TIMES, left, right))]
        if right == constant(len(parts[0])) and len(parts[0]) > 1 and len({sign for sign, _ in parts[0]}) == 1:
            return [(left_sign * right_sign, gathered(Op.AVERAGE, [node for _, node in parts[0]], self.document))]
        if isinstance(left, Call) and left.op == Op.DIFFERENCE:
            minuend, subtrahend = left.arguments
            if _same_number(subtrahend, right):
                return [(left_sign * right_sign, call(Op.CHANGE_RATIO, minuend, subtrahend))]
            if _same_number(minuend, right) and left_sign * right_sign < 0:
                return [(1, call(Op.CHANGE_RATIO, subtrahend, minuend))]
        return [(left_sign * right_sign, call(Op.RATIO, left, right))]

    def _combined(self, terms: list[tuple[int, Node]]) -> tuple[int, Node]:
        added = [node for sign, node in terms if sign > 0]
        taken = [node for sign, node in terms if sign < 0]
        if not added or not taken:
            return (1 if added else -1), self._sum(added or taken)
        left, right = self._sum(added), self._sum(taken)
        if isinstance(left, Call) and left.op == Op.RATIO and right == constant(1):
            return 1, call(Op.CHANGE_RATIO, *left.arguments)
        return 1, call(Op.DIFFERENCE, left, right)

    def _sum(self, parts: list[Node]) -> Node:
        return parts[0] if len(parts) == 1 else gathered(Op.SUM, parts, self.document)


def _same_number(one: Node, other: Node) -> bool:
    return one == other or (isinstance(one, Fact) and isinstance(other, Fact) and one.value == other.value)
