"""Each hard input whose difficulty lies in reading it, through a typed program or through the model."""

import json

import pytest
from samples import ROOT

import hf_l2i

FOLDER = ROOT / "tests/failing_inputs"
CASES = {case["kind"]: case for case in map(json.loads, (FOLDER / "cases.jsonl").read_text("utf-8").splitlines())}
PROGRAMS = {
    "eps_or_shares": "[Earnings per share: Diluted, 2022]",
    "share_count_unit": "[Shares used in computing earnings per share: Diluted, 2022]",
    "in_shares_row": "[Diluted (in shares), 2024]",
    "shares_only_unit": "[Royalty income, 2020]",
    "unnamed_nan": "[North, Q2] - [North, Q1]",
    "unnamed_nan_years": "[Wages, 2023]",
    "float_years": "[Butter, 2023]",
    "page_split": "[Total operating costs, 2024] if [Salaries, 2024] = 4,500",
    "page_split_unit": "[Equipment, 2021]",
    "page_split_header": "[Insurance, 2023]",
    "pre_table": "[Cost of sales, 2008]",
    "column_sum": "sum([*, 2024])",
    "html_comment": "[Sales, 2024]",
    "short_dates": "growth([Wages, Dec 2024], [Wages, Dec 2023])",
    "count_unit": "[Number of stores, 2024]",
    "account_codes": "largest([Rent, *])",
    "corner_label": "[Rent, 2024]",
    "numbered_periods": "[Revenue, Year 2]",
    "scientific": "[Revenue, 2024]",
    "totals_first": "[Operating profit, 2024] if [Marketing, 2024] = 250",
    "eps": "[Earnings per share: Diluted, 2024] if [Net income, 2024] = 1,800",
    "month_range": "sum([Sales, Feb..Jun])",
}


def document_of(case):
    text = (FOLDER / case["text"]).read_text("utf-8") if case.get("text") else None
    return hf_l2i.read_document(FOLDER / case["table"], table=case.get("select"), text=text)


@pytest.mark.parametrize("kind", PROGRAMS)
def test_a_program_gives_the_right_answer(kind):
    case = CASES[kind]
    result = hf_l2i.calculate(document_of(case), PROGRAMS[kind])
    assert (result["answer"], result["scale"]) == (case["answer"], case["scale"])


@pytest.mark.parametrize(
    ("kind", "program", "cause"),
    [("merged_integers", "[Support, 2024]", "640 585"), ("spilled_cell", "[Rent, 2024]", "quotes")],
)
def test_a_doubtful_cell_gets_a_message_that_names_the_cause(kind, program, cause):
    with pytest.raises(ValueError, match=cause):
        hf_l2i.calculate(document_of(CASES[kind]), program)


@pytest.mark.parametrize("kind", ["absent_period", "difference_sign"])
def test_the_model_gives_the_right_answer_or_rightly_none(qa, kind):
    assert qa(table=document_of(CASES[kind]), question=CASES[kind]["question"])["answer"] == CASES[kind]["answer"]


def test_a_number_that_suits_its_row_only_in_another_notation_gets_a_message(qa):
    case = CASES["grouping_in_question"]
    with pytest.raises(ValueError, match="decimal commas"):
        qa(table=document_of(case), question=case["question"])
