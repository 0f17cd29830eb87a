"""Tables that a page break has split."""

import pytest

from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import TableFile, parse_table

HEADER = "|2024|2023"
FIRST = [HEADER, "Salaries|4,210|3,980", "Rent|615|590"]
REST = ["Travel|233|198", "Total costs|5,058|4,768"]
OTHER = ["Travel|233|198", "Post|12|11", "Total|245|209"]
CLOSED = [*FIRST, "Total staff and rent|4,825|4,570"]
BREAK = "<break>"


def markdown(*blocks):
    def written(block):
        if isinstance(block, str):
            return "---" if block == BREAK else block
        return "\n".join(f"|{row}|" for row in [block[0], "|".join("-" * (block[0].count("|") + 1)), *block[1:]])

    return "\n\n".join(map(written, blocks))


def html(*blocks):
    def written(place, block):
        if isinstance(block, str):
            heading = f"<h2>{block[3:]}</h2>" if block.startswith("##") else f"<p>{block}</p>"
            return '<div style="page-break-before:always"></div>' if block == BREAK else heading
        # Each part has its own number of empty columns.
        return "<table>" + "".join("<tr><td>" + row.replace("|", "<td>" * (place + 1)) for row in block) + "</table>"

    return "<html>" + "".join(written(*pair) for pair in enumerate(blocks))


def fixed_width(*blocks):
    def written(block):
        if isinstance(block, str):
            return "\f" if block == BREAK else block.upper()[3:] if block.startswith("##") else block
        rows = (row.split("|") for row in block)
        return "\n".join(label.ljust(30) + "".join(cell.rjust(12) for cell in cells) for label, *cells in rows)

    return "\n\n".join(map(written, blocks))


def facts(raw):
    return [(fact.row_label, fact.period, fact.value, fact.scale) for fact in read_source(raw).document.cells]


@pytest.mark.parametrize("write", [markdown, html, fixed_width])
@pytest.mark.parametrize("first", [FIRST, CLOSED], ids=["open", "subtotal"])
@pytest.mark.parametrize("header", [[], [HEADER]], ids=["no header", "header"])
@pytest.mark.parametrize(
    "between",
    [
        ["Alder Works annual report, page 14"],
        ["- 14 -", BREAK, "Alder Works Ltd"],
        [BREAK],
        ["12", "Alder results"],
        ["See accompanying notes.", "F-4", BREAK, "## Costs (continued)", "(in thousands)"],
    ],
    ids=["foot", "head", "break", "plain head", "title"],
)
def test_a_split_table_is_the_whole_one(write, first, header, between):
    top = ["## Costs", "(in thousands)"]
    content = write(*top, first, *between, header + REST).encode()
    whole = parse_table(write(*top, first + REST).encode(), "file")
    tables = TableFile(content, "file").tables()
    assert len(tables) == 2
    assert tables[0] is tables[1]
    assert (tables[0].number, tables[0].title.title()) == (1, "Costs")
    for wanted in (None, 2, "Travel"):
        assert facts(parse_table(content, "file", table=wanted)) == facts(whole)
    assert facts(whole)[-1] == ("Total costs", 2023, 4768, "thousand")


@pytest.mark.parametrize("write", [markdown, html, fixed_width])
@pytest.mark.parametrize(
    "blocks",
    [
        [FIRST, [HEADER, *OTHER]],
        [FIRST, BREAK, "## Other costs", [HEADER, *OTHER]],
        [FIRST, BREAK, "## Other costs", OTHER],
        [FIRST, BREAK, "Other costs", [HEADER, *OTHER]],
        [FIRST, BREAK, "Other costs were as follows:", OTHER],
        [FIRST, BREAK, ["|2022|2021", *OTHER]],
        [FIRST, BREAK, "(in millions)", [HEADER, *OTHER]],
        [FIRST, BREAK, FIRST],
        [FIRST, BREAK, ["Travel|1|2|3", "Post|4|5|6"]],
        [CLOSED, BREAK, [HEADER, "Cash|10|20", "Total assets|10|20"]],
        [FIRST, BREAK, ["Headcount|2024|2023", "Sales|12|11"]],
    ],
    ids=["no break", "heading", "no header", "plain", "prose", "years", "unit", "labels", "width", "total", "corner"],
)
def test_two_tables_stay_two(write, blocks):
    assert [table.number for table in TableFile(write(*blocks).encode(), "file").tables()] == [1, 2]


@pytest.mark.parametrize("write", [markdown, html])
def test_a_table_may_run_over_several_pages(write):
    content = write(FIRST, "7", ["Post|1|2"], "8", [HEADER, *REST], "## Other", FIRST)
    tables = TableFile(content.encode(), "file").tables()
    assert [table.number for table in tables] == [1, 1, 1, 4]
    assert [label for label, *_ in facts(tables[2])[::2]] == ["Salaries", "Rent", "Post", "Travel", "Total costs"]


def test_a_statement_for_another_period_is_another_table():
    def equity(rate):
        return ["|Stock|Earnings", f"Dividends (${rate} a share)|0|{rate}", f"Issued ({rate}0 shares)|{rate}|0"]

    content = html("## Statement of Equity", equity(1), BREAK, "## Statement of Equity (continued)", equity(2))
    assert [table.number for table in TableFile(content.encode(), "file").tables()] == [1, 2]


def test_markdown_rows_may_go_on_without_a_rule():
    content = markdown(FIRST, "Alder accounts - 7") + "\n\n" + "\n".join(f"|{row}|" for row in REST)
    assert facts(parse_table(content.encode(), "file")) == facts(parse_table(markdown(FIRST + REST).encode(), "file"))


def test_a_page_foot_that_is_a_table_keeps_its_number():
    tables = TableFile(html(FIRST, ["Annual Report|14"], BREAK, REST).encode(), "file").tables()
    assert [table.number for table in tables] == [1, 2, 1]
