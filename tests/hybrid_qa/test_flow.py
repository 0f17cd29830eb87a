"""Which relations a table is found to have, and how changes flow through them."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import evaluate_formula, premise

from hf_l2i.hybrid_qa.calculator.arithmetic import formula
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.language.expressions import Op, call, constant
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, Sketch, SketchOp
from hf_l2i.hybrid_qa.parsers.translating import run_sketch
from hf_l2i.hybrid_qa.relations.flow import flow_of

INCOME = """|2024|2023
Boats|4,820|4,310
Repairs|655|512
Revenue|5,475|4,822
Cost of sales|3,104|2,877
Gross profit|2,371|1,945
Gross margin|43.3%|40.3%
Rent|410|398
Wages|1,127|1,064
Operating income|834|483
Interest|(61)|(74)
Net income|773|409
Shares|250|240
Earnings per share|3.09|1.70"""
BUDGET = """|Q1|Q2|Full year
Sales|900|1,150|2,050
Rent|210|230|440
Wages|415|470|885
Total costs|625|700|1,325
Profit|275|450|725"""


def table(text):
    return Document([line.split("|") for line in text.splitlines()])


def cell(document, name):
    row, _, column = name.partition("@")
    return next(fact for fact in document.cells if fact.row_label == row and column in fact.column_label)


def after(text, *changes, held=()):
    """The recomputed cells, by name, after setting cells to new values."""
    document = table(text)
    stated = [Intervention(cell(document, name), (call(Op.SWAP, constant(new)),)) for name, new in changes]
    stated += [Intervention(cell(document, name), ()) for name in held]
    outcome = run_sketch(Sketch(stated[0].target, changes=tuple(stated)), document)
    for change in outcome.changes:
        assert float(evaluate_formula(formula(change.working))) == pytest.approx(float(change.new))
    return {
        f"{change.fact.row_label}@{change.fact.column_label}": round(float(change.new), 2)
        for change in outcome.changes
        if change.cause == "recomputed"
    }


def test_a_change_flows_to_the_bottom_line_and_its_ratios():
    assert after(INCOME, ("Boats@2024", 4920)) == {
        "Revenue@2024": 5575,
        "Gross profit@2024": 2471,
        "Gross margin@2024": 44.32,
        "Operating income@2024": 934,
        "Net income@2024": 873,
        "Earnings per share@2024": 3.49,
    }


def test_a_cost_in_parentheses_that_rises_lowers_the_profit():
    document = table(INCOME)
    change = Intervention(cell(document, "Interest@2024"), (call(Op.ADD, premise("9")),))
    assert run_sketch(Sketch(cell(document, "Net income@2024"), changes=(change,)), document).answer == 764


@pytest.mark.parametrize("order", [1, -1])
def test_an_assumed_total_wins_over_a_recomputed_one(order):
    found = after(INCOME, *[("Boats@2024", 4920), ("Revenue@2024", 6000)][::order])
    assert "Revenue@2024" not in found
    assert found["Gross profit@2024"] == 2896


def test_a_relative_change_to_a_total_starts_from_the_reported_one():
    document, up = table(INCOME), (call(SketchOp.PERCENT_INC, premise("20%")),)
    boats, revenue = cell(document, "Boats@2024"), cell(document, "Revenue@2024")
    assert (
        run_sketch(Sketch(revenue, changes=(Intervention(boats, up), Intervention(revenue, up))), document).answer
        == 6570
    )


def test_a_fact_that_is_set_from_another_sees_the_other_changes():
    document = table(INCOME)
    rent, revenue, boats = (cell(document, f"{row}@2024") for row in ("Rent", "Revenue", "Boats"))
    share = Intervention(rent, (call(Op.SWAP, revenue), call(Op.MULTIPLY, premise("10%"))))
    more = Intervention(boats, (call(Op.ADD, premise("525")),))
    assert run_sketch(Sketch(rent, changes=(share, more)), document).answer == 600


def test_a_held_total_stops_the_flow():
    assert after(INCOME, ("Boats@2024", 4920), held=["Revenue@2024"]) == {}


def test_a_whole_row_may_be_the_target():
    document = table(BUDGET)
    change = Intervention(call(SketchOp.ROW, cell(document, "Rent@Q1")), (call(Op.ADD, premise("10")),))
    assert run_sketch(Sketch(cell(document, "Profit@Full"), changes=(change,)), document).answer == 705


@pytest.mark.parametrize(
    ("changes", "held", "profit"),
    [
        ([("Rent@Q1", 260)], [], 675),
        ([("Rent@Full", 540)], [], 625),
        ([("Total costs@Q2", 710)], [], 715),
        ([("Rent@Full", 540), ("Total costs@Q2", 710)], [], 615),
        ([("Rent@Q1", 260), ("Sales@Q2", 1250)], ["Total costs@Full"], 825),
    ],
)
def test_the_corner_of_two_totals_counts_each_change_once(changes, held, profit):
    assert after(BUDGET, *changes, held=held)["Profit@Full year"] == profit


@pytest.mark.parametrize(
    ("text", "change", "expected"),
    [
        # A total keeps its rounding difference.
        ("|2024\nA|10.4\nB|20.3\nC|30.3\nTotal|61.1", ("A", 11), {"Total@2024": 61.7}),
        ("|2024|2023\nTotal sales|96|83\nEast|61|57\nWest|35|26", ("West", 40), {"Total sales@2024": 101}),
        ("|Total|2025|2026\nLeases|940|515|425", ("Leases@2025", 520), {"Leases@Total": 945}),
        ("|2024\nCosts:|\nFines|-\nRent|47\nFuel|31\nTotal|78", ("Fines", 5), {"Total@2024": 83}),
        ("|2024\nSales|$1.2m\nFees|$350k\nTotal|$1.55m", ("Fees", 450), {"Total@2024": 1.65}),
        ("|2024|2023\nSales|531|488\nTax|-|-\nRent|47|42\nProfit|484|446", ("Tax", 4), {"Profit@2024": 480}),
        (
            "|2024|2023|Change|% change\nSales|531|488|43|8.8%\nRent|47|42|5|11.9%\nFuel|88|96|(8)|(8.3)%",
            ("Rent", 63),
            {"Rent@Change": 21, "Rent@% change": 50},
        ),
        (
            "|Budget|Actual|Variance\nSales|531|588|57\nFees|120|103|(17)\nRent|470|422|48\nFuel|880|961|(81)",
            ("Fuel@Actual", 900),
            {"Fuel@Variance": -20},
        ),
        ("|Q1|Q2\nUnits|412|530\nPrice|7.25|7.50\nSales|2,987|3,975", ("Price", 8), {"Sales@Q1": 3296}),
        (
            "|Sales|Share\nEast|613|63.7%\nWest|350|36.3%\nTotal|963|100.0%",
            ("West", 387),
            {"Total@Sales": 1000, "East@Share": 61.3, "West@Share": 38.7, "Total@Share": 100},
        ),
        (
            "|Jan|Feb\nOpening cash|500|563\nReceipts|310|295\nPayments|247|301\nClosing cash|563|557",
            ("Receipts", 320),
            {"Closing cash@Jan": 573, "Opening cash@Feb": 573, "Closing cash@Feb": 567},
        ),
    ],
)
def test_kinds_of_relation(text, change, expected):
    assert after(text, change) == expected


@pytest.mark.parametrize(
    "text",
    [
        "|2024\nNorth|10\nSouth|20\nEast|30",
        "|2024|2023|2022\nStaff|100|200|300",
        "|2024|2023\nNorth|137|120\nSouth|214|209\nEast|351|402",
        "|2024|2023\nBasic shares|9,105|8,870\nDiluted shares|9,105|8,870",
        "|2024\nCash|120\nDebt|45\nTotal assets|910",
    ],
)
def test_a_coincidence_is_no_relation(text):
    assert not flow_of(table(text)).relations


def test_a_ratio_that_would_divide_by_zero_is_no_answer():
    document = table(INCOME)
    change = Intervention(cell(document, "Shares@2024"), (call(Op.SWAP, constant(0)),))
    with pytest.raises(ZeroDivisionError):
        run_sketch(Sketch(cell(document, "Earnings per share@2024"), changes=(change,)), document)
    assert run_sketch(Sketch(cell(document, "Rent@2024"), changes=(change,)), document).answer == 410


def test_a_total_of_thousands_of_rows():
    values = [1000 + (n * 7919) % 9000 for n in range(3000)]
    text = "\n".join(["|Cost", *(f"Part {n}|{value}" for n, value in enumerate(values)), f"Total|{sum(values)}"])
    assert after(text, ("Part 7", values[7] + 5)) == {"Total@Cost": sum(values) + 5}


def with_totals(grid):
    rows = [[*row, sum(row)] for row in grid]
    return [*rows, list(map(sum, zip(*rows, strict=True)))]


@given(st.integers().map(random.Random), st.integers(2, 6), st.integers(2, 4), st.integers(1, 3))
def test_totals_are_what_adding_up_again_gives(rng, height, width, count):
    grid = [[rng.randint(1000, 99999) for _ in range(width)] for _ in range(height)]
    rows, columns = [*"ABCDEF"[:height], "Total"], [*"WXYZ"[:width], "Total"]
    lines = ["|".join(map(str, [label, *row])) for label, row in zip(rows, with_totals(grid), strict=True)]
    changes, before = {}, with_totals(grid)
    for _ in range(count):
        row, column = rng.randrange(height), rng.randrange(width)
        grid[row][column] = changes[f"{rows[row]}@{columns[column]}"] = rng.randint(0, 99999)
    expected = {
        f"{rows[r]}@{columns[c]}": value
        for r, row in enumerate(with_totals(grid))
        for c, value in enumerate(row)
        if value != before[r][c] and (r == height or c == width)
    }
    assert after("\n".join(["|".join(["", *columns]), *lines]), *changes.items()) == expected


def test_a_line_of_dashes_takes_its_sign_from_its_label():
    text = "|2024|2023\nSales|917|843\nWages|412|377\nOther income|-|-\nRent|133|121\nProfit|372|345"
    assert after(text, ("Other income@2024", 10)) == {"Profit@2024": 382}


@pytest.mark.parametrize("amount", ["50", "(50)"])
def test_a_cost_of_dashes_among_costs_in_parentheses_lowers_the_profit(amount):
    document = table("|2024|2023\nSales|917|843\nCosts|(412)|(377)\nTax|-|-\nProfit|505|466")
    change = Intervention(cell(document, "Tax@2024"), (call(Op.SWAP, premise(amount)),))
    assert run_sketch(Sketch(cell(document, "Profit@2024"), changes=(change,)), document).answer == 455


def test_a_variance_of_zero_is_signed_as_its_neighbours():
    text = """|Budget|Actual|Variance
Shop|4,120|4,377|257
Online|2,310|2,143|-167
Fairs|1,250|1,614|364
Hire|830|1,171|341
Rent|900|900|0
Wages|2,730|2,914|-184
Fuel|655|512|143"""
    assert after(text, ("Rent@Actual", 950)) == {"Rent@Variance": -50}


def test_a_section_may_name_a_quotient():
    text = INCOME.replace("Earnings per share|", "Earnings per share:\nBasic|")
    assert after(text, ("Boats@2024", 4920))["Basic@2024"] == 3.49


def test_a_quarter_adds_its_months():
    assert after("|Jan|Feb|Mar|Q1\nRent|10|10|20|40\nFuel|5|6|8|19", ("Rent@Feb", 15)) == {"Rent@Q1": 45}


def test_a_balance_per_the_bank_is_an_amount():
    text = "|May|June\nBalance per bank statement|4,127|3,861\nDeposits in transit|513|247\nTotal|4,640|4,108"
    assert after(text, ("Balance per bank statement@May", 4227)) == {"Total@May": 4740}


@pytest.mark.parametrize("turned", [False, True])
def test_a_total_under_any_name_is_left_out_of_comparisons(turned):
    rows = [["", "Bar", "Shop"], ["Apr", "412", "137"], ["May", "538", "191"], ["Jun", "467", "226"]]
    rows.append(["Season", "1,417", "554"])
    document = Document(list(zip(*rows, strict=True)) if turned else rows)
    group = call(SketchOp.ROW if turned else SketchOp.COLUMN, document.cells[0])
    assert run_sketch(Sketch(call(Op.LARGEST, group)), document).answer == ("May",)
    assert run_sketch(Sketch(call(Op.SUM, group)), document).answer == 1417


def test_a_years_total_adds_only_that_years_segments():
    text = """|East 2024|East 2023|West 2024|West 2023|Total 2024|Total 2023
Sales|4,127|3,861|513|247|4,640|4,108
Costs|2,719|2,533|388|191|3,107|2,724"""
    assert after(text, ("Sales@East 2024", 4227)) == {"Sales@Total 2024": 4740}
    assert after(text, ("Sales@Total 2024", 5000)) == {}


@pytest.mark.parametrize("header", ["Over/(under)", "Gain ($)", "Still due", "Outstanding", "Shortfall"])
def test_a_column_that_is_named_as_a_difference_follows(header):
    text = f"|Agreed|Settled|{header}\nRoof|9,200|4,500|4,700\nDoors|3,100|1,800|1,300\nPaint|2,600|700|1,900"
    assert after(text, ("Roof@Settled", 5000)) == {f"Roof@{header}": 4200}


@pytest.mark.parametrize(
    "label", ["Cash generated from operations", "Cash available for debt service", "Current assets held for sale"]
)
def test_a_subtotal_need_not_say_total(label):
    text = f"|2024|2023\nFirst|520|470\nSecond|140|110\nThird|30|20\n{label}|690|600"
    assert after(text, ("Third@2024", 50)) == {f"{label}@2024": 710}


def test_a_cost_may_be_another_less_a_part_of_it():
    text = "|2024|2023\nWages incurred|842.6|790.3\nLess: Capitalized wages|61.7|48.2\nWage expense|780.9|742.1"
    assert after(text, ("Less: Capitalized wages@2024", 71.7)) == {"Wage expense@2024": 770.9}


def test_a_column_of_averages_does_not_count_against_a_total():
    text = "|Boats|Average length\nNorth|3,400|8.2\nSouth|2,700|9.6\nWest|1,200|7.3\nTotal|7,300|8.6"
    assert after(text, ("West@Boats", 1500)) == {"Total@Boats": 7600}
