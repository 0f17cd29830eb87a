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
