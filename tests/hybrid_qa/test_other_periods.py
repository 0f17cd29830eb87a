"""A period that a table lacks is never answered from another."""

import pytest

from hf_l2i import calculate, read_document
from hf_l2i.hybrid_qa.answering.period_checks import period_warnings, wrong_period
from hf_l2i.hybrid_qa.answering.ranking import Question
from hf_l2i.hybrid_qa.calculator.outcomes import Outcome
from hf_l2i.hybrid_qa.document.documents import Document

HALF = ["Three months ended June 30, 2024", "Six months ended June 30, 2024"]
QUARTERS = ["Q1 2024", "Q2 2024", "Q3 2024", "Q4 2024"]
MONTH_ENDS = ["31/01/2024", "29/02/2024", "31/03/2024"]
RETAIL = ["Year ended February 1, 2025 (Fiscal 2024)", "Year ended February 3, 2024 (Fiscal 2023)"]


def table(headers, label="Fees"):
    return [["", *headers], [label, *(str(11 + n) for n in range(len(headers)))]]


def html(rows):
    return "<table>" + "".join(f"<tr>{''.join(f'<td>{text}</td>' for text in row)}</tr>" for row in rows) + "</table>"


def page(tmp_path, *blocks):
    path = tmp_path / "report.html"
    path.write_text("".join(f"<p>{block}</p>" if isinstance(block, str) else html(block) for block in blocks))
    return read_document(path)


@pytest.mark.parametrize(
    ("headers", "period"),
    [
        *(
            ([header], "2024")
            for header in [
                "3 mos. ended 6/30/24",
                "YTD Jun 2024",
                "H1 2024",
                "9M 2024",
                "LTM Jun 2024",
                "01.01.-31.03.2024",
                "1-6/2024",
                "2024 Week 5",
                "P03 2024",
                "2024 07",
                "Mai 2024",
            ]
        ),
        (HALF[1:], "2024"),
        (["Nine months ended September 30, 2024"], "2024"),
        (["Nine months ended September 30, 2024"], "FY2024"),
        (["2024", "2023"], "YTD May 2024"),
        (["2024", "2023"], "June 30, 2024"),
        (MONTH_ENDS, "Q1 2024"),
        (["3/31/24", "12/31/23", "9/30/23"], "2024"),
    ],
)
def test_another_span_is_refused(headers, period):
    with pytest.raises(ValueError, match="has no column"):
        calculate(table(headers), f"[Fees, {period}]")


@pytest.mark.parametrize(
    ("header", "period"),
    [
        ("Jan-Mar 2024", "Q1 2024"),
        ("01.01.-31.03.2024", "Q1 2024"),
        ("3 mos. ended 6/30/24", "Q2 2024"),
        ("1 Jan - 30 Jun 2024", "H1 2024"),
        ("January 1 - June 30, 2024", "H1 2024"),
        ("1-6/2024", "H1 2024"),
        ("HY24", "H1 2024"),
        ("Half year 2024", "H1 2024"),
        ("Jan-Dec 2024", "2024"),
        ("YTD Dec 2024", "2024"),
        ("2024 IFRS 16", "FY24"),
        ("2024 (1)", "FY24"),
        ("2024", "December 31, 2024"),
    ],
)
def test_the_same_span_is_found(header, period):
    assert calculate(table([header]), f"[Fees, {period}]")["answer"] == 11


def test_a_balance_under_month_ends_is_that_at_the_end():
    assert calculate(table(MONTH_ENDS, "Cash"), "[Cash, Q1 2024]")["answer"] == 13


@pytest.mark.parametrize(
    "header",
    [
        [["", *["2024"] * 4], ["", "First", "Second", "Third", "Fourth"]],
        [["", "First", "Second", "Third", "Fourth"], ["", *["Quarter"] * 4], ["", *["2024"] * 4]],
    ],
)
def test_ordinals_count_quarters(header):
    assert calculate([*header, ["Fees", "11", "12", "13", "14"]], "[Fees, Q2 2024]")["answer"] == 12


def test_a_line_above_a_table_dates_its_years(tmp_path):
    line = "For the Three Months Ended March 31, 2025 and 2024"
    document = page(tmp_path, "STATEMENTS OF INCOME", line, "(In thousands)", table(["2025", "2024"]))
    assert calculate(document, "[Fees, Q1 2024]")["answer"] == 12
    assert "3 months ended Mar 31, 2024, which is not a whole" in calculate(document, "[Fees, 2024]")["warnings"][0]
    with pytest.raises(ValueError, match="has no column"):
        calculate(document, "[Fees, FY2024]")


def test_the_year_ends_on_the_same_date_in_every_table(tmp_path):
    years = ["2025", "2024"]
    document = page(tmp_path, "Income", "Years ended 31 March", table(years), "Staff", table(years, "Wages"))
    assert calculate(document, "[Wages, March 31, 2024]")["answer"] == 12
    with pytest.raises(ValueError, match="has no column"):
        calculate(document, "[Wages, December 31, 2024]")


@pytest.mark.parametrize(
    ("prose", "is_named", "answer", "is_warned"),
    [
        ("We sell hats.", True, 11, False),
        ("Fiscal 2024 ended on February 1, 2025.", False, 11, False),
        ("Fiscal 2025 refers to the fiscal year ending February 1, 2025.", False, 12, False),
        ("We sell hats.", False, 12, True),
    ],
)
@pytest.mark.parametrize("year", ["fiscal 2024", "2024"])
def test_a_year_has_the_name_that_the_document_gives(tmp_path, prose, is_named, answer, is_warned, year):
    headers = RETAIL if is_named else [header.partition(" (")[0] for header in RETAIL]
    balances = table(["February 1, 2025", "February 3, 2024"], "Hats")
    found = calculate(page(tmp_path, prose, "Income", table(headers), "Stock", balances), f"[Hats, {year}]")
    assert found["answer"] == answer
    assert any("Feb 3, 2024" in warning for warning in found["warnings"]) == is_warned


@pytest.mark.parametrize(
    ("rows", "question", "columns", "verdict"),
    [
        (table(HALF), "What were fees in 2024?", [1], "declined"),
        (table(HALF), "What were fees in 2024?", [0, 1], "declined"),
        (table(HALF[1:]), "What were fees in 2024?", [0], "warned"),
        (table(HALF[1:]), "What were fees in fiscal 2024?", [0], "declined"),
        (table(HALF[1:]), "What were annual fees in 2024?", [0], "declined"),
        (table(HALF), "What were fees in the six months of 2024?", [1], "answered"),
        (table(HALF, "Cash at end of period"), "What was cash in 2024?", [1], "answered"),
        (table(QUARTERS), "Which quarter of 2024 had the highest fees?", [3], "answered"),
        (table(QUARTERS), "What were total fees for 2024?", [0, 1, 2, 3], "answered"),
        (table(QUARTERS), "What were total fees for 2024?", [0, 1], "warned"),
        (table(MONTH_ENDS), "What were fees in 2024?", [2], "declined"),
        (table(["P03 2024", "P04 2024"]), "What were fees in P03 2024?", [0], "answered"),
        (table(["P03 2024", "P04 2024"]), "What were fees in fiscal 2024?", [0], "declined"),
        (table(["2024", "2023"]), "What were fees at June 30, 2024?", [0], "warned"),
        (table(RETAIL), "What were fees in fiscal 2024?", [0], "answered"),
        (table(RETAIL), "What were fees in fiscal 2024?", [1], "declined"),
        (table(RETAIL), "What were fees in 2024?", [1], "warned"),
    ],
)
def test_a_question_about_a_year_is_checked_against_the_cells_that_were_read(rows, question, columns, verdict):
    document = Document(rows)
    cells = tuple(document.cells[column] for column in columns)
    reading = Question(question, document), Outcome(cells[0].value, "", (), cells, ()), set(cells)
    assert verdict == ("declined" if wrong_period(*reading) else "warned" if period_warnings(*reading) else "answered")
