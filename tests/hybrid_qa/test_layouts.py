"""A table in another layout gives the figures of the plain one."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.hybrid_qa.document.cells import RawTable, number_cell, text_cell
from hf_l2i.hybrid_qa.document.question_numbers import read_question
from hf_l2i.hybrid_qa.document.sources import read_source


def read(text):
    """Rows are parted by " / ", and cells by bars."""
    return read_source([row.split("|") for row in text.split(" / ")])


def figures(text):
    source = read(text)
    assert source.warnings == ()
    return "; ".join(f"{fact.row_label}, {fact.column_label}: {fact.value}" for fact in source.document.cells)


@pytest.mark.parametrize(
    "header",
    [
        "Item|202401|202402",
        "Costs|20240131|20240229",
        "Item|01.2024|02.2024",
        "Item|12/31/24|12/31/23",
        "Item|31.12.2024|31.12.23",
        "Item|Dec-24|DEC 23",
        "Item|4Q24|1Q25",
        "Item|2024A|2025B",
        "Costs|2049|2050",
        "Item|2060|2075",
        "Item|1|2",
        "|30 days|60 days",
    ],
)
def test_a_header_of_periods_is_no_row_of_amounts(header):
    _, first, second = header.split("|")
    assert figures(f"{header} / Rent|410|398") == f"Rent, {first}: 410; Rent, {second}: 398"


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("Item|2024.0|2023.0", ("2024", "2023")),
        ("Year|0|1", ("Year 0", "Year 1")),
        ("|Actual|Budget / Item|2024|2025", ("Actual 2024", "Budget 2025")),
        ("|Actual|Budget / Department|2024|2024", ("Actual 2024", "Budget 2024")),
        ("|2024|2024 / Quarter|3|4", ("2024 Quarter 3", "2024 Quarter 4")),
        ("Unnamed: 0|2024|2024.1 / NaN|Plan|Actual", ("2024 Plan", "2024 Actual")),
        ("Budget|Unnamed: 1|Unnamed: 2 / NaN|NaN|NaN / Item|2024.0|2023", ("2024", "2023")),
    ],
)
def test_a_header_is_mended(table, columns):
    assert figures(f"{table} / Rent|410|398") == "Rent, {}: 410; Rent, {}: 398".format(*columns)


@pytest.mark.parametrize("header", ["Item|2024|2023", "Item|Actual|Budget", "|Q1|Q2"])
@pytest.mark.parametrize("row", ["1|2", "2075|2080", "2,075|2,076", "2000|2000", "202401|202402"])
def test_amounts_under_a_header_stay_amounts(header, row):
    values = [fact.text for fact in read(f"{header} / Rent|{row} / Fuel|5|7").document.cells]
    assert values == [*row.split("|"), "5", "7"]


def test_a_year_past_2049_dates_its_column():
    assert [fact.period for fact in read("|2050|2051 / Rent|2,075|2075").document.cells] == [2050, 2051]


def test_nan_is_an_empty_cell():
    table = "Unnamed: 0|Sales|Unnamed: 2|Unnamed: 3 / NaN|Region|NaN|Q1 / NaN|Home:|NaN|NaN / NaN|North|NaN|1520"
    assert figures(table) == "North, Q1: 1520"
    assert read(table).document.cells[0].section == "Home:"


@pytest.mark.parametrize(
    "table",
    [
        "Account|Code|Jan / Rent|6000|410 / Wages|6100|127",
        "Account|Jan|GL account / Rent|410|6000 / Wages|127|6100",
        "Account|Acct #|Jan / Rent|60.10|410 / Wages|61.20|127",
        "Konto|Name|Jan / 6000|Rent|410 / 6100|Wages|127",
    ],
)
def test_account_codes_are_no_figures(table):
    assert figures(table) == "Rent, Jan: 410; Wages, Jan: 127"


def test_a_count_is_no_code():
    assert figures("Item|Number|Ledger / Desks|120|4100 / Lamps|300|950").count(":") == 4


@pytest.mark.parametrize(
    "table",
    [
        "Account|Month|Amount / Rent|Jan 2024|1 / Rent|Feb 2024|2 / Fuel|Jan 2024|3 / Fuel|Feb 2024|4",
        "Period|Amount|Account / Jan 2024|1|Rent / Jan 2024|3|Fuel / Feb 2024|2|Rent / Feb 2024|4|Fuel",
        "Year|Month|Code|Account|Sum / 2024|1|60|Rent|1 / 2024|2|60|Rent|2 / 2024|1|61|Fuel|3 / 2024|2|61|Fuel|4",
    ],
)
def test_long_format_becomes_accounts_by_period(table):
    assert figures(table) == "Rent, Jan 2024: 1; Rent, Feb 2024: 2; Fuel, Jan 2024: 3; Fuel, Feb 2024: 4"


def test_long_format_keeps_each_measure():
    table = "Account|Year|Plan|Actual / Rent|2023|1|2 / Rent|2024|3|4 / Fuel|2023|5|6 / Fuel|2024|7|8"
    assert figures(table).startswith("Rent, 2023 Plan: 1; Rent, 2023 Actual: 2; Rent, 2024 Plan: 3;")


@pytest.mark.parametrize(
    "table",
    [
        "Name|Date|Amount / Alder|2024-01-05|1 / Birch|2024-01-05|2 / Alder|2024-01-09|3 / Birch|2024-01-09|4",
        "Name|Month|Amount / Alder|Jan|1 / Birch|Jan|2 / Cedar|Feb|3 / Elm|Feb|4",
        "Name|Month|Amount / Alder|Jan|1 / Alder|Jan|2 / Birch|Feb|3 / Birch|Jan|4 / Alder|Feb|5",
        "Name|Count|Owner|Amount / Alder|1|Sales|2 / Birch|3|Legal|4",
    ],
)
def test_a_list_of_records_stays_as_it_is(table):
    assert len(read(table).document.grid) == table.count(" / ") + 1


@pytest.mark.parametrize(
    "table",
    [
        "Income|2024||Costs|2024 / Sales|90||Rent|10 / Fees|80||Fuel|20",
        "Income|2024|Costs|2024 / Sales|90|Rent|10 / Fees|80|Fuel|20",
        "Income|2024||Costs|2024 / |||| / Sales|90||Rent|10 / Fees|80||Fuel|20",
    ],
)
def test_tables_side_by_side_are_read_one_after_the_other(table):
    assert figures(table) == "Sales, 2024: 90; Fees, 2024: 80; Rent, 2024: 10; Fuel, 2024: 20"


def test_tables_side_by_side_keep_their_titles_and_units():
    cells = read("North ($m)|2024||South ($k)|2023 / Rent|1||Rent|3 / Fuel|2||Fuel|4").document.cells
    assert [(fact.section[:5], fact.period, fact.scale) for fact in cells[1:3]] == [
        ("North", 2024, "million"),
        ("South", 2023, "thousand"),
    ]


def test_a_table_of_cases_beside_the_inputs_is_read_apart():
    cells = read("Salary|600||Rate|Years / Rent|50||5%|40 / Fuel|9||10%|35").document.cells
    assert [fact.place for fact in cells] == ["Salary", "Rent", "Fuel", "5%, Years", "10%, Years"]


def test_labels_above_a_numbered_schedule_are_kept():
    inputs = "Case|Rate|Share / Low|3%|35% / Mid|5%|25% / High|6%|15%"
    schedule = " / ".join(f"{n}|1|2|Normal" for n in range(1, 6))
    assert (
        read(f"{inputs.replace('Share', 'Share|')} /  / Time|Pay|Saved|State / {schedule}").document.cells[0].row_label
        == "Low"
    )


def test_inputs_above_a_table_are_figures():
    table = "Inputs / Salary|$60,000 / Interest|5% /  / Item|2024|2023 / Rent|410|398"
    assert figures(table) == "Salary, : 60000; Interest, : 5; Rent, 2024: 410; Rent, 2023: 398"


@pytest.mark.parametrize(
    ("cells", "value", "scale"),
    [
        ("1.2E+06|5", 1200000, ""),
        ("1,2E+06|5", 1200000, ""),
        ('="410"|5', 410, ""),
        ("500 CR|20 DR", -500, ""),
        ("₹500 Cr|₹20 Dr", -500, ""),
        ("$500 Cr|$20", -500, ""),
        ("₹1,500 Cr|₹20 Cr", 1500, "crore"),
        ("1,5 Mio. €|2,5 Mio. €", 1.5, "million"),
        ("12,5 bps|1,5", 0.125, "percent"),
        ("2.875%|5", 2.875, "percent"),
    ],
)
def test_a_number_as_programs_and_ledgers_write_it(cells, value, scale):
    source = read(f"|2024|2023 / Rent|{cells}")
    assert (source.document.cells[0].value, source.document.cells[0].scale, source.warnings) == (value, scale, ())


def test_a_credit_with_no_debit_beside_it_is_pointed_out():
    source = read("|2024 / Rent|410 / Refund|500 CR")
    assert source.document.cells[1].value == -500
    assert "crore" in source.warnings[0]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("|2024|2023 / Fees|1,415|1,290 / Rent|640 585|", "two numbers in one cell"),
        ("|2024|2023 / Fees|1.415,5|1.290 / Rent|640 585|", "two numbers in one cell"),
        ("|2024|2023|Comment / Fees|927|864| / Rent|1|410|398", 'under "Comment"'),
        ("|2024|Who / Fees|927|Sales / Rent|1|410", 'under "Who"'),
        ("|2024 / Fees|927 / Rent|500 Cr", "a credit or crore"),
    ],
)
def test_a_doubtful_number_is_left_out_with_its_cause(table, cause):
    source = read(table)
    assert {fact.row_label for fact in source.document.cells} == {"Fees"}
    assert cause in source.warnings[0]


def test_a_first_row_that_is_left_out_is_no_header():
    cells = read("|2024|2023|Comment / Rent|1|410|398 / Fees|927|864|").document.cells
    assert [fact.place for fact in cells] == ["Fees, 2024", "Fees, 2023"]


def test_a_sparse_column_of_amounts_is_no_spill():
    assert figures("|2024|2023|Adjustment / Fees|927|864| / Rent|1|410|398").endswith("Rent, Adjustment: 398")


def test_a_stray_reference_does_not_put_the_notation_in_doubt():
    cells = read("|Level|2024 / Deposits|2|6,652 / Bonds|2,3|3,504").document.cells
    assert [fact.value for fact in cells] == [2, 6652, 3504]


def test_a_number_joined_to_its_currency_is_not_in_doubt():
    rows = [list(map(text_cell, ["", "2024", ""])), [text_cell("Price"), text_cell("$"), number_cell(Decimal("1.125"))]]
    assert read_source(RawTable(rows)).document.cells[0].value == Decimal("1.125")


def test_a_question_s_number_must_suit_its_row():
    source = read("(in thousands)|2024|2023 / Wages|3.000,0|2.750,5 / Postage|3,1|2,5")
    for question in ("What if wages were 3,200 thousand?", "What if postage were 3.200?"):
        with pytest.raises(ValueError, match="write 3200 for the one reading, or 3,2000 for the other"):
            read_question(question, source)
    for question, number in [("postage were 3,200", "3.200"), ("wages were 3,200 million", "3.200 million")]:
        rewritten, (warning,) = read_question(f"What if {question}?", source)
        assert rewritten.endswith(f" {number}?")
        assert "decimal commas" in warning


CELLS = "||Rent|Fuel|Total|Year|Code|Comment|Jan|Feb|2024|2023.0|2075|202401|1|2|410|1,410|5 CR|$|)|NaN|Costs:"


@given(st.lists(st.lists(st.sampled_from(CELLS.split("|")), min_size=5, max_size=5), min_size=1, max_size=7))
def test_any_layout_is_read_or_refused(rows):
    try:
        document = read_source(rows).document
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert all(document.grid[fact.row_index][fact.column] == fact.text for fact in document.cells)
