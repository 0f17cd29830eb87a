"""What the user is told, given the programs that the search found."""

import math

import pytest
from samples import DOCUMENT, KAYAKS_23, KAYAKS_24, PADDLES_22, PADDLES_23, TABLE, TOTAL_24

from hf_l2i import L2IConfig
from hf_l2i.hybrid_qa.answering.ranking import Prediction, Question, choose
from hf_l2i.hybrid_qa.answering.results import result
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import question_facts
from hf_l2i.hybrid_qa.language.expressions import Op, Span, call, constant
from hf_l2i.hybrid_qa.parsers.encoding.outputs import parse_of
from hf_l2i.hybrid_qa.parsers.parses import Parse
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, ScoredSketch, Sketch

QUESTION = "What would revenue be if kayaks were 1,400 and paddles 77?"
SWAP_KAYAKS = Intervention(KAYAKS_24, (call(Op.SWAP, question_facts(QUESTION)[0]),))


def chosen(encoding, sketches, tagged=(), recompute=True):
    question = Question(encoding.question, encoding.document, recompute=recompute)
    return choose(question, parse_of(encoding, sketches, tagged))


def shown(
    processor,
    *candidates,
    assumption="if kayaks were 1,400",
    question=QUESTION,
    document=DOCUMENT,
    threshold=0,
    recompute=True,
):
    encoding = processor.encode(document, question)
    start = question.index(assumption)
    tagged = frozenset(encoding.positions("q", start, start + len(assumption)))
    prediction = chosen(encoding, [ScoredSketch(*pair) for pair in candidates], tagged, recompute)
    return result(prediction, prediction.probability, threshold)


def test_programs_that_agree_pool_their_probability(processor):
    pair = (KAYAKS_24, KAYAKS_23)
    sums = [(Sketch(call(Op.SUM, *operands)), 0.3) for operands in (pair, pair[::-1])]
    answer = shown(processor, (Sketch(KAYAKS_24), 0.4), *sums, assumption="")
    assert (answer["answer"], answer["score"], answer["warnings"]) == (2200, 0.6, [])


def test_division_by_zero_is_not_papered_over_by_the_next_program(processor):
    undefined = Sketch(call(Op.CHANGE_RATIO, PADDLES_23, PADDLES_22), "percent")
    answer = shown(processor, (undefined, 0.9), (Sketch(KAYAKS_24), 0.1), assumption="")
    assert answer["answer"] is None
    assert "divides by zero" in answer["warnings"][0]


def test_an_undefined_baseline_does_not_stop_the_answer(processor):
    change = Intervention(PADDLES_22, SWAP_KAYAKS.steps)
    answer = shown(processor, (Sketch(call(Op.RATIO, KAYAKS_24, PADDLES_22), changes=(change,)), 1))
    assert (answer["answer"], answer["baseline"]) == (0.8571, None)


def test_a_number_made_of_constants_is_no_answer(processor):
    assert shown(processor, (Sketch(call(Op.SUM, constant(1), constant(2))), 1), assumption="")["answer"] is None


def test_an_assumption_that_changes_nothing_is_no_answer(processor):
    answer = shown(processor, (Sketch(KAYAKS_24), 1))
    assert answer["answer"] is None
    assert "could not be tied" in answer["warnings"][0]


def test_warns_of_a_number_that_the_assumption_has_and_no_change_uses(processor):
    program = Sketch(KAYAKS_24, changes=(SWAP_KAYAKS,))
    assert shown(processor, (program, 1))["warnings"] == []
    (warning,) = shown(processor, (program, 1), assumption="if kayaks were 1,400 and paddles 77")["warnings"]
    assert '"77" was not used' in warning


@pytest.mark.parametrize(
    ("question", "probability", "warning"),
    [
        ("What was rent in 2024?", 1, '"Kayaks", which the question does not name'),
        ("What were kayaks in 2024?", 0.3, "unsure of this answer (score 0.30)"),
    ],
)
def test_warns_of_an_answer_that_may_be_to_another_question(processor, question, probability, warning):
    (given,) = shown(processor, (Sketch(KAYAKS_24), probability), assumption="", question=question)["warnings"]
    assert warning in given


@pytest.mark.parametrize(
    ("period", "answer"),
    [("2024", 1200), ("FY24", 1200), ("2019", None), ("Q1 2024", None), ("March 2024", None), ("the first half", None)],
)
def test_a_period_that_the_table_lacks_is_not_answered_from_another(processor, period, answer):
    found = shown(processor, (Sketch(KAYAKS_24), 1), assumption="", question=f"What were kayaks in {period}?")
    assert found["answer"] == answer
    assert answer or "has no figures for" in found["warnings"][0]


def test_abstains_under_the_threshold(processor):
    candidate = Sketch(KAYAKS_24, changes=(SWAP_KAYAKS,)), 0.6
    assert shown(processor, candidate, threshold=0.6)["answer"] == 1400
    answer = shown(processor, candidate, threshold=0.7)
    assert (answer["answer"], answer["changes"]) == (None, [])
    assert "unsure (score 0.60, under the threshold of 0.7)" in answer["warnings"][0]


def test_abstains_when_something_is_more_likely_absent_than_not(processor):
    absent = Sketch(KAYAKS_24, absent=Span("q", 11, 18, "revenue"))
    found = Sketch(KAYAKS_24, changes=(SWAP_KAYAKS,))
    assert shown(processor, (found, 0.5), (absent, 0.4))["answer"] == 1400
    answer = shown(processor, (found, 0.4), (absent, 0.3), (absent, 0.2))
    assert answer["answer"] is None
    assert '"revenue", which was not found' in answer["warnings"][0]


def test_the_score_is_calibrated_on_its_log_odds(processor):
    prediction = Prediction(Question(QUESTION, DOCUMENT), Parse(()), probability=0.9)
    assert prediction.score(L2IConfig()) == pytest.approx(0.9)
    assert prediction.score(L2IConfig(score_slope=0.5, score_shift=math.log(2))) == pytest.approx(6 / 7)


def test_a_total_follows_unless_told_not_to(processor):
    candidate = Sketch(TOTAL_24, changes=(SWAP_KAYAKS,)), 1
    answer = shown(processor, candidate)
    assert (answer["answer"], answer["baseline"], answer["warnings"]) == (1700, 1500, [])
    assert [(c["row"], c["new"], c["cause"], c["formula"]) for c in answer["changes"]] == [
        ("Kayaks", 1400, "assumed", "1400"),
        ("Total revenue", 1700, "recomputed", "1400 + 300"),
    ]
    stale = shown(processor, candidate, recompute=False)
    assert (stale["answer"], len(stale["changes"])) == (1500, 1)
    assert "totals were not recomputed" in stale["warnings"][0]


def test_says_when_the_assumption_does_not_affect_the_answer(processor):
    answer = shown(processor, (Sketch(KAYAKS_23, changes=(SWAP_KAYAKS,)), 1))
    assert (answer["answer"], answer["warnings"]) == (1000, ["The assumption does not affect the answer."])


def test_warns_that_the_parts_of_a_changed_total_stay(processor):
    program = Sketch(call(Op.RATIO, KAYAKS_24, TOTAL_24), changes=(Intervention(TOTAL_24, SWAP_KAYAKS.steps),))
    (warning,) = shown(processor, (program, 1))["warnings"]
    assert "its parts were not" in warning


@pytest.mark.parametrize(
    ("label", "cells", "asked", "warning"),
    [
        ("Gross margin", ["41.0%", "37.5%", "35.2%"], False, 'No formula is known for "Gross margin'),
        ("Gross margin", ["41.0%", "37.5%", "35.2%"], True, "no formula is known"),
        ("Total assets", ["9,107", "8,311", "7,703"], True, "no formula is known"),
    ],
)
def test_warns_of_a_dependent_row_with_no_formula(processor, label, cells, asked, warning):
    document = Document([*TABLE, [label, *cells]])
    program = Sketch(document.cells[-3] if asked else KAYAKS_24, changes=(SWAP_KAYAKS,))
    assert warning in shown(processor, (program, 1), document=document)["warnings"][0]


@pytest.mark.parametrize(
    ("asked", "answer", "baseline"),
    [
        ("the difference between 2024 and 2023", 100, 200),
        ("the gap between 2024 and 2023", 100, 200),
        ("the change from 2023 to 2024", -100, 200),
        ("the gap to 2023", -100, 200),
        ("the difference to 2023", -100, 200),
        ("the difference in kayaks against 2023", -100, 200),
    ],
)
def test_a_difference_without_a_direction_is_never_negative(processor, asked, answer, baseline):
    encoding = processor.encode(DOCUMENT, f"What is {asked} if it was 900?")
    change = Intervention(KAYAKS_24, (call(Op.SWAP, encoding.facts[-1]),))
    program = Sketch(call(Op.DIFFERENCE, KAYAKS_24, KAYAKS_23), changes=(change,))
    found = result(chosen(encoding, [ScoredSketch(program, 1)]), 1)
    assert (found["answer"], found["baseline"]) == (answer, baseline)


@pytest.mark.parametrize(("chance", "answer"), [(0.5, 900), (0.7, 1000)])
def test_a_close_call_goes_to_the_program_that_uses_the_change(processor, chance, answer):
    encoding = processor.encode(DOCUMENT, "What were kayaks if they were 900?")
    changes = (Intervention(KAYAKS_24, (call(Op.SWAP, encoding.facts[-1]),)),)
    candidates = [
        ScoredSketch(Sketch(KAYAKS_23, changes=changes), chance),
        ScoredSketch(Sketch(KAYAKS_24, changes=changes), 0.3),
    ]
    found = chosen(encoding, candidates)
    assert (found.outcome.answer, found.probability) == (answer, 0.3 if answer == 900 else chance)


def test_quotations_of_one_passage_share_their_probability(processor):
    text, encoding = DOCUMENT.paragraphs[0], processor.encode(DOCUMENT, "Why did kayak sales grow?")
    places = {(17, 41): 0.4, (28, 41): 0.3, (43, 54): 0.2}
    candidates = [ScoredSketch(Sketch(Span("p0", a, b, text[a:b])), chance) for (a, b), chance in places.items()]
    found = chosen(encoding, candidates)
    assert (found.outcome.answer, found.probability) == (("because of a warm summer",), 0.4)
    assert found.score(L2IConfig()) == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("premise", "answer", "warns"),
    [("negative 900", -900, False), ("a loss of 900", 900, True), ("900 cents", 900, True)],
)
def test_warns_of_a_sign_or_a_unit_only_where_it_was_not_read(processor, premise, answer, warns):
    question = f"What would kayaks be if they were {premise}?"
    change = Intervention(KAYAKS_24, (call(Op.SWAP, question_facts(question)[0]),))
    found = shown(processor, (Sketch(KAYAKS_24, changes=(change,)), 1), assumption=premise, question=question)
    assert (found["answer"], "only the number was read" in str(found["warnings"])) == (answer, warns)


@pytest.mark.parametrize("assumption", ["if costs were 110", "if costs rose from 95 to 110"])
def test_the_assumptions_wording_gives_a_difference_no_direction(processor, assumption):
    document = Document([["", "2024"], ["Revenue", "100"], ["Costs", "95"]])
    question = f"What is the difference between revenue and costs {assumption}?"
    change = Intervention(document.cells[1], (call(Op.SWAP, question_facts(question)[-1]),))
    sketch = Sketch(call(Op.DIFFERENCE, *document.cells), changes=(change,))
    found = shown(processor, (sketch, 1), assumption=assumption, question=question, document=document)
    assert (found["answer"], found["baseline"]) == (10, 5)
    assert found["program"] == "abs([Revenue, 2024] - [Costs, 2024]) if [Costs, 2024] = 110"
