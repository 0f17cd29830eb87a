from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import DOCUMENT, INTEREST_24, KAYAKS_22, KAYAKS_23, KAYAKS_24, MARGIN_24, PADDLES_22, PADDLES_24

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.relations.peers import column_of, row_of, section_of


def test_a_cell_knows_its_place_and_unit():
    fact = KAYAKS_23
    assert (fact.value, fact.scale, fact.period) == (1000, "thousand", 2023)
    assert (fact.row_label, fact.section, fact.column_label) == ("Kayaks", "Revenue:", "Year ended June 30, 2023")
    assert (PADDLES_22.value, MARGIN_24.scale) == (0, "percent")


def test_a_section_ends_at_its_total():
    assert INTEREST_24.section == ""


def test_only_a_line_of_costs_is_negated():
    losses = Document([["", "2024", "2023"], ["Net income (loss)", "(5)", "(3)"]])
    assert INTEREST_24.negated
    assert not KAYAKS_24.negated
    assert not losses.cells[0].negated


def test_numbers_in_text_take_their_years_in_order():
    assert [(f.value, f.scale, f.period) for f in DOCUMENT.sentences[1].facts] == [
        (Decimal("0.2"), "million", 2024),
        (Decimal("0.1"), "million", 2023),
    ]


@pytest.mark.parametrize("top", [["", "2024", "", "2023", ""], ["", "", "2024", "", "2023"]])
def test_spanning_headers_cover_their_columns(top):
    document = Document([top, ["", "Home", "Abroad", "Home", "Abroad"], ["Sales", "1", "2", "3", "4"]])
    assert [fact.column_label for fact in document.cells] == ["2024 Home", "2024 Abroad", "2023 Home", "2023 Abroad"]


def test_a_repeated_header_dates_the_rows_under_it():
    document = Document([["", "2024", "2023"], ["Sales", "1", "2"], ["", "2022", "2021"], ["Sales", "3", "4"]])
    assert [(fact.value, fact.period) for fact in document.cells] == [(1, 2024), (2, 2023), (3, 2022), (4, 2021)]


@pytest.mark.parametrize("header", [["", "Q1", "Q2"], ["Item", "2024", "2023"], ["Item", "Year 1", "Year 2"]])
def test_amounts_that_look_like_years_are_still_amounts(header):
    document = Document(
        [header, ["Rent", "2000", "2010"], ["Wages", "300", "400"], ["Cash at end of year", "1990", "2020"]]
    )
    assert [fact.value for fact in document.cells] == [2000, 2010, 300, 400, 1990, 2020]


def test_the_unit_may_come_from_the_text_and_spares_per_share_rows():
    table = [["", "2024"], ["Profit", "90"], ["Earnings per share", "0.45"]]
    document = Document(table, ["Results were as follows (in millions, except per share data):"])
    assert [fact.scale for fact in document.cells] == ["million", ""]


def test_groups_leave_out_totals_changes_and_percentages():
    document = Document([["", "2024", "2023", "Change", "% Change"], ["Sales", "12", "10", "2", "20%"]])
    assert [fact.value for fact in row_of(document.cells[0], document)] == [12, 10]
    assert row_of(KAYAKS_23, DOCUMENT) == [KAYAKS_24, KAYAKS_23, KAYAKS_22]
    assert column_of(KAYAKS_24, DOCUMENT) == [KAYAKS_24, PADDLES_24, INTEREST_24]
    assert section_of(KAYAKS_24, DOCUMENT) == [KAYAKS_24, PADDLES_24]


@pytest.mark.parametrize(
    ("header", "count"),
    [
        (["2025F", "2024A", "2023 (a)"], 3),
        (["Q1", "Q2", "FY2024"], 2),
        (["Jan", "Feb", "Q1"], 2),
        (["Plan", "Actual", "Variance"], 2),
    ],
)
def test_a_row_is_its_columns_of_one_kind(header, count):
    document = Document([["", *header], ["Sales", "1", "2", "3"]])
    assert row_of(document.cells[0], document) == list(document.cells[:count])


@pytest.mark.parametrize(
    ("below", "text", "scale"),
    [
        ("All amounts in USD thousands", "", "thousand"),
        ("", "Amounts are in millions of U.S. dollars.", "million"),
        ("", "It is used in homes by millions, and in millions of shops (m).", ""),
    ],
)
def test_only_a_unit_note_sets_the_unit(below, text, scale):
    assert Document([["", "2024"], ["Sales", "5"], [below]], [text]).cells[0].scale == scale


def test_a_row_leaves_out_columns_under_a_change_caption():
    document = Document([["", "2024", "2023", "Change"], ["", "Amount", "Amount", "Amount"], ["Sales", "5", "3", "2"]])
    assert row_of(document.cells[0], document) == list(document.cells[:2])


def test_sentences_survive_abbreviations():
    document = Document([], ["Acme Inc. Sales in the U.S. Midwest were $1.5 million. They rose."])
    assert [sentence.text for sentence in document.sentences][1:] == ["They rose."]


CELLS = st.sampled_from(["", "2024", "FY23", "1,200", "(3)", "—", "5%", "Total", "Sales", "(in millions)", "n/a"])


@given(st.lists(st.lists(CELLS, max_size=5), max_size=7), st.lists(st.text(max_size=40), max_size=2))
def test_every_fact_points_at_its_own_text(grid, paragraphs):
    document = Document(grid, paragraphs)
    assert len({fact.id for fact in document.facts}) == len(document.facts)
    for fact in document.facts:
        if fact.row:
            assert grid[fact.row.index][fact.column] == fact.text
            assert all(fact in group(fact, document) for group in (row_of, column_of, section_of))
        else:
            assert paragraphs[fact.paragraph][fact.start : fact.end] == fact.text


@pytest.mark.parametrize(
    ("note", "scales"),
    [
        ("(in millions, except share and per share data)", ["million", ""]),
        ("(in millions, except per share data)", ["million", "million"]),
        ("(shares in thousands, dollars in millions)", ["million", "thousand"]),
        ("(in millions, except number of shares, which are reflected in thousands)", ["million", "thousand"]),
    ],
)
def test_a_unit_line_may_set_shares_apart(note, scales):
    document = Document([[note, "2024"], ["Net income", "93"], ["Weighted average shares", "15,343"]])
    assert [fact.scale for fact in document.cells] == scales


def test_a_per_share_section_does_not_reach_the_amounts_after_it():
    rows = [["(in thousands)", "2024"], ["Earnings per share:"], ["Basic", "1.52"], ["Cash", "8,410"]]
    assert [fact.scale for fact in Document(rows).cells] == ["", "thousand"]


def test_a_rate_in_a_header_does_not_make_its_column_a_percentage():
    document = Document([["", "Net", "VAT 20%", "2024 %"], ["Desk", "500", "100", "12"]])
    assert [fact.scale for fact in document.cells] == ["", "", "percent"]


@pytest.mark.parametrize("header", [["Costs", "North", "South"], ["Costs", "2021", "2022"]])
def test_a_second_table_under_a_blank_row_has_its_own_header(header):
    document = Document([["Sales", "Q1", "Q2"], ["Boats", "5", "7"], [], header, ["Rent", "3", "4"]])
    assert [fact.column_label for fact in document.cells] == ["Q1", "Q2", *header[1:]]


def test_a_merged_header_covers_only_its_own_columns():
    document = Document([["", "", "Plan", "Plan"], ["", "Actual", "Low", "High"], ["Rent", "3", "4", "5"]])
    assert [fact.column_label for fact in document.cells] == ["Actual", "Plan Low", "Plan High"]
