"""Questions that an earlier release got wrong, each as the program that answers it."""

import json
from pathlib import Path

import pytest

from hf_l2i import calculate, read_document

FOLDER = Path(__file__).parents[1] / "failing_inputs"
CASES = {case["kind"]: case for case in map(json.loads, (FOLDER / "cases.jsonl").read_text("utf-8").splitlines())}
OVERDUE = '[*, Amount] where [Type] = "Invoice" and [Status] = "Overdue"'
PROGRAMS = {
    "two_filters_count": f"count({OVERDUE})",
    "two_filters_sum": f"sum({OVERDUE})",
    "same_tax_rate": "[Net income, 2024] if [SG&A, 2024] -= 20; hold [Income tax, 2024] / [Operating income, 2024]",
    "margin_as_driver": "[Operating income, 2024] if [gross margin, 2024] = 42%",
    "excluding": "[Operating income, 2024] if exclude [Restructuring charges, 2024]",
    "goal_seek": "solve [SG&A, 2024] for [Operating income, 2024] = $230 million",
    "every_month": "[Net income, Total] if [Rent, *] = 1,200",
    "month_range": "sum([Sales, February..June])",
    "stated_effect": "[Revenue, 2024] + [text: $40 million]",
}


@pytest.mark.parametrize(("kind", "program"), PROGRAMS.items())
def test_a_program_gives_the_right_answer(kind, program):
    case = CASES[kind]
    text = (FOLDER / case["text"]).read_text("utf-8") if "text" in case else None
    result = calculate(read_document(FOLDER / case["table"], text=text), program)
    assert (result["answer"], result["scale"]) == (case["answer"], case["scale"])
