from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from samples import (
    ADVERTISING_24,
    DOCUMENT,
    INTEREST_23,
    INTEREST_24,
    KAYAKS_22,
    KAYAKS_23,
    KAYAKS_24,
    MARGIN_24,
    PADDLES_22,
    PADDLES_23,
    PADDLES_24,
    TOTAL_24,
    assert_equals_formula,
    evaluate_formula,
    premise,
)

from hf_l2i.hybrid_qa.calculator.arithmetic import formula
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.quantities import SCALES
from hf_l2i.hybrid_qa.language.expressions import Op, call, constant
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.parsers.sketches import (
    CONSTANTS,
    DERIVING_OPERATORS,
    GROUPS,
    Intervention,
    Sketch,
    SketchOp,
)
from hf_l2i.hybrid_qa.parsers.translating import run_sketch, translate


def run(answer, scale="", magnitudes=False, changes=(), document=DOCUMENT):
    """With the translation's warnings among the calculator's."""
    sketch = Sketch(answer, scale, magnitudes, tuple(changes))
    outcome = run_sketch(sketch, document)
    return replace(outcome, warnings=outcome.warnings + translate(sketch, document).warnings)


def imagined(target, op, text, document=DOCUMENT):
    return run(target, changes=[Intervention(target, (call(op, premise(text)),))], document=document)


@pytest.mark.parametrize(
    ("node", "scale", "answer", "working"),
    [
        (call(Op.DIFFERENCE, KAYAKS_24, INTEREST_24), "thousand", "1260", "1200 - (-60)"),
        (call(Op.CHANGE_RATIO, PADDLES_24, PADDLES_23), "percent", "-33.33", "(300 - 450) / 450 * 100"),
        (call(Op.RATIO, PADDLES_24, PADDLES_23), "", "0.6667", "300 / 450"),
        (call(Op.AVERAGE, call(SketchOp.ROW, KAYAKS_24)), "thousand", "1000", "(1200 + 1000 + 800) / 3"),
        (call(Op.TIMES, MARGIN_24, TOTAL_24), "thousand", "187.5", "12.5 * 1500 / 100"),
        (call(Op.RATIO, ADVERTISING_24, TOTAL_24), "percent", "13.33", "200 / 1500 * 100"),
        (
            call(Op.TIMES, TOTAL_24, call(Op.DIFFERENCE, constant(1), MARGIN_24)),
            "thousand",
            "1312.5",
            "1500 * (1 * 100 - 12.5) / 100",
        ),
        (
            call(Op.DIFFERENCE, call(Op.RATIO, PADDLES_24, TOTAL_24), MARGIN_24),
            "percent",
            "7.5",
            "300 / 1500 * 100 - 12.5",
        ),
        (call(Op.MAX, call(SketchOp.SECTION, PADDLES_24)), "thousand", "1200", "1200"),
        (call(Op.COUNT, call(Op.ABOVE, premise("$0.9 million"), call(SketchOp.ROW, KAYAKS_24))), "", "2", "1 + 1"),
        (call(Op.COUNT, call(Op.BELOW, constant(0), call(SketchOp.ROW, KAYAKS_24))), "", "0", "0"),
    ],
)
def test_arithmetic(node, scale, answer, working):
    outcome = run(node, scale)
    assert (outcome.answer, outcome.formula) == (Decimal(answer), working)


def test_magnitudes_drop_the_signs():
    assert run(call(Op.DIFFERENCE, INTEREST_24, INTEREST_23), magnitudes=True).answer == 20


def test_comparisons_are_made_on_the_imagined_table():
    years, lines = call(Op.LARGEST, call(SketchOp.ROW, KAYAKS_24)), call(Op.SMALLEST, call(SketchOp.SECTION, KAYAKS_24))
    assert (run(years).answer, run(lines).answer) == (("2024",), ("Paddles",))
    assert run(years, changes=[Intervention(KAYAKS_22, (call(Op.MULTIPLY, constant(2)),))]).answer == ("2022",)


def test_a_tie_names_both():
    assert run(
        call(Op.LARGEST, KAYAKS_24, KAYAKS_23), changes=[Intervention(KAYAKS_23, (call(Op.SWAP, KAYAKS_24),))]
    ).answer == (
        "2024",
        "2023",
    )


@pytest.mark.parametrize(
    ("target", "op", "text", "new"),
    [
        (KAYAKS_24, Op.SWAP, "1,300", 1300),
        (KAYAKS_24, Op.SWAP, "$1.3 million", 1300),
        (KAYAKS_24, Op.ADD, "50k", 1250),
        (KAYAKS_24, Op.MINUS, "200", 1000),
        (KAYAKS_24, Op.MULTIPLY, "1.5", 1800),
        (KAYAKS_24, Op.MULTIPLY, "50%", 600),
        (KAYAKS_24, Op.DIVISION, "4", 300),
        (KAYAKS_24, SketchOp.PERCENT_INC, "10%", 1320),
        (KAYAKS_24, SketchOp.PERCENT_DEC, "10%", 1080),
        (MARGIN_24, Op.ADD, "50 bps", 13),
        (MARGIN_24, SketchOp.PERCENT_INC, "2 percentage points", 14.5),
        (MARGIN_24, SketchOp.PERCENT_DEC, "2 points", 10.5),
        (KAYAKS_24, Op.SWAP, "1.3m", 1300),
        (KAYAKS_24, Op.SWAP, "1,300k", 1300),
        (INTEREST_24, Op.SWAP, "+75", 75),
        (KAYAKS_24, Op.SWAP, "negative $1 million", -1000),
        (INTEREST_24, Op.SWAP, "(75)", -75),
    ],
)
def test_deriving_operators_follow_the_targets_unit_and_sign(target, op, text, new):
    outcome = imagined(target, op, text)
    assert (outcome.answer, outcome.warnings) == (new, ())


def test_a_guess_at_a_unit_is_reported():
    outcome = imagined(KAYAKS_24, Op.SWAP, "$1,300,000")
    assert outcome.answer == 1300
    assert outcome.warnings == ('"$1,300,000" was read as 1300 thousand.',)
    bare = Document([["", "2024"], ["Sales", "12"]])
    outcome = imagined(bare.cells[0], Op.SWAP, "$15 million", bare)
    assert (outcome.answer, outcome.scale) == (15, "million")
    assert "states no unit" in outcome.warnings[0]


def table(*rows):
    return Document([row.split("|") for row in rows])


@pytest.mark.parametrize(
    ("target", "op", "text", "new", "warning"),
    [
        (INTEREST_24, Op.ADD, "10", -70, "negative cost"),
        (INTEREST_24, Op.SWAP, "75", -75, "negative cost"),
        (MARGIN_24, SketchOp.PERCENT_INC, "10%", 13.75, "share of the rate"),
        (MARGIN_24, Op.ADD, "0.5%", 13, "percentage points"),
        (KAYAKS_24, Op.MINUS, "$5,000", 1195, "read as 5 thousand"),
    ],
)
def test_a_reading_that_departs_from_the_wording_is_reported(target, op, text, new, warning):
    outcome = imagined(target, op, text)
    assert outcome.answer == new
    assert warning in outcome.warnings[0]


@pytest.mark.parametrize(
    ("rows", "op", "text", "new"),
    [
        (["|2024|2023", "EBITDA|-50|-30"], Op.ADD, "20", "-30"),
        (["|2024|2023|Change", "Rent (shops)|-50|-60|10"], Op.SWAP, "75", "-75"),
        (["|2024|2023", "Margin|0.40|0.38"], Op.SWAP, "45%", "0.45"),
        (["|2024", "Sales|1500000"], Op.SWAP, "$2 million", "2000000"),
    ],
)
def test_a_premise_follows_the_convention_of_its_row(rows, op, text, new):
    document = table(*rows)
    assert imagined(document.cells[0], op, text, document).answer == Decimal(new)


def test_a_percentage_is_not_added_to_an_amount():
    with pytest.raises(ProgramError):
        imagined(KAYAKS_24, Op.ADD, "5%")


@pytest.mark.parametrize("second", ["$900k", "$900,000"])
def test_mixed_units_in_a_row_are_converted(second):
    document = table("|2024|2023", f"Sales|$1.2m|{second}")
    row = call(SketchOp.ROW, document.cells[0])
    assert run(call(Op.SUM, row), "million", document=document).answer == Decimal("2.1")
    assert run(call(Op.LARGEST, row), document=document).answer == ("2024",)


def test_an_amount_in_the_text_meets_a_table_of_whole_units():
    document = Document([["", "2024"], ["Sales", "1500000"]], ["Rent was $0.3 million."])
    assert run(call(Op.RATIO, *reversed(document.facts)), "percent", document=document).answer == 20


def test_the_documents_scale_beats_the_models():
    assert run(call(Op.DIFFERENCE, KAYAKS_24, KAYAKS_23), "million").scale == "thousand"
    bare = table("|2024", "Sales|12")
    assert "model's guess" in run(bare.cells[0], "million", document=bare).warnings[0]


def test_swap_min_num_moves_the_sum():
    change = Intervention(KAYAKS_24, (call(SketchOp.SWAP_MIN_NUM, premise("1,700"), TOTAL_24),))
    outcome = run(call(Op.RATIO, KAYAKS_24, TOTAL_24), "percent", changes=[change])
    assert outcome.answer == 85
    assert [(c.new, c.cause) for c in outcome.changes] == [(1700, "assumed"), (2000, "assumed")]


def test_rounds_once_at_the_end():
    third = Intervention(KAYAKS_23, (call(Op.DIVISION, constant(3)),))
    assert run(call(Op.TIMES, KAYAKS_23, constant(1000)), changes=[third]).answer == Decimal("333333.33")


def test_converting_a_premise_adds_no_decimals():
    change = Intervention(PADDLES_24, (call(Op.SWAP, premise("$400,000")),))
    assert run(call(Op.CHANGE_RATIO, PADDLES_24, PADDLES_23), "percent", changes=[change]).answer == Decimal("-11.11")


def test_division_by_zero_names_the_formula():
    with pytest.raises(ZeroDivisionError, match=r"\(450 - 0\) / 0"):
        run(call(Op.CHANGE_RATIO, PADDLES_23, PADDLES_22), "percent")


FACTS = st.sampled_from(DOCUMENT.facts)
PREMISES = st.sampled_from([premise(text) for text in ("7", "-3.5", "12%", "$2 million", "$9,000,000", "0.004")])
CELL_GROUPS = st.builds(call, st.sampled_from(GROUPS), st.sampled_from(DOCUMENT.cells))
NUMBERS = st.recursive(
    FACTS | PREMISES | st.sampled_from(CONSTANTS),
    lambda inner: (
        st.builds(call, st.sampled_from([Op.DIFFERENCE, Op.TIMES, Op.RATIO, Op.CHANGE_RATIO]), inner, inner)
        | st.builds(call, st.sampled_from([Op.SUM, Op.AVERAGE, Op.MAX, Op.MIN]), inner, inner | CELL_GROUPS)
        | st.builds(call, st.just(Op.NEGATE), inner)
    ),
    max_leaves=6,
)
STEPS = st.builds(call, st.sampled_from([op for op in DERIVING_OPERATORS if op != SketchOp.SWAP_MIN_NUM]), NUMBERS)
CHANGES = st.builds(Intervention, FACTS, st.lists(STEPS, min_size=1, max_size=2).map(tuple))


@settings(max_examples=300)
@given(NUMBERS, st.sampled_from(SCALES), st.booleans(), st.lists(CHANGES, max_size=4))
def test_every_numeric_answer_equals_its_formula(node, scale, magnitudes, changes):
    try:
        outcome = run(node, scale, magnitudes, changes)
    except (ZeroDivisionError, ProgramError):
        assume(False)
    assert_equals_formula(outcome.answer, outcome.formula)
    for change in outcome.changes:
        assert float(evaluate_formula(formula(change.working))) == pytest.approx(float(change.new))


def test_a_reported_value_gives_the_assumptions_effect():
    change = Intervention(PADDLES_24, (call(SketchOp.PERCENT_INC, premise("10%")),))
    outcome = run(call(Op.CHANGE_RATIO, TOTAL_24, call(Op.REPORTED, TOTAL_24)), "percent", changes=[change])
    assert (outcome.answer, outcome.formula, outcome.evidence) == (2, "(1530 - 1500) / 1500 * 100", (TOTAL_24,))
    assert outcome.named_formula.count(", as reported]") == 2
