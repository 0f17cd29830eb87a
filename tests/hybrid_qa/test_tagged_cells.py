"""What a file says about a cell or a table reaches the document."""

from datetime import date
from decimal import Decimal

from hf_l2i.hybrid_qa.document.cells import RawTable, text_cell
from hf_l2i.hybrid_qa.document.sources import check_source
from hf_l2i.hybrid_qa.document.tables import read_structure
from hf_l2i.hybrid_qa.document.tags import Tag


def tagged(text, value):
    tag = Tag("us-gaap:Revenues", Decimal(value).scaleb(6), 6, "USD", None, date(2024, 12, 31))
    return text_cell(text)._replace(tag=tag)


def read(*rows):
    grid = [[text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    checked = check_source(RawTable(grid, title="Income", number=7), None)
    assert (checked.table.title, checked.table.number, checked.warnings) == ("Income", 7, [])
    return [cell for row in read_structure(checked.table.rows).rows for cell in row.cells[1:] if cell.text]


def test_a_tag_survives_joining_merging_and_notation():
    cells = read(
        ["", "2024", "2024", "2024"],
        ["Sales", "$", tagged("1\u00a0200", 1200), ""],
        ["Rent", tagged("(310", 310), ")", ""],
        ["Fees", "$", tagged("—", 0), ""],
    )
    assert [(cell.quantity.value, cell.tag.value / 10**6) for cell in cells] == [(1200, 1200), (-310, 310), (0, 0)]
    assert {cell.column for cell in cells} == {1}


def test_a_tag_settles_the_notation():
    cells = read(["", "2024"], ["Sales", tagged("18.400", 18400)], ["Rent", "1.310"])
    assert [cell.quantity.value for cell in cells] == [18400, 1310]
    cells = read(["", "2024"], ["Rate", tagged("1.125", "1.125")], ["Rent", tagged("2,5", "2.5")])
    assert [cell.quantity.value for cell in cells] == [Decimal("1.125"), Decimal("2.5")]
