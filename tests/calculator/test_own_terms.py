"""A user's glossary on the command line, and in questions."""

import json

import pytest
from samples import ROOT, assert_refused

from hf_l2i import calculate, read_document
from hf_l2i.hybrid_qa.answering.glossary_files import read_glossary
from hf_l2i.hybrid_qa.answering.own_terms import reword

TABLE, GLOSSARY = ROOT / "examples/income_statement.csv", ROOT / "examples/glossary.yaml"


def test_calc_and_scenarios_take_a_glossary(run, tmp_path):
    program = "[underlying profit, 2024] if [admin, 2024] -= 20"
    assert json.loads(run("calc", TABLE, program, "--glossary", GLOSSARY, "--json")[1])["answer"] == 343
    case = "--show", "[underlying profit, 2024]", "--case", "Lean", "[admin, 2024] -= 20"
    assert "343" in run("scenarios", TABLE, *case, "--glossary", GLOSSARY)[1]
    assert_refused(run("calc", TABLE, program), 'no row "underlying profit"')
    assert_refused(run("calc", TABLE, program, "--glossary", tmp_path / "none.yaml"), "none.yaml")


def test_a_model_with_the_cells_grammar_is_given_the_tables_own_label():
    question = "What was back office in 2024?"
    assert reword(question, read_document(TABLE), read_glossary(GLOSSARY)).question == "What was SG&A in 2024?"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was underlying profit in 2024?", 323),
        ("By how much did underlying profit change from 2023 to 2024?", 50),
        ("What would underlying margin be in 2024 if back office were 20 lower?", 18.64),
        ("What would operating income be in 2024 if admin rose by 10%?", 241.9),
        ("What would net income be in 2024 if underlying margin were 20%?", 262),
    ],
)
def test_a_question_may_use_its_terms(qa, question, expected):
    document = read_document(TABLE)
    result = qa(table=document, question=question, glossary=GLOSSARY)
    assert result["answer"] == expected
    assert calculate(document, result["program"])["answer"] == expected
