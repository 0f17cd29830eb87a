"""Named measures and synonyms, built in and the user's own."""

import pytest
from program_samples import NEGATIVE_COSTS, STATEMENT, answer, rows, run

from hf_l2i import calculate, read_document
from hf_l2i.hybrid_qa.language.expressions import Reference, walk
from hf_l2i.hybrid_qa.language.glossary import built_in_glossary

BALANCES = rows("""
(in millions)|2024|2023
Cash and cash equivalents|81|64
Accounts receivable, net|200|173
Inventories|119|97
Total current assets|400|334
Total assets|1,500|1,421
Long-term debt|331|350
Total stockholders' equity|750|450""")
CASH_FLOWS = rows("""
(in millions)|2024|2023
Depreciation and amortization|43|39
Inventories|(22)|(7)
Net cash provided by operating activities|211|187
Purchases of property and equipment|(61)|(58)""")
OWN = {
    "measures": {
        "adjusted profit": "[operating income] + [Restructuring]",
        "adjusted margin": "[adjusted profit] / [revenue] in %",
        "ROE": "[net income] / average([equity], [equity, previous]) in %",
        "days": 360,
    },
    "synonyms": {"SG&A": ["back office"], "revenue": "takings"},
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    def table(title, grid):
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in grid)
        return f"<h2>{title}</h2><table>{body}</table>"

    tables = {
        "Other measures": rows("(in millions)|2024|2023\nFree cash flow|163|140\nBacklog|77|71"),
        "Consolidated Statements of Income": STATEMENT,
        "Consolidated Balance Sheets": BALANCES,
        "Consolidated Statements of Cash Flows": CASH_FLOWS,
    }
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text("".join(table(*pair) for pair in tables.items()))
    return read_document(path)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("[Revenue, 2024]", (1000, "million")),
        ("[operating margin, 2023]", (20, "percent")),
        ("[Gross Margin %, 2024]", (40, "percent")),
        ("[EBITDA, 2024]", (243, "million")),
        ("[FCF, 2024]", (150, "million")),
        ("[ROE, 2024]", (20, "percent")),
        ("[DSO, 2024]", (73, "")),
        ("[inventory turnover, 2024]", (5.04, "")),
        ("[net debt, 2024]", (250, "million")),
        ("[debt ratio, 2024]", (0.5, "")),
        ("largest([ROE, *])", (["2023"], "")),
        ("[Accounts receivable, 2024] if [DSO, 2024] = 36.5", (100, "million")),
        ("[EBITDA, 2024] if [SG&A, 2024] -= 20", (263, "million")),
        ("[Net income, 2025] if project 2025; [revenue, 2025] += 10", (160, "million")),
    ],
)
def test_a_measure_takes_each_line_from_its_statement(report, program, expected):
    result = run(program, report)
    assert (result["answer"], result["scale"]) == expected


def test_a_reports_own_row_of_that_name_is_pointed_out(report):
    result = run("[Free cash flow, 2024]", report)
    assert result["answer"] == 150
    assert answer(result["warnings"][0].rpartition(" is ")[2].rstrip("."), report) == 163


def test_a_cost_counts_as_positive_however_it_is_shown():
    assert answer("[tax rate, 2024]", NEGATIVE_COSTS) == 20
    assert answer("[gross profit, 2024]", NEGATIVE_COSTS) == 400


def test_the_lines_may_be_columns():
    segments = rows("|Revenue|Operating profit\nNorth|800|120\nSouth|300|60")
    assert answer("[South, operating margin]", segments) == 20
    assert answer("largest([*, operating margin])", segments) == ["South"]


def test_a_missing_line_is_named():
    with pytest.raises(ValueError, match='no row for "total equity"; "ROE" needs it'):
        calculate(STATEMENT, "[ROE, 2024]")


def test_the_built_in_formulas_name_only_terms():
    glossary = built_in_glossary()
    formulas = [formula.answer for term in glossary.terms.values() for formula in term.formulas]
    names = {part.text for formula in formulas for part in walk(formula) if isinstance(part, Reference)}
    assert len(names) > 25
    assert [name for name in names if not glossary.get(name)] == []


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("[adjusted margin, 2024]", 25),
        ("[return on equity, 2024]", 25),
        ("[DSO, 2024]", 72),
        ("[Net income, 2024] if [back office, 2024] -= 20; [takings, 2024] += 5", 175),
    ],
)
def test_a_user_adds_terms_and_replaces_built_in_ones(report, program, expected):
    assert answer(program, report, glossary=OWN) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("measures:\n  x: [a] + [b]", "not valid YAML at line 2"),
        ("measures:\n  x: [a]", "must be in quotes"),
        ('measures:\n  x: "[a] +"', 'formula of "x" has a mistake'),
        ('measures:\n  x: "[a] if [b] = 1"', "must be an expression"),
        ('measures:\n  x: "[y]"\n  y: "[x] * 2"', "defined by itself"),
        ("synonyms:\n  revenue: [EBITDA]", "one thing of"),
        ("synonyms:\n  revenue: [12]", "must be text"),
        ("terms: {}", 'no section "terms"'),
        ("- x", 'has "measures"'),
    ],
)
def test_a_mistake_in_a_glossary_file_is_named(tmp_path, content, message):
    (path := tmp_path / "terms.yaml").write_text(content)
    with pytest.raises(ValueError, match=message):
        calculate(STATEMENT, "[x, 2024]", glossary=path)
