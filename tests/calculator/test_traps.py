"""Ordinary tables on which a sound program would give a wrong number, or none, without a word."""

import pytest

import hf_l2i
from hf_l2i.hybrid_qa.document.sources import read_source


def calculate(table, program):
    return hf_l2i.calculate([row.split("|") for row in table.split(";")], program)


@pytest.mark.parametrize(
    ("table", "program", "answer", "scale"),
    [
        ("£|2025|2024;Tickets|1,200|1,100;Bar|300|250", "[Tickets, 2025]", 1200, ""),
        ("£m|2025|2024;EBITDA|120|110;Exit multiple|8|7.5", "[EBITDA, 2025] * [Exit multiple, 2025]", 960, "million"),
        ("|2022|2023|2024;Sales|100|120|130", "solve [Sales, 2024] for cagr([Sales, 2022..2024]) = 20%", 144, ""),
        ("|2023|2024;Operating revenues|1,200|1,600;Net income|300|400", "[net margin, 2024]", 25, "percent"),
        ("|2023|2024;Revenue from operations|1,200|1,600;Net income|300|400", "[net margin, 2024]", 25, "percent"),
        ("|Year to Mar 2025|Year to Mar 2024;Sales|1,200|1,300", "[Sales, 2025]", 1200, ""),
    ],
)
def test_the_answer_is_right(table, program, answer, scale):
    result = calculate(table, program)
    assert (result["answer"], result["scale"]) == (answer, scale)


def test_a_product_of_two_scaled_figures_is_pointed_out():
    [warning] = calculate("£m|2025|2024;EBITDA|120|110;Factor|8|7.5", "[EBITDA, 2025] * [Factor, 2025]")["warnings"]
    assert "each in millions" in warning


@pytest.mark.parametrize(("last", "is_warned"), [(66, True), (67, False)])
def test_an_unmarked_total_in_a_group_is_pointed_out(last, is_warned):
    warnings = calculate(f"Region|Sales;North|12;South|23;West|31;Group|{last}", "sum([*, Sales])")["warnings"]
    assert any('"Group" is counted as a line' in warning for warning in warnings) == is_warned


def test_a_section_wins_over_a_word_of_its_tables_title(tmp_path):
    rows = "Income||\nFees|90|80\nGrants|40|45\nCosts||\nRent|30|25\nWages|50|60"
    tables = f"## Income and costs\n\nFund|2023|2024\n-|-|-\n{rows}\n\n## Staff\n\nTeam|2024\n-|-\nOffice|4\nField|9\n"
    (path := tmp_path / "fund.md").write_text(tables)
    assert hf_l2i.calculate(hf_l2i.read_document(path), "sum([Costs: *, 2024])")["answer"] == 85


@pytest.mark.parametrize(
    ("table", "program", "answer"),
    [
        (
            "|Total|Less than 1 year|1-3 years;Debt|334,510|17,253|317,257;Leases|56,844|9,434|47,410",
            "[Debt, 1-3 years] if [Debt, Less than 1 year] = 20,000",
            317_257,
        ),
        ("|2024;Cash for the total return swap|557;Deposits|759;Total|1,316", "sum([*, 2024])", 1316),
        (
            "|May|June;Pay|3,150|3,275;Rent|900|925;Food|412|437;Total spending|1,312|1,362;Saved|1,838|1,913",
            "[Saved, June] if [Food, June] += 13",
            1900,
        ),
        (
            "|2024|2023;Fuel|900|850;Wages|400|420;Outgoings|1,300|1,270",
            "[Outgoings, 2024] if [Fuel, 2024] += 50",
            1350,
        ),
    ],
)
def test_a_label_is_not_judged_by_one_word(table, program, answer):
    assert calculate(table, program)["answer"] == answer


def test_an_accounting_packages_profit_and_loss_flows_to_net_income():
    table = (
        "|2025|2024;4000 Sales|9,880|8,925;6110 Wages|8,090|7,250;Net Operating Income|1,790|1,675;Other Expenses||;"
        "7000 Interest Paid|93|115;Total Other Expenses|93|115;Net Other Income|-93|-115;Net Income|1,697|1,560"
    )
    assert calculate(table, "[Net Income, 2025] if [Wages, 2025] += 100; [Interest Paid, 2025] -= 3")["answer"] == 1600


def test_a_quarter_in_a_note_does_not_date_the_column_of_a_year():
    table = "We had 142 employees at the end of Q4|||;|Q3 FY25|Q4 FY25|FY25;Sales|241|263|940"
    assert [str(cell.dates) for cell in read_source([row.split("|") for row in table.split(";")]).document.cells] == [
        "Q3 FY2025",
        "Q4 FY2025",
        "FY2025",
    ]
