"""A made-up report, and helpers that several test files share."""

import ast
import json
import operator
from fractions import Fraction
from pathlib import Path

import pytest

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import question_facts

ROOT = Path(__file__).parent.parent
TABLE = [
    ["", "Year ended June 30,", "", ""],
    ["(in thousands)", "2024", "2023", "2022"],
    ["Revenue:", "", "", ""],
    ["Kayaks", "$1,200", "$1,000", "$800"],
    ["Paddles", "300", "450", "—"],
    ["Total revenue", "1,500", "1,450", "800"],
    ["Interest expense", "(60)", "(40)", "(20)"],
    ["Discount", "12.5%", "10.0%", "8.0%"],
]
PARAGRAPHS = [
    "Kayak sales grew because of a warm summer. Advertising was $0.2 million and $0.1 million in 2024 and 2023.",
]
DOCUMENT = Document(TABLE, PARAGRAPHS)
FACTS = {fact.id: fact for fact in DOCUMENT.facts}
KAYAKS_24, KAYAKS_23, KAYAKS_22 = FACTS["r3c1"], FACTS["r3c2"], FACTS["r3c3"]
PADDLES_24, PADDLES_23, PADDLES_22 = FACTS["r4c1"], FACTS["r4c2"], FACTS["r4c3"]
TOTAL_24, INTEREST_24, INTEREST_23, MARGIN_24 = FACTS["r5c1"], FACTS["r6c1"], FACTS["r6c2"], FACTS["r7c1"]
ADVERTISING_24 = DOCUMENT.sentences[1].facts[0]


def question(uid, text, answer, answer_type="arithmetic", derivation="", scale="", **extra):
    fields = {"answer": answer, "answer_type": answer_type, "derivation": derivation, "scale": scale}
    return {"uid": uid, "question": text, "answer_from": "table", **fields, **extra}


FACTUAL = [
    question(
        "change", "What was the change in kayaks from 2023 to 2024?", 200, "arithmetic", "1,200-1,000", "thousand"
    ),
    question("year", "In which year were paddles the largest?", ["2023"], "span", "450>300"),
    question("count", "How many years did kayaks exceed $900 thousand?", "2", "count", "2024##2023"),
    question("both", "What were kayaks in 2024 and 2023?", ["$1,200", "$1,000"], "multi-span", "", "thousand"),
    question("why", "Why did kayak sales grow?", ["a warm summer"], "span", answer_from="text"),
]
HYPOTHETICAL = [
    question(
        "what-if",
        "What would the change in kayaks from 2023 to 2024 be if the amount in 2024 was $1,300 thousand?",
        300,
        "counterfactual",
        "1,300-1,000",
        "thousand",
        rel_question="1",
    ),
]


def write_reports(path, questions, table=TABLE):
    """Write a file in TAT-QA's format."""
    report = {
        "table": {"uid": "kayaks", "table": table},
        "paragraphs": [{"uid": "p", "order": 1, "text": text} for text in PARAGRAPHS],
        "questions": [{"order": order} | entry for order, entry in enumerate(questions, 1)],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps([report]))
    return path


def premise(text):
    (fact,) = question_facts(text)
    return fact


_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def evaluate_formula(formula):
    """A formula's exact value, by a route that shares nothing with the executor."""

    def value(node):
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -value(node.operand)
        assert isinstance(node, ast.Constant)
        return Fraction(ast.get_source_segment(formula, node))

    return value(ast.parse(formula, mode="eval").body)


def assert_equals_formula(answer, formula):
    """Equal to 2 decimals, and to 4 significant digits below one."""
    exact = evaluate_formula(formula)
    rounding = Fraction(5, 1000) if abs(exact) >= 1 else abs(exact) * Fraction(5, 10_000)
    assert abs(Fraction(answer) - exact) <= rounding + max(1, abs(exact)) * Fraction(1, 10**14), formula


def assert_refused(outcome, message):
    status, out, err = outcome
    assert (status, out, err.count("\n")) == (2, "", 1), err
    assert message in err


def assert_holds(found, recorded):
    """Equal but for rounding errors and added keys."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert_holds(found[key], value)
    elif isinstance(recorded, list):
        for pair in zip(found, recorded, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(recorded, abs=1e-4) if isinstance(recorded, float) else recorded)
