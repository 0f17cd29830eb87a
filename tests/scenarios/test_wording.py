import openpyxl
import pytest
from samples import ROOT

import hf_l2i
from hf_l2i.scenarios.comparing import compare_scenarios

INCOME = hf_l2i.read_document(ROOT / "examples/income_statement.csv")
OUTPUTS = {"revenue": "[Revenue, 2023]", "net": "[Net income, 2023]"}


def test_words_are_read_once_for_all_outputs_and_in_their_period(qa):
    asked = []

    def counting(questions, **fields):
        asked.extend(questions)
        return qa(questions, **fields)

    cases = {"Lean": "What if SG&A fell by 9 million?", "Typed": "[SG&A, 2023] -= 9"}
    found = compare_scenarios(INCOME, OUTPUTS, cases=cases, qa=counting)
    worded, typed = found["cases"]
    assert len(asked) == 1
    assert worded["answers"] == typed["answers"] == {"revenue": 1705, "net": 210}
    assert worded["warnings"] == typed["warnings"]
    assert "Lean: [SG&A, 2023] -= 9 million" in str(found)


def test_a_declined_case_keeps_its_place_and_is_not_the_base(qa):
    found = compare_scenarios(INCOME, OUTPUTS, cases={"Ads": "marketing doubled", "Up": "revenue rose 1%"}, qa=qa)
    declined, read = found["cases"]
    assert (declined["read_as"], declined["answers"]) == (None, {"revenue": None, "net": None})
    assert read["answers"]["revenue"] == 1722.05
    assert "Warning (Ads): This case could not be read." in str(found)


def answering(program, *doubts):
    """A pipeline that reads every question as this program."""
    result = hf_l2i.calculate(INCOME, program)
    return lambda questions, table: [result | {"warnings": [*result["warnings"], *doubts], "score": 0.4}]


def test_an_answer_without_a_change_is_not_taken_as_the_base(tmp_path):
    found = compare_scenarios(INCOME, OUTPUTS, cases="things go well", qa=answering("[Net income, 2023]"))
    assert found["cases"][0]["answers"] == {"revenue": None, "net": None}
    found.to_xlsx(tmp_path / "book.xlsx")
    sheet = list(openpyxl.load_workbook(tmp_path / "book.xlsx").active.values)
    assert [row[4] for row in sheet[:3]] == ["things go well", "n/a", "n/a"]


def test_the_models_doubts_are_kept_and_those_about_its_own_answer_are_not():
    qa = answering("[Gross profit, 2023] if [SG&A, 2023] -= 9", "The model is unsure.")
    (case,) = compare_scenarios(INCOME, OUTPUTS, cases="less overhead", qa=qa)["cases"]
    assert (case["warnings"][0], case["score"], case["answers"]["net"]) == ("The model is unsure.", 0.4, 210)
    assert not any("affect" in warning for warning in case["warnings"])


def test_a_mistake_in_a_program_is_reported_before_any_words_are_read():
    with pytest.raises(ValueError, match='In the case "Typed"'):
        compare_scenarios(INCOME, OUTPUTS, cases={"Words": "revenue fell", "Typed": "[Rent] = 1"}, qa=pytest.fail)
