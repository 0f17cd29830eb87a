"""Rows whose unit is not their table's, and the names and formulas of rows as statements print them."""

import openpyxl
import pytest

import hf_l2i
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.quantities import stated_scale
from hf_l2i.hybrid_qa.document.sources import read_source

TOP = [["(in millions)", "2024", "2023"], ["Revenue", "$7,300", "$6,900"]]


def scales(*rows, top=TOP):
    return [fact.scale for fact in Document([*top, *rows]).cells if fact.row_index >= len(top) and fact.column == 2]


@pytest.fixture
def calculate(tmp_path):
    def run(text, program, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return hf_l2i.calculate(hf_l2i.read_document(tmp_path / name), program)

    return run


@pytest.mark.parametrize(("code", "scale"), [("#,##0,", "thousand"), ("0.0,,;(0.0,,)", "million")])
def test_scaling_commas_give_a_cell_its_scale(tmp_path, code, scale):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    for row in (["Item", 2024], ["Fuel", 3_000_000], ["Tolls", 700_000]):
        book.active.append(row)
    book.active["B2"].number_format = code
    book.save(path)
    assert hf_l2i.calculate(hf_l2i.read_document(path), "[Fuel] + [Tolls] in units")["answer"] == 3_700_000
    rows = hf_l2i.read_table(path)
    assert rows[1][1] in ("3,000", "3")
    assert read_source(rows).document.cells[0].scale == scale


def test_a_unit_for_shares_in_the_text_leaves_the_money_alone():
    rows = [["", "2024"], ["Fees", "$912,340"], ["Weighted average shares", "800"]]
    assert [fact.scale for fact in Document(rows, ["(shares in thousands)"]).cells] == ["", "thousand"]


def test_a_block_of_ratios_has_its_sign_only_at_the_top():
    block = [["Capital ratios:", "", ""], ["Tier 1", "11.2%", "10.9%"], ["Leverage", "8.1", "7.7"]]
    others = [["Interest cover", "4.2", "4.0"], ["Loans", "1,204.5", "1,100.0"], ["Deposits", "80.5", "70.1"]]
    assert scales(*block) == ["percent", "percent"]
    assert "percent" not in scales(*block, *others)[2:]
    assert scales(["Growth", "5.8%", "4.0%"], ["Capex", "12.4", "11.0"]) == ["percent", "million"]


def test_a_percent_sign_reaches_other_periods_but_not_an_amount_beside_its_change():
    assert scales(["Like-for-like growth", "3.0%", "(0.6)"]) == ["percent"]
    top = [["(in millions)", "2024", "2023", "Change"], ["Revenue", "$7,300", "$6,900", "$400"]]
    assert scales(["Fees", "21.0", "20.0", "5.0%"], top=top) == ["million"]


def test_figures_in_cents_go_on_after_basic_and_diluted():
    rows = [["Per share data", "", ""], ["Basic", "1.20", "1.10"], ["Diluted", "1.18", "1.08"]]
    assert scales(*rows, ["Dividends", "$.40", "$.36"], ["Capex", "41", "38"]) == ["", "", "", "million"]


@pytest.mark.parametrize(
    ("label", "scale"),
    [
        ("Cash cost per ounce", ""),
        ("Average price per home", ""),
        ("Part-time equivalent employees", ""),
        ("Vessels in the fleet", ""),
        ("Debtor days", ""),
        ("Days payable outstanding", ""),
        ("Sales per store", "million"),
        ("Balance per bank statement", "million"),
        ("Hedges at $70 per barrel", "million"),
        ("Aircraft", "million"),
        ("Past due over 90 days", "million"),
    ],
)
def test_counts_days_and_amounts_per_unit_have_no_scale(label, scale):
    assert scales([label, "64", "61"]) == [scale]


def test_a_unit_line_may_except_any_amount_per_unit():
    top = [["(in millions, except per store)", "2024", "2023"], TOP[1]]
    assert scales(["Sales per store", "$640", "$610"], top=top) == [""]


@pytest.mark.parametrize(
    ("scale", "texts"),
    [
        ("thousand", ["TSEK", "kDKK", "CHF 1'000", "Amounts in NOK 1 000", "(x € 1.000)", "(in $1,000)"]),
        ("million", ["MNOK", "SEKm", "CHF m", "N’m", "Rm"]),
        ("billion", ["SEK bn", "¥bn"]),
        ("", ["Maud", "I'm", "Rm 101", "($1,000)", "Gifts over EUR 1,000", "EUR 1,000,000", "A loan of 5 MSEK"]),
    ],
)
def test_units_with_other_currencies(scale, texts):
    assert {text: stated_scale(text) for text in texts} == dict.fromkeys(texts, scale)


def test_a_unit_with_a_currency_code_may_stand_above_a_table(calculate):
    page = "<p>(MNOK)</p><table><tr><td><td>2024<td>2023<tr><td>Fees<td>41<td>38<tr><td>Rent<td>9<td>8</table>"
    assert calculate(page, "[Fees, 2024]", "page.html")["scale"] == "million"


@pytest.mark.parametrize("spending", ["Outgoings", "Programmes"])
def test_a_profit_above_its_parts_follows_them(calculate, spending):
    table = f",2024,2023\nSurplus,413,377\nIncome,1284,1192\n{spending},871,815\nFood,523,498\nFuel,348,317\n"
    assert calculate(table, "[Surplus, 2024] if [Fuel, 2024] += 13")["answer"] == 400


def test_a_profit_above_its_parts_with_no_formula_is_warned_of(calculate):
    table = ",2024,2023\nNet profit,390,341\nSales,1284,1192\nFuel,348,317\n"
    result = calculate(table, "[Net profit, 2024] if [Fuel, 2024] += 13")
    assert any("no formula is known" in warning for warning in result["warnings"])


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("— Minority interests", "Minority interests"),
        ("Preferred stock, no par value; 5,000 shares authorized", "Preferred stock"),
        ("Treasury stock, 1,200 shares at cost", "Treasury stock"),
    ],
)
def test_a_row_is_named_without_its_bullet_or_the_terms_of_its_shares(calculate, label, name):
    assert calculate(f',2024,2023\nReserves,90,80\n"{label}",17,15\n', f"[{name}, 2024]")["answer"] == 17


def test_scientific_notation_in_brackets_is_negative(calculate):
    assert calculate("Item,2024,2023\nFuel,(2.5E+04),30\nTolls,7,6\n", "[Fuel, 2024]")["answer"] == -25_000
