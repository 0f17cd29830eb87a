from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import DOCUMENT, KAYAKS_23, KAYAKS_24

from hf_l2i import L2IConfig
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.language.expressions import Op, call, constant
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.parsers.encoding.layout import View
from hf_l2i.hybrid_qa.parsers.neural.grammar import Draft, Grammar, Unreachable
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, Sketch
from hf_l2i.hybrid_qa.parsers.translating import run_sketch
from hf_l2i.training.hybrid_qa.program_labels import spell

QUESTION = "What would kayaks be if advertising in 2024 rose by 5%?"


@given(st.randoms(use_true_random=False), st.booleans())
def test_any_walk_ends_in_a_program_that_spells_the_same_walk(processor, rng, paper):
    view = View(DOCUMENT.table.rows, DOCUMENT.sentences)
    grammar = Grammar(processor.encode(DOCUMENT, QUESTION, view), 1 if paper else 4, not paper, not paper)
    draft = Draft()
    while draft.result is None:
        allowed = grammar.allowed(draft)
        draft = grammar.advance(draft, rng.choice(allowed[:12] if rng.random() < 0.5 else allowed))
        assert len(draft.actions) < 200
    assert list(grammar.actions(draft.result)) == list(draft.actions[1:])
    assert len(draft.result.changes) <= grammar.max_changes
    assert not paper or all(len(change.steps) == 1 for change in draft.result.changes)
    try:
        outcome = run_sketch(draft.result, DOCUMENT)
    except (ZeroDivisionError, ProgramError):
        return
    assert isinstance(outcome.answer, Decimal) == (outcome.formula is not None)


def test_the_papers_configuration_takes_one_change_of_one_step(processor):
    encoding = processor.encode(DOCUMENT, QUESTION)
    paper, double = L2IConfig(max_changes=1, nested_changes=False), call(Op.MULTIPLY, constant(2))
    one = Intervention(KAYAKS_24, (double,))
    assert spell(encoding, Sketch(KAYAKS_24, changes=(one,)), [], paper).actions
    for changes in [(one, Intervention(KAYAKS_23, (double,))), (Intervention(KAYAKS_24, (double, double)),)]:
        with pytest.raises(Unreachable):
            spell(encoding, Sketch(KAYAKS_24, changes=changes), [], paper)


def test_a_scale_that_the_network_lacks_is_unreachable(processor):
    with pytest.raises(Unreachable, match="crore"):
        spell(processor.encode(DOCUMENT, QUESTION), Sketch(KAYAKS_24, "crore"), [], L2IConfig())


def test_a_fact_that_the_encoder_does_not_see_is_unreachable(processor):
    encoding = processor.encode(DOCUMENT, QUESTION, View(DOCUMENT.table.rows[1:], ()))
    with pytest.raises(Unreachable, match="outside what the encoder sees"):
        spell(encoding, Sketch(KAYAKS_24), [], L2IConfig())


def test_a_table_whose_one_row_outruns_the_encoder_is_refused(processor):
    with pytest.raises(ValueError, match="too wide"):
        processor.view(Document([[f"Shop {n}" for n in range(400)], ["1"] * 400]), "What was the rent?")
