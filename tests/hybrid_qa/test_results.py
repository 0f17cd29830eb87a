"""What the user is told, given the programs that the search found."""

from decimal import Decimal

import pytest
from samples import DOCUMENT, KAYAKS_23, KAYAKS_24, PADDLES_22, PADDLES_23, TOTAL_24

from hf_l2i.hybrid_qa.answering import choose
from hf_l2i.hybrid_qa.facts import question_facts
from hf_l2i.hybrid_qa.programs import Change, Op, Program, call
from hf_l2i.hybrid_qa.results import result
from hf_l2i.hybrid_qa.search import Candidate

QUESTION = "What would revenue be if kayaks were 1,400 and paddles 77?"
SWAP_KAYAKS = Change(KAYAKS_24, (call(Op.SWAP, question_facts(QUESTION)[0]),))


def shown(processor, *candidates, assumption="if kayaks were 1,400", question=QUESTION):
    encoding = processor.encode(DOCUMENT, question)
    start = question.index(assumption)
    tagged = frozenset(encoding.positions("q", start, start + len(assumption)))
    return result(choose(encoding, [Candidate(*candidate) for candidate in candidates], tagged))


def test_programs_that_agree_pool_their_probability(processor):
    pair = (KAYAKS_24, KAYAKS_23)
    sums = [(Program(call(Op.SUM, *operands)), 0.3) for operands in (pair, pair[::-1])]
    answer = shown(processor, (Program(KAYAKS_24), 0.4), *sums, assumption="")
    assert (answer["answer"], answer["score"], answer["warnings"]) == (2200, 0.6, [])


def test_division_by_zero_is_not_papered_over_by_the_next_program(processor):
    undefined = Program(call(Op.CHANGE_RATIO, PADDLES_23, PADDLES_22), "percent")
    answer = shown(processor, (undefined, 0.9), (Program(KAYAKS_24), 0.1), assumption="")
    assert answer["answer"] is None
    assert "divides by zero" in answer["warnings"][0]


def test_an_undefined_baseline_does_not_stop_the_answer(processor):
    change = Change(PADDLES_22, SWAP_KAYAKS.steps)
    answer = shown(processor, (Program(call(Op.RATIO, KAYAKS_24, PADDLES_22), changes=(change,)), 1))
    assert (answer["answer"], answer["baseline"]) == (0.8571, None)


def test_a_number_made_of_constants_is_no_answer(processor):
    assert shown(processor, (Program(call(Op.SUM, Decimal(1), Decimal(2))), 1), assumption="")["answer"] is None


def test_an_assumption_that_changes_nothing_is_no_answer(processor):
    answer = shown(processor, (Program(KAYAKS_24), 1))
    assert answer["answer"] is None
    assert "could not be tied" in answer["warnings"][0]


def test_warns_of_a_number_that_the_assumption_has_and_no_change_uses(processor):
    program = Program(KAYAKS_24, changes=(SWAP_KAYAKS,))
    assert shown(processor, (program, 1))["warnings"] == []
    (warning,) = shown(processor, (program, 1), assumption="if kayaks were 1,400 and paddles 77")["warnings"]
    assert '"77" was not used' in warning


@pytest.mark.parametrize(
    ("question", "probability", "warning"),
    [
        ("What were kayaks in 2019?", 1, "mentions 2019, which the table does not"),
        ("What was rent in 2024?", 1, '"Kayaks", which the question does not name'),
        ("What were kayaks in 2024?", 0.3, "unsure of this answer (score 0.30)"),
    ],
)
def test_warns_of_an_answer_that_may_be_to_another_question(processor, question, probability, warning):
    (given,) = shown(processor, (Program(KAYAKS_24), probability), assumption="", question=question)["warnings"]
    assert warning in given


def test_warns_of_a_total_that_did_not_follow(processor):
    for node in (TOTAL_24, call(Op.RATIO, KAYAKS_24, TOTAL_24)):
        (warning,) = shown(processor, (Program(node, changes=(SWAP_KAYAKS,)), 1))["warnings"]
        assert "totals are not recomputed" in warning
