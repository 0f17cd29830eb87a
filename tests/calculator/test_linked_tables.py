"""Changes that pass from one table to the next."""

from itertools import permutations

import pytest
from program_samples import answer

FERRY = {
    "Crossings": """
|2024|2025
Tickets sold|2,100|2,500
Fare|113|118
Ticket revenue|237,300|295,000""",
    "Forecast": """
|2024|2025
Ticket revenue|237,300|295,000
Catering|31,420|37,150
Total revenue|268,720|332,150
Diesel|80,310|89,240
Crew|137,150|201,630
Total expenses|217,460|290,870
Operating profit|51,260|41,280""",
    "Funding": """
|2024|2025
Operating profit|51,260|41,280
Subsidy|12,345|14,321
Total funds|63,605|55,601""",
}


@pytest.mark.parametrize(("fare", "shift"), [(121, -2500), (122, 0), (123, 2500)])
def test_changes_to_two_tables_meet_in_either_order_even_if_they_cancel(report_of, fare, shift):
    report = report_of(FERRY)
    for changes in permutations(["[Diesel, 2025] += 10,000", f"[Fare, 2025] = {fare}"]):
        assert answer(f"[Forecast: Operating profit, 2025] if {'; '.join(changes)}", report) == 41_280 + shift
        assert answer(f"[Total funds, 2025] if {'; '.join(changes)}", report) == 55_601 + shift
