"""Workbooks changed through their own formulas. Every result's program is run again, by `run`."""

import copy
import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from openpyxl import Workbook
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula
from openpyxl.worksheet.table import Table
from samples import ROOT

import hf_l2i
from hf_l2i.hybrid_qa.answering.display import working
from hf_l2i.hybrid_qa.document.addresses import Address, parse_range
from hf_l2i.hybrid_qa.language.parsing import parse_program
from hf_l2i.hybrid_qa.language.printing import print_program
from hf_l2i.readers.documents import parse_document
from hf_l2i.readers.workbook_xml import WorkbookXml

MODEL = ROOT / "examples" / "model.xlsx"
NET_INCOME = "[Income Statement: Net Income, FY2026E]"
MARGIN = "[Assumptions: Gross Margin %, FY2026E]"
PLAN = [["", "2025"], ["Price", 7], ["Units", 130], ["Sales", ("=B2*B3", 910)]]


def saved(edit=None, **sheets):
    """A workbook's bytes. A formula is given with its saved value, as ("=B2*2", 14), or alone if it has none."""
    book, values = Workbook(), {}
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for r, row in enumerate(rows, 1):
            for c, value in enumerate(row, 1):
                if isinstance(value, tuple):
                    value, values[Address(title, r, c)] = value
                sheet.cell(r, c, value if value != "" else None)
    if edit:
        edit(book)
    book.save(content := io.BytesIO())
    return WorkbookXml(content.getvalue()).with_values(values)


def read(edit=None, **sheets):
    return parse_document(saved(edit, **sheets), "book.xlsx")


def run(document, program):
    result = hf_l2i.calculate(document, program)
    assert hf_l2i.calculate(document, result["program"])["answer"] == result["answer"]
    assert working(result) and result._repr_html_()
    return result


def warned(result, words):
    return any(words in warning for warning in result["warnings"])


@pytest.fixture(scope="module")
def model():
    return hf_l2i.read_document(MODEL)


def net_income(growth=0.10, margin=0.42):
    revenue = 10_000 * (1 + growth)
    return round((revenue * margin - revenue * 0.20 - 300 - 120) * 0.75, 2)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (f"{NET_INCOME} if {MARGIN} = 45%", net_income(margin=0.45)),
        ("'Income Statement'!E28 if Assumptions!E15 = 45%", net_income(margin=0.45)),
        ("'income statement'!$e$28 if assumptions!e15 += 3 points", net_income(margin=0.45)),
        (f'{NET_INCOME} if Assumptions!B3 = "Bear"', net_income(growth=0.02)),
        (f'{NET_INCOME} if [Assumptions: Scenario] = "bull"; {MARGIN} = 40%', net_income(0.15, 0.40)),
        (f'{NET_INCOME} if [Scenario] = "Bear"; hold Assumptions!E11; {MARGIN} = 45%', net_income(margin=0.45)),
        (f"{NET_INCOME} if [Income Statement: Revenue, FY2026E] = 12m", net_income(growth=0.20)),
        (f"{NET_INCOME} - reported({NET_INCOME}) if {MARGIN} = 43%", 82.5),
    ],
)
def test_a_change_goes_through_the_formulas_of_other_sheets(model, program, expected):
    result = run(model, program)
    assert (result["answer"], result["scale"], result["warnings"]) == (expected, "thousand", [])


def test_the_result_lists_the_cells_on_the_way_with_their_working(model):
    result = run(model, f"{NET_INCOME} if {MARGIN} = 45%")
    rows = [change["row"] for change in result["changes"]]
    assert rows == [
        *("Gross Margin %", "Cost of Sales", "Gross Profit", "Operating Income", "Pre-tax Income", "Income Tax"),
        "Net Income",
    ]
    assert {change["column"] for change in result["changes"]} == {"FY2026E"}
    assert result["changes"][1]["formula"] == "11000 * (1 - 0.45)"
    assert result["changes"][-2]["named_formula"].startswith("[MAX(")
    assert (result["formula"], result["baseline"]) == ("2330 - 582.5", net_income())


def test_the_other_sheets_follow_when_one_is_chosen():
    statement = hf_l2i.read_document(MODEL, sheet="Income Statement")
    assert run(statement, "[Net Income, FY2026E] if Assumptions!E15 = 45%")["answer"] == net_income(margin=0.45)
    inputs = hf_l2i.read_document(MODEL, sheet="Assumptions")
    assert run(inputs, "'Income Statement'!E28 if [Gross Margin %, FY2026E] = 45%")["answer"] == net_income(margin=0.45)


def test_a_premise_reads_what_the_other_changes_give_in_any_order(model):
    costs, switch = "'Income Statement'!E12 = 'Income Statement'!E5 * 20%", 'Assumptions!B3 = "Bear"'
    for changes in (f"{costs}; {switch}", f"{switch}; {costs}"):
        assert run(model, f"{NET_INCOME} if {changes}")["answer"] == net_income(growth=0.02)


def test_no_run_leaves_anything_behind_even_among_threads(model):
    programs = [
        f"{NET_INCOME} if {change}"
        for change in (
            "'Income Statement'!E5 = 9000",
            'Assumptions!B3 = "Bull"',
            f"{MARGIN} = 50%",
            "Assumptions!Z9 = 1",
        )
    ]
    expected = [net_income(growth=-0.1), net_income(growth=0.15), net_income(margin=0.5), net_income()]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda program: run(model, program)["answer"], programs * 3)) == expected * 3


def test_a_document_can_be_copied_after_its_engine_has_run():
    book = read(Plan=PLAN)
    assert run(book, "[Sales] if [Price] = 8")["answer"] == 1040
    for twin in (copy.deepcopy(book), pickle.loads(pickle.dumps(book))):
        assert run(twin, "[Sales] if [Price] = 9")["answer"] == 1170


@pytest.mark.parametrize(
    ("formula", "value"),
    [("=-(B2+B3)", -137), ("=B3-(B2-1)", 124), ("=B3/(B2*2)", 130 / 14), ("=-(B2^2)", -49), ("=2^(B2^0+1)^2", 16)],
)
def test_a_formula_that_was_overwritten_comes_back_the_same(formula, value):
    book = read(Plan=[*PLAN[:3], ["Figure", (formula, value)], ["Twice", ("=B4*2", 2 * value)]])
    before = run(book, "[Twice] if [Price] = 3")["answer"]
    assert run(book, "[Twice] if [Figure] = +5")["answer"] == 10
    assert run(book, "[Twice] if [Price] = 3")["answer"] == before


def test_a_cell_is_read_and_set_as_its_format_shows_it():
    def formats(book):
        for cell, code in {"B2": "#,##0,", "B3": "0%", "B4": '0.0,,"m"'}.items():
            book["Plan"][cell].number_format = code

    rows = [["", "2025"], ["Sales", 4_000_000], ["Rebate", 0], ["Net", ("=B2*(1-B3)", 4_000_000)]]
    result = run(read(formats, Plan=rows), "Plan!B4 if Plan!B2 = 5000; Plan!B3 = 10%")
    assert (result["answer"], result["scale"]) == (4.5, "million")
    assert warned(run(read(formats, Plan=rows), "Plan!B4 if Plan!B3 = 0.1"), "write 10% if that was meant")


def test_hidden_sheets_names_tables_and_empty_cells_take_part():
    def edit(book):
        book["Rates"].sheet_state = "hidden"
        book.defined_names["rate"] = DefinedName("rate", attr_text="Rates!$B$1")
        book.defined_names["b"] = DefinedName("b", attr_text="Plan!nothing")
        book["Plan"].add_table(Table(displayName="Costs", ref="A1:B3"))

    rows = [
        ["Item", "Cost"],
        ["Rent", 70],
        ["Fuel", 30],
        ["Due", ("=SUM(Costs[Cost])*rate+SUM(Rates!C:C)+0*$B$2", 200)],
    ]
    book = read(edit, Plan=rows, Rates=[["Rate", 2]])
    assert run(book, "[Due] if [Rent] = 80; Rates!B1 = 3; Rates!C40 = 5")["answer"] == 335
    assert run(book, "sum(Plan!B1:B3) if [Rent] += 1")["answer"] == 101
    assert warned(run(book, "Plan!B2 + Plan!B9"), "Plan!B9 is empty")


def test_texts_truth_values_and_dates_are_set_and_given():
    rows = [
        *PLAN,
        ["Discount", False],
        ["Start", date(2025, 1, 1)],
        ["Net", ("=B4*IF(B5,0.5,1)*(13-MONTH(B6))", 10920)],
        ["Verdict", ('=IF(B7>5000,"Go","Stop")', "Go")],
    ]
    book = read(Plan=rows)
    assert run(book, '[Net] if [Discount] = "true"; [Start] = "2025-07-01"')["answer"] == 2730
    result = run(book, "Plan!B8 if [Price] = 1")
    assert (result["answer"], result["baseline"]) == (["Stop"], ["Go"])
    for program, message in [
        ('[Net] if [Start] = "July"', "takes a date"),
        ('[Net] if [Discount] = "yes"', 'takes "TRUE" or "FALSE"'),
        ("Plan!B8 * 2", 'holds the text "Go"'),
        ('[Net] if Plan!B2 = "high"', "holds a number"),
        ('[Net] if [Colour] = "red"', "no text stands beside such a label"),
        ("Other!B2", 'no sheet "Other"; it has "Plan"'),
    ]:
        with pytest.raises(ValueError, match=message):
            hf_l2i.calculate(book, program)


def test_a_switch_is_checked_against_its_list_or_else_the_texts_that_the_workbook_knows():
    def drop_down(book):
        book["Plan"].add_data_validation(DataValidation("list", formula1="$A$2:$A$3", sqref="B5"))

    rows = [*PLAN, ["Basis", "Price"], ["Pick", ('=IF(B5="Price",B2,B3)', 7)]]
    assert warned(run(read(Plan=rows), '[Pick] if [Basis] = "Prise"'), 'No cell or formula mentions "Prise"')
    assert run(read(Plan=rows), '[Pick] if [Basis] = "Units"')["warnings"] == []
    with pytest.raises(ValueError, match='takes one of "Price", "Units"'):
        hf_l2i.calculate(read(drop_down, Plan=rows), '[Pick] if [Basis] = "Prise"')


def test_a_typed_total_follows_its_parts_and_the_formulas_follow_it():
    rows = [
        ["", "2023", "2024", "2025"],
        ["Rent", 713, 745, 781],
        ["Fuel", 291, 318, 364],
        ["Total", 1004, 1063, ("=D2+D3", 1145)],
        ["Budget", "", "", ("=C4*2", 2126)],
    ]
    book = read(Plan=rows)
    result = run(book, "[Budget, 2025] if [Rent, 2024] += 100")
    assert [(change["row"], change["new"]) for change in result["changes"]][1:] == [("Total", 1163), ("Budget", 2326)]
    assert warned(result, 'typed-in number, not a formula, for "Total, 2024"') and warned(result, "would be 2126")
    assert run(book, "[Total, 2025] if [Rent, 2025] += 100")["warnings"] == []


def test_a_typed_rate_that_drives_a_formula_is_an_input():
    def formats(book):
        for cell in ("B4", "C4"):
            book["Plan"][cell].number_format = "0.0%"

    rows = [
        ["", "2024", "2025"],
        ["Revenue", 1730, 1910],
        ["Gross profit", ("=B2*B4", 714.49), ("=C2*C4", 834.67)],
        ["Gross margin", 0.413, 0.437],
    ]
    result = run(read(formats, Plan=rows), "[Gross margin, 2025] if [Gross profit, 2025] = 900")
    assert result["answer"] == 43.7 and warned(result, "does not affect the answer")


@pytest.mark.parametrize(
    ("equity", "expected", "warns"), [("=SUM({0}5:{0}6)", 985, False), ("={0}5*1+{0}6", 885, True)]
)
def test_a_typed_figure_never_cancels_a_change_in_silence(equity, expected, warns):
    rows = [
        ["", "2024", "2025"],
        ["Net assets", 1337, 1423],
        ["Loans", 452, 409],
        [],
        ["Share capital", 713, 721],
        ["Net retained earnings", 172, 293],
        ["Total equity", (equity.format("B"), 885), (equity.format("C"), 1014)],
    ]
    result = run(read(Plan=rows), "Plan!B7 if Plan!B5 += 100")
    assert (result["answer"], warned(result, "would be 985")) == (expected, warns)


def test_a_formula_wins_over_what_the_numbers_suggest():
    rows = [["", "2024"], ["Rent", 713], ["Fuel", 291], ["Total", ("=MIN(B2+B3,1050)", 1004)]]
    assert run(read(Plan=rows), "[Total] if [Rent] += 100")["answer"] == 1050
    rows[-1][1] = 1004
    result = run(read(Plan=rows), "Plan!B4 if Plan!B2 += 100")
    assert (result["answer"], result["warnings"]) == (1104, [])


UNTRUSTED = [
    ("=B4*RAND()", "uses random numbers"),
    ("=B4+TODAY()", "uses the current date"),
    ("=IFERROR(VENDORPRICE(B4),500)", "uses the function VENDORPRICE"),
    ("=B4*2", "was saved as 500, but the spreadsheet engine gets 1,820"),
    ("=B4+B6/10", "is part of a circular reference"),
    (ArrayFormula("B5:C5", "=B4*{1,2}"), "is part of an array formula"),
]


@pytest.mark.parametrize("iterate", [False, True])
@pytest.mark.parametrize(("formula", "doubt"), UNTRUSTED, ids=[doubt for _, doubt in UNTRUSTED])
def test_an_untrusted_cell_is_never_recalculated(formula, doubt, iterate):
    rows = [*PLAN, ["Extra", (formula, 500)], ["Result", ("=B5+B7", 541)], ["Fee", 41], ["Due", ("=B5+B7*2", 582)]]
    book = read(lambda book: setattr(book.calculation, "iterate", iterate), Plan=rows)
    with pytest.raises(ValueError, match=f"needs Plan!B[56] to be recalculated, but that cell {doubt}"):
        hf_l2i.calculate(book, "[Due] if [Price] = 8")
    assert run(book, "[Sales] if [Price] = 8")["answer"] == 1040
    assert run(book, "[Due] if [Price] = 8; [Extra] = 100")["answer"] == 182
    if "circular" not in doubt:
        result = run(book, "[Due] if [Fee] = 50")
        assert result["answer"] == 600 and warned(result, f"Plan!B5 {doubt}")


def test_a_data_table_is_not_passed_off_as_recalculated():
    rows = [*PLAN, ["Low", (DataTableFormula("B5:B6", r1="B2"), 650)], ["High", 1170], ["Range", ("=B6-B5", 520)]]
    book = read(Plan=rows)
    assert run(book, "[Sales] if [Units] = 100")["answer"] == 700
    for line in ("High", "Range"):
        with pytest.raises(ValueError, match="part of a Data Table"):
            hf_l2i.calculate(book, f"[{line}] if [Units] = 100")


def test_offset_is_followed_unless_it_lands_on_an_untrusted_cell():
    rows = [*PLAN, ["Extra", ("=B4*RAND()", 500)], ["Case", 3], ["Pick", ("=IFERROR(OFFSET(B1,B6,0),0)", 910)]]
    book = read(Plan=rows)
    assert run(book, "[Pick] if [Price] = 8")["answer"] == 1040
    with pytest.raises(ValueError, match="needs Plan!B5 to be recalculated"):
        hf_l2i.calculate(book, "[Pick] if [Price] = 8; [Case] = 4")


def test_an_error_that_a_change_causes_is_named():
    book = read(Plan=[*PLAN, ["Each", ("=B4/B3", 7)], ["Root", ("=SQRT(B2+2)", 3)], ["Twice", ("=B6*2", 6)]])
    result = hf_l2i.calculate(book, "[Each] if [Units] = 0")
    assert result["answer"] is None and warned(result, "divides by zero: Plan!B5")
    result = hf_l2i.calculate(book, "[Twice] if [Price] = -9")
    assert result["answer"] is None and warned(result, "gives #NUM!, first in Plan!B6")
    assert run(book, "solve [Price] for [Twice] = 10")["answer"] == 23
    assert run(book, "[Twice] if [Price] = 14")["answer"] == 8


def test_a_workbook_that_the_engine_cannot_run_can_be_read_but_not_changed():
    book = read(Plan=[*PLAN, ["Linked", ("=[1]Other!A1+B4", 1000)]])
    assert run(book, "[Linked]")["answer"] == 1000
    with pytest.raises(ValueError, match="cannot run this workbook's formulas"):
        hf_l2i.calculate(book, "[Linked] if [Price] = 8")


def test_a_number_stored_as_text_is_not_turned_into_one_that_sum_counts():
    book = read(Plan=[["", "2025"], ["Rent", "70"], ["Fuel", 30], ["Tolls", 9], ["Total", ("=SUM(B2:B4)", 39)]])
    with pytest.raises(ValueError, match="Plan!B2 is a number stored as text"):
        hf_l2i.calculate(book, "[Total] if [Rent] += 1")


def test_formulas_with_no_saved_value_are_computed_where_they_can_be():
    book = read(Plan=[*PLAN[:3], ["Sales", "=B2*B3"], ["Odd", "=IFERROR(VENDORPRICE(B4),0)"], ["Both", "=B4+B5"]])
    result = run(book, "[Sales] if [Price] = 8")
    assert (result["answer"], result["baseline"]) == (1040, 910)
    assert warned(result, "They were computed") and warned(result, "Plan!B5 uses the function VENDORPRICE")
    assert run(book, "Plan!B6")["answer"] == ["#N/A"]


def test_a_look_up_and_a_workbook_without_formulas_do_not_load_the_engine(tmp_path):
    (plain := tmp_path / "plain.xlsx").write_bytes(saved(Plan=PLAN[:3]))
    script = f"""
import sys, hf_l2i
model = hf_l2i.read_document({str(MODEL)!r})
hf_l2i.calculate(model, "Assumptions!B3"), hf_l2i.calculate(model, {NET_INCOME!r})
hf_l2i.calculate(hf_l2i.read_document({str(plain)!r}), "Plan!B2 * [Units] if [Price] = 2")
assert "formualizer" not in sys.modules
hf_l2i.calculate(model, "{NET_INCOME} if {MARGIN} = 45%")
assert "formualizer" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("title", ["Plan", "P&L 2025", "Jo's", "2025", "Q1", "Übersicht", "A – B"])
def test_an_address_is_read_as_it_is_written(title):
    address = Address(title, 12, 703)
    assert parse_range(str(address)).first == address
    text = f"{address} - 1 if {address} += 5%"
    assert print_program(parse_program(text)) == text


def test_a_table_from_no_workbook_has_no_addresses():
    with pytest.raises(ValueError, match="only a workbook"):
        hf_l2i.calculate([["", "2025"], ["Rent", "70"]], "Plan!B2")


def test_a_question_that_needs_an_untrusted_formula_is_declined_with_the_reason(qa):
    document = parse_document(saved(Plan=[*PLAN[:3], ["Sales", ("=B2*B3", 1234)]]), "plan.xlsx")
    result = qa(table=document, question="What would sales in 2025 be if price in 2025 were 8?")
    assert result["answer"] is None
    assert "B4" in result["warnings"][-1]
