"""Small table files for the readers' tests, and the facts that each should give."""

import io
import zipfile

import openpyxl

from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import parse_table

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
