from dataclasses import replace
from decimal import Decimal

import pytest
import torch
from samples import (
    ADVERTISING_24,
    DOCUMENT,
    INTEREST_24,
    KAYAKS_23,
    KAYAKS_24,
    PADDLES_23,
    PADDLES_24,
    TABLE,
    TOTAL_24,
    assert_refused,
)
from torch.nn import functional

import hf_l2i
from hf_l2i.hybrid_qa.answering.ranking import Question, choose
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import question_facts
from hf_l2i.hybrid_qa.document.quantities import SCALES
from hf_l2i.hybrid_qa.language.expressions import Op, Span, call, constant
from hf_l2i.hybrid_qa.parsers.encoding.layout import Role
from hf_l2i.hybrid_qa.parsers.encoding.outputs import parse_of
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.sketches import DERIVING_OPERATORS, Intervention, Sketch, SketchOp
from hf_l2i.hybrid_qa.parsers.tagop.tagop_decoding import decode
from hf_l2i.hybrid_qa.parsers.tagop.tagop_heads import Operator, Reading, TagOp, contrastive_loss
from hf_l2i.training.hybrid_qa.examples import Example
from hf_l2i.training.hybrid_qa.supervision import collate, supervise

PAPER = {"reasoner": "tagop", "max_changes": 1, "nested_changes": False, "abstains": False, "head_size": 16}
PLAIN = PAPER | {"max_changes": 0, "matching_layers": 0}
QUESTION = "What would it be if the amount was 500?"
[PREMISE] = question_facts(QUESTION)
CHANGE = call(Op.DIFFERENCE, KAYAKS_24, KAYAKS_23)


@pytest.fixture(scope="module")
def flat(processor):
    return hf_l2i.L2IProcessor(processor.tokenizer, layout="flat")


def what_if(answer, op=None, target=KAYAKS_24, *moved):
    changes = (Intervention(target, (call(op, PREMISE, *moved),)),) if op else ()
    return Example(DOCUMENT, QUESTION, Sketch(answer, changes=changes), ((17, 38),) * bool(op))


def through_the_heads(example, flat, settings):
    """The operator, and the answer of heads that give exactly the example's labels."""
    lesson = supervise(example, flat, hf_l2i.L2IConfig(**settings))
    batch = {name: tensor[0] for name, tensor in collate([lesson], flat).items()}
    operator, order, scale, deriving = batch["labels"].clamp(min=0)
    evidence, intervention, assumption = (
        20.0 * (tags == 1) - 10 for tags in (*batch["tags"].unbind(-1), batch["assumption_labels"])
    )
    choices = [functional.one_hot(operator, len(Operator)).float(), functional.one_hot(scale, len(SCALES)).float()]
    imagining = assumption, intervention, functional.one_hot(deriving, len(DERIVING_OPERATORS))
    reading = Reading(evidence, evidence, *choices, *(imagining if settings["max_changes"] else [None] * 3))
    decoded = decode(
        lesson.encoding, reading, lambda *_: functional.one_hot(order, 2), settings.get("whole_cells", True)
    )
    found = choose(
        Question(example.question, example.document, recompute=False),
        parse_of(lesson.encoding, *decoded, implicit=not settings["max_changes"]),
    )
    return Operator(int(operator)), found.outcome.answer


@pytest.mark.parametrize(
    ("answer", "operator", "expected"),
    [
        (Span("p0", 28, 41, "a warm summer"), Operator.SPAN_IN_TEXT, ("a warm summer",)),
        (ADVERTISING_24, Operator.SPAN_IN_TEXT, Decimal("0.2")),
        (KAYAKS_23, Operator.CELL_IN_TABLE, 1000),
        (call(Op.LARGEST, PADDLES_24, PADDLES_23), Operator.CELL_IN_TABLE, ("2023",)),
        (call(Op.SPANS, KAYAKS_24, PADDLES_24), Operator.SPANS, ("$1,200", "300")),
        (call(Op.SUM, call(SketchOp.ROW, KAYAKS_24)), Operator.SUM, 3000),
        (call(Op.COUNT, call(Op.ABOVE, PREMISE, call(SketchOp.ROW, KAYAKS_24))), Operator.COUNT, 3),
        (call(Op.AVERAGE, KAYAKS_24, KAYAKS_23), Operator.AVERAGE, 1100),
        (call(Op.TIMES, PADDLES_24, PADDLES_23), Operator.MULTIPLICATION, 135_000),
        (call(Op.RATIO, PADDLES_24, KAYAKS_24), Operator.DIVISION, Decimal("0.25")),
        (CHANGE, Operator.DIFFERENCE, 200),
        (call(Op.DIFFERENCE, KAYAKS_23, KAYAKS_24), Operator.DIFFERENCE, -200),
        (call(Op.CHANGE_RATIO, KAYAKS_24, KAYAKS_23), Operator.CHANGE_RATIO, Decimal("0.2")),
    ],
)
def test_each_operator_goes_from_labels_to_its_answer(flat, answer, operator, expected):
    assert through_the_heads(what_if(answer), flat, PAPER) == (operator, expected)


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        (Op.SWAP, -500),
        (Op.ADD, 700),
        (Op.MINUS, -300),
        (Op.MULTIPLY, 599_000),
        (Op.DIVISION, Decimal("-997.6")),
        (SketchOp.PERCENT_INC, 6200),
        (SketchOp.PERCENT_DEC, -5800),
    ],
)
def test_each_deriving_operator_changes_the_target(flat, op, expected):
    assert through_the_heads(what_if(CHANGE, op), flat, PAPER)[1] == expected


@pytest.mark.parametrize(
    ("question", "steps"),
    [
        ("What is it if 2024 doubled?", [(Op.MULTIPLY, 2)]),
        ("What is it if it is halved?", [(Op.DIVISION, 2)]),
        ("What is twice it if it rose?", []),
        ("What is it if it had double-digit growth?", []),
    ],
)
def test_a_word_in_the_assumption_can_be_the_premise(flat, question, steps):
    encoding = flat.encode(DOCUMENT, question)
    target, assumption = (torch.full((len(encoding.tokens),), -10.0) for _ in range(2))
    target[encoding.fact_positions(KAYAKS_24)] = assumption[encoding.positions("q", question.index("if"))] = 10
    operator = functional.one_hot(torch.tensor(Operator.CELL_IN_TABLE), len(Operator)).float()
    reading = Reading(target, target, operator, torch.zeros(len(SCALES)), assumption, target, torch.zeros(8))
    [found], _ = decode(encoding, reading, None, True)
    assert found.sketch.changes == tuple(Intervention(KAYAKS_24, (call(op, constant(n)),)) for op, n in steps)


def test_swap_min_num_moves_the_sum(flat):
    example = what_if(call(Op.RATIO, KAYAKS_24, TOTAL_24), SketchOp.SWAP_MIN_NUM, KAYAKS_24, TOTAL_24)
    assert through_the_heads(example, flat, PAPER)[1] == Decimal(500) / 800


@pytest.mark.parametrize(
    ("whole", "expected"), [(True, ("January 3, 2020", "December 28, 2018")), (False, ("2020", "2018"))]
)
def test_an_answer_inside_a_header_is_tagged_by_its_own_words(flat, whole, expected):
    document = Document([["", "January 3, 2020", "December 28, 2018"], ["Rent", "600", "700"]])
    years = call(Op.SPANS, Span("r0c1", 11, 15, "2020"), Span("r0c2", 13, 17, "2018"))
    example = Example(document, "Which years are shown?", Sketch(years))
    assert through_the_heads(example, flat, PAPER | {"whole_cells": whole})[1] == expected


@pytest.mark.parametrize(("pooling", "reads_it"), [("first", False), ("assumption", True)])
def test_the_deriving_head_can_read_the_assumption(pooling, reads_it):
    config = hf_l2i.L2IConfig({"model_type": "bert", "hidden_size": 12}, deriving_pooling=pooling, **PAPER)
    states = torch.randn(1, 5, 12, requires_grad=True)
    assumption, roles = torch.tensor([[0, 0, 1, 1, 0]]).bool(), torch.full((1, 5), Role.QUESTION)
    TagOp(config).eval()(states, torch.ones(1, 5).bool(), roles, assumption).deriving.sum().backward()
    assert states.grad[0].any(dim=-1).tolist() == [not reads_it, False, reads_it, reads_it, False]


def test_plain_tagop_tags_the_premise_or_the_changed_answer(flat):
    assert through_the_heads(what_if(CHANGE, Op.SWAP, KAYAKS_23), flat, PLAIN)[1] == 700
    assert through_the_heads(what_if(KAYAKS_24, Op.SWAP), flat, PLAIN)[1] == 500
    largest = what_if(call(Op.LARGEST, PADDLES_24, PADDLES_23), Op.ADD, PADDLES_24)
    assert through_the_heads(largest, flat, PLAIN)[1] == ("2024",)


@pytest.mark.parametrize(
    ("example", "settings", "reason"),
    [
        (what_if(CHANGE, Op.ADD), PLAIN, "deriving head"),
        (what_if(call(Op.RATIO, CHANGE, TOTAL_24)), PAPER, "more than one operator"),
        (what_if(call(Op.SUM, KAYAKS_24, INTEREST_24), Op.SWAP, INTEREST_24), PLAIN, "needs a sign"),
        (Example(DOCUMENT, QUESTION, Sketch(call(Op.SUM, KAYAKS_24, INTEREST_24), magnitudes=True)), PAPER, "a sign"),
        (what_if(call(Op.NEGATE, KAYAKS_24)), PAPER, "no operator"),
    ],
)
def test_what_the_heads_cannot_express_is_no_label(flat, example, settings, reason):
    with pytest.raises(Unreachable, match=reason):
        supervise(example, flat, hf_l2i.L2IConfig(**settings))


def test_the_contrastive_loss_prefers_a_questions_own_factual_one():
    states, present = torch.eye(3)[:, None], torch.ones(3, 1, dtype=torch.bool)
    own, others = (contrastive_loss(states, present, states.roll(shift, 0), present) for shift in (0, -1))
    assert (own, others) == pytest.approx((0.3133, 1.3133), abs=1e-4)


def test_every_weight_learns_and_padding_changes_nothing(tiny_encoder, flat):
    model = hf_l2i.L2IForHybridQA.from_encoder(tiny_encoder, contrastive_weight=0.1, **PAPER).eval()
    examples = [what_if(CHANGE, Op.ADD), replace(what_if(CHANGE, Op.SWAP), made_from="What were kayaks?")]
    lessons = [supervise(example, flat, model.config) for example in examples]
    assert [lesson.factual.question for lesson in lessons] == ["What would it be ?", "What were kayaks?"]
    loss = model(**collate(lessons, flat)).loss
    torch.testing.assert_close(loss, model(**collate(lessons, flat, 64)).loss)
    loss.backward()
    assert not [name for name, weight in model.named_parameters() if weight.grad is None and "pooler" not in name]
    model.config.contrastive_weight = 0
    assert model(**collate(lessons, flat)).loss < loss


def test_a_model_without_changes_says_so(tiny_encoder, flat, processor, tmp_path, run):
    torch.manual_seed(0)
    model = hf_l2i.L2IForHybridQA.from_encoder(tiny_encoder, **PLAIN)
    model.tagop.operator_head[-1].bias.data[Operator.CELL_IN_TABLE] = 100
    model.save_pretrained(tmp_path)
    flat.save_pretrained(tmp_path)
    qa = hf_l2i.pipeline("hypothetical-qa", tmp_path)
    result = qa(table=TABLE, question="What would kayaks be if they doubled?")
    assert result["answer"] is not None and result["baseline"] is None
    assert any("no explicit change" in warning for warning in result["warnings"])
    (tmp_path / "table.csv").write_text("Item,2024\nRent,5\n")
    assert_refused(run("ask", tmp_path / "table.csv", "Rent?", "--model", tmp_path, "--backend", "onnx"), "TAGOP")
    with pytest.raises(TypeError, match="answer with the pipeline"):
        flat(text="Rent?")
    qa.processor = processor
    with pytest.raises(ValueError, match="must be flat"):
        qa(table=TABLE, question="What were kayaks in 2024?")
