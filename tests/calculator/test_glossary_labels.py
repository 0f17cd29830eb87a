"""Which rows may stand for a glossary's line."""

import pytest
from program_samples import answer, rows

from hf_l2i import calculate

INCOME = """
|2024|2023
Revenue|900|800
Expenses|690|640
Operating income|210|160"""
DEFERRED = """
|2024|2023
Deferred tax liabilities:||
Depreciation and amortization|(17)|(13)
Leases|(5)|(4)"""


@pytest.mark.parametrize(
    "label", ["Depreciation, amortization and impairment", "Depreciation, depletion and amortization"]
)
def test_depreciation_is_found_by_its_longer_labels(report_of, label):
    cash = f"|2024|2023\n{label}|44|41\nStock awards|9|7\nOther|3|2"
    report = report_of({"Income statement": INCOME, "Cash flow statement": cash, "Taxes": DEFERRED})
    assert answer("[EBITDA, 2024]", report) == 254


def test_a_deferred_tax_is_not_the_line_that_it_is_named_after(report_of):
    report = report_of({"Income statement": INCOME, "Taxes": DEFERRED})
    assert answer("[Depreciation and amortization, 2024]", report) == -17
    with pytest.raises(ValueError, match="no row for"):
        calculate(report, "[EBITDA, 2024]")


@pytest.mark.parametrize("label", ["Operating (non-GAAP) earnings", "Operating income (adjusted)", "EBIT (pro forma)"])
def test_an_adjusted_figure_is_not_the_line(label):
    table = rows(f"|2024|2023\nRevenue|900|800\n{label}|270|200")
    with pytest.raises(ValueError, match='no row for "operating income"'):
        calculate(table, "[operating margin, 2024]")
    assert answer("[operating margin, 2024]", [*table, ["Operating profit (loss)", "180", "150"]]) == 20


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("income tax", "Income tax expenses"),
        ("income tax", "Tax on profit"),
        ("pre-tax income", "Profit before income taxes"),
        ("pre-tax income", "(Loss)/profit before tax"),
        ("net income", "Net profit after tax"),
        ("operating income", "Operating profit/(loss)"),
        ("revenue", "Group sales"),
        ("interest expense", "Interest payable and similar charges"),
    ],
)
def test_a_line_is_found_by_its_usual_labels(name, label):
    assert answer(f"[{name}, 2024]", rows(f"|2024|2023\nOther|9|8\n{label}|73|64")) == 73


def test_interest_payable_is_a_cost_only_on_the_way_to_a_profit():
    start = "|2024|2023\nOperating profit|120|95\nInterest payable|(30)|(25)\n"
    assert answer("[interest cover, 2024]", rows(start + "Profit before tax|90|70")) == 4
    with pytest.raises(ValueError, match='no row for "interest expense"'):
        calculate(rows(start + "Total liabilities|410|380"), "[interest cover, 2024]")
