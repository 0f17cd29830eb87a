from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.hybrid_qa.document.cells import text_cell
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import table_facts
from hf_l2i.hybrid_qa.document.periods import Match, Period, find_periods, fiscal_year_end, match_period, parse_period
from hf_l2i.hybrid_qa.document.tables import read_structure
from hf_l2i.hybrid_qa.document.tags import Tag

LABELS = {
    "2024": ["2024", "2024.0", "CY24", "full year 2024"],
    "2071": ["2071"],
    "FY2024": ["FY24", "fiscal 2024", "Fiscal Year 2024", "FY'24", "2023/24", "2023-24", "2023/2024", "FY23/24"],
    "FY2026E": ["FY2026E", "fy26e"],
    "Q4 2024": ["4Q24", "Q4 2024", "Q4'24", "2024Q4", "2024 Q4", "Q4-24", "the fourth quarter of 2024", "Q4 24"],
    "Q2 FY2025": ["Q2 FY25", "Q2FY25", "FY25 Q2", "FY25Q2", "second quarter of fiscal 2025"],
    "Q1": ["Q1", "first quarter", "Qtr 1"],
    "H1 2024": ["H1 2024", "1H24", "first half of 2024"],
    "Dec 2024": ["Dec-24", "Dec 24", "December 2024", "Dec. 2024", "202412", "2024-12", "12/2024", "Dec '24"],
    "Mar": ["March", "mar"],
    "Dec 31, 2024": ["31.12.2024", "12/31/24", "31/12/2024", "2024-12-31", "31 December 2024", "31-Dec-24"],
    "Jun 30, 2025": ["June 30, 2025", "as of Jun. 30, 2025", "30th June 2025"],
    "6 months 2025": ["six months 2025", "6M25", "first six months of 2025"],
    "9 months ended Mar 31, 2025": ["Nine Months Ended March 31, 2025"],
    "13 weeks ended May 3, 2025": ["thirteen weeks ended May 3, 2025"],
    "Year ended Jun 30, 2024": ["For the fiscal year ended June 30, 2024", "12 months ended 30 June 2024"],
    "Year 2": ["Year 2", "Y2"],
    "Month 14": ["month 14"],
    "YTD Jun 2025": ["June 2025 YTD"],
    "End of 2024": ["year-end 2024"],
}


@pytest.mark.parametrize(("text", "label"), [(text, label) for label, texts in LABELS.items() for text in texts])
def test_a_text_names_a_period_and_its_label_names_it_again(text, label):
    period = parse_period(text)
    assert period.label == label
    assert parse_period(label) == period


@pytest.mark.parametrize(
    "text", ["Total", "2024 Budget", "2024 vs 2023", "Q5", "120", "Margin", "as of", "H3 2024", ""]
)
def test_other_texts_name_none(text):
    assert parse_period(text) is None


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("What was rent in the first quarter of 2024?", {"first quarter of 2024": "Q1 2024"}),
        ("What if sales in March were 2000?", {"March": "Mar"}),
        ("May I see what costs may be if prices march on in may?", {"may": "May"}),
        ("Sales from February to June 2024", {"February": "Feb 2024", "June 2024": "Jun 2024"}),
        ("Sales from November to March 2024", {"November": "Nov", "March 2024": "Mar 2024"}),
        ("If Q1 2,050 rose by $2024 or 20.24%", {"Q1": "Q1"}),
        ("The change from 2023 to 2024", {"2023": "2023", "2024": "2024"}),
        ("Cash at June 30, 2025 and 2024", {"June 30, 2025": "Jun 30, 2025", "2024": "Jun 30, 2024"}),
        ("Rent for the year, if paid for six months", {}),
        ("What was revenue in year 2?", {"year 2": "Year 2"}),
        ("What if rent were 500 in June 20% of the time?", {"June": "Jun"}),
    ],
)
def test_a_question_mentions_periods(question, found):
    assert {question[m.start : m.end]: m.period.label for m in find_periods(question)} == found


@pytest.mark.parametrize(
    ("wanted", "found", "year_end", "match"),
    [
        ("2024", "year ended June 30, 2024", None, "EXACT"),
        ("2024", "FY24", None, "EXACT"),
        ("2025", "2024/25", None, "EXACT"),
        ("2022", "52 weeks ended January 1, 2023", None, "EXACT"),
        ("2023", "52 weeks ended January 1, 2023", None, "LOOSE"),
        ("2024", "December 31, 2024", None, "LOOSE"),
        ("2024", "Q3 2024", None, "LOOSE"),
        ("2024", "YTD 2024", None, "LOOSE"),
        ("2024", "2023", None, "NONE"),
        ("2024", "March", None, "NONE"),
        ("2026", "FY2026E", None, "EXACT"),
        ("2026A", "2026E", None, "NONE"),
        ("Q1 2024", "2024", None, "NONE"),
        ("Q4 2024", "year ended December 31, 2024", 12, "NONE"),
        ("December 2024", "year ended December 31, 2024", 12, "NONE"),
        ("March", "2024", None, "NONE"),
        ("March", "Mar-24", None, "LOOSE"),
        ("Dec 2024", "31.12.2024", None, "LOOSE"),
        ("Q2", "Q2", None, "EXACT"),
        ("Q2", "Q3", None, "NONE"),
        ("Year 2", "Year 2", None, "EXACT"),
        ("Q2 2025", "three months ended June 30, 2025", 12, "EXACT"),
        ("Q2 2025", "three months ended June 30, 2025", None, "LOOSE"),
        ("Q2 2025", "six months ended June 30, 2025", 12, "NONE"),
        ("Q2 2025", "June 30, 2025", 12, "LOOSE"),
        ("H1 2025", "six months ended June 30, 2025", None, "EXACT"),
        ("six months 2025", "six months ended June 30, 2025", None, "EXACT"),
        ("six months 2025", "three months ended June 30, 2025", None, "NONE"),
        ("June 30, 2025", "six months ended June 30, 2025", None, "LOOSE"),
        ("June 30, 2025", "December 31, 2025", None, "NONE"),
        ("June 30, 2025", "Q2 2025", None, "LOOSE"),
        ("Q3 FY25", "three months ended March 31, 2025", 6, "EXACT"),
        ("Q3 2025", "three months ended March 31, 2025", 6, "LOOSE"),
        ("Q1 2025", "three months ended March 31, 2025", 6, "LOOSE"),
        ("Q1 FY25", "three months ended March 31, 2025", 6, "NONE"),
        ("Q1 FY25", "three months ended September 30, 2024", 6, "EXACT"),
    ],
)
def test_how_well_a_period_matches(wanted, found, year_end, match):
    assert match_period(parse_period(wanted), parse_period(found), year_end) == Match[match]


def test_months_to_date_show_when_the_year_ends():
    periods = map(parse_period, ["three months ended March 31, 2025", "nine months ended March 31, 2025"])
    assert fiscal_year_end(periods) == 6


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ([["", "01/02/24", "01/03/24"]], ["Feb 1, 2024", "Mar 1, 2024"]),
        ([["", "06/01/24", "12/31/24"]], ["Jun 1, 2024", "Dec 31, 2024"]),
        ([["", "2011-12", "2012-01"]], ["Dec 2011", "Jan 2012"]),
        ([["", "2011-12", "2012-13"]], ["FY2012", "FY2013"]),
        ([["", "Jan 6", "Jan 13"]], ["Jan 6", "Jan 13"]),
        ([["Years ended June 30", "2025", "2024"]], ["Year ended Jun 30, 2025", "Year ended Jun 30, 2024"]),
        ([["Budget 2025"], ["", "Jan", "Feb"]], ["Jan 2025", "Feb 2025"]),
        ([["Year ended June 30, 2025"], ["", "Jul", "Jun"]], ["Jul FY2025", "Jun FY2025"]),
        ([["", "Fiscal 2024", "Fiscal 2024"], ["", "First quarter", "Total"]], ["Q1 FY2024", "FY2024"]),
        ([["Year ended December 31", "2024", "2024 vs 2023"]], ["Year ended Dec 31, 2024", None]),
        ([["", "Within 12 months", "Due 2030"]], [None, None]),
        (
            [["", "Three months ended", "Six months ended"], ["", "June 30, 2025", "June 30, 2025"]],
            ["3 months ended Jun 30, 2025", "6 months ended Jun 30, 2025"],
        ),
    ],
)
def test_a_column_is_dated_by_its_whole_header(header, labels):
    cells = Document([*header, ["Sales", "5", "7"]]).cells
    assert [fact.dates and fact.dates.label for fact in cells] == labels


def test_a_column_that_is_repeated_after_each_year_has_that_year():
    cells = Document([["", "2024", "% of sales", "2023", "% of sales"], ["Rent", "5", "2%", "7", "3%"]]).cells
    assert [fact.dates.year for fact in cells] == [2024, 2024, 2023, 2023]


def test_new_forms_give_a_year_too():
    assert [fact.period for fact in Document([["", "Dec-23", "4Q24"], ["Rent", "5", "7"]]).cells] == [2023, 2024]


def test_a_row_is_dated_where_its_column_is_not():
    cells = Document([["", "Cost"], ["At 1 July 2023", "5"], ["Additions", "2"]]).cells
    assert [fact.dates for fact in cells] == [Period(0, 2023, 7, 1), None]


def test_the_rows_between_two_balances_span_their_dates():
    rows = [["", "Equity"], ["Balance at March 31, 2025", "5"], ["Profit", "2"], ["Balance at June 30, 2025", "7"]]
    assert Document(rows).cells[1].dates == Period(3, 2025, 6, 30)


def test_a_title_gives_the_unit_and_the_period_and_a_number_starts_the_id():
    table = read_structure([list(map(text_cell, row)) for row in (["", "2024"], ["Sales", "5"])])
    [fact] = table_facts(table, "", 12, "Results for the years ended March 31, 2024 and 2023 (in millions)")
    assert (fact.id, fact.table, fact.scale, fact.dates) == ("t12r1c1", 12, "million", Period(12, 2024, 3, 31))


def test_a_tag_dates_a_cell_under_the_name_that_the_table_gives():
    def row(label, start, end):
        return [text_cell(label), text_cell("5")._replace(tag=Tag("x", Decimal(5), 0, "USD", start, end))]

    header = [text_cell(""), text_cell("2024")]
    rows = [row("Sales", date(2024, 2, 4), date(2025, 2, 1)), row("Opening cash", None, date(2023, 2, 3))]
    sales, opening = table_facts(read_structure([header, *rows]))
    assert sales.dates == Period(12, 2025, 2, 1, fiscal_year=2024)
    assert opening.dates == Period(12, 2024)


WORDS = ["Q1", "FY24", "2024", "may", "Feb", "31", "ended", "year", "0", "six months", "1/2/24", "-", "YTD", "as of"]


@given(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join))
def test_any_mention_has_a_label_and_matches_itself(text):
    for period, start, end in find_periods(text):
        assert 0 <= start < end <= len(text)
        assert period.label
        assert match_period(period, period) == Match.EXACT
