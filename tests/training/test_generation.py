import random
from collections import Counter

from samples import DOCUMENT, KAYAKS_23, KAYAKS_24

from hf_l2i import L2IConfig
from hf_l2i.hybrid_qa.executor import execute
from hf_l2i.hybrid_qa.facts import Fact
from hf_l2i.hybrid_qa.programs import Op, Program, call, leaves
from hf_l2i.training.hybrid_qa.assumptions import imagine
from hf_l2i.training.hybrid_qa.examples import Example
from hf_l2i.training.hybrid_qa.questions import write_question
from hf_l2i.training.hybrid_qa.stream import TrainingStream

BASE = Example(
    DOCUMENT,
    "What was the change in kayaks from 2023 to 2024?",
    Program(call(Op.DIFFERENCE, KAYAKS_24, KAYAKS_23), "thousand"),
)


def draws(count, **options):
    return list(filter(None, (imagine(BASE, random.Random(seed), **options) for seed in range(count))))


def test_each_premise_is_written_inside_the_assumption():
    examples = draws(400)
    assert len(examples) > 380
    for example in examples:
        ((start, end),) = example.assumption
        assert example.program.answer == BASE.program.answer
        assert execute(example.program, DOCUMENT).changes
        assert "change in kayaks" not in example.question[start:end]
        for fact in leaves(example.program):
            if isinstance(fact, Fact) and fact.source == "question":
                assert example.question[fact.start : fact.end] == fact.text
                assert start <= fact.start < fact.end <= end


def test_a_single_change_names_its_year():
    for example in draws(200, max_changes=1, nested=False):
        (change,) = example.program.changes
        ((start, end),) = example.assumption
        assert len(change.steps) == 1
        assert str(change.target.period)[2:] in example.question[start:end], example.question


def test_assumptions_vary():
    examples = draws(400)
    changes = [change for example in examples for change in example.program.changes]
    operators = Counter(step.op for change in changes for step in change.steps)
    assert set(operators) == {Op.SWAP, Op.ADD, Op.MINUS, Op.MULTIPLY, Op.DIVISION, Op.PERCENT_INC, Op.PERCENT_DEC}
    assert len(changes) > len(examples)
    assert operators.total() > len(changes)
    assert len({example.question for example in examples}) > 0.95 * len(examples)


def test_written_questions_are_in_the_grammar(processor):
    written = list(filter(None, (write_question(DOCUMENT, random.Random(seed), True) for seed in range(200))))
    assert len(written) > 100
    for question in written:
        example = question.example
        assert processor.supervise(
            processor.encode(DOCUMENT, example.question), example.program, [], L2IConfig()
        ).actions


def test_the_stream_depends_only_on_the_index_and_the_seed(processor):
    def read(seed, indices):
        mix = {"imagined_arithmetic": 1, "span": 1}
        stream = TrainingStream([BASE], processor, L2IConfig(), mix, 200, 2, 0.5, seed)
        return {index: stream[index].grammar.encoding.question for index in indices}

    whole = read(0, range(200))
    assert len(set(whole.values())) > 150
    assert read(0, [170]) == {170: whole[170]}
    assert read(1, [170]) != {170: whole[170]}
