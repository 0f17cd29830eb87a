"""HTML tables: their layout, titles, units and numbers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import TableFile, parse_table

BREAK = '<p>41</p><hr style="page-break-after:always">'


def table(*rows):
    return "<table>" + "".join("<tr><td>" + row.replace("|", "<td>") for row in rows) + "</table>"


COSTS = table("|2024|2023", "Rent|$310|$290", "Fuel|44|41", "Total|354|331")


def tables(page):
    return TableFile(page.encode(), "page.htm").tables()


def choose(page, wanted=None):
    return parse_table(page.encode(), "page.htm", table=wanted)


def scales(raw):
    return {fact.scale for fact in read_source(raw).document.cells}


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("100<div>5</div>", "100 5"),
        ("100<br>500", "100 / 500"),
        ("1<div style='display:inline'>2</div>0", "120"),
        ("100<span hidden>5</span>", "100"),
        ("100<span style='VISIBILITY: hidden'>5</span>", "100"),
        ("<b style='visibility:hidden'>9<i style='visibility:visible'>100</i>9</b>", "100"),
        ("100<span style='position:relative;font-size:6pt;top:-3pt'>1</span>", "100 (1)"),
        ("100<span style='vertical-align:super'>1,2</span>", "100"),
        ("100&#8203;", "100"),
        ("<font>" * 1500 + "100<b></b><b></b>", "100"),
    ],
    ids=lambda value: value[:40],
)
def test_a_cell_has_the_text_that_a_browser_shows(cell, text):
    assert tables(table(f"Rent|{cell}"))[0].texts() == [["Rent", text]]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tbody><tr><td rowspan=0>A<td>1<tr><td>2<tr><td>3<tbody><tr><td>B<td>4", "A 1/A 2/A 3/B 4"),
        ("<thead><tr><td rowspan=3>A<td>X</thead><tbody><tr><td>B<td>4", "A X/B 4"),
        ("<tr><td>A<td hidden>9<td>1<tr hidden><td>C<td>9<tr><td>B<td>4", "A 1/B 4"),
        ("<tr><td>A<td style='visibility:hidden'>9<td>1", "A  1"),
        ("<tbody hidden><tr><td>C<td>9</tbody><tbody><tr><td>B<td>4", "B 4"),
        ("<tfoot><tr><td>T<td>4</tfoot><tbody><tr><td>B<td>4", "B 4/T 4"),
        ("<tr><td>a<td rowspan=2>A<td>1<tr><td>b<td>2", "a A 1/b A 2"),
        ("<tr><td rowspan=2>A<td rowspan=2>1<tr><tr><td>B<td>4", "A 1/ /B 4"),
    ],
)
def test_rows_are_laid_out_as_the_standard_has_it(rows, expected):
    assert "/".join(map(" ".join, tables(f"<table>{rows}</table>")[0].texts())) == expected


@pytest.mark.parametrize(
    ("above", "title"),
    [
        ("<p><b>STATEMENTS OF INCOME</b><p>ALDER WORKS, INC.<p>(In millions)<p>(Unaudited)", "STATEMENTS OF INCOME"),
        ("<p>Alder Works<br>Balance Sheets<br>ASSETS<br>As of June 30, 2024 and 2023", "Balance Sheets"),
        ("<p>Alder and subsidiaries balance sheets (in thousands)", "Balance sheets"),
        ("<h2>Leases</h2><p>Lease costs were as follows:", "Leases"),
        (
            "<h2>Leases</h2><p>We lease.<p>They rose. The following table shows lease costs (in millions):",
            "Lease costs",
        ),
        (f"<p>Lease costs were as follows:{BREAK}<p>Table of Contents<p>Alder Inc.", "Lease costs"),
        ("<table><tr><td>7.<td><b>Leases</b></table>", "7. Leases"),
    ],
)
def test_a_table_is_titled_by_the_text_above_it(above, title):
    (found,) = tables(f"<body>{above}</p>{COSTS}")
    assert (found.title, found.number) == (title, 1)
    assert title not in str(found.texts())


def test_a_running_head_is_no_title():
    pages = [f"{BREAK}<p><b>Financial Review</b></p><p>{name} were as follows:</p>{COSTS}" for name in "ABC"]
    assert [found.title for found in tables("".join(pages))] == ["A", "B", "C"]


@pytest.mark.parametrize(
    "above",
    [
        f"<p>Costs were as follows (in millions):</p>{BREAK}<p>Table of Contents</p><p>Alder Inc.</p><p>Part II</p>",
        "<table><tr><td>Costs<tr><td>(in millions)</table>",
        "Costs<br>(in millions)<br>",
        "<p>(in millions)</p>" + "<p>&#8203;</p>" * 5,
        "<p>Notes to Financial Statements</p><p>(In millions)</p><p>We rent.</p><p>We drive.</p>" + "<p>So.</p>" * 20,
        f"<p>Amounts in millions unless otherwise stated.</p>{BREAK}" + "<p>We rent.</p>" * 20,
    ],
)
def test_a_distant_unit_reaches_its_table_and_moves_no_row(above):
    (found,) = tables(f"<body>{above}{COSTS}")
    assert scales(found) == {"million"}
    assert found.texts()[:4] == tables(COSTS)[0].texts()


@pytest.mark.parametrize(
    "above",
    [
        "<p>We serve millions of customers.</p>",
        f"<p>(in millions)</p>{COSTS}<h2>Petty cash</h2>",
        "<p>Notes to Financial Statements</p><p>(In millions)</p><p>We rent.</p><h2>Item 11. Compensation</h2>"
        + "<p>So.</p>" * 4,
    ],
)
def test_a_unit_of_something_else_is_not_taken(above):
    assert scales(tables(f"<body>{above}{COSTS}")[-1]) == {""}


def test_units_on_two_lines_are_both_kept():
    (found,) = tables(f"<p>(Dollars in millions)</p><p>(Shares in thousands)</p>{COSTS}")
    assert found.texts()[0] == ["(Dollars in millions) (Shares in thousands)"]


def test_tables_under_one_introduction_share_its_unit_and_title():
    first, second = tables(f"<p>Costs were as follows (in millions):</p>{COSTS}{COSTS.replace('202', '201')}")
    assert (second.title, second.number, scales(second)) == (first.title, 2, {"million"})


def test_numbers_do_not_move():
    typed = "<pre>        2024\nTax       12\nFees      13</pre>"
    foot = table("Annual Report|7")
    page = typed + table("Just words") + COSTS.replace("<table", "<table hidden") + foot + table("|2024", "Pay|5")
    assert [found.texts()[-1:] for found in tables(page)] == [
        [],
        [["Annual Report", "7"]],
        [["Pay", "5"]],
        [["Fees", "13"]],
    ]
    with pytest.raises(ValueError, match=r"Table 1 of .* is hidden"):
        choose(page, 1)
    assert choose(typed + COSTS).number == 1


CONTENTS = table("|Page", "Statements of Earnings|41", "Balance Sheets|42", "Risk factors|44")


def test_a_title_wins_over_the_contents():
    page = f"{CONTENTS}<h2>Consolidated Statements of Earnings</h2>{COSTS}"
    assert choose(page, "statements of earnings").number == 2
    assert choose(page.replace("Page", ""), "statements of earnings").number == 2
    with pytest.raises(ValueError, match="only in a list of contents"):
        choose(page, "Balance Sheets")
    assert choose(page, 1).number == 1


def test_a_statement_wins_over_a_title_that_mentions_it():
    page = f"<p>Leases in the balance sheets were as follows:</p>{COSTS}<h2>Consolidated Balance Sheets</h2>{COSTS}"
    assert choose(page, "Balance Sheets").number == 2


def test_a_cell_of_data_wins_over_a_title():
    page = f"<h2>Stores</h2>{COSTS}<h2>Sites</h2>" + table("|2024", "Depots|5", "Stores|12")
    assert choose(page, "Stores").number == 2
    assert choose(page, "Sites").number == 2


def test_the_prose_comes_from_the_same_page():
    file = TableFile(f"<p>Rent rose by 7%<sup>1</sup> last year.</p>{COSTS}".encode(), "page.htm")
    assert len(file.tables()) == 1
    assert file.paragraphs() == ["Rent rose by 7% last year."]
    assert TableFile(b"Rent,5", "rent.csv").paragraphs() == []


def test_spans_are_bounded():
    wide = "<table><tr><td>Rent<td>5<td colspan=400000>x</table>"
    assert len(tables(wide)[0].rows[0]) == 1002
    with pytest.raises(ValueError, match="3,000,000 cells in all"):
        tables(wide * 200)


PIECES = [
    *("<table>", "</table>", "<tr>", "<td>", "<td rowspan=0>", "<td colspan=2 rowspan=2>", "<tbody>", "<caption>"),
    *(
        "<pre>",
        "<p>",
        "<b hidden>",
        "<sup>",
        "<hr>",
        "\n",
        "   ",
        "Total",
        "$",
        "5",
        "2024",
        "(in millions)",
        "(continued)",
    ),
    COSTS,
]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_page_has_its_tables_in_their_places(pieces):
    found = tables("".join(pieces))
    assert all(found[one.number - 1] is one for one in found)
