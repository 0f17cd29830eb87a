"""Inline XBRL."""

from datetime import date
from decimal import Decimal

import pytest

from hf_l2i.hybrid_qa.document.tags import Tag
from hf_l2i.readers.tables import TableFile

HEADER = """<div style="display:none"><ix:header><ix:resources>
<xbrli:context id="year"><xbrli:entity><xbrli:segment>
  <xbrldi:explicitMember dimension="a:Region">a:EastMember</xbrldi:explicitMember>
  <xbrldi:typedMember dimension="a:Lot"><a:Lot.domain>7</a:Lot.domain></xbrldi:typedMember>
  </xbrli:segment></xbrli:entity><xbrli:period>
  <xbrli:startDate>2024-01-01</xbrli:startDate><xbrli:endDate> 2024-12-31 </xbrli:endDate>
  </xbrli:period></xbrli:context>
<context id="end"><period><instant>2024-12-31</instant></period></context>
<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
<xbrli:unit id="each"><xbrli:divide>
  <xbrli:unitNumerator><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unitNumerator>
  <xbrli:unitDenominator><xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unitDenominator></xbrli:divide></xbrli:unit>
</ix:resources></ix:header></div>"""


def figure(text, more="", context="end", unit="usd"):
    return f'<ix:nonFraction name="a:Rent" contextRef="{context}" unitRef="{unit}" {more}>{text}</ix:nonFraction>'


def tag(cell, **options):
    page = f"<html><body>{HEADER}<table><tr><td>Rent<td>{cell}<td>1</table>"
    return TableFile(page.encode(), "page", **options).tables()[0].rows[0][1].tag


def test_a_cell_has_what_its_tag_states():
    cell = "(" + figure("1,310.5", 'format="ixt:num-dot-decimal" scale="3" sign="-"', "year", "each") + ")"
    dimensions = (("a:Lot", "7"), ("a:Region", "a:EastMember"))
    assert tag(cell) == Tag("a:Rent", -1310500, 3, "USD/shares", date(2024, 1, 1), date(2024, 12, 31), dimensions)
    assert tag(cell, tags=False) is None
    assert tag(f"({figure(5)})") == Tag("a:Rent", 5, 0, "USD", None, date(2024, 12, 31))


@pytest.mark.parametrize(
    ("text", "more", "value"),
    [
        ("1.310,5", 'format="ixt:num-comma-decimal"', "1310.5"),
        ("1&#160;310.5", 'format="ixt:numdotdecimal"', "1310.5"),
        ("21.5", 'scale="-2"', "0.215"),
        ("—", 'format="ixt:fixed-zero" scale="6"', "0"),
        ("-", 'format="ixt:zerodash"', "0"),
        ("—", 'xsi:nil="true"', "0"),
        ("None", 'format="ixt-sec:numwordsen"', "0"),
        ("two hundred and forty-one thousand", 'format="ixt-sec:numwordsen"', "241000"),
        ("5 dollars 3 cents", 'format="ixt:num-unit-decimal"', "5.03"),
    ],
)
def test_number_formats(text, more, value):
    assert tag(figure(text, more)).value == Decimal(value)


def test_a_dash_beside_a_nil_tag_is_zero():
    assert tag(figure("", 'xsi:nil="true"') + "—").value == 0


def test_of_nested_tags_the_widest_is_taken():
    assert tag(figure(figure(5), context="year")).dimensions == ()


@pytest.mark.parametrize(
    "cell",
    [
        figure(5, context="elsewhere"),
        figure(5, 'scale="999999999"'),
        figure(5, 'format="ixt:unheard-of"'),
        figure("5x"),
        f"net of {figure(5)} in fees",
        f"{figure(5)} - {figure(7)}",
        f"7<span hidden>{figure(5)}</span>",
    ],
)
def test_a_tag_that_is_broken_or_not_the_cell_s_is_left_out(cell):
    assert tag(cell) is None
