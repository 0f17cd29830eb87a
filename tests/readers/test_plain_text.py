"""Fixed-width tables, and Markdown as people save it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import TableFile, parse_table

STATEMENT = """
                      ALDER WORKS, INC.
                  STATEMENTS OF OPERATIONS
                       (in thousands)

                                  Year Ended June 30,
                                 ---------------------
                                    2008        2007
                                 ---------   ---------
Revenues:
  Net sales ...................  $  14,220   $  12,875
  Interest on deposits and
    other income                        --         (12)
Rent                                  2000        2010
Fees                                                 7
                                 ---------   ---------
                                 $  16,220   $  14,880
                                 =========   =========

The accompanying notes are an integral part of these  statements for 2008.
"""
ROWS = [
    ["", "Year Ended June 30,", "Year Ended June 30,"],
    ["", "2008", "2007"],
    ["Revenues:", "", ""],
    ["Net sales", "$ 14,220", "$ 12,875"],
    ["Interest on deposits and other income", "--", "(12)"],
    ["Rent", "2000", "2010"],
    ["Fees", "", "7"],
    ["", "$ 16,220", "$ 14,880"],
]
FILES = {
    "text": STATEMENT,
    "CRLF": STATEMENT.replace("\n", "\r\n"),
    "pre": f"<html><body><pre>{STATEMENT.replace('Net sales', '<b>Net sales</b>')}</pre>",
    "filing": "<DOCUMENT>\n<TEXT>\n<TABLE>\n<CAPTION>"
    + STATEMENT.replace("Revenues:", "<S>                              <C>         <C>\nRevenues:")
    + "</TABLE>",
}


def texts(content):
    return parse_table(content.encode(), "file").texts()


@pytest.mark.parametrize("name", FILES)
def test_a_fixed_width_statement(name):
    table = parse_table(FILES[name].encode(), "file")
    assert table.texts()[:-1] == ROWS
    assert table.title == "STATEMENTS OF OPERATIONS"
    fact = read_source(table).document.cells[0]
    assert (fact.period, fact.value, fact.scale) == (2008, 14220, "thousand")


def test_headings_span_the_columns_that_they_are_centred_over():
    content = """
                   Three months         Six months
Item               2024     2023      2024      2023
Sales            11,200   10,100 $122,300 $120,400
Rent                310      290       620       580
"""
    assert texts(content) == [
        ["", "Three months", "Three months", "Six months", "Six months"],
        ["Item", "2024", "2023", "2024", "2023"],
        ["Sales", "11,200", "10,100", "$122,300", "$120,400"],
        ["Rent", "310", "290", "620", "580"],
    ]


def test_a_printed_data_frame():
    assert texts("        2024  2023\nRent     310   290\nFuel      44    41\n")[1:] == [
        ["Rent", "310", "290"],
        ["Fuel", "44", "41"],
    ]


@pytest.mark.parametrize("mark", ",;|\t")
def test_a_padded_delimited_file_is_not_fixed_width(mark):
    content = "Item,     2024,   2023\nRent,      310,    290\nFuel,       44,     41\n".replace(",", mark)
    assert TableFile(content.encode(), "file").text_format == "delimited"


@given(
    st.lists(st.sampled_from(["  ", " ", "\n", "Rent", "5", "2024", "$", "-----", "...", "(", "\f", "\t"]), max_size=50)
)
def test_any_preformatted_text_gives_even_rows(pieces):
    for table in TableFile(f"<pre>{''.join(pieces)}</pre>".encode(), "page.htm").tables():
        assert len(set(map(len, table.rows))) == 1


@pytest.mark.parametrize(
    "content",
    [
        "| | 2024 |\n|\t---\t|\t--:\t|\n| Rent | 5 |",
        "| | 2024 |\r|---|---|\r| Rent | 5 |\r",
        "| | 2024 |\n|---|---|\n| Rent | 5 |" + "\n" * 600_000,
        " " * 30_000 + "|\n\n| | 2024 |\n|---|---|\n| Rent | 5 |",
    ],
    ids=["tabs", "CR", "blank lines", "long line"],
)
def test_markdown(content):
    assert texts(content) == [["", "2024"], ["Rent", "5"]]


def test_too_many_lines_are_refused():
    with pytest.raises(ValueError, match="500,000 lines"):
        texts("|a|\n|-|\n" + "x\n" * 500_000)
