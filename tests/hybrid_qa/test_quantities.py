from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.hybrid_qa.document.quantities import (
    Quantity,
    find_quantities,
    parse_cell,
    plain,
    stated_scale,
    unreadable_number,
)


@pytest.mark.parametrize(
    ("text", "value", "scale"),
    [
        ("1,234.5", "1234.5", ""),
        ("$  (1,234 )", "-1234", ""),
        ("−7", "-7", ""),
        ("(12)%", "-12", "percent"),
        ("(12.5%)", "-12.5", "percent"),
        (".5", "0.5", ""),
        ("£8.2m", "8.2", "million"),
        ("₹4.5 crore", "4.5", "crore"),
        ("25 bps", "0.25", "percent"),
        ("340 (1)", "340", ""),
        ("12*", "12", ""),
        ("$ —", "0", ""),
    ],
)
def test_reads_a_cell(text, value, scale):
    assert parse_cell(text) == Quantity(Decimal(value), scale)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "n/a",
        "1,23",
        "1.234,5",
        "(12",
        "2% - 3%",
        "Level 1",
        "3/4/2020",
        "NaN",
        "1e9",
        "9" * 400,
        "1" + "*" * 60 + "?",
    ],
)
def test_does_not_guess_at_a_cell(text):
    assert parse_cell(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("was $1.2 million instead", [("$1.2 million", "1.2", "million")]),
        ("to 1,200k, or $3bn.", [("1,200k", "1200", "thousand"), ("$3bn", "3", "billion")]),
        ("was (3,000) or -$5", [("(3,000)", "-3000", ""), ("-$5", "-5", "")]),
        ("was $54(in thousands)", [("$54(in thousands)", "54", "thousand")]),
        ("from 2017-2019", [("2017", "2017", ""), ("2019", "2019", "")]),
        ("on December 31 in FY19, Q2", []),
        ("up 2 percentage points", [("2 percentage points", "2", "percent")]),
        ("costs ($5 million in all)", [("$5 million", "5", "million")]),
        ("from 10%-12%", [("10%", "10", "percent"), ("12%", "12", "percent")]),
        ("minus $5 B or a 2-million rise", [("minus $5 B", "-5", "billion"), ("2-million", "2", "million")]),
        ("three times", [("three", "3", "")]),
        ("to ₹12 lakhs", [("₹12 lakhs", "12", "lakh")]),
        ("to ₹500 Cr", [("₹500 Cr", "500", "crore")]),
        ("5 months", [("5", "5", "")]),
    ],
)
def test_finds_numbers_in_text(text, expected):
    found = [(text[m.start : m.end], plain(m.quantity.value), m.quantity.scale) for m in find_quantities(text)]
    assert found == expected


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("(In millions)", "million"),
        ("$'000", "thousand"),
        ("2019 £m", "million"),
        ("Over 5 million", ""),
        ("Sum", ""),
        ("(₹ in lakhs)", "lakh"),
        ("Rs. Cr", "crore"),
        ("Cr", ""),
        ("Lilacs", ""),
    ],
)
def test_reads_a_unit_note(text, scale):
    assert stated_scale(text) == scale


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Twenty-five percent", "25 percent"),
        ("ninety", "90"),
        ("a hundred and five", "105"),
        ("15 hundred", "1500"),
        ("two hundred and fifty thousand", "250 thousand"),
        ("two thousand five hundred", "2500"),
        ("one million two hundred thousand", "1200 thousand"),
        ("three million forty-one thousand and six", "3041006"),
        ("a million", "1 million"),
        ("half a million", "0.5 million"),
        ("three quarters of a million", "0.75 million"),
        ("two and a half million", "2.5 million"),
        ("one point two five billion", "1.25 billion"),
        ("between one hundred and two hundred", "100, 200"),
        ("one thousand and two thousand", "1 thousand, 2 thousand"),
        ("a tenant for a quarter", ""),
    ],
)
def test_reads_number_words(text, expected):
    found = (f"{plain(m.quantity.value)} {m.quantity.scale}".strip() for m in find_quantities(f"It was {text}."))
    assert ", ".join(found) == expected
    assert unreadable_number(text) is None


@pytest.mark.parametrize("text", ["12,5", "1,20,000", "few hundred", "1.5 trillion", "500 cr", "1e6"])
def test_notices_a_number_that_it_cannot_read(text):
    assert unreadable_number(f"if sales of 1,200.5 on December 31,2019 were {text} instead") == text


@given(
    st.decimals(min_value="0.01", max_value="1e12", places=2),
    st.sampled_from([("{}", 1), ("${}", 1), ("({})", -1), ("$({})", -1), ("-{}", -1), ("-${}", -1)]),
    st.sampled_from(["{:,f}", "{:f}"]),
)
def test_a_written_number_reads_back(value, style, digits):
    text = style[0].format(digits.format(value))
    assert parse_cell(text) == Quantity(value * style[1])
    assert [mention.quantity for mention in find_quantities(f"It was {text}.")] == [Quantity(value * style[1])]


@given(st.text(alphabet="0123456789,.()%$-− mkbſıİ٣²onesix", max_size=20) | st.text(max_size=20))
def test_any_text_gives_finite_numbers_at_ordered_offsets(text):
    cell, mentions = parse_cell(text), find_quantities(text)
    assert cell is None or cell.value.is_finite()
    offsets = [offset for mention in mentions for offset in (mention.start, mention.end)]
    assert offsets == sorted(offsets)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in mentions)
