from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.hybrid_qa.document.cells import number_cell, text_cell
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import question_facts
from hf_l2i.hybrid_qa.document.notation import settle_notation
from hf_l2i.hybrid_qa.document.quantities import parse_cell


def agrees_with_its_text(cell):
    # Unlike ==, repr also shows the currency.
    return repr(cell.quantity) == repr(parse_cell(cell.shown))


@given(
    st.decimals(-(10**23), 10**23, places=3),
    st.sampled_from(["", "$", "€"]),
    st.sampled_from(["", "%", "K", "mil"]),
    st.booleans(),
)
def test_a_number_cell_shows_its_quantity(value, currency, suffix, grouped):
    assert agrees_with_its_text(number_cell(value, currency=currency, suffix=suffix, grouped=grouped))


@given(
    st.lists(st.sampled_from(["(", "-", "‐", "$", "EUR "]), max_size=2),
    st.sampled_from(["5", "12,5", "12.5", "1.234,5", "1 234", "18,400"]),
    st.lists(st.sampled_from([")", "%", "m", " €", "-", "*"]), max_size=3),
    st.sampled_from(["point", "comma"]),
)
def test_a_settled_cell_shows_its_quantity(before, digits, after, decimal):
    grid, _ = settle_notation([[text_cell("Rent"), text_cell("".join([*before, digits, *after]))]], decimal)
    assert agrees_with_its_text(grid[0][1])


def test_a_cell_in_the_wrong_notation_keeps_its_text_but_no_quantity():
    grid, _ = settle_notation([list(map(text_cell, ["Rent", "12.5", "1.234,5"]))], "comma")
    _, wrong, right = grid[0]
    assert (wrong.text, wrong.quantity, wrong.shown) == ("12.5", None, "12.5 ?")
    assert (right.text, right.quantity.value) == ("1,234.5", Decimal("1234.5"))


@pytest.mark.parametrize(
    ("text", "currency", "in_points"),
    [("US$5", "$", False), ("(€5)", "€", False), ("5%", "", False), ("5 points", "", True), ("50 bps", "", True)],
)
def test_a_fact_knows_its_currency_and_whether_it_is_in_points(text, currency, in_points):
    document = Document([["", "2024"], ["Change", text]], [f"It rose by {text} then."])
    facts = [*document.facts, *question_facts(f"What if it rose by {text} then?")]
    assert [(fact.currency, fact.in_points) for fact in facts] == [(currency, in_points)] * 3
