"""Ratios and growth rates as assumptions, exclusions, and the tax that stays as reported."""

import pytest
from program_samples import MONTHS, NEGATIVE_COSTS, STATEMENT, answer, rows, run

from hf_l2i import calculate

PROFIT = "[Income from operations, 2024] if "
WITH_MARGIN = [*STATEMENT[:4], ["Gross margin", "40.0%", "38.9%"], *STATEMENT[4:]]
COSTS = rows("|2024|2023\nRent|213|190\nWages|487|455\nFuel|300|281\nTotal|1,000|926")


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ("[Gross profit, 2024] / [Net sales, 2024] = 42%", 220),
        ("[Gross profit, 2024] / [Net sales, 2024] = 0.42", 220),
        ("[gross margin, 2024] = 42%", 220),
        ("[gross margin, 2024] += 200 bps", 220),
        ("[gross margin, 2024] *= 1.05", 220),
        ("[gross margin, 2024] = [gross margin, 2023]", 188.89),
        ("[gross margin, 2024] = 42%; [Net sales, 2024] += 10%", 262),
        ("hold [Cost of sales, 2024] / [Net sales, 2024]; [Net sales, 2024] += 10%", 240),
        ("[Net sales, *] += 10%; hold [Cost of sales, *] / [Net sales, *]", 240),
        ("growth([Net sales, 2024], [Net sales, 2023]) = 20%", 280),
        ("[SG&A, 2024] / [Income from operations, 2024] = 40%", 250),
        ("[SG&A, 2024] / [Net sales, 2024] = 10%; [SG&A, 2024] = 160", 190),
        ("exclude [Restructuring, 2024]", 250),
        ("exclude [Restructuring]", 250),
    ],
)
def test_a_driver_moves_its_numerator(changes, expected):
    assert answer(PROFIT + changes) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ("[Cost of sales, 2024] / [Turnover, 2024] = 55%", 300),
        ("[Cost of sales, 2024] / [Turnover, 2024] += 2 points", 230),
        ("[gross margin, 2024] = 45%", 300),
        ("exclude [Overheads, 2024]", 400),
    ],
)
def test_costs_that_are_shown_as_negative_stay_so(changes, expected):
    assert answer(f"[Profit before tax, 2024] if {changes}", NEGATIVE_COSTS) == expected


def test_a_margin_with_a_row_of_its_own_drives_as_well():
    assert answer(PROFIT + "[Gross margin, 2024] = 42%", WITH_MARGIN) == 220
    held = "[Gross profit, 2023] if [Net sales, 2023] *= 2; hold [Gross margin, 2023]"
    assert answer(held, WITH_MARGIN) == 700


def test_shares_of_one_total_hold_together():
    shares = "[Rent, 2024] / [Total, 2024] = 25%; [Wages, 2024] / [Total, 2024] = 50%"
    assert answer(f"[Total, 2024] if {shares}", COSTS) == 1200
    assert answer("[Rent, 2024] if [Rent, 2024] / sum([*, 2024]) = 50%", COSTS) == 787


def test_a_share_that_no_value_gives_has_no_answer():
    result = calculate(COSTS, "[Total, 2024] if [Rent, 2024] / [Total, 2024] = 100%")
    assert result["answer"] is None
    assert 'no value of "Rent, 2024"' in result["warnings"][0]


def test_a_quarter_is_spread_over_its_months_and_growth_compounds():
    assert answer("[Sales, Apr] if [Sales, Q2] = 108", MONTHS) == 32
    assert answer("[Sales, Mar] if growth([Sales, Feb..Jul], [Sales, Jan..Jun]) = 10%", MONTHS) == 12.1


@pytest.mark.parametrize(
    ("table", "program", "message"),
    [
        (STATEMENT, PROFIT + "[SG&A, 2024] = 42%", "is an amount"),
        (COSTS, "[Total, 2024] if [Rent, 2024] = 42%", "is an amount"),
        (STATEMENT, PROFIT + "[Net sales, 2024] - [SG&A, 2024] = 42%", "is an amount"),
        (STATEMENT, PROFIT + "[gross margin, 2024] = 0.42", "write % after"),
        (STATEMENT, PROFIT + "[Net sales, 2024] += 5%; hold [Net sales, 2024] / [SG&A, 2024]", "would undo"),
        (STATEMENT, PROFIT + "exclude [gross margin, 2024]", "only cells can be excluded"),
        (STATEMENT, PROFIT + "max([SG&A, *]) = 5", "only a cell"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(table, program, message):
    with pytest.raises(ValueError, match=f"At character .*{message}"):
        calculate(table, program)


@pytest.mark.parametrize(
    ("table", "program", "reported", "at_rate"),
    [
        (STATEMENT, "[Net income, 2024] if [SG&A, 2024] -= 20", 170, 165),
        (NEGATIVE_COSTS, "[Profit for the year, 2024] if [Overheads, 2024] -= 20", 220, 216),
        (
            [row for row in STATEMENT if "operations" not in row[0]],
            "[Net income, 2024] if [SG&A, 2024] -= 20",
            170,
            165,
        ),
    ],
)
def test_tax_stays_as_reported_and_the_result_says_so(table, program, reported, at_rate):
    result = run(program, table)
    [warning] = [warning for warning in result["warnings"] if "stays as reported" in warning]
    assert result["answer"] == reported
    assert f"the answer would be {at_rate} million" in warning
    assert answer(f"{program}; {warning.split('`')[1]}", table) == at_rate
    assert answer(f"{program}; hold [tax rate, 2024]", table) == at_rate


@pytest.mark.parametrize(
    "program",
    [
        PROFIT + "[SG&A, 2024] -= 20",
        "[Net income, 2024] if [SG&A, 2024] -= 20; hold [Provision for income taxes, 2024]",
        "[Net income, 2024] if [Provision for income taxes, 2024] -= 20",
    ],
)
def test_nothing_is_said_of_a_tax_that_does_not_matter_or_was_settled(program):
    assert run(program)["warnings"] == []
