"""A file as people save it gives the facts of a clean one."""

import io
import json
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_files import CLEAN, FACTS, ROWS, facts, read, semicolons, with_xml, workbook

import hf_l2i
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import TableFile

FILES = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "semicolons": semicolons("18,400.5", "15,200", "(1,310)", "(960)"),
    "tabs": semicolons("18,400.5", "15,200", "-1,310", "-960").replace(";", "\t"),
    "sep line": "sep=:\n" + semicolons(18400.5, 15200, -1310, -960).replace(";", ":"),
    "decimal commas": semicolons("18.400,5", "15.200", "-1.310", "-960"),
    "spaces": semicolons("18 400,5", "15\u00a0200", "-1\u202f310", "-960"),
    "apostrophes": semicolons("18'400.5", "15’200", "-1'310", "-960"),
    "minus signs": semicolons(18400.5, 15200, "−1310", "960-"),
    "currencies": semicolons("18.400,5 €", "EUR 15.200", "-1.310 kr", "(960 €)"),
    "footnotes": semicolons("18,400.5¹", "15,200 [a]", "(1,310)*", "(960)†"),
    "full-width digits": semicolons("１８４００.５", 15200, -1310, -960),
    "title": f"Results, as audited\n\n{CLEAN}",
    "export details": f"Exported:,2025-01-05\nRows,2\n\n{CLEAN}",
    "empty rows and columns": ",,,,\n,,2024,,2023,\n,Café sales,18400.5,,15200,\n,,,,\n,Rent,-1310,,-960,\n",
    "notes below": f"{CLEAN}\nSource: ledger, 2024, page 7, line 2\n* Restated\n",
    "two header rows": ",Year ended December 31,\n" + CLEAN,
    "labels last": "2024,2023,Item\n18400.5,15200,Café sales\n-1310,-960,Rent\n",
    "row numbers": ",Item,2024,2023\n0,Café sales,18400.5,15200\n1,Rent,-1310,-960\n",
    "note column": ",Note,2024,2023\nCafé sales,4,18400.5,15200\nRent,7,-1310,-960\n",
    "signs in their own cells": ",2024,,,2023,,\nCafé sales,$,18400.5,,$,15200,\nRent,,(1310,),,(960,)\n",
    "Markdown": "# Results\n\n| |2024|2023|\n|---|--:|--:|\n| **Café sales** |18,400.5|15,200|\n|Rent|-1310|-960|",
    "comments around a page": """<?xml version="1.0"?><!-- Made by a filing agent --><html><head><!-- x --></head>
        <table><tr><td><td>2024<td>2023<!-- 2022 --><tr><td>Café sales<td>18,<?pi 9?>400.5<td>15,200
        <tr><td>Rent<td>-1310<td>-960</table></html><!-- end -->""",
    "filing": """<html><body><table><tr><td>Contents</td></tr></table><table>
        <tr><td rowspan=2></td><td></td><td colspan=7>Year ended December 31,</td></tr>
        <tr><td></td><td colspan=3>2024</td><td>&nbsp;</td><td colspan=3>2023<sup>1</sup></td></tr>
        <tr><td><p>Caf&eacute;<br>sales</p></td><td></td><td>$</td><td>18,400.5</td><td></td><td></td>
            <td>$</td><td>15,200<sup>2</sup></td><td><span style="display: none">9</span></td></tr>
        <tr><td colspan=2>Rent</td><td colspan=2>(1,310</td><td>)</td><td></td><td></td><td>(960</td><td>)</td></tr>
        </table></body></html>""",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_the_facts_of_the_clean_one(name):
    assert facts(read(FILES[name])) == FACTS


def test_years_may_run_down_the_side():
    cells = read("Year,Café sales,Rent\n2024,18400.5,-1310\n2023,15200,-960\n").document.cells
    assert {(fact.column_label, fact.period, float(fact.value)) for fact in cells} == set(FACTS)


def test_a_row_of_n_a_is_no_header():
    assert facts(read(",2024,2023\nFees,n/a,N/A\nRent,7,n/a\n")) == [("Rent", 2024, 7)]


def test_a_column_of_groups_is_part_of_the_labels():
    source = read("Region,Item,2024\nEast,Rent,5\n,Fuel,6\nWest,Rent,7\n,Fuel,8\n")
    assert [label for label, _, _ in facts(source)] == ["East Rent", "East Fuel", "West Rent", "West Fuel"]


@pytest.mark.parametrize(
    "content",
    [
        f"(in millions)\n{CLEAN}",
        "Figures in millions.\n\n| | 2024 |\n|-|-|\n| Rent | 5 |\n",
        "<div><p>Income</p><p>(In millions)</p><div><table><tr><td><td>2024<tr><td>Rent<td>5</table></div></div>",
        "<table><caption>$m</caption><tr><td><td>2024<tr><td>Rent<td>5</table>",
    ],
)
def test_a_unit_line_above_the_table_is_kept(content):
    assert {fact.scale for fact in read(content).document.cells} == {"million"}


def test_a_percent_sign_in_its_own_cell():
    source = read("<table><tr><td><td colspan=2>2024<tr><td>Growth<td>(4.5<td>)%<tr><td>Tax<td>21<td>%</table>")
    assert [(fact.value, fact.scale) for fact in source.document.cells] == [
        (Decimal("-4.5"), "percent"),
        (21, "percent"),
    ]


@given(st.text(alphabet='<>/|-,;"\n\t $()%1a', max_size=60), st.sampled_from(["", "<table><tr><td>", "|a|\n|-|\n"]))
def test_any_text_is_read_or_refused(text, start):
    try:
        source = read(start + text)
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert all(source.document.grid[fact.row_index][fact.column] == fact.text for fact in source.document.cells)


def test_one_of_several_tables_must_be_chosen():
    page = "<html>" + "".join(f"<table><tr><td><td>2024<tr><td>{row}<td>5</table>" for row in ("Rent", "Fuel"))
    with pytest.raises(ValueError, match=r"2 tables; give --table .*1: Rent; 2: Fuel"):
        read(page)
    assert facts(read(page, table=2)) == facts(read(page, table="fuel")) == [("Fuel", 2024, 5)]
    with pytest.raises(ValueError, match='no table "3"'):
        read(page, table=3)


def test_dataframes_as_pandas_reads_them():
    frames = [pd.read_csv(io.StringIO(CLEAN), **options) for options in ({}, {"header": None}, {"index_col": 0})]
    frames.append(pd.DataFrame([row[1:] for row in ROWS[1:]], ["Café sales", "Rent"], pd.to_datetime(["2024", "2023"])))
    for frame in frames:
        assert facts(read_source(frame)) == FACTS
    assert facts(read_source({"": ["Rate"], "2024": [1.125]})) == [("Rate", 2024, 1.125)]


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: "a,1,2,3\n" * 25_001, "100,000 cells"),
        (lambda: "<table><tr><td colspan=999999999>5</table>", "100,000 cells"),
        (lambda: "|a|b|\n|-|-|\n" + "|1|2|3|4|\n" * 40_000, "100,000 cells"),
        (lambda: with_xml(workbook(), b"<sheetData>", b" " * 50_000_001 + b"<sheetData>"), "50 MB when unpacked"),
    ],
    ids=["CSV", "HTML", "Markdown", "workbook"],
)
def test_a_file_past_a_limit_is_refused(make, limit):
    with pytest.raises(ValueError, match=limit):
        read(make())


def test_a_footnote_mark_is_no_number():
    page = "<table><tr><td><td>2024<td>2023<tr><td>Rent<td><sup>(1)</sup><td>960<tr><td>Fuel<td>5<td>6</table>"
    assert facts(read(page)) == [("Rent", 2023, 960), ("Fuel", 2024, 5), ("Fuel", 2023, 6)]
    marked = "| | 2024 | 2023 |\n|-|-|-|\n| Office<br>rent | 310<sup>1</sup> | 960[^a] |"
    assert facts(read(marked)) == [("Office rent", 2024, 310), ("Office rent", 2023, 960)]


def test_a_data_frame_may_be_indexed_by_years():
    frame = pd.DataFrame({"Rent": [310, 960]}, index=[2023, 2024])
    assert [(fact.period, fact.value) for fact in read_source(frame).document.cells] == [(2023, 310), (2024, 960)]


def test_a_column_of_notes_is_kept_if_it_holds_amounts():
    assert [value for *_, value in facts(read(",Notes,Loans\n2024,1500,700\n2023,900,650"))] == [1500, 700, 900, 650]


def test_read_table_gives_plain_rows_that_can_be_edited(tmp_path):
    (tmp_path / "rates.xlsx").write_bytes(workbook(rows=[["", 2024], ["Rate", 1.125]]))
    rows = hf_l2i.read_table(tmp_path / "rates.xlsx")
    assert rows == json.loads(json.dumps(rows)) == [["", "2024"], ["Rate", "1.125"]]
    rows.append(["Rent", "7"])
    # As mere text, 1.125 could be either notation's.
    assert facts(read_source(rows)) == [("Rate", 2024, 1.125), ("Rent", 2024, 7)]


def test_a_file_gives_all_its_tables():
    tables = TableFile(b"<table><tr><td>Contents</table><table><tr><td>Rent<td>$5</table>", "page").tables()
    assert [table.texts() for table in tables] == [[["Rent", "$5"]]]
    assert tables[0].rows[0][1].quantity.currency == "$"


@pytest.mark.parametrize(
    "labels", [("Rent; rates", "Fuel; oil"), ("Site|Rent", "Site|Fuel"), ("Phase 1;2", "Phase 3;4")]
)
def test_labels_may_hold_another_separator(labels):
    source = read("Item,2024,2023\n{},410,398\n{},50,40\n".format(*labels))
    assert facts(source)[::2] == [(labels[0], 2024, 410), (labels[1], 2024, 50)]


def test_a_title_with_a_comma_leaves_semicolons_the_separator():
    assert facts(read("Budget, 2024\nItem;2024\nRent;410,5\nFuel;50,5\n")) == [
        ("Rent", 2024, 410.5),
        ("Fuel", 2024, 50.5),
    ]


def test_a_number_may_be_written_as_a_formula():
    assert facts(read('Item,="2024"\nRent,="1,410"\nFuel,"=""50"""\n')) == [("Rent", 2024, 1410), ("Fuel", 2024, 50)]


def test_blank_lines_count_only_inside_the_table():
    assert facts(read(CLEAN + ",,\n" * 400_000)) == FACTS
    with pytest.raises(ValueError, match="100,000 cells"):
        read("\n" * 1_100_000 + CLEAN)


@pytest.mark.parametrize("content", ["Item,2024.0\nRent,1.2E+03\n", "Item,Code,2024\nRent,6000,1200 DR\n"])
def test_the_rows_of_read_table_are_mended_when_they_are_passed_on(tmp_path, content):
    (tmp_path / "rent.csv").write_text(content)
    assert facts(read_source(hf_l2i.read_table(tmp_path / "rent.csv"))) == [("Rent", 2024, 1200)]
