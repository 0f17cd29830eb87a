"""A file with several tables and its prose, as one document."""

import io
import json

import openpyxl
import pytest
from samples import ROOT, assert_equals_formula, assert_refused

import hf_l2i
from hf_l2i.hybrid_qa.parsers.table_choice import choose_tables


def table(title, text):
    rows = ("".join(f"<td>{cell}</td>" for cell in line.split("|")) for line in text.strip().splitlines())
    return f"<p><b>{title}</b></p><p>(in millions)</p><table><tr>{'</tr><tr>'.join(rows)}</tr></table>"


PAGE = "".join(
    [
        "<html><body><p>Net income was $1.27 billion in 2024. We hold 1,273 patents.</p>",
        table("Boats segment", "|2024|2023\nRevenue|5,318|4,906\nOperating income|1,102|953"),
        table("Revenue by product", "|2024|2023\nBoats|5,318|4,906\nRepairs|2,809|2,517\nTotal revenue|8,127|7,423"),
        table(
            "Consolidated Statements of Income",
            """|2024|2023
Revenue|8,127|7,423
Cost of sales|4,634|4,381
Research and development|1,811|1,654
Operating income|1,682|1,388
Income tax|409|337
Net income|1,273|1,051""",
        ),
        table(
            "Consolidated Balance Sheets",
            """|December 31, 2024|December 31, 2023
Cash|2,154|1,937
Inventories|913|871
Total assets|3,067|2,808
Accounts payable|521|486
Total equity|2,546|2,322""",
        ),
        table(
            "Consolidated Statements of Cash Flows",
            """|2024|2023
Net income|1,273|1,051
Depreciation|316|295
Changes in working capital:||
Inventories|(42)|(27)
Net cash from operating activities|1,547|1,319""",
        ),
        table("Leases", "|2024|2023\nOffice leases|87|79\nShip leases|45|41"),
    ]
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(PAGE)
    return path


@pytest.fixture(scope="module")
def report(path):
    return hf_l2i.read_document(path)


@pytest.mark.parametrize(
    ("program", "answer", "tables"),
    [
        ("[Revenue, 2024]", 8127, [3]),
        ("[Boats segment: Revenue, 2024]", 5318, [1]),
        ("[Table 1: Operating income, 2023]", 953, [1]),
        ("[t1r2c2]", 4906, [1]),
        ("[Ship leases, 2024]", 45, [6]),
        ("[Inventories, 2024]", 913, [4]),
        ("[Cash flow: Inventories, 2024]", -42, [5]),
        ("[Net income, 2024] / [Equity, 2024] in %", 50, [3, 4]),
        # A detail reaches the statement that repeats its total, and that statement reaches the next.
        ("[Net income, 2024] if [Repairs, 2024] += 100", 1373, [3, 2]),
        ("[Net cash from operating activities, 2024] if [Repairs, 2024] += 100", 1647, [5, 2]),
        ("[Net income, 2024] if [Repairs, 2024] += 100; [Cost of sales, 2024] += 30", 1343, [3, 2]),
        ("[Net income, 2024] if [Repairs, 2024] += 100; hold [Revenue, 2024]", 1273, [3, 2]),
        ("[Revenue by product: Total revenue, 2024] if [Revenue, 2024] = 9,000", 9000, [2, 3]),
        ("[Net income, 2023] if [Repairs, 2024] += 100", 1051, [3, 2]),
        ("[Income tax, 2024] if [Income tax, 2024] = [Revenue, 2024] / 10; [Repairs, 2024] += 73", 820, [3, 2]),
        ("[Net cash from operating activities, 2024] if [text: $1.27 billion] += 0.1", 1647, [5]),
    ],
)
def test_a_program_needs_no_table(report, program, answer, tables):
    result = hf_l2i.calculate(report, program)
    assert (result["answer"], [own["number"] for own in result["tables"]]) == (answer, tables)
    assert_equals_formula(answer, result["formula"])
    assert hf_l2i.calculate(report, result["program"])["answer"] == answer


def test_a_change_reaches_the_sentence_that_rounds_its_figure_and_no_other_number(report):
    changes = hf_l2i.calculate(report, "[Net income, 2024] if [Income tax, 2024] -= 100")["changes"]
    assert [(change["text"], change["new"]) for change in changes if change["source"] == "text"] == [
        ("$1.27 billion", 1.37)
    ]


def test_a_balance_that_shares_its_label_with_its_change_says_so(report):
    assert "not as its change" in hf_l2i.calculate(report, "[Inventories, 2024]")["warnings"][0]


def test_stated_changes_find_their_cell(report):
    changes = [{"row": "Cost of sales", "column": "2024", "new": "$4.6bn"}]
    assert hf_l2i.calculate(report, "[Net income, 2024]", changes=changes)["answer"] == 1307


def test_a_budget_and_its_outturn_are_not_one_figure(tmp_path):
    book = openpyxl.Workbook()
    for title, wages in (("Budget", 900), ("Actual", 950)):
        sheet = book.create_sheet(title)
        for row in (["", 2024, 2023], ["Rent", 410, 390], ["Wages", wages, 870], ["Total", 410 + wages, 1260]):
            sheet.append(row)
    book.save(file := io.BytesIO())
    (tmp_path / "book.xlsx").write_bytes(file.getvalue())
    document = hf_l2i.read_document(tmp_path / "book.xlsx")
    assert (
        hf_l2i.calculate(document, "[Actual: Total, 2024] - [Budget: Total, 2024] if [Budget: Rent, 2024] += 20")[
            "answer"
        ]
        == 30
    )
    with pytest.raises(ValueError, match=r"2 different numbers: \[Budget: Wages, 2024\].*\[Actual: Wages, 2024\]"):
        hf_l2i.calculate(document, "[Wages, 2024]")


@pytest.mark.parametrize(
    ("question", "tables"),
    [
        ("What were sales in 2024?", [3]),
        ("What would net income be if R&D were 10% higher?", [3]),
        ("What was net income over total equity in 2024?", [3, 4]),
        ("What were ship leases in 2023?", [6]),
    ],
)
def test_the_tables_that_bear_on_a_question_are_chosen(report, question, tables):
    assert sorted(part.number for part in choose_tables(report.document, question)) == tables


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What would net income in 2024 be if cost of sales in 2024 were 4,500?", 1407),
        ("What was net income as a percentage of total equity in 2024?", 50),
        ("What was revenue in the first quarter of 2024?", None),
        ("What was revenue in 2021?", None),
    ],
)
def test_the_model_answers_from_a_whole_report(qa, report, question, answer):
    result = qa(table=report, question=question)
    assert result["answer"] == answer
    if answer:
        assert hf_l2i.calculate(report, result["program"])["answer"] == answer
        assert "Table 3: Consolidated Statements of Income" in result._repr_html_()


def test_the_tables_are_listed_and_shown(run, path):
    listed = [json.loads(line) for line in run("tables", path, "--json")[1].splitlines()]
    assert [own["statement"] for own in listed] == ["", "", "income", "balance sheet", "cash flow", ""]
    expected = {"number": 6, "title": "Leases", "periods": ["2024", "2023"], "unit": "million", "rows": 2, "columns": 2}
    assert expected.items() <= listed[5].items()
    assert "Consolidated Balance Sheets" in run("tables", path)[1]
    assert "[Total revenue, 2024] = [Boats, 2024] + [Repairs, 2024]" in run("tables", path, "--table", 2)[1]


def test_the_only_table_of_a_csv_file_is_number_one(run):
    income = ROOT / "examples/income.csv"
    assert run("tables", income, "--table", "1") == run("tables", income)
    assert_refused(run("tables", income, "--table", "2"), "holds one table")


def test_an_unknown_label_lists_the_nearest_in_any_table(run, path):
    assert_refused(run("calc", path, "[Ship lease, 2024]"), 'no row "Ship lease"; the nearest are "Ship leases"')


def test_one_chosen_table_keeps_its_plain_ids(run, path):
    result = json.loads(run("calc", path, "[Revenue, 2024]", "--table", 1, "--json")[1])
    assert (result["answer"], result["evidence"][0]["id"], result["tables"]) == (5318, "r2c1", [])


def test_a_table_without_a_unit_takes_that_of_the_tables_which_share_its_figures(tmp_path):
    bare = table("Outlook", "|2024|2023\nCost of sales|4,634|4,381\nFreight|212|198").replace("(in millions)", "")
    (tmp_path / "report.html").write_text(PAGE + bare)
    result = hf_l2i.calculate(hf_l2i.read_document(tmp_path / "report.html"), "[Freight, 2024]")
    assert (result["answer"], result["scale"]) == (212, "million")
    assert "states no unit" in result["warnings"][0]
