"""A file as people save it gives the facts of a clean one."""

import io
import json
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hf_l2i
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import TableFile, parse_table

FACTS = [("Café sales", 2024, 18400.5), ("Café sales", 2023, 15200), ("Rent", 2024, -1310), ("Rent", 2023, -960)]
CLEAN = ',2024,2023\nCafé sales,"18,400.5","15,200"\nRent,"(1,310)",(960)\n'
ROWS = [["", 2024, 2023], ["Café sales", 18400.5, 15200], ["Rent", -1310, -960]]


def read(content, decimal=None, **choice):
    content = content.encode() if isinstance(content, str) else content
    return read_source(parse_table(content, "table", **choice), decimal=decimal)


def facts(source):
    assert source.warnings == ()
    return [(fact.row_label, fact.period, float(fact.value)) for fact in source.document.cells]


def semicolons(*cells):
    return ";2024;2023\nCafé sales;{};{}\nRent;{};{}\n".format(*cells)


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


def workbook(edit=lambda sheet: None, rows=ROWS):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(file)
    return file.getvalue()


def with_xml(content, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_a_workbook_is_read_from_its_file(tmp_path):
    (tmp_path / "book.XLSX").write_bytes(workbook(lambda sheet: (sheet.insert_cols(1), sheet.insert_rows(1))))
    assert facts(read_source(hf_l2i.read_table(tmp_path / "book.XLSX"))) == FACTS


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.125, "0.0%", "12.5%"),
        (0.1 + 0.2, "General", "0.3"),
        (1.125, "0.0", "1.125"),
        (12.5, '0.0"%"', "12.5%"),
        (-2024, '"$"#,##0_);("$"#,##0)', "-$2,024"),
        (1_250_000, "#,##0,", "1,250"),
        (1_250_000, '0.0,,"M"', "1.25M"),
        (date(2024, 12, 31), "yyyy-mm-dd", "December 31, 2024"),
        (date(2024, 3, 1), "mmm-yy", "Mar 2024"),
    ],
)
def test_a_cell_is_read_as_it_is_formatted(value, number_format, text):
    def edit(sheet):
        sheet["B2"], sheet["B2"].number_format = value, number_format

    assert read(workbook(edit)).document.grid[1][1] == text


def test_merged_headers_cover_their_columns():
    rows = [["Item", 2024, None, None, 2023], [None, "East", "West", "North", "East"], ["Rent", 11, 12, 14, 19]]
    content = workbook(lambda sheet: [sheet.merge_cells(area) for area in ("A1:A2", "B1:D1")], rows)
    assert [fact.column_label for fact in read(content).document.cells] == [
        "2024 East",
        "2024 West",
        "2024 North",
        "2023 East",
    ]


def test_a_formula_needs_its_saved_value():
    content = workbook(rows=[*ROWS, ["Profit", "=B2+B3"]])
    with pytest.raises(ValueError, match=r"no saved value \(B4\)"):
        read(content)
    empty = (
        b"<v></v>" if b"<v></v>" in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml") else b"<v/>"
    )
    assert facts(read(with_xml(content, empty, b"<v>17090.5</v>")))[-1] == ("Profit", 2024, 17090.5)
    with pytest.raises(ValueError, match="no saved value"):
        read(with_xml(content, empty, b"<v>0</v>"))


def test_one_of_several_sheets_must_be_chosen():
    def add(title, *rows):
        return workbook(lambda sheet: list(map(sheet.parent.create_sheet(title, 0).append, rows)))

    assert facts(read(add("Notes", ["Read me"]))) == FACTS
    content = add("Plan", ["", 2025], ["Rent", 7], ["Fuel", 8])
    with pytest.raises(ValueError, match='--sheet one of "Plan", "Sheet"'):
        read(content)
    assert facts(read(content, sheet="sheet")) == FACTS
    with pytest.raises(ValueError, match='no sheet "Actual"'):
        read(content, sheet="Actual")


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


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [(1_250_000, '#,##0,"K"', (1250, "thousand")), (1.25, '0.0"M"', (1.25, "million")), (7, '0" kg"', (7, ""))],
)
def test_a_format_may_state_the_scale(value, number_format, expected):
    def edit(sheet):
        sheet["B2"], sheet["B2"].number_format = value, number_format

    fact = read(workbook(edit)).document.cells[0]
    assert (fact.value, fact.scale) == expected


def test_a_footnote_mark_is_no_number():
    page = "<table><tr><td><td>2024<td>2023<tr><td>Rent<td><sup>(1)</sup><td>960<tr><td>Fuel<td>5<td>6</table>"
    assert facts(read(page)) == [("Rent", 2023, 960), ("Fuel", 2024, 5), ("Fuel", 2023, 6)]
    marked = "| | 2024 | 2023 |\n|-|-|-|\n| Office<br>rent | 310<sup>1</sup> | 960[^a] |"
    assert facts(read(marked)) == [("Office rent", 2024, 310), ("Office rent", 2023, 960)]


def test_semicolons_put_a_lone_comma_in_doubt():
    content = semicolons("18,400", "15,200", "1,310", "960")
    assert "--decimal comma" in read(content).warnings[0]
    assert facts(read(content, "comma"))[0][2] == 18.4
    assert facts(read(content, "point"))[0][2] == 18400


@pytest.mark.parametrize("text", ["500 Cr", "about 500", "<500"])
def test_a_qualified_number_is_left_out_with_a_warning(text):
    assert f'"{text}"' in read(f",2024,2023\nFuel,5,6\nRent,{text},960").warnings[0]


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


def test_read_table_remembers_semicolons(tmp_path):
    (tmp_path / "rent.csv").write_text(";2024\nRent;1,310\n")
    assert "--decimal comma" in read_source(hf_l2i.read_table(tmp_path / "rent.csv")).warnings[0]


def test_a_file_gives_all_its_tables():
    tables = TableFile(b"<table><tr><td>Contents</table><table><tr><td>Rent<td>$5</table>", "page").tables()
    assert [table.texts() for table in tables] == [[["Rent", "$5"]]]
    assert tables[0].rows[0][1].quantity.currency == "$"


def test_a_sheet_is_read_only_when_asked_for():
    tables = TableFile(workbook(lambda sheet: sheet.parent.create_sheet("Plan").append(["=1+1"])), "book").tables()
    assert len(tables) == 2
    assert facts(read_source(tables[0])) == FACTS
    with pytest.raises(ValueError, match="no saved value"):
        tables[1]
