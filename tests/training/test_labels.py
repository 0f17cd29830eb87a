from decimal import Decimal

import pytest
from samples import (
    ADVERTISING_24,
    FACTUAL,
    INTEREST_23,
    INTEREST_24,
    KAYAKS_22,
    KAYAKS_23,
    KAYAKS_24,
    PADDLES_24,
    TOTAL_24,
    question,
    write_reports,
)

from hf_l2i.dataset_scripts.tat_files import read_records
from hf_l2i.hybrid_qa.language.expressions import Op, Span, call
from hf_l2i.hybrid_qa.parsers.sketches import Sketch, SketchOp
from hf_l2i.training.hybrid_qa.derivations import parse_derivation
from hf_l2i.training.hybrid_qa.labels import build_labels


@pytest.fixture
def label(tmp_path):
    return lambda *questions: build_labels(read_records(write_reports(tmp_path / "questions.json", questions)))


@pytest.mark.parametrize(
    ("derivation", "answer", "scale", "node", "magnitudes"),
    [
        ("($1,200 - $1,000)/$1,000", 20, "percent", call(Op.CHANGE_RATIO, KAYAKS_24, KAYAKS_23), False),
        ("(1,200/1,000 - 1) * 100", 20, "percent", call(Op.CHANGE_RATIO, KAYAKS_24, KAYAKS_23), False),
        ("[800+1,000+1,200]/(2024-2022+1)", 1000, "thousand", call(Op.AVERAGE, KAYAKS_24, KAYAKS_23, KAYAKS_22), False),
        ("(60)-(40)", -20, "thousand", call(Op.DIFFERENCE, INTEREST_24, INTEREST_23), False),
        ("-(60+40)/2", -50, "thousand", call(Op.AVERAGE, INTEREST_24, INTEREST_23), False),
        ("(60+40)/2", 50, "thousand", call(Op.AVERAGE, INTEREST_24, INTEREST_23), True),
        ("(1,200+300)/1,500", 1, "", call(Op.RATIO, call(Op.SUM, KAYAKS_24, PADDLES_24), TOTAL_24), False),
        ("200/1,500", 13.33, "percent", call(Op.RATIO, ADVERTISING_24, TOTAL_24), False),
    ],
)
def test_a_derivation_becomes_a_program(label, derivation, answer, scale, node, magnitudes):
    ((_, example),) = label(question("q", "What about kayaks?", answer, "arithmetic", derivation, scale)).examples
    assert example.sketch == Sketch(node, scale, magnitudes)


def test_the_other_answer_types(label):
    _, year, count, both, why = (example.sketch.answer for _, example in label(*FACTUAL).examples)
    assert year == call(Op.LARGEST, call(SketchOp.ROW, PADDLES_24))
    (above,) = count.arguments
    assert (count.op, above.op, above.arguments[0].value) == (Op.COUNT, Op.ABOVE, 900)
    assert both == call(Op.SPANS, KAYAKS_24, KAYAKS_23)
    assert why == Span("p0", 28, 41, "a warm summer")


def test_reports_what_it_skips_and_why(label):
    report = label(
        FACTUAL[0],
        question("a", "What?", 5, derivation="see the note"),
        question("b", "What?", 5, derivation="7,777-7,772"),
        question("c", "What?", 5, derivation="1,200-1,000"),
    ).report()
    reasons = [
        "the derivation is not arithmetic",
        "a number of the derivation is not in the document",
        "the derivation does not give the answer",
    ]
    assert report == {"arithmetic": {"questions": 4, "labelled": 1, "skipped": dict.fromkeys(reasons, 1)}}


@pytest.mark.parametrize(
    ("clause", "derivation", "answer", "changes"),
    [
        ("2024 was 1,300", "1,300-1,000", 300, [(KAYAKS_24, [Op.SWAP])]),
        ("2023 rose by 50", "1,200-(1,000+50)", 150, [(KAYAKS_23, [Op.ADD])]),
        ("2023 fell by 10%", "1,200-1,000*(1-10%)", 300, [(KAYAKS_23, [SketchOp.PERCENT_DEC])]),
        ("2024 doubled and then fell by 7", "1,200*2-7-1,000", 1393, [(KAYAKS_24, [Op.MULTIPLY, Op.MINUS])]),
        ("2024 was 1,311 and 2023 was 907", "1,311-907", 404, [(KAYAKS_24, [Op.SWAP]), (KAYAKS_23, [Op.SWAP])]),
    ],
)
def test_two_derivations_give_the_changes(label, clause, derivation, answer, changes):
    text = f"If {clause}, what would be the change in kayaks from 2023 to 2024?"
    what_if = question("h", text, answer, "counterfactual", derivation, "thousand", rel_question="2")
    _, example = label(what_if, FACTUAL[0]).examples[-1]
    assert [(change.target, [step.op for step in change.steps]) for change in example.sketch.changes] == changes
    assert [text[start:end] for start, end in example.assumption] == [f"If {clause}"]


def test_a_total_that_moves_is_swap_min_num(label):
    share = question(
        "f", "What share of total revenue were kayaks in 2024?", 80, "arithmetic", "1,200/1,500", "percent"
    )
    text, derivation = share["question"][:-1] + " if kayaks were 1,700?", "1,700/(1,700-1,200+1,500)"
    what_if = question("h", text, 85, "counterfactual", derivation, "percent", rel_question="1")
    (change,) = label(share, what_if).examples[-1][1].sketch.changes
    (step,) = change.steps
    assert (step.op, step.arguments[0].value, step.arguments[1]) == (SketchOp.SWAP_MIN_NUM, Decimal(1700), TOTAL_24)


def test_a_change_under_the_total_that_is_asked_for_is_found(label):
    change = question("f", "What was the change in total revenue in 2024?", 50, "arithmetic", "1,500-1,450", "thousand")
    text = change["question"][:-1] + " if paddles in 2024 were 380?"
    what_if = question("h", text, 130, "counterfactual", "1,200+380-1,450", "thousand", rel_question="1")
    (change,) = label(change, what_if).examples[-1][1].sketch.changes
    assert (change.target.id, change.steps[0].op) == ("r4c1", Op.SWAP)


@pytest.mark.parametrize("text", ["", "2**999", "__import__('os')", "1 +", "n0 + 1", "(1)(2)", "(" * 300, "a##b"])
def test_only_arithmetic_parses(text):
    assert parse_derivation(text) is None
