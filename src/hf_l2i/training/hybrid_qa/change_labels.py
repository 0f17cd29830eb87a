"""Labels for the tagging and deriving heads, from a hypothetical question and its factual one (appendix C).

The paper reads the target and the premise off the difference between the two derivations. Here that difference ranks
the candidates, and one is accepted only if the factual program gives the hypothetical answer once it is applied.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from hf_l2i.hybrid_qa.document.facts import Fact, question_facts
from hf_l2i.hybrid_qa.document.quantities import find_quantities, is_year
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Op, call, constant, substitute, walk
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, SketchOp, operands
from hf_l2i.hybrid_qa.relations.flow import flow_of
from hf_l2i.records import Record

from .arithmetic_labels import relevance
from .examples import Example, Skipped, reproduces

_CONJUNCTION = re.compile(r"\b(?:if|suppos(?:e|ing)|assum(?:e|ing)|given(?: that)?|when)\b", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"[,.;]?\s+(?:(?:in|by|for) )?(?:what|how|which|who)\b", re.IGNORECASE)
_FACTORS = {"doubl|twice": (Op.MULTIPLY, 2), "tripl": (Op.MULTIPLY, 3), "hal[fv]": (Op.DIVISION, 2)}
_MOST_TRIED, _MOST_PARTS = 3000, 6


def assumption_range(question: str) -> tuple[int, int]:
    """From the conjunction to the question word after it, or to the end. Raises `Skipped`."""
    found = sorted(_CONJUNCTION.finditer(question), key=lambda match: match[0].lower() == "when")
    if not found:
        raise Skipped("the assumption was not found in the question")
    rest = _QUESTION_WORD.search(question, found[0].end())
    return found[0].start(), rest.start() if rest else len(question.rstrip("?. "))


def hypothetical_example(record: Record, factual: Example) -> Example:
    """Find the changes that turn a factual example into this record. Raises `Skipped`."""
    question, document = record["question"], factual.document
    start, end = assumption_range(question)
    stated = question_facts(question)
    premises = [fact for fact in stated if start <= fact.start < end]
    answer = _with_own_thresholds(factual.sketch.answer, [fact for fact in stated if fact not in premises])
    read = operands(answer, document)
    before, after = _typed(record["factual_derivation"]), _typed(record["derivation"])
    premises = [fact for fact in premises if not is_year(fact.text) or abs(fact.value) in after - before]
    clause = question[start:end]
    # A number that left the derivation was replaced; one that the assumption names was probably moved.
    read.sort(key=lambda fact: (abs(fact.value) not in before - after, -relevance(fact, document, clause)))
    premises.sort(key=lambda fact: abs(fact.value) not in after - before)
    answers = [answer]
    if isinstance(answer, Call) and answer.op == Op.DIFFERENCE:  # "The difference" follows whichever is now larger.
        answers.append(call(Op.DIFFERENCE, *reversed(answer.arguments)))
    scale = record["scale"] if record["answer_type"] == "arithmetic" else factual.sketch.scale
    # The paper's reading comes first, in which totals stay. Then a target may be any part of a total that is read.
    parts = flow_of(document).upstream(read)
    flowing = sorted((f for f in document.cells if f in parts), key=lambda fact: -relevance(fact, document, clause))
    for targets, recompute in ((read, False), (flowing[:_MOST_PARTS], True)):
        for changes in itertools.islice(_candidates(targets, premises, clause, record), _MOST_TRIED):
            for node in answers:
                sketch = replace(factual.sketch, answer=node, scale=scale, changes=changes)
                if reproduces(sketch, document, record, recompute):
                    return Example(document, question, sketch, ((start, end),), record["factual_question"])
    raise Skipped("no change to the factual question's operands gives the answer")


def _typed(derivation: str) -> set[Decimal]:
    return {abs(mention.quantity.value) for mention in find_quantities(derivation)}


def _with_own_thresholds(answer: Node, stated: list[Fact]) -> Node:
    """Point the factual program's references to its question at the same numbers in the hypothetical one."""
    moved: dict[Node, Node] = {}
    for fact in walk(answer):
        if isinstance(fact, Fact) and fact.source == "question":
            same = next((other for other in stated if other.value == fact.value), None)
            if same is None:
                raise Skipped("the question differs from its factual one")
            moved[fact] = same
    return substitute(answer, moved)


def _candidates(
    read: list[Fact], premises: list[Fact], clause: str, record: Record
) -> Iterator[tuple[Intervention, ...]]:
    """Sets of changes, simplest first."""
    ops = [Op.SWAP, Op.ADD, Op.MINUS, SketchOp.PERCENT_INC, SketchOp.PERCENT_DEC, Op.MULTIPLY, Op.DIVISION]
    if record["answer_type"] != "arithmetic":
        # A comparison's answer says little about the operator, so the wording has to decide.
        falls = re.search(r"decreas|reduc|fell|drop", clause)
        relative = [SketchOp.PERCENT_DEC, Op.MINUS] if falls else [SketchOp.PERCENT_INC, Op.ADD]
        ops = relative if re.search(r"\bby\b", clause) else [Op.SWAP]
        read = read[:1] if len(premises) < 2 else read
    steps = [call(op, constant(n)) for cue, (op, n) in _FACTORS.items() if re.search(cue, clause)]
    steps += [
        call(op, premise)
        for op in ops
        for premise in premises
        if premise.scale == "percent" or op not in (SketchOp.PERCENT_INC, SketchOp.PERCENT_DEC)
    ]
    single = [Intervention(target, (step,)) for step in steps for target in read]
    pairs = (
        (one, other)
        for one, other in itertools.combinations(single, 2)
        if one.target != other.target and one.steps[0].arguments != other.steps[0].arguments
    )
    if record["answer_type"] != "arithmetic" and len(premises) > 1:
        yield from pairs
    yield from ((change,) for change in single)
    for premise, (target, moved) in itertools.product(premises, itertools.permutations(read, 2)):
        yield (Intervention(target, (call(SketchOp.SWAP_MIN_NUM, premise, moved),)),)
    if re.search(r"\bsame\b|\bequal", clause):
        yield from ((Intervention(a, (call(Op.SWAP, b),)),) for a, b in itertools.permutations(read, 2))
    yield from (tuple(Intervention(target, (step,)) for target in read) for step in steps if 1 < len(read) <= 4)
    for one, other in itertools.permutations([step for step in steps if step.op != Op.SWAP], 2):
        if one.arguments != other.arguments:
            yield from ((Intervention(target, (one, other)),) for target in read)
    yield from pairs
