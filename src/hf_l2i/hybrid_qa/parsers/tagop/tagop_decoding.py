"""From TAGOP's tags and choices to a program for the executor (the paper's appendices A and B)."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import torch

from ...document.facts import Fact
from ...document.quantities import SCALES
from ...language.expressions import Call, Node, Op, Span, call, constant
from ..encoding.layout import Role
from ..encoding.tokens import Encoding
from ..sketches import DERIVING_OPERATORS, Intervention, ScoredSketch, Sketch, SketchOp
from .tagop_heads import Operator, Reading

ORDERED = {Operator.DIVISION: Op.RATIO, Operator.DIFFERENCE: Op.DIFFERENCE, Operator.CHANGE_RATIO: Op.CHANGE_RATIO}
ARITHMETIC = ORDERED | {Operator.SUM: Op.SUM, Operator.AVERAGE: Op.AVERAGE, Operator.MULTIPLICATION: Op.TIMES}
_TAGGED = 0.5
# Words that are both the deriving operator and its premise.
_FACTORS = {
    "doubl(?:e[sd]?|ing)|twice": call(Op.MULTIPLY, constant(2)),
    "tripl(?:e[sd]?|ing)": call(Op.MULTIPLY, constant(3)),
    "halv(?:e[sd]?|ing)": call(Op.DIVISION, constant(2)),
}


class _Item(NamedTuple):
    """Something that can be tagged. Its score is that of its best token."""

    node: Fact | Span
    positions: list[int]
    score: float


def decode(
    encoding: Encoding, reading: Reading, order: Callable[[torch.Tensor, torch.Tensor], torch.Tensor], whole_cells: bool
) -> tuple[list[ScoredSketch], frozenset[int]]:
    """One example's program, if the input has what its operator needs, and the positions of its assumption.

    `reading` has no batch dimension, and `order` is `TagOp.order`.
    """
    assumption: frozenset[int] = frozenset()
    if reading.assumption is not None and reading.intervention is not None:
        assumption = frozenset(position for position in encoding.positions("q") if reading.assumption[position] > 0)
    chances = reading.evidence.sigmoid().tolist()
    operator = Operator(int(reading.operator.argmax()))
    items = _evidence(operator, encoding, chances, whole_cells)
    if not items:
        return [], assumption
    nodes = [item.node for item in items]
    if operator in ORDERED:
        operands = torch.zeros_like(reading.evidence, dtype=torch.bool)
        operands[[position for item in items for position in item.positions]] = True
        nodes = nodes[::-1] if order(reading.tokens[None], operands[None]).argmax() else nodes
    changes = _changes(encoding, reading, assumption, nodes)
    probability = float(reading.operator.softmax(-1).max() * reading.scale.softmax(-1).max())
    sketch = Sketch(answer_of(operator, nodes), SCALES[int(reading.scale.argmax())], changes=changes)
    return [ScoredSketch(sketch, probability * min(item.score for item in items))], assumption


def answer_of(operator: Operator, nodes: Sequence[Node]) -> Node:
    if operator in ARITHMETIC:
        return call(ARITHMETIC[operator], *nodes)
    if operator == Operator.COUNT:
        return call(Op.COUNT, call(Op.SPANS, *nodes))
    return call(Op.SPANS, *nodes) if operator == Operator.SPANS else nodes[0]


def _evidence(operator: Operator, encoding: Encoding, chances: list[float], whole_cells: bool) -> list[_Item]:
    """In the input's order. If too little is tagged, the next best stand in."""
    numbers = _numbers(encoding, chances)
    if operator in ORDERED or operator == Operator.MULTIPLICATION:
        return _best(numbers, 2) if len(numbers) > 1 else []
    if operator in ARITHMETIC:
        return _best(numbers, max(2, _tagged(numbers)))
    cells, spans = list(_cells(encoding, chances, numbers, whole_cells)), list(_spans(encoding, chances, numbers))
    if operator == Operator.CELL_IN_TABLE:
        return _best(cells, 1)
    if operator == Operator.SPAN_IN_TEXT:
        return _best(spans, 1)
    return _best(cells + spans, max(1, _tagged(cells + spans)))


def _changes(
    encoding: Encoding, reading: Reading, assumption: frozenset[int], evidence: Sequence[Fact | Span]
) -> tuple[Intervention, ...]:
    """The context's best-scoring fact is the target, and the assumption's is the premise."""
    if reading.intervention is None or reading.deriving is None:
        return ()
    numbers = _numbers(encoding, reading.intervention.sigmoid().tolist())
    targets = _best((item for item in numbers if item.node.source != "question"), 1)
    premises = _best((item for item in numbers if assumption.intersection(item.positions)), 1)
    if not targets or not isinstance(target := targets[0].node, Fact):
        return ()
    if not _tagged(premises) and (step := _factor(encoding, assumption)):
        return (Intervention(target, (step,)),)
    if not premises:
        return ()
    op, arguments = DERIVING_OPERATORS[int(reading.deriving.argmax())], [premises[0].node]
    if op == SketchOp.SWAP_MIN_NUM:
        # The sum that includes the target is the answer's largest other operand.
        others = [node for node in evidence if isinstance(node, Fact) and node.source != "question" and node != target]
        arguments += sorted(others, key=lambda fact: abs(fact.value))[-1:]
        op = op if others else Op.SWAP
    return (Intervention(target, (call(op, *arguments),)),)


def _factor(encoding: Encoding, assumption: frozenset[int]) -> Call | None:
    for words, step in _FACTORS.items():
        for match in re.finditer(rf"\b(?:{words})\b(?!-)", encoding.question, re.IGNORECASE):
            if assumption.intersection(encoding.positions("q", *match.span())):
                return step
    return None


def _numbers(encoding: Encoding, chances: list[float]) -> list[_Item]:
    places = ((fact, encoding.fact_positions(fact)) for fact in encoding.facts)
    return [_Item(fact, own, max(chances[i] for i in own)) for fact, own in places if own]


def _cells(encoding: Encoding, chances: list[float], numbers: list[_Item], whole: bool) -> Iterator[_Item]:
    """A number is always whole. Of a text, unless `whole`, only the words from the first tagged to the last."""
    facts = {item.node.id: item.node for item in numbers if isinstance(item.node, Fact)}
    for segment in dict.fromkeys(token.segment for token in encoding.tokens):
        if Role.QUESTION < segment.role < Role.SENTENCE:
            own = encoding.positions(segment.source)
            score = max(chances[i] for i in own)
            node = facts.get(segment.source) or Span(segment.source, 0, len(segment.text), segment.text)
            tagged = [i for i in own if chances[i] >= min(_TAGGED, score)]
            if not whole and isinstance(node, Span) and tagged != own:
                first = max((i for i in own if i <= tagged[0] and encoding.tokens[i].starts_word), default=own[0])
                last = min((i for i in own if i >= tagged[-1] and encoding.tokens[i].ends_word), default=own[-1])
                node = encoding.span(first, last)
            yield _Item(node, own, score)


def _spans(encoding: Encoding, chances: list[float], numbers: list[_Item]) -> Iterator[_Item]:
    """Runs of tagged words in the text, and the question's numbers."""
    yield from (item for item in numbers if item.node.source == "question")
    words: list[list[int]] = []
    for position, token in enumerate(encoding.tokens):
        if token.segment.role == Role.SENTENCE:
            words += [[]] * (token.starts_word or not words)
            words[-1].append(position)
    scores = [max(chances[i] for i in word) for word in words]
    least = min(_TAGGED, max(scores, default=0))
    facts = {tuple(item.positions): item.node for item in numbers}
    runs = groupby(zip(words, scores, strict=True), lambda w: w[1] >= least and encoding.tokens[w[0][0]].segment.source)
    for source, run in runs:
        if source:
            own = [position for word, _ in run for position in word]
            own = [position for position in own if position <= encoding.span_ends(own[0])[-1]]
            yield _Item(facts.get(tuple(own)) or encoding.span(own[0], own[-1]), own, max(chances[i] for i in own))


def _best(items: Iterable[_Item], count: int) -> list[_Item]:
    return sorted(sorted(items, key=lambda item: -item.score)[:count], key=lambda item: item.positions)


def _tagged(items: Iterable[_Item]) -> int:
    return sum(item.score > _TAGGED for item in items)
