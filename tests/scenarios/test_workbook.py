import shutil
import subprocess

import openpyxl
import pytest
from samples import ROOT

import hf_l2i
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.documents import parse_document
from hf_l2i.scenarios.comparing import compare_scenarios
from hf_l2i.scenarios.spreadsheet.exporting import write_results

INCOME = hf_l2i.read_document(ROOT / "examples/income_statement.csv")
OUTPUTS = {
    "Profit": "[Operating income, 2024]",
    "Margin": "[Operating income, 2024] / [Revenue, 2024] in %",
    "EPS": "[Diluted EPS, 2024]",
    "Growth": "growth([Net income, 2024], [Net income, 2023])",
    "Yearly": "cagr([Revenue, 2024], [Revenue, 2022])",
    "Best": "max([Net income, *])",
    "Gap": "abs([Net income, 2024] - [Net income, 2023])",
}
CASES = {
    "Down": "[Revenue, 2024] -= 5%; [Cost of sales, 2024] = [Cost of sales, 2023] * 1.02",
    "Driven": "[gross margin, 2024] = 42%; hold [SG&A, 2024] / [Gross profit, 2024]",
    "Clean": "exclude [Restructuring charges, 2024]",
    "Added": "add [Fine] like [SG&A]; [Fine, 2024] = 30",
    "Twice": "[SG&A, 2024] += 100%; [SG&A, 2024] -= 0.4bn",
    "Total": "[Gross profit, 2024] = 800; [Restructuring charges, 2024] = [Operating income, 2024] * 10%",
}
TAX = "[Income tax, 2024] = [Operating income, 2024] * 24%"
GRID = [["", "North", "South", "Total"], ["Kayaks", 120, 85, 205], ["Paddles", 31, 44, 75], ["Oars", 17, 9, 26]]
GRID += [["Ropes", 5, 13, 18], ["Total", 173, 151, 324], ["Discount", "12.5%", "10.0%", ""]]
FILING = """<h2>Consolidated Statements of Income</h2><table><tr><td>(in millions)<td>2024<td>2023
<tr><td>Total revenue<td>5,731<td>5,112<tr><td>Cost of sales<td>3,217<td>3,009<tr><td>Gross profit<td>2,514<td>2,103
<tr><td>Income tax<td>603<td>511<tr><td>Net income<td>1,911<td>1,592</table>
<h2>Revenue by region</h2><table><tr><td>(in millions)<td>2024<td>2023<tr><td>North<td>3,410<td>3,050
<tr><td>South<td>1,604<td>1,457<tr><td>West<td>717<td>605<tr><td>Total revenue<td>5,731<td>5,112</table>"""


def cell(book, label, heading, title=None):
    sheet = book[title] if title else book.worksheets[0]
    (row,) = (own.row for own in sheet["A"] if own.value == label)
    (column,) = (own.column for own in sheet[1] if own.value == heading)
    return sheet.cell(row, column)


def assert_shows(book, comparison, base="Base"):
    """The book has the comparison's answers and differences, to their rounding."""
    for output in comparison["outputs"]:
        name, size = output["name"], 100 if output["scale"] == "percent" else 1
        expected = {base: output["base"]}
        for case in comparison["cases"]:
            difference = f"{case['name']} vs base" if len(comparison["cases"]) > 1 else "Difference"
            expected |= {case["name"]: case["answers"][name], difference: case["differences"][name]}
        assert {own: cell(book, name, own).value * size for own in expected} == pytest.approx(expected, abs=0.00501)


def income(revenue="1,840", gross=754, operating=285, net=217, eps="2.45", **changed):
    rows = [list(row) for row in INCOME.document.grid]
    for index, value in ((1, revenue), (3, gross), (6, operating), (8, net), (10, eps)):
        rows[index][1] = str(value)
    arguments = {"cases": CASES, "assume": TAX} | changed
    return compare_scenarios(rows, OUTPUTS, **arguments)


def grid(table=GRID):
    outputs = {"All": "[Total, Total]", "Given": "[Total, North] * [Discount, North]"}
    return compare_scenarios(table, outputs, cases="[Kayaks, North] += 10%; [Discount, North] += 2 points")


def filing(content=FILING):
    source = parse_document(content.encode(), "filing.html")
    cases = {"North": "[North, 2024] += 10%", "Costs": "[Cost of sales, 2024] += 1%"}
    return compare_scenarios(source, {"Net": "[Net income, 2024]"}, cases=cases)


def count():
    outputs = {"Even": "solve [Revenue, 2024] for [Operating income, 2024] = 0"}
    outputs |= {"Years": "count(above(1,600, [Revenue, *]))", "Profit": "[Operating income, 2024]"}
    return compare_scenarios(INCOME, outputs, cases={"Down": "[Revenue, 2024] -= 20%"})


def sweep():
    return compare_scenarios(
        INCOME, {"EPS": OUTPUTS["EPS"]}, sweep=["[Revenue, 2024] += 0%, 5%", "[SG&A, 2024] = 1, 431"]
    )


def model(assume=None):
    cases = {"Bear": '[Scenario] = "Bear"', "Margin": "Assumptions!E15 = 45%"}
    outputs = {"Net": "'Income Statement'!F28", "Gross": "[Income Statement: Gross Profit, FY2026E]"}
    return compare_scenarios(hf_l2i.read_document(ROOT / "examples/model.xlsx"), outputs, cases=cases, assume=assume)


# Each book's comparison, and the edit that is made to it.
BOOKS = {
    "income": (income, None),
    "revenue": (income, ("Revenue, 2024", "Base", 1900)),
    "rate": (income, ("x in " + TAX.replace("24%", "x"), "Base, as assumed", 0.3)),
    "step": (income, ("x in [SG&A, 2024] += x", "Twice", 0.5)),
    "plain": (lambda: income(assume=None), None),
    "held": (lambda: income(assume=None, recompute=False), ("Revenue, 2024", "Base", 1900)),
    "grid": (grid, ("Oars, North", "Base", 27)),
    "filing": (filing, ("Revenue by region: South, 2024", "Base", 1704)),
    "model": (model, None),
    "model rate": (model, ("Assumptions: Tax rate, 2027", "Base", 0.3)),
    "model switch": (model, ("Assumptions!B3", "Base", "Bull")),
    "count": (count, None),
    "count edited": (count, ("Revenue, 2023", "Base", 1)),
    "sweep": (sweep, None),
}


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Every book as LibreOffice calculates it. Saving with openpyxl drops the values, so none can be our own."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed (Debian's libreoffice-calc)")
    folder = tmp_path_factory.mktemp("books")
    for name, (compare, edit) in BOOKS.items():
        compare().to_xlsx(folder / f"{name}.xlsx")
        book = openpyxl.load_workbook(folder / f"{name}.xlsx")
        if edit:
            edited = cell(book, *edit[:2])
            assert edited.data_type != "f" and edited.fill.fgColor.rgb == "00FFF2CC"
            edited.value = edit[2]
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=600)
    return {name: openpyxl.load_workbook(folder / f"out/{name}.xlsx", data_only=True) for name in BOOKS}


def test_libreoffice_gives_our_answers(recalculated):
    assert_shows(recalculated["income"], income(), "Base, as assumed")
    assert_shows(recalculated["plain"], income(assume=None))
    assert cell(recalculated["plain"], "EPS", "Base").value == 2.45


def test_an_edited_figure_moves_the_totals_and_the_answers(recalculated):
    edited = {"revenue": "1,900", "gross": 814, "operating": 345, "net": 277, "eps": "3.1299"}
    assert_shows(recalculated["revenue"], income(**edited), "Base, as assumed")
    assert_shows(recalculated["held"], income(**edited, assume=None, recompute=False))
    assert cell(recalculated["revenue"], "Gross profit, 2024", "Base").value == 814


def test_an_edited_assumption_moves_its_cases(recalculated):
    assert_shows(recalculated["rate"], income(assume=TAX.replace("24%", "30%")), "Base, as assumed")
    cases = CASES | {"Twice": CASES["Twice"].replace("100%", "50%")}
    assert_shows(recalculated["step"], income(cases=cases), "Base, as assumed")


def test_an_edit_reaches_totals_down_and_across(recalculated):
    edited = [*GRID[:3], ["Oars", 27, 9, 36], GRID[4], ["Total", 183, 151, 334], GRID[6]]
    assert_shows(recalculated["grid"], grid(edited))


def test_an_edit_reaches_other_tables(recalculated):
    edited = FILING
    for old, new in (("1,604", "1,704"), ("5,731", "5,831"), ("2,514", "2,614"), ("1,911", "2,011")):
        edited = edited.replace(old, new)
    assert_shows(recalculated["filing"], filing(edited))


def test_a_workbooks_own_formulas_and_switches_stay_live(recalculated):
    assert_shows(recalculated["model"], model())
    assert_shows(recalculated["model rate"], model("Assumptions!F17 = 30%"))
    assert_shows(recalculated["model switch"], model('[Scenario] = "Bull"'))


def test_an_answer_without_a_live_formula_is_never_left_out_of_date(recalculated):
    assert_shows(recalculated["count"], count())
    assert [cell(recalculated["count edited"], name, "Down").value for name in ("Even", "Years")] == ["#N/A"] * 2
    assert cell(recalculated["count edited"], "Profit", "Down").value == -83


def test_a_two_way_sweep_has_its_grid(recalculated):
    rows = recalculated["sweep"].worksheets[0]["B3:C4"]
    expected = [case["answers"]["EPS"] for case in sweep()["cases"]]
    assert [own.value for row in rows for own in row] == pytest.approx(expected, abs=0.005)


def test_a_viewer_that_does_not_calculate_shows_the_answers(tmp_path):
    income().to_xlsx(tmp_path / "book.xlsx")
    assert_shows(openpyxl.load_workbook(tmp_path / "book.xlsx", data_only=True), income(), "Base, as assumed")


def test_labels_stay_text(tmp_path):
    table = [["", "2024"], ["=1+1", "5"], ["@SUM(A1)\x01", "7"], ["Total", "12"]]
    cases = {"=2+2": "[=1+1, 2024] += 1", "#N/A": "[=1+1, 2024] += 2"}
    compare_scenarios(table, {"=3+3": "[Total, 2024]"}, cases=cases).to_xlsx(tmp_path / "book.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "book.xlsx").active
    labels = {own.value: own.data_type for own in (*sheet["A"], *sheet[1]) if own.value}
    assert {"=1+1, 2024", "=2+2", "#N/A", "=3+3"} <= set(labels)
    assert set(labels.values()) == {"s"}


def test_a_long_total_is_one_range(tmp_path):
    rows = [[f"Shop {number}", 100 + number * 37 % 91] for number in range(40)]
    source = read_source([["", "2024"], *rows, ["Total", sum(row[1] for row in rows)]])
    program = "[Total, 2024] if [Shop 3, 2024] += 1"
    write_results(tmp_path / "book.xlsx", [(program, hf_l2i.calculate(source, program))], source)
    assert cell(openpyxl.load_workbook(tmp_path / "book.xlsx"), "Total, 2024", "Scenario").value == "=SUM(E8:E47)"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "book.xlsx").write_text("old")
    monkeypatch.setattr("hf_l2i.scenarios.spreadsheet.saving._with_values", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        grid().to_xlsx(tmp_path / "book.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_cases_that_add_different_lines_are_refused(tmp_path):
    cases = [f"add [{name}] like [SG&A]; [{name}, 2024] = 5" for name in ("Fine", "Gift")]
    with pytest.raises(ValueError, match="add different lines"):
        compare_scenarios(INCOME, OUTPUTS["Profit"], cases=cases).to_xlsx(tmp_path / "book.xlsx")


def test_too_many_cases_for_a_workbook_are_refused(tmp_path):
    found = compare_scenarios([["", "2024"], ["Rent", "5"]], "[Rent, 2024]", sweep="[Rent, 2024] = 0 to 1,000 by 1")
    with pytest.raises(ValueError, match="at most 1,000 cases"):
        found.to_xlsx(tmp_path / "book.xlsx")
