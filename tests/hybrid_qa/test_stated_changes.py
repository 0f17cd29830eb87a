import pytest
from samples import DOCUMENT, PARAGRAPHS, TABLE

from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.calculator.stated_changes import read_changes
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.hybrid_qa.language.programs import Program

SOURCE = read_source(TABLE, PARAGRAPHS)


def applied(change, source=SOURCE):
    changes = read_changes([change], source)
    first = execute(Program(changes[0].target, changes=changes), source.document).changes[0]
    return first.fact.id, float(first.new)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"row": "Kayaks", "column": "Year ended June 30, 2023", "new": 7}, ("r3c2", 7)),
        ({"row": " kayaks", "column": 2023, "new": 0.1}, ("r3c2", 0.1)),
        ({"row": "Kayaks", "column": "2024", "new": "$1.25m"}, ("r3c1", 1250)),
        ({"row": "Interest expense", "column": "2024", "new": "(75)"}, ("r6c1", -75)),
        ({"row": "Interest expense", "column": "2024", "new": 75}, ("r6c1", 75)),
        ({"row": "Kayaks", "column": "2024", "new": 1_200_000}, ("r3c1", 1_200_000)),
        ({"row": "Discount", "column": "2022", "new": "9%"}, ("r7c3", 9)),
        ({"id": DOCUMENT.sentences[1].facts[0].id, "new": 0.3}, (DOCUMENT.sentences[1].facts[0].id, 0.3)),
    ],
)
def test_a_change_is_taken_exactly(change, expected):
    assert applied(change) == expected


def test_a_section_tells_rows_of_one_label_apart():
    document = read_source([["", "2024"], ["East:", ""], ["Rent", "5"], ["West:", ""], ["Rent", "8"]])
    assert applied({"row": "West Rent", "new": 9}, document) == ("r4c1", 9)
    with pytest.raises(ValueError, match="matches 2 cells"):
        applied({"row": "Rent", "new": 9}, document)


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"row": "Kayaks", "new": 1}, TypeError, "list of dicts"),
        ([{"row": "Kayaks", "column": "2024"}], TypeError, "its new value"),
        ([{"row": "Kayaks", "col": "2024", "new": 1}], TypeError, "no key 'col'"),
        ([{"row": "Kayak", "column": "2024", "new": 1}], ValueError, 'the nearest is "Kayaks"'),
        ([{"row": "Kayaks", "column": "2019", "new": 1}], ValueError, 'the column "2019"'),
        ([{"row": "Kayaks", "new": 1}], ValueError, "matches 3 cells"),
        ([{"id": "r99c1", "new": 1}], ValueError, "no number with the id"),
        ([{"id": "r3c1", "new": 1}] * 2, ValueError, "Two changes"),
        ([{"id": "r3c1", "new": "5%"}], ValueError, "cannot be put in the unit"),
        ([{"id": "r3c1", "new": "$1,200,000"}], ValueError, "is ambiguous"),
        *(([{"id": "r3c1", "new": new}], ValueError, "must be a number") for new in ("lots", None, True, float("nan"))),
    ],
)
def test_a_bad_change_names_its_cause(changes, error, message):
    with pytest.raises(error, match=message):
        read_changes(changes, SOURCE)
