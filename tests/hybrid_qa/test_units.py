from datetime import date
from decimal import Decimal

import pytest

from hf_l2i.hybrid_qa.document.cells import RawTable, text_cell
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.kinds import named_kind
from hf_l2i.hybrid_qa.document.tags import Tag
from hf_l2i.hybrid_qa.document.unstated_scales import unstated_scales

MONEY, EACH = ("money", "million"), ("per share", "")


def units(note, *rows):
    return [(fact.kind, fact.scale) for fact in Document([[note, "2024"], *rows]).cells]


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Shares used in computing earnings per share:", "shares"),
        ("Diluted (in shares)", "shares"),
        ("Denominator for basic EPS", "shares"),
        ("Net income per weighted-average share", "per share"),
        ("Diluted (in dollars per share)", "per share"),
        ("Dividends ($1.20 per share)", "money"),
        ("Profit used to calculate earnings per share", "money"),
        ("Common stock, $1 par value; 900 shares outstanding", ""),
        ("Repurchase of shares", ""),
        ("Average number of staff", "count"),
        ("Current ratio", "rate"),
        ("Tax at the statutory tax rate", ""),
    ],
)
def test_a_label_names_a_kind(label, kind):
    assert named_kind(label) == kind


@pytest.mark.parametrize("label", ["Number of stores", "Employees", "Headcount", "Branches at year end"])
def test_a_count_does_not_take_the_scale_of_the_money(label):
    assert units("(in millions)", ["Revenue", "410"], [label, "120"]) == [MONEY, ("count", "")]


def test_counts_keep_a_scale_that_is_theirs():
    assert units("(in thousands)", ["Number of subscribers", "410"]) == [("count", "thousand")]
    assert units("(in millions)", ["Revenue", "410"], ["Number of users", "1.2"])[1] == ("count", "million")


def test_stores_that_add_up_to_revenue_are_money():
    assert units("(in millions)", ["Stores", "410"], ["Online", "90"], ["Total", "500"]) == [MONEY] * 3


@pytest.mark.parametrize(
    ("note", "scales"),
    [
        ("USD ($) shares in Thousands", ["", "thousand"]),
        ("shares in Thousands, $ in Millions", ["million", "thousand"]),
        ("Dollars and shares in millions", ["million", "million"]),
        ("in millions, except net income per diluted share", ["million", "million"]),
        ("₹ in crore, shares in lakhs", ["crore", "lakh"]),
        ("Rs cr", ["crore", "crore"]),
        ("TEUR", ["thousand", "thousand"]),
        ("in Mio.", ["million", "million"]),
    ],
)
def test_shares_have_a_scale_of_their_own(note, scales):
    assert [scale for _, scale in units(note, ["Fees", "900"], ["Diluted (in shares)", "410"])] == scales


def test_basic_and_diluted_are_what_their_section_says():
    rows = [
        ["Shares used in computing earnings per share:"],
        ["Basic", "117.5"],
        ["Earnings per share:"],
        ["Basic", "1.62"],
    ]
    assert units("(in millions)", *rows, ["Average shares", "117.5"]) == [
        ("shares", "million"),
        EACH,
        ("shares", "million"),
    ]


def test_earnings_per_share_show_the_unsaid_scale_of_the_shares():
    rows = [["Net income", "702"], ["Earnings per share", "4.61"], ["Weighted average shares", "152,280"]]
    assert units("($ in millions)", *rows) == [MONEY, EACH, ("shares", "thousand")]


def test_what_leads_from_one_share_count_to_the_next_is_shares():
    rows = [["Net income", "$9"], ["Basic shares", "400"], ["Options", "12"], ["Diluted shares", "412"]]
    assert units("($ in millions, shares in thousands)", *rows)[2] == ("shares", "thousand")


def test_a_percent_sign_at_the_top_and_bottom_is_for_the_whole_column():
    assert units("", ["North", "60.5%"], ["South", "39.5"], ["Total", "100.0%"])[1] == ("rate", "percent")
    assert units("(in millions)", ["Growth", "6%"], ["Rent", "39"], ["Margin", "12%"])[1] == MONEY


@pytest.mark.parametrize(
    ("text", "power", "unit", "expected"),
    [
        ("(410)", 3, "shares", ("shares", "thousand", -410)),
        ("(4.10)", 0, "USD/shares", ("per share", "", Decimal("-4.10"))),
        ("21", -2, "pure", ("rate", "percent", 21)),
        ("120", 0, "store", ("count", "", 120)),
        ("—", 0, "USD", ("money", "million", 0)),
    ],
)
def test_a_tag_gives_the_unit_and_the_table_the_sign(text, power, unit, expected):
    cell = text_cell(text)
    tag = Tag("x", abs(cell.quantity.value).scaleb(power), power, unit, None, date(2024, 12, 31))
    rows = [[text_cell("(in millions)"), text_cell("2024")], [text_cell("Other"), cell._replace(tag=tag)]]
    [fact] = Document(RawTable(rows)).cells
    assert (fact.kind, fact.scale, fact.value) == expected


def test_a_table_without_a_unit_takes_that_of_the_tables_with_its_figures():
    tables = [
        [["(in millions)", "2024"], ["Revenue", "9,412"], ["Costs", "7,133"]],
        [["", "2024"], ["North", "$7,133"], ["Total", "9,412"]],
        [["", "2024"], ["Chair's fee", "$7,133"], ["Travel", "800"]],
    ]
    raw = [RawTable([list(map(text_cell, row)) for row in rows], number=n) for n, rows in enumerate(tables, 1)]
    assert unstated_scales([Document(table, in_report=True) for table in raw]) == {2: "million"}
