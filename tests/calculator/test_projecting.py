"""Which tables a projected period is added to."""

import pytest
from program_samples import answer, rows

from hf_l2i import calculate


def test_the_year_after_a_dated_year_end():
    table = rows("|June 28, 2024|June 30, 2023\nSales|730|655\nCosts|410|392\nProfit|320|263")
    assert answer("[Profit, 2025] if project 2025; [Sales, 2025] += 10%", table) == 393
    with pytest.raises(ValueError, match="only the period after the last"):
        calculate(table, "[Profit, 2026] if project 2026")


def test_a_table_beside_a_statement_gets_the_period_and_feeds_the_statement(report_of):
    header = "|Q3 2026E|Q4 2026E\n"
    report = report_of(
        {
            "Products": header + "Kayaks|4,310|4,820\nPaddles|512|655\nTotal revenue|4,822|5,475",
            "Income statement": header + "Total revenue|4,822|5,475\nCosts|2,877|3,104\nNet income|1,945|2,371",
        }
    )
    changes = "if project Q1 2027; [Kayaks, Q1 2027] += 100"
    assert answer(f"[Kayaks, Q1 2027] {changes}", report) == 4920
    assert answer(f"[Net income, Q1 2027] {changes}", report) == 2471
