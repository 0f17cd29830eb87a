"""Filters, rankings, conditions, and lines that are added or taken out."""

import pytest
from program_samples import MONTHS, NEGATIVE_COSTS, STATEMENT, answer, rows, run

from hf_l2i import calculate
from hf_l2i.hybrid_qa.document.documents import Document

ORDERS = rows("""
Customer|Region|Status|Price|Units
Alder|North|Paid|12|31
Birch|North East|Overdue|9|70
Cedar|South|Overdue|21|17
Dogwood|North|Overdue|16|44
Elm|South|Paid|7|23""")
BUDGET = rows("|Jan|Feb|Mar|Total\nRent|210|230|250|690\nFuel|41|59|47|147\nTotal|251|289|297|837")


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ('sum([*, Units] where [Region] = "north")', 75),
        ('count([*, Units] where [Status] = "Overdue" and [Region] != "South")', 2),
        ('average([*, Price] where [Region] = "South" or [Units] > 50)', 12.33),
        ('sum([*, Price] * [*, Units] where [Status] = "Paid")', 533),
        ('sum([*, Units] where [Status] = "Paid" and [Region] = "North East")', 0),
        ("[*, Units] where [Price] > average([*, Price])", ["Cedar", "Dogwood"]),
        ('largest([*, Price] where [Region] = "North")', ["Dogwood"]),
        ("largest([*, Price] * [*, Units])", ["Dogwood"]),
        ("smallest([*, Price] / [*, Units])", ["Birch"]),
        ("smallest([*, Price] + [*, Units])", ["Elm"]),
        ("sum([*, Price], [*, Units])", 250),
        ('sum([Units] where [Status] = "Paid")', 54),
        ("top(2, [*, Units])", ["Birch", "Dogwood"]),
        ("smallest(top(3, [*, Units]))", ["Alder"]),
        ("max(bottom(2, [*, Units]))", 23),
        ("count([*, Units] >= 31)", 3),
        ("count([*, Units] where [Units] > 40) if [*, Units] *= 2", 4),
        ('sum([*, Units]) if [*, Units] where [Region] = "South" += 10', 205),
        ('average([*, Units]) if exclude [*, Units] where [Status] = "Overdue"', 27),
        ("smallest([*, Units]) if exclude [Cedar]", ["Elm"]),
        ("[Alder, Units] > [Elm, Units]", ["yes"]),
        ("[Alder, Units] > [Elm, Units] if [Elm, Units] *= 2", ["no"]),
        ("[Alder, Units] == 31 and [Elm, Price] < 7", ["no"]),
    ],
)
def test_rows_are_selected_and_ranked(program, expected):
    assert answer(program, ORDERS) == expected


def test_periods_are_selected_by_another_row():
    assert answer("sum([Sales, *] where [Cost of sales] > 8)", MONTHS) == 60
    assert answer("largest(growth([Sales, Feb..Jul], [Sales, Jan..Jun]))", MONTHS) == ["Feb"]
    assert answer("[gross margin, 2024] >= 40% and [Net sales, 2024] > $0.9bn") == ["yes"]


def test_a_text_column_that_became_part_of_the_label_warns_if_it_may_select_too_much():
    table = rows("Region|Name|Amount\nNorth|Alder|5\nNorth|Birch|7\nNorth East|Cedar|11")
    result = run('sum([*, Amount] where [Region] = "North")', table)
    assert result["answer"] == 12 or "North East Cedar" in result["warnings"][0]


@pytest.mark.parametrize(
    ("table", "program", "expected"),
    [
        (STATEMENT, "[Net income, 2024] if add [Fine] like [SG&A]; [Fine, 2024] = 30", 120),
        (NEGATIVE_COSTS, "[Profit for the year, 2024] if add [Fine] like [Overheads]; [Fine, 2024] = 30", 170),
        (BUDGET, "[Total, Total] if add [Fees] like [Rent]; [Fees, *] = 10", 867),
        (BUDGET, "[Fees, Total] if add [Fees] like [Rent]; [Fees, Feb..] = 10", 20),
        (BUDGET, "smallest([*, Jan]) if add [Fees] like [Rent]; [Fees, Jan] = 10", ["Fees"]),
        (BUDGET, "average([*, Feb]) if add [Fees] like [Rent]; [Fees, Jan] = 10", 144.5),
    ],
)
def test_a_new_line_enters_the_totals_of_the_line_that_it_is_like(table, program, expected):
    assert answer(program, table) == expected


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ('count([*, Units] where [Status] = "Overdu")', 'no value "Overdu"; the nearest are "Overdue"'),
        ('count([*, Units] where [State] = "Paid")', 'no column "State"'),
        ('count([*, Units] where [Status] > "Paid")', "only be compared with = or !="),
        ('sum([Elm, Units] where [Status] = "Paid")', "chooses from a group"),
        ("max([*, Units] where [Units] > 100)", "no cells are left"),
        ("largest([*, Units], 2)", "the second largest is"),
        ("top([*, Units], 2)", "goes first"),
        ("top(6, [*, Units])", "6 of only 5"),
        ("sum([Alder..Cedar, Price] * [Birch..Dogwood, Units])", "do not pair up"),
        ("[Elm, Units] if add [Elm] like [Alder]", "already has a row"),
        ("[Elm, Units] if add [Fir, 2024] like [Alder]", "only its label"),
    ],
)
def test_a_selection_that_makes_no_sense_is_refused(program, message):
    with pytest.raises(ValueError, match=f"At character .*{message}"):
        calculate(ORDERS, program)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ('largest(sum([*, Units] where [Region] = "North"), sum([*, Units] where [Region] = "South"))', ["North"]),
        (
            'smallest(sum([*, Units] where [Region] = "North" and [Status] = "Paid"),'
            ' sum([*, Units] where [Region] = "South" and [Status] = "Paid"))',
            ["South"],
        ),
        ("[Cedar, Status]", ["Overdue"]),
        ("list([Birch, region], [Birch, Units])", ["North East", "70"]),
    ],
)
def test_a_text_column_gives_its_words(program, expected):
    assert answer(program, ORDERS) == expected


def test_nothing_is_worked_out_from_a_text():
    with pytest.raises(ValueError, match='no column "Status"'):
        calculate(ORDERS, "[Cedar, Status] * 2")


@pytest.mark.parametrize("code", ["INV-20", "PO20", "#20", "SO-2024-0"])
def test_the_number_of_a_reference_is_no_year(code):
    invoices = rows(f"Invoice|Amount\n{code}21|70\n{code}22|95\n{code}23|41")
    assert answer("largest([*, Amount])", invoices) == [f"{code}22"]
    with pytest.raises(ValueError, match="has no"):
        calculate(invoices, "[2022, Amount]")


@pytest.mark.parametrize("prefix", ["FY", "FY-", "BUD-", "DEC-"])
def test_a_year_may_be_joined_to_a_word_for_a_period(prefix):
    assert [cell.period for cell in Document(rows(f"|Sales\n{prefix}2023|70\n{prefix}2024|95")).cells] == [2023, 2024]


@pytest.mark.parametrize("row", ["[Desks]", "[Desks, *]"])
def test_an_excluded_line_goes_from_a_column_that_is_called_a_total(row):
    products = rows("|Revenue|Total cost\nLamps|577|371\nDesks|494|338\nShelves|556|309\nTotal|1,627|1,018")
    assert answer(f"[Total, Revenue] - [Total, Total cost] if exclude {row}", products) == 453
    assert answer("[Total, Total] if exclude [Fuel]", BUDGET) == 690


def test_a_full_stop_after_a_word_does_not_hide_its_row():
    orders = [[*row[:2], "Overdue.", *row[3:]] if row[0] == "Birch" else row for row in ORDERS]
    assert answer('sum([*, Units] where [Status] = "Overdue")', orders) == 131
