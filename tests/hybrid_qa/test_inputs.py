import pytest

from hf_l2i.hybrid_qa.document.sources import read_source


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        (["Item|2024", "Sales|about 12", "Tax|5"], '"about 12" (row 2)'),
        (["Item|2024", "Tax|5,5", "Fees|7,25", "Sales|12.5m"], '"12.5m" (row 4)'),
        (["Item|2024", "Tax|5,5", "Fees|7,25", "Cover|12.5x"], '"12.5x" (row 4)'),
        (["Item|2024", "Tax|5", "Sales|#REF!"], '"#REF!" (row 3)'),
        (["Item|2024", "Tax|5,5", "Fees|7,25", "Sales|12.5"], '"12.5" (row 4)'),
        (["2023|2024", "90|100"], "first column has no labels"),
        (["Sales|100", "Tax|5"], "No header"),
    ],
)
def test_a_table_that_may_be_misread_gets_a_warning(rows, warning):
    (given,) = read_source([row.split("|") for row in rows]).warnings
    assert warning in given


def test_a_plain_table_gets_none():
    rows = [["Results"], ["", "2024", "31.12.2023"], ["", "$'000", "$'000"], ["Sales:"], ["Oars", "5", "n/a"]]
    assert read_source(rows).warnings == ()
