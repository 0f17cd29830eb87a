"""Tables that list the same segments under several sections."""

import pytest
from program_samples import answer, rows

REGIONS = rows("""
|2024|2023
Revenue||
East|4,821|4,187
West|3,164|3,319
Total revenue|7,985|7,506
Costs||
West|2,731|2,804
East|3,917|3,153
Total costs|6,648|5,957
Operating profit||
East|904|1,034
West|433|515
Total operating profit|1,337|1,549
Operating margin||
East|18.8%|24.7%
West|13.7%|15.5%""")


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("[Operating profit: West, 2024] if [Revenue: West, 2024] += 100", 533),
        ("[Operating profit: East, 2024] if [Revenue: West, 2024] += 100", 904),
        ("[Total operating profit, 2024] if [Costs: East, 2024] -= 17", 1354),
        ("[Total operating profit, 2024] if [Total costs, 2024] -= 17", 1354),
        ("[Total operating profit, 2024] if exclude [Revenue: West]; exclude [Costs: West]", 904),
        ("[Operating margin: West, 2024] if [Costs: West, 2024] = 1,582", 50),
        ("solve [Revenue: West, 2024] for [Operating profit: West, 2024] = 0", 2731),
        ("sum([Operating profit: *, 2024])", 1337),
        ("largest([Costs: *, 2024] / [Revenue: *, 2024])", ["West"]),
        ("max([Revenue: *, 2024] - [Costs: *, 2023])", 1668),
    ],
)
def test_a_segments_profit_follows_its_own_revenue_and_costs(program, expected):
    assert answer(program, REGIONS) == expected


@pytest.mark.parametrize("changed", ["[Costs: East, Q1]", "[Total costs, Q1]"])
def test_a_change_reaches_the_grand_total_once(changed):
    table = [["", "Q1", "Q2", "Total"]] + [
        [label, *cells, str(sum(int(cell.replace(",", "")) for cell in cells)) if cells[0] else ""]
        for label, *cells in REGIONS[1:13]
    ]
    assert answer(f"[Total operating profit, Total] if {changed} -= 17", table) == 1337 + 1549 + 17


def test_a_profit_that_does_not_fit_is_left_alone():
    table = [["West", "401", "498"] if row[1] == "433" else row for row in REGIONS]
    assert answer("[Operating profit: West, 2024] if [Revenue: West, 2024] += 100", table) == 401
