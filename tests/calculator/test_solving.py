"""Goal seek."""

from decimal import Decimal

import pytest
from program_samples import MONTHS, NEGATIVE_COSTS, STATEMENT, answer, rows, run

from hf_l2i import calculate
from hf_l2i.hybrid_qa.calculator.roots import find_roots

PROFIT = "[Income from operations, 2024]"


@pytest.mark.parametrize(
    ("table", "program", "expected"),
    [
        (STATEMENT, f"solve [SG&A, 2024] for {PROFIT} = 230", 120),
        (STATEMENT, f"solve [SG&A, 2024] for {PROFIT} = $0.23bn in thousands", 120_000),
        (STATEMENT, f"solve [SG&A, 2024] for {PROFIT} = [Income from operations, 2023]", 170),
        (STATEMENT, f"solve [Net sales, 2024] for {PROFIT} = 0 if hold [Cost of sales, 2024] / [Net sales, 2024]", 500),
        (STATEMENT, "solve [Net sales, 2024] for [operating margin, 2024] = 36%", 1250),
        (STATEMENT, f"solve [gross margin, 2024] for {PROFIT} = 250", 45),
        (STATEMENT, f"solve growth([Net sales, 2024], reported([Net sales, 2024])) for {PROFIT} = 250", 5),
        (STATEMENT, f"solve [SG&A, 2024] - reported([SG&A, 2024]) for {PROFIT} = 250", -50),
        (NEGATIVE_COSTS, "solve [Overheads, 2024] for [Profit before tax, 2024] = 300", -100),
        (MONTHS, "solve [Cost of sales, *] for [Closing cash, Jul] = 177", 5),
    ],
)
def test_the_answer_is_the_value_that_reaches_the_goal(table, program, expected):
    assert answer(program, table) == expected


def test_a_straight_line_is_solved_exactly_and_shows_what_follows():
    result = run(f"solve [SG&A, 2024] for {PROFIT} = 230")
    assert (result["baseline"], result["formula"]) == (150, "150 - 30")
    assert {change["row"]: change["new"] for change in result["changes"]}["Income from operations"] == 230


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (f"solve [SG&A, 2023] for {PROFIT} = 230", 'does not depend on "SG&A, 2023"'),
        ("solve [Net sales, 2024] for [operating margin, 2024] = 100%", 'no value of "Net sales, 2024"'),
        (f"solve [SG&A, 2024] for abs({PROFIT}) = 100", 'several values of "SG&A, 2024" reach the goal: 250, 450'),
    ],
)
def test_no_solution_or_several_is_said_plainly(program, reason):
    result = calculate(STATEMENT, program)
    assert result["answer"] is None
    assert reason in result["warnings"][-1]


def test_a_solution_with_the_other_sign_is_pointed_out():
    assert "changes its sign" in run(f"solve [SG&A, 2024] for {PROFIT} = 400")["warnings"][0]


def test_a_pole_or_a_jump_is_no_root():
    assert find_roots(lambda x: 1 / (x - Decimal("1.3")) if x != Decimal("1.3") else None, Decimal(1)) == []
    assert find_roots(lambda x: Decimal(1 if x > 7 else -1), Decimal(1)) == []
    assert find_roots(lambda x: x * x - 49, Decimal(1)) == [-7, 7]


@pytest.mark.parametrize(
    ("change", "expected"),
    [("reported({0}) - {0}", 6000), ("growth({0}, reported({0}))", -25)],
)
def test_a_change_is_searched_for_at_the_size_of_its_cells(change, expected):
    table = rows("|2024|2023\nCurrent assets|27,000|25,100\nCurrent liabilities|24,000|23,300")
    target = change.format("[Current liabilities, 2024]")
    assert answer(f"solve {target} for [current ratio, 2024] = 1.5", table) == expected


SAVINGS = rows("|2024\nDeposit|1,000\nInterest|5%\nBalance|1,300")


def test_a_rate_below_minus_100_percent_is_no_second_solution():
    assert answer("solve [Interest] for [Deposit] * (1 + [Interest]) ^ 2 = 1,210", SAVINGS) == 10


@pytest.mark.parametrize(("years", "goal"), [(20, "1,000 * 1.1 ^ 20"), (0.5, "1,000 * 1.1 ^ 0.5")])
def test_a_trial_that_is_out_of_range_does_not_end_the_search(years, goal):
    program = f"solve [Interest] for [Balance] = {goal} if [Balance] = [Deposit] * (1 + [Interest]) ^ {years}"
    assert answer(program, SAVINGS) == 10
