"""A changed cell is drawn in its own number format."""

import lxml.html
import pytest

from hf_l2i import calculate


def drawn(result):
    return [new.text_content() for new in lxml.html.fromstring(result._repr_html_()).iter("ins")]


@pytest.mark.parametrize(
    ("cell", "change", "shown"),
    [
        ("$1,200", "+= 10%", "$1,320"),
        ("$1,200.50", "*= 2", "$2,401.00"),
        ("£950", "*= 2", "£1,900"),
        ("12000", "*= 2", "24000"),
        ("1,001", "*= 0.5", "501"),
        ("$(1,200)", "*= 2", "$(2,400)"),
        ("(4.0)%", "*= 2", "(8.0)%"),
        ("$(1,200)", "*= -1", "$1,200"),
        ("-1,200", "*= 2", "-2,400"),
        ("-1,200", "*= -2", "2,400"),
        ("$1,200", "-= 1500", "-$300"),
        ("12.50%", "+= 2 points", "14.50%"),
        ("50 bps", "*= 2", "100 bps"),
        ("$1.2m", "*= 2", "$2.4m"),
        ("1.5x", "*= 2", "3.0x"),
        ("$—", "= 1500", "$1,500"),
        ("33.3333333333", "*= 2", "66.67"),
        # Rounding neither hides a change nor alters what was typed.
        ("12", "+= 1%", "12.1"),
        ("12", "*= 0.01", "0.1"),
        ("40%", "= 42.5%", "42.5%"),
    ],
)
def test_a_new_value_keeps_its_cells_format(cell, change, shown):
    table = [["", "2024"], ["Result", cell], ["Other", "7"]]
    assert drawn(calculate(table, f"[Result, 2024] if [Result, 2024] {change}")) == [shown]


def test_recomputed_cells_keep_their_formats():
    table = [["", "2024", "2023"], ["Sales", "$1,500.0", "$1,310.0"], ["Costs", "(400.0)", "(372.0)"]]
    table.append(["Total", "$1,100.0", "$938.0"])
    assert drawn(calculate(table, "[Total, 2024] if [Costs, 2024] *= 1.5")) == ["(600.0)", "$900.0"]
