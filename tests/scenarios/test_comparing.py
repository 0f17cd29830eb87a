import json
import pickle
import re

import pytest
from fresh_process import script
from samples import ROOT

import hf_l2i
from hf_l2i.scenarios import running
from hf_l2i.scenarios.comparing import compare_scenarios
from hf_l2i.scenarios.sweeps import read_sweep

INCOME = hf_l2i.read_document(ROOT / "examples/income_statement.csv")
PROFIT, EPS = "[Operating income, 2024]", "[Diluted EPS, 2024]"
MARGIN = "[Operating income, 2024] / [Revenue, 2024] in %"


def column(comparison, output, key="answers"):
    return [case[key][output] for case in comparison["cases"]]


def test_cases_stand_against_the_base_for_each_output():
    cases = {"Down": "[Revenue, 2024] -= 5%", "Lean": ["[SG&A, 2024] -= 20", "[Restructuring charges, 2024] = 0;"]}
    found = compare_scenarios(INCOME, [PROFIT, f"Margin: {MARGIN}"], cases=cases)
    assert [(own["name"], own["base"], own["scale"]) for own in found["outputs"]] == [
        ("Operating income, 2024", 285, "million"),
        ("Margin", 15.49, "percent"),
    ]
    assert column(found, "Operating income, 2024") == [193, 343]
    assert column(found, "Operating income, 2024", "differences") == [-92, 58]
    assert column(found, "Margin", "differences") == [-4.45, 3.15]
    assert "11.04%  -4.45 pts" in str(found)
    assert json.loads(json.dumps(found)) == pickle.loads(pickle.dumps(found)) == found


def test_a_document_is_whatever_calculate_takes():
    columns = {"": ["Rent", "Fuel", "Total"], "2024": ["1.200,5", "300", "1.500,5"]}
    found = compare_scenarios(columns, {"t": "[Total, 2024]"}, cases="if [Rent, 2024] += 10", decimal="comma")
    assert column(found, "t") == [1510.5]
    found = compare_scenarios(columns, {"t": "[Total, 2024]"}, cases="[Rent, 2024] += 10", recompute=False)
    assert column(found, "t") == [1500.5]
    assert found["cases"][0]["warnings"][-1] == "The changes do not affect any output."


def test_shared_changes_and_an_outputs_own_hold_in_the_base_too():
    outputs = {"net": "[Net income, 2024]", "clean": "[Net income, 2024] if [Restructuring charges, 2024] = 0"}
    assume = "[Income tax, 2024] = [Operating income, 2024] * 20%"
    found = compare_scenarios(INCOME, outputs, cases="[SG&A, 2024] -= 15", assume=assume)
    assert [own["base"] for own in found["outputs"]] == [228, 258.4]
    assert found["cases"][0]["answers"] == {"net": 240, "clean": 270.4}


def test_each_cell_of_a_sweep_is_what_calculate_gives():
    table = [["(in thousands)", "2024", "2023"], ["Sales", "900", "800"], ["Costs", "(600)", "(550)"]]
    table += [["Gross profit", "300", "250"], ["Gross margin", "19.0%", "17.0%"]]
    sweeps = ["[Sales, 2024] += -10% to 10% by 10%", "[Costs, 2024] = 500, -0.7m, [Costs, 2023], +50"]
    found = compare_scenarios(table, {"profit": "[Gross profit, 2024]"}, sweep=sweeps)
    assert column(found, "profit")[:4] == [310, 110, 260, 860]
    for case in found["cases"]:
        alone = hf_l2i.calculate(table, f"[Gross profit, 2024] if {case['read_as']}")
        assert (case["answers"]["profit"], set(case["warnings"])) == (alone["answer"], set(alone["warnings"]))
    assert len(found["cases"]) == 12
    assert "500 was read as -500" in str(found)


def test_a_warning_with_figures_says_which_case_of_a_sweep_they_are_for():
    found = compare_scenarios(INCOME, "[Net income, 2024]", sweep="[SG&A, 2024] -= 0, 10, 20, 30")
    (alone,) = hf_l2i.calculate(INCOME, "[Net income, 2024] if [SG&A, 2024] -= 10")["warnings"]
    marked = [f"{alone} (The figures are for [SG&A, 2024] -= 10.)"]
    assert [case["warnings"] for case in found["cases"]] == [[], marked, marked, marked]


def test_goal_seeks_drivers_projections_and_a_glossary_work_as_in_calculate():
    even = {"even": "solve [Revenue, 2024] for [Operating income, 2024] = 0 if hold [gross margin, 2024]"}
    found = compare_scenarios(INCOME, even, sweep="[SG&A, 2024] = 339, 716")
    assert column(found, "even") == [920, 1840]
    found = compare_scenarios(INCOME, {"next": "[Gross profit, 2025]"}, assume="project 2025", rank=True)
    assert [entry["swing"] for entry in found["rankings"]["next"]] == [368, 217.2]
    glossary = {"measures": {"overhead": "[SG&A] + [Restructuring charges]"}}
    found = compare_scenarios(INCOME, "[overhead, 2024]", cases="[SG&A, 2024] -= 9", glossary=glossary)
    assert column(found, "overhead, 2024") == [460]


def test_a_sweep_is_bound_once_whatever_its_size(monkeypatch):
    calls, bind = [], running.bind
    monkeypatch.setattr(running, "bind", lambda *arguments: calls.append(1) or bind(*arguments))
    compare_scenarios(INCOME, PROFIT, sweep=["[Revenue, 2024] += 1 to 9 by 1", "[SG&A, 2024] += 1 to 9 by 1"])
    assert len(calls) == 2


@pytest.mark.parametrize(
    ("values", "steps"),
    [
        ("-10% to 10% by 10%", ["-10%", "0%", "10%"]),
        ("0 to 0.3 by 0.1", ["0.0", "0.1", "0.2", "0.3"]),
        ("0 to 2% by 1%", ["0%", "1%", "2%"]),
        ("30 to 10 by 10", ["30", "20", "10"]),
        ("1m to 1.5m by 250k", ["1.00 million", "1.25 million", "1.50 million"]),
        ("40% to 42% by 1 point", ["40%", "41%", "42%"]),
        ("-100 bps to 100 bps by 100 bps", ["-1 point", "0 points", "1 point"]),
        ("900, 1,000, max(1, 2), [Up to, by]", ["900", "1,000", "max(1, 2)", "[Up to, by]"]),
    ],
)
def test_a_sweeps_values(values, steps):
    assert [step.text for step in read_sweep(f"[A = B, 2024] = {values}").steps] == steps


def test_inputs_are_ranked_by_their_swing():
    found = compare_scenarios(INCOME, {"profit": PROFIT}, rank=True)
    assert [(entry["input"], entry["swing"]) for entry in found["rankings"]["profit"]] == [
        ("[Revenue, 2024]", 368),
        ("[Cost of sales, 2024]", 217.2),
        ("[SG&A, 2024]", 86.2),
        ("[Restructuring charges, 2024]", 7.6),
    ]
    inputs = ["[Income tax, 2024]", "[SG&A, 2024]", "[Restructuring charges, 2024] = 0, 20"]
    found = compare_scenarios(INCOME, {"profit": PROFIT}, rank=inputs, step="10")
    assert [entry["differences"] for entry in found["rankings"]["profit"]] == [[38, 18], [10, -10], [0, 0]]
    assert found["rankings"]["profit"][0]["swing"] == 38


def test_a_workbook_is_swept_and_ranked_through_its_own_formulas():
    model, gross = hf_l2i.read_document(ROOT / "examples/model.xlsx"), {"gross": "'Income Statement'!E8"}
    found = compare_scenarios(model, gross, sweep=['[Scenario] = "Bear", "Bull"', "Assumptions!E15 = 40%, 50%"])
    assert column(found, "gross") == [4080, 5100, 4600, 5750]
    swings = [entry["swing"] for entry in compare_scenarios(model, gross, rank=True)["rankings"]["gross"]]
    assert swings == [924, 924, 84, 0, 0]


def test_a_case_without_an_answer_keeps_its_place_and_says_why():
    found = compare_scenarios(INCOME, {"m": MARGIN, "p": PROFIT}, cases={"Shut": "[Revenue, 2024] = 0"})
    (case,) = found["cases"]
    assert (case["answers"], case["differences"]) == ({"m": None, "p": -1555}, {"m": None, "p": -1840})
    assert "Warning (Shut): m: The answer is undefined" in str(found)


def test_an_answer_in_words_has_no_difference():
    found = compare_scenarios(INCOME, {"best": "largest([Revenue, *])"}, sweep="[Revenue, 2024] -= 5%, 10%")
    assert (column(found, "best"), column(found, "best", "differences")) == ([["2024"], ["2023"]], [None, None])


def test_a_frame_has_a_row_for_each_case_and_output():
    frame = compare_scenarios(INCOME, [PROFIT, EPS], sweep=["[SG&A, 2024] -= 10, 20", "[Revenue, 2024] += 1, 2"])
    frame = frame.to_pandas().query("output == 'Operating income, 2024'")
    assert list(frame["answer"]) == [285, 296, 297, 306, 307]
    assert list(frame["[SG&A, 2024] -="][1:]) == ["10", "10", "20", "20"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give cases, a sweep, or inputs to rank."),
        ({"cases": "[SG&A, 2024] = 1", "rank": True}, "not cases and rank together"),
        ({"cases": {"Up": "[Salez, 2024] += 1"}}, 'In the case "Up"'),
        ({"cases": {"Up": "Revenue = 5"}}, "square brackets"),
        ({"cases": {"Up": " "}}, "is empty"),
        ({"cases": {"base": "[SG&A, 2024] = 1"}}, '"Base" is taken'),
        ({"cases": "[SG&A, 2024] = 1", "outputs": [PROFIT, PROFIT]}, "Two outputs are named"),
        ({"cases": "[SG&A, 2024] = 1", "outputs": "[Revenue, *] * 2"}, "In the output"),
        ({"cases": "[SG&A, 2024] = 1", "step": "5%"}, "The step is for ranking"),
        ({"sweep": "[SG&A, 2024] = 100,200,300"}, "a space after each comma"),
        ({"sweep": "[SG&A, 2024] = 0 to 10 by 3"}, "do not arrive at 10"),
        ({"sweep": "[SG&A, 2024] += -10 to 10% by 5%"}, "the same unit"),
        ({"sweep": "[SG&A, 2024] = 0 to 10 by 0"}, "not zero"),
        ({"sweep": "[SG&A, 2024] = 1 to 9,000,000,000 by 1"}, "past the limit of 10,000"),
        ({"sweep": ["[SG&A, 2024] = 1 to 101 by 1", "[Revenue, 2024] = 1 to 100 by 1"]}, "10,100 cases"),
        ({"sweep": ["[SG&A, 2024] = 1, 2"] * 3}, "One or two inputs"),
        ({"sweep": ["[SG&A, 2024] = 1, 2", "[sg&a, FY24] = 3, 4"]}, "the same cell"),
        ({"rank": "[SG&A, 2024] = 1, 2, 3"}, "a low and a high value"),
        ({"rank": True, "step": "-5%"}, "positive number"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        compare_scenarios(INCOME, **{"outputs": PROFIT} | arguments)


def test_a_plan_keeps_its_names_as_text_and_gives_way_to_arguments(tmp_path):
    plan = tmp_path / "plan.yaml"
    plan.write_text(f'outputs: ["{EPS}"]\ncases:\n  No: "[SG&A, 2024] -= 1"\n  2025.10:\n    - "[SG&A, 2024] -= 2"\n')
    found = compare_scenarios(INCOME, {"p": PROFIT}, plan=plan)
    assert [(case["name"], case["answers"]) for case in found["cases"]] == [("No", {"p": 286}), ("2025.10", {"p": 287})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cases:\n  Up: [Revenue, 2024] += 5%", "Line . of .* must be in quotes"),
        ("outputs:\n  - [Revenue, 2024]", "Line 2 of .* must be in quotes"),
        ("outputs: [Revenue, 2024]", "Line 1 of .* must be in quotes"),
        ("cases:\n  Up: '[SG&A, 2024] = 1'\n  Up: '[SG&A, 2024] = 2'", 'Line 3 of .* gives "Up" a second time'),
        ("case: x", 'unknown key "case"'),
        ("", "must have keys"),
    ],
)
def test_a_mistake_in_a_plan_is_named(tmp_path, content, message):
    (tmp_path / "plan.yaml").write_text(content)
    with pytest.raises(ValueError, match=message):
        compare_scenarios(INCOME, plan=tmp_path / "plan.yaml")


def test_programs_need_neither_torch_nor_pandas(tmp_path):
    code = """
        import sys
        from hf_l2i.scenarios.comparing import compare_scenarios
        found = compare_scenarios([["", "2024"], ["Rent", "5"]], "[Rent, 2024]", rank=True)
        found.to_html("page.html"), found.to_xlsx("book.xlsx")
        print({"torch", "pandas"} & set(sys.modules))
    """
    assert script(tmp_path, code).strip() == "set()"


@pytest.mark.parametrize(("period", "profit", "warns"), [("Q4 2024", 68, True), ("FY 2024", 232, False)])
def test_a_quarter_that_a_change_to_its_year_does_not_reach_has_a_warning(period, profit, warns):
    table = [
        ["", "Q1 2024", "Q2 2024", "Q3 2024", "Q4 2024", "FY 2024"],
        ["Gross profit", "60", "66", "72", "78", "276"],
        ["Rent", "7", "11", "12", "10", "40"],
        ["Operating income", "53", "55", "60", "68", "236"],
    ]
    found = compare_scenarios(table, f"Profit: [Operating income, {period}]", cases={"Up": "[Rent, FY 2024] += 10%"})
    assert column(found, "Profit") == [profit]
    assert any("its parts were not" in warning for warning in found["cases"][0]["warnings"]) == warns
