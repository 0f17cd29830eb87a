"""Names that several cells could answer to."""

import re

import pytest
from program_samples import answer, rows

from hf_l2i import calculate

WITH_SHARES = """
|2024|2023
Revenue|840|700
Costs|630|560
Net income|210|140
Income statement (common size)||
Revenue|100%|100%
Costs|75%|80%
Net income|25%|20%"""
STAFF = "|2024|2023\nDrivers|31|28\nClerks|12|11"


def test_a_statements_name_means_its_amounts_and_not_its_common_size_section(report_of):
    report = report_of({"Income statement": WITH_SHARES, "Staff": STAFF})
    assert answer("[Income statement: Revenue, 2024]", report) == 840
    assert answer("[Income statement (common size): Costs, 2024]", report) == 75


def test_each_name_that_an_error_offers_gives_its_number(report_of):
    other = "|2024|2023\nDrivers|7|6\nPart time:||\nDrivers|4|3"
    report = report_of({"Staff in the north": STAFF, "Staff in the south": other})
    with pytest.raises(ValueError, match="3 different numbers") as error:
        calculate(report, "[Drivers, 2024]")
    offers = re.findall(r"(?:(\[[^]]+]) or )?(\[\w+]) = (\d+)", str(error.value))
    assert [bool(name) for name, _, _ in offers] == [True, False, True]
    for name, place, value in offers:
        assert answer(name or place, report) == int(value)


def test_an_empty_cell_under_no_header_has_no_period():
    table = rows("""
||June 30, 2025|December 31, 2024
Cash||310|280
Plant||925|940
Shares issued, June 30, 2025|77.5|78|78
Total equity||640|615""")
    assert answer("[Total equity, 2025]", table) == 640
