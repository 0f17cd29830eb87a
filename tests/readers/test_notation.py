"""How a file writes its numbers."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_files import facts, read, semicolons

import hf_l2i
from hf_l2i.hybrid_qa.document.sources import read_source


@pytest.mark.parametrize("cells", [("18.400", "15.200", "-1.310", "-960"), ("18,400", "15,200", "-1,310", "9,5")])
def test_a_doubtful_decimal_mark_is_asked_about(cells):
    with pytest.raises(ValueError, match="--decimal point or --decimal comma"):
        read(semicolons(*cells))
    assert {read(semicolons(*cells), mark).document.cells[0].value for mark in ("point", "comma")} == {
        Decimal("18.4"),
        18400,
    }


@given(
    st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1, max_size=4),
    st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,", " ."]),
)
def test_any_notation_gives_the_value(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    source = read_source([["", "2024"], *(["Rent", cell] for cell in cells)])
    assert [fact.value for fact in source.document.cells] == values


def test_semicolons_put_a_lone_comma_in_doubt():
    content = semicolons("18,400", "15,200", "1,310", "960")
    assert "--decimal comma" in read(content).warnings[0]
    assert facts(read(content, "comma"))[0][2] == 18.4
    assert facts(read(content, "point"))[0][2] == 18400


@pytest.mark.parametrize("text", ["500 Cr", "about 500", "<500"])
def test_a_qualified_number_is_left_out_with_a_warning(text):
    assert f'"{text}"' in read(f",2024,2023\nFuel,5,6\nRent,{text},960").warnings[0]


def test_read_table_remembers_semicolons(tmp_path):
    (tmp_path / "rent.csv").write_text(";2024\nRent;1,310\n")
    assert "--decimal comma" in read_source(hf_l2i.read_table(tmp_path / "rent.csv")).warnings[0]
