"""The sheets, number formats and limits of XLSX workbooks."""

import io
import zipfile
from datetime import date

import pytest
from table_files import FACTS, ROWS, facts, read, with_xml, workbook

import hf_l2i
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import TableFile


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
    ("value", "number_format", "expected"),
    [(1_250_000, '#,##0,"K"', (1250, "thousand")), (1.25, '0.0"M"', (1.25, "million")), (7, '0" kg"', (7, ""))],
)
def test_a_format_may_state_the_scale(value, number_format, expected):
    def edit(sheet):
        sheet["B2"], sheet["B2"].number_format = value, number_format

    fact = read(workbook(edit)).document.cells[0]
    assert (fact.value, fact.scale) == expected


def test_a_sheet_is_read_only_when_asked_for():
    tables = TableFile(workbook(lambda sheet: sheet.parent.create_sheet("Plan").append(["=1+1"])), "book").tables()
    assert len(tables) == 2
    assert facts(read_source(tables[0])) == FACTS
    with pytest.raises(ValueError, match="no saved value"):
        tables[1]


def formatted(value, number_format):
    def edit(sheet):
        sheet["B2"], sheet["B2"].number_format = value, number_format

    return workbook(edit)


BY_SIZE = '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0'


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (2_500_000, BY_SIZE, "2.5M"),
        (2_500, BY_SIZE, "2.5K"),
        (950, BY_SIZE, "950"),
        (950, '[>=1000]0.0,"K"', "950"),
        (-2_500, '0.0,,"M";(0.0,"K")', "-2.5K"),
        (0, '0.0%;(0.0%);"-"', "0%"),
        (410, "(0);0", "-410"),
        (-410, "0;[Red]0", "-410"),
        (2_500, '0,"k; net"', "2.5k"),
        (2_500_000, '#,##0.0,, "Mio. €"', "€2.5m"),
        (2_500, '#,##0, "T€"', "€2.5k"),
        (2_500, '"TEUR "#,##0,', "€2.5k"),
        (2.5, r"0.0\ \M\r\d\.", "2.5bn"),
        (410, '"K"0', "410"),
        (410, r"0\ [$kr-406]", "410"),
        (-410, '0" Dr";0" Cr"', "-410"),
        (410, '"$"0" Cr"', "-$410"),
    ],
)
def test_a_cell_takes_the_section_and_the_scale_of_its_format(value, number_format, text):
    assert read(formatted(value, number_format)).document.grid[1][1] == text


@pytest.mark.parametrize("built_in", [b"31", b"57"])
def test_an_east_asian_date_is_no_amount(built_in):
    content = with_xml(formatted(45657, "0.00"), b'numFmtId="2"', b'numFmtId="%s"' % built_in)
    assert read(content).document.grid[1][1] == "December 31, 2024"


def test_a_sheet_gives_its_name_and_place():
    tables = TableFile(workbook(lambda sheet: sheet.parent.create_sheet("Plan").append(["Rent", 5])), "book").tables()
    assert [(table.title, table.number) for table in tables] == [("Sheet", 1), ("Plan", 2)]


def test_a_merged_label_names_each_of_its_rows():
    rows = [["Item", "Site", 2024], ["Rent", "East", 11], ["Fuel", None, 12]]
    assert read(workbook(lambda sheet: sheet.merge_cells("B2:B3"), rows)).document.grid[2] == ["Fuel", "East", "12"]


def with_rows(xml):
    return with_xml(workbook(), b"</sheetData>", xml.encode() + b"</sheetData>")


@pytest.mark.parametrize(
    "stray", ['<c r="A1048576" s="0"/>', '<c r="XFD1048576" t="inlineStr"><is><t xml:space="preserve"> </t></is></c>']
)
def test_a_stray_blank_cell_is_ignored(stray):
    assert facts(read(with_rows(f'<row r="1048576">{stray}</row>'))) == FACTS


@pytest.mark.parametrize(("rows", "column"), [(range(4, 1004), "XFD"), ([2_000_000_000], "A"), ([1_000_000], "B")])
def test_a_sheet_that_is_mostly_gaps_is_refused(rows, column):
    with pytest.raises(ValueError, match="past the limit"):
        read(with_rows("".join(f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>' for row in rows)))


def test_cells_need_not_state_their_places():
    assert facts(read(with_rows("<row><c t='str'><v>Fuel</v></c><c><v>5</v></c></row>")))[-1] == ("Fuel", 2024, 5)
