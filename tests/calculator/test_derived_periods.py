"""Ranges, periods that are worked out from others, compound growth and a projected period."""

import pytest
from program_samples import MONTHS, STATEMENT, answer, rows, run

from hf_l2i import calculate

CUMULATIVE = rows("""
|Year ended June 30, 2025|Nine months ended March 31, 2025|Three months ended March 31, 2025
Revenue|410|295|101
Earnings per share|4.10|2.95|1.01""")
YEARS = rows("|2024|2023|2022|2021\nSales|1,331|1,210|1,100|1,000\nProfit|40|(3)|21|(8)")
QUARTERS = rows("|Q3 2023|Q4 2023|Q1 2024|Q2 2024|Q3 2024\nSales|11|13|17|19|23")
DOWN = rows("Month|Sales|Costs\nJan|10|4\nFeb|12|7\nMar|15|3\nApr|21|9")
FROM_JULY = rows("|Jul|Aug|Sep|Oct|Nov|Dec|Jan|Feb|Mar|Apr|May|Jun\nSales|11|12|13|14|15|16|17|18|19|20|21|22")


@pytest.mark.parametrize(
    ("table", "program", "expected"),
    [
        (MONTHS, "[Sales, Q2]", 54),
        (MONTHS, "[Sales, H1]", 90),
        (MONTHS, "average([Sales, Q2])", 18),
        (MONTHS, "largest([Sales, Q1])", ["Mar"]),
        (MONTHS, "sum([Sales])", 112),
        (MONTHS, "[Sales, YTD]", 112),
        (MONTHS, "[Sales, YTD Mar]", 36),
        (MONTHS, "[Closing cash, Q1]", 118),
        (MONTHS, "[gross margin, Q2]", 50),
        (MONTHS, "largest([Sales, Q1..Q2])", ["Q2"]),
        (MONTHS, "sum([Sales, ..Feb])", 22),
        (MONTHS, "[Closing cash, Jul] if [Sales, May..] += 1", 159),
        (CUMULATIVE, "[Revenue, Q4 FY2025]", 115),
        (CUMULATIVE, "[Revenue, six months ended December 31, 2024]", 194),
        (QUARTERS, "[Sales, H1 2024]", 36),
        (QUARTERS, "[Sales, TTM]", 72),
        (QUARTERS, "[Sales, YTD 2024]", 59),
        (DOWN, "[Q1, Sales]", 37),
        (DOWN, "sum([Mar.., Costs])", 12),
        (FROM_JULY, "sum([Sales, May..])", 43),
        (YEARS, "sum([Sales, 2023..])", 2541),
        (YEARS, "cagr([Sales, 2024], [Sales, 2021])", 10),
        (YEARS, "cagr([Sales, 2021], [Sales, 2024])", 10),
        (YEARS, "cagr([Sales, 2022..2024])", 10),
        (YEARS, "cagr(121, 100, 2)", 10),
        (YEARS, "[Sales, 2024] if cagr([Sales, 2024], [Sales, 2022]) = 20%", 1584),
        (YEARS, "[Sales, 2021] * (1 + 10%) ^ 2", 1210),
    ],
)
def test_a_period_is_worked_out(table, program, expected):
    assert answer(program, table) == expected


def test_a_calendar_quarter_of_a_year_from_july_is_pointed_out():
    result = run("[Sales, Q1]", FROM_JULY)
    assert (result["answer"], result["warnings"]) == (54, ['"Q1" was read in a year that starts in January.'])


@pytest.mark.parametrize(
    ("table", "program", "message"),
    [
        (MONTHS, "[Sales, Q3]", 'no column "Q3"'),
        (MONTHS, "[Opening cash, Q1]", "do not add up"),
        (CUMULATIVE, "[Earnings per share, Q4 FY2025]", "do not add up"),
        (QUARTERS, "[Sales, 2024]", 'no column "2024"|matches'),
        (MONTHS, "cagr([Sales, *])", "have no years"),
        (STATEMENT, "[Net sales, 2024] ^ 2", "has no power"),
        (YEARS, "[Sales, 2026] if project 2026", 'the last is "2024"'),
        (YEARS, "[Sales, 2024] if project 2024", 'the last is "2024"'),
        (YEARS, "[Sales, 2026] if project 2025; project 2026", "only one period"),
        (YEARS, "[Sales, 2024] if project soon", "is no period"),
    ],
)
def test_a_period_that_cannot_be_had_is_refused(table, program, message):
    with pytest.raises(ValueError, match=f"At character .*({message})"):
        calculate(table, program)


def test_a_figure_that_changes_its_sign_has_no_compound_rate():
    result = calculate(YEARS, "cagr([Profit, *])")
    assert result["answer"] is None
    assert "changes its sign" in result["warnings"][-1]


def test_a_projected_period_has_the_formulas_of_the_last():
    changes = "project 2025; [Net sales, 2025] += 10%; hold [Cost of sales, 2025] / [Net sales, 2025]"
    result = run(f"[Income from operations, 2025] if {changes}")
    assert (result["answer"], result["baseline"]) == (240, 200)
    assert "<td>2025</td>" in result._repr_html_()
    assert answer(f"sum([Net sales, 2024..2025]) if {changes}") == 2100


def test_a_projected_period_opens_with_the_last_closing_balance():
    assert answer("[Closing cash, Aug] if project Aug; [Sales, Aug] = 30", MONTHS) == 175


@pytest.mark.parametrize("last", ["Total", "Full year", "2026", "FY2026", "YTD"])
def test_the_year_to_a_month_is_never_the_column_for_all_months(last):
    budget = rows(f"Budget 2026|Jan|Feb|Mar|Apr|May|Jun|{last}\nNet surplus|11|13|17|19|23|29|112")
    assert answer("[Net surplus, YTD May]", budget) == 83
    assert answer("[Net surplus, YTD May 2026]", budget) == 83
    assert answer("[Net surplus, YTD Jun]", budget) == 112
