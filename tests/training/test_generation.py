import random
import re
from collections import Counter

import pytest
from samples import DOCUMENT, KAYAKS_23, KAYAKS_24, TOTAL_24

from hf_l2i import L2IConfig, L2IProcessor
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact, question_facts
from hf_l2i.hybrid_qa.document.words import stems
from hf_l2i.hybrid_qa.language.expressions import Call, Op, call, walk
from hf_l2i.hybrid_qa.parsers.sketches import DERIVING_OPERATORS, Sketch, SketchOp, leaves
from hf_l2i.hybrid_qa.parsers.tagop.tagop_heads import Operator
from hf_l2i.hybrid_qa.parsers.translating import run_sketch
from hf_l2i.training.hybrid_qa.examples import Example
from hf_l2i.training.hybrid_qa.generation.charts import Chart
from hf_l2i.training.hybrid_qa.generation.composing import Request, compose
from hf_l2i.training.hybrid_qa.generation.phrasing import TEMPLATES, read_sections
from hf_l2i.training.hybrid_qa.generation.reports import draw_report
from hf_l2i.training.hybrid_qa.stream import TrainingStream
from hf_l2i.training.hybrid_qa.supervision import supervise
from hf_l2i.training.recipe import QARecipe

BASE = Example(
    DOCUMENT,
    "What was the change in kayaks from 2023 to 2024?",
    Sketch(call(Op.DIFFERENCE, KAYAKS_24, KAYAKS_23), "thousand"),
)


def recipe(mix, **settings):
    return QARecipe(encoder="", steps=1, batch_size=2, mix=mix, **settings)


def draws(count, chart=None, base=None, **request):
    rngs = map(random.Random, range(count))
    return list(filter(None, (compose(chart or draw_report(rng), rng, Request(**request), base) for rng in rngs)))


@pytest.fixture(scope="module")
def invented():
    return draws(500)


def test_each_premise_is_written_inside_the_assumption(invented):
    assert len(invented) > 450
    for example in invented:
        assert run_sketch(example.sketch, example.document).changes
        assert not re.search(r"[\ue000-\ue0ff@\[\]{}|<>]", example.question)
        changes = Sketch(KAYAKS_24, changes=example.sketch.changes)
        for fact in leaves(changes):
            if isinstance(fact, Fact) and fact.source == "question":
                assert example.question[fact.start : fact.end] == fact.text
                assert any(start <= fact.start < fact.end <= end for start, end in example.assumption)


def test_a_data_sets_question_keeps_its_program():
    examples = draws(200, Chart(DOCUMENT), BASE)
    assert len(examples) > 190
    for example in examples:
        assert example.sketch.answer == BASE.sketch.answer
        assert not any("change in kayaks" in example.question[start:end] for start, end in example.assumption)


def test_the_papers_kind_of_change_is_one_step_that_names_its_year():
    for example in draws(200, Chart(DOCUMENT), BASE, max_changes=1, nested=False):
        (change,) = example.sketch.changes
        ((start, end),) = example.assumption
        assert len(change.steps) == 1
        assert re.search(f"{change.target.period % 100}|year", example.question[start:end]), example.question


def test_assumptions_vary(invented):
    changes = [change for example in invented for change in example.sketch.changes]
    assert {step.op for change in changes for step in change.steps} == set(DERIVING_OPERATORS) - {SketchOp.SWAP_MIN_NUM}
    assert {len(change.steps) for change in changes} >= {0, 1, 2}
    assert any(isinstance(change.target, Call) for change in changes)
    assert len({example.question for example in invented}) == len(invented)
    causes = Counter(run_sketch(example.sketch, example.document).changes[-1].cause for example in invented)
    assert causes["recomputed"] > len(invented) / 2
    operators = {node.op for example in invented for node in walk(example.sketch.answer) if isinstance(node, Call)}
    assert operators >= {Op.RATIO, Op.TIMES, Op.SUM, Op.AVERAGE, Op.LARGEST, Op.ABOVE, Op.COUNT, Op.REPORTED}


def test_generated_examples_are_in_the_grammar(invented, processor):
    examples = [*invented[:150], *draws(60, unanswerable=True), *draws(60, Chart(DOCUMENT), max_changes=0)]
    # The tiny vocabulary spells most words out, so only short questions fit.
    short = [example for example in examples if len(example.question) < 130]
    assert len(short) > 130
    for example in short:
        assert supervise(example, processor, L2IConfig(), random.Random(0)).actions


def test_an_unanswerable_question_quotes_what_the_document_lacks():
    examples = draws(200, unanswerable=True)
    assert len(examples) > 100
    for example in examples:
        absent, table = example.sketch.absent, example.document.table
        assert example.question[absent.start : absent.end] == absent.text
        assert not stems(absent.text) <= stems(" ".join(c.text for row in table.rows for c in row.cells_with_headings))


def test_every_template_is_well_formed():
    lines = [pair for path in TEMPLATES.glob("*.txt") for pair in read_sections(path)]
    sections = {section for section, _ in lines}
    for _, line in lines:
        assert line.count("[") == line.count("]"), line
        assert line.count("{") == line.count("}"), line
        assert set(re.findall(r"@([a-z_]+)", line)) <= sections, line


def test_the_stream_depends_only_on_the_index_and_the_seed(processor):
    def read(seed, indices):
        mix = {"imagined_arithmetic": 1, "imagined_invented": 1, "span": 1}
        shares = {"narrowed_share": 0.5, "unanswerable_share": 0.1}
        stream = TrainingStream([BASE], processor, L2IConfig(), recipe(mix, seed=seed, **shares), 200)
        return {index: stream[index].encoding.question for index in indices}

    whole = read(0, range(200))
    assert len(set(whole.values())) > 150
    assert read(0, [170]) == {170: whole[170]}
    assert read(1, [170]) != {170: whole[170]}


def test_a_cost_in_parentheses_is_deducted_by_its_size():
    chart = Chart(Document([["", "2024"], ["Fees", "900"], ["Refunds", "(200)"]]))
    examples = [e for e in draws(300, chart, max_changes=0) if getattr(e.sketch.answer, "op", None) == Op.DIFFERENCE]
    assert {abs(run_sketch(example.sketch, example.document).answer) for example in examples} == {700}


PAPER = {"reasoner": "tagop", "max_changes": 1, "nested_changes": False, "abstains": False}
SHARE = Example(
    DOCUMENT, "What share of total revenue were kayaks in 2024?", Sketch(call(Op.RATIO, KAYAKS_24, TOTAL_24))
)


def test_the_deriving_operators_come_in_the_recipes_shares(processor):
    shares = {op.name: 1 for op in DERIVING_OPERATORS}
    own = recipe({"imagined_arithmetic": 1}, operators=shares, model=dict(PAPER))
    flat = L2IProcessor(processor.tokenizer, layout="flat")
    counts = Counter(
        example.choices[3] for example in TrainingStream([BASE, SHARE], flat, L2IConfig(**PAPER), own, 400)
    )
    assert len(counts) == 8 and min(counts.values()) > 30


def test_swap_min_num_sets_a_part_and_moves_its_total():
    examples = draws(40, Chart(DOCUMENT), SHARE, max_changes=1, nested=False, operator=SketchOp.SWAP_MIN_NUM)
    assert len(examples) > 20
    for example in examples:
        new = {change.fact: change.new for change in run_sketch(example.sketch, DOCUMENT, recompute=False).changes}
        assert new[TOTAL_24] == new[KAYAKS_24] + 300
    assert not draws(40, Chart(DOCUMENT), BASE, max_changes=1, nested=False, operator=SketchOp.SWAP_MIN_NUM)


def test_a_multi_span_draw_has_several_labels(processor):
    question = "In which years did kayaks exceed $900 thousand?"
    above = call(Op.ABOVE, question_facts(question)[0], call(SketchOp.ROW, KAYAKS_24))
    own = recipe({"imagined_multi_span": 1})
    flat = L2IProcessor(processor.tokenizer, layout="flat")
    stream = TrainingStream([BASE, Example(DOCUMENT, question, Sketch(above))], flat, L2IConfig(**PAPER), own, 80)
    assert {example.choices[0] for example in stream} == {Operator.SPANS}
