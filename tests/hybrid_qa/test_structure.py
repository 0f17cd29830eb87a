"""The sections and headers that a statement's lines stand under."""

import pytest

from hf_l2i.hybrid_qa.document.documents import Document


def document(text):
    return Document([row.split("|") for row in text.split(" / ")])


def sections(text):
    """Each line's sections by their first letters. A line that ends in a colon is a heading."""
    rows = [line if line.endswith(":") or "|" in line else f"{line}|1|1" for line in text.split(" / ")]
    table = document(" / ".join(["|2024|2023", *rows])).table
    return " ".join("".join(cell.text[0] for cell in row.sections) or "-" for row in table.rows)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Assets: / Current assets: / Cash / Total current assets / Goodwill / Total assets / Debt", "AC AC A A -"),
        ("Earnings per share: / Basic: / Continuing / Total / Diluted: / Continuing / Shares: / Basic", "EB EB ED S"),
        ("Revenues: / Cars / Total automotive revenues / Energy / Total revenues / Tax", "R R R R -"),
        ("Operating activities: / Profit / Changes: / Stock / Net cash used in operating activities / Tax", "O OC O -"),
        ("Operating expenses: / Rent / Wages / Operating income / Interest", "O O - -"),
        ("As a percentage of sales: / Wages / Operating income", "A A"),
        ("Earnings per share: / Basic / Diluted / Dividends", "E E -"),
        ("Hedges: / Gains|3|4 / Losses|(1)|(1) / Net change|2|3 / Other", "H H H -"),
        ("Plant: / Land|3|4 / Mills|1|1 / At cost|4|5 / Less depreciation", "P P P P"),
        ("Commitments and contingencies: / Redeemable shares / Equity: / Capital", "- E"),
        ("Assets: / Cash / Liabilities: / Debt / Net assets", "A L L"),
        ("Dividends: / Common / Balance at June 30, 2024", "D -"),
    ],
)
def test_sections_nest_and_end(lines, expected):
    assert sections(lines) == expected


def test_a_section_runs_on_under_a_repeated_header():
    cells = document("($m)|2024|2023 / Costs: / Rent|1|2 / ($m)|2024|2023 / Fuel|3|4").cells
    assert {fact.section for fact in cells} == {"Costs:"}


def test_a_merged_caption_in_mid_table_keeps_the_years():
    cells = document("|Three months|Three months / |2024|2023 / Rent|1|2 / |Six months|Six months / Rent|3|4").cells
    assert [fact.column_label for fact in cells[2:]] == ["Six months 2024", "Six months 2023"]


def test_a_caption_beside_the_years_is_not_theirs():
    cells = document("|||Variance| / |2024|2023|Dollars|Percent / Rent|3|2|1|50%").cells
    assert [fact.column_label for fact in cells] == ["2024", "2023", "Variance Dollars", "Variance Percent"]


def test_a_second_table_may_have_a_title():
    cells = document("|Q1|Q2 / Costs: / Rent|1|2 /  / Staff / Team|North|South / Sales|3|4").cells
    assert [fact.column_label for fact in cells] == ["Q1", "Q2", "North", "South"]
