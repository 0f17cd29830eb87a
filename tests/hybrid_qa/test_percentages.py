"""Percentages that are printed without their sign."""

from program_samples import answer, rows, run


def test_a_common_size_column_may_have_costs_far_above_its_revenue():
    table = rows("""
|2024|2023
Licences|70.0%|55.0%
Services|30.0|45.0
Total revenue|100.0|100.0
Research|40.0|180.0
Selling|25.0|130.0
Total costs|65.0|310.0
Net income (loss)|35.0%|(210.0)%""")
    assert answer("average([Research, *])", table) == 110


def test_large_amounts_between_two_rows_of_percentages_stay_amounts():
    table = rows("""
|2024|2023
Growth|25%|10%
Revenue|400|320
Costs|300|240
Profit|100|80
Margin|25%|25%""")
    assert run("[Revenue, 2024]", table)["scale"] == ""
