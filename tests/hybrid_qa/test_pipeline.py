"""The bundled model's behaviour."""

import json
import pickle

import lxml.html
import pandas as pd
import pytest
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import PARAGRAPHS, TABLE, assert_equals_formula

import hf_l2i

CHANGE = "What would the change in kayaks from 2023 to 2024 be if the amount in 2024 was $1.3 million instead?"
CASES = [
    (CHANGE, 300, "thousand"),
    ("If paddles in 2024 increased by 20%, what would be the percentage change from 2023 to 2024?", -20, "percent"),
    ("What would be the average of kayaks for 2023 and 2024 if kayaks in 2023 doubled?", 1600, "thousand"),
    ("In which year would kayaks be the largest if the amount in 2022 was 1,250?", ["2022"], ""),
    ("How many years would kayaks exceed $900 thousand if kayaks in 2023 fell by 150?", 1, ""),
    ("If kayaks in 2024 was 850, in which years would it be less than 900?", ["2024", "2022"], ""),
    (
        "What would be total kayaks in 2023 and 2024 if the amount in 2023 was 900 and the amount in 2024 was 950?",
        1850,
        "thousand",
    ),
    ("If paddles in 2024 rose by 10%, what is the impact on total revenue in 2024?", 30, "thousand"),
    ("What was the change in total revenue from 2022 to 2023?", 650, "thousand"),
    ("How much was advertising in 2023?", 0.1, "million"),
]


@pytest.mark.parametrize(("question", "answer", "scale"), CASES)
def test_answers(qa, question, answer, scale):
    result = qa(table=TABLE, text=PARAGRAPHS, question=question)
    assert (result["answer"], result["scale"], result["warnings"]) == (answer, scale, [])


def test_quotes_the_text(qa):
    result = qa(table=TABLE, text=PARAGRAPHS[0], question="Why did kayak sales grow?")
    assert "warm summer" in result["answer"][0]
    assert (result["changes"], result["formula"], result["baseline"]) == ([], None, result["answer"])


def test_no_figure_is_given_as_a_reason(qa):
    assert qa(table=TABLE, question="Why did kayak sales grow?")["answer"] is None


def test_shows_its_working(qa):
    result = qa(table=TABLE, question=CHANGE)
    assert isinstance(qa, transformers.Pipeline)
    assert json.loads(json.dumps(result)) == result
    assert (result["baseline"], result["formula"]) == (200, "1300 - 1000")
    assert [(c["id"], c["row"], c["old"], c["new"], c["cause"]) for c in result["changes"]] == [
        ("r3c1", "Kayaks", 1200, 1300, "assumed"),
        ("r5c1", "Total revenue", 1500, 1600, "recomputed"),
    ]
    assert result["named_formula"] == "[Kayaks, Year ended June 30, 2024] - [Kayaks, Year ended June 30, 2023]"
    assert [item["id"] for item in result["evidence"]] == ["r3c1", "r3c2"]
    assert 0.5 < result["score"] <= 1


def test_stated_changes_take_the_place_of_words(qa):
    changes = [{"row": "Paddles", "column": "2024", "new": 500}]
    result = qa(table=TABLE, question="What was total revenue in 2024?", changes=changes)
    assert (result["answer"], result["baseline"], result["warnings"]) == (1700, 1500, [])
    corrected = qa(table=TABLE, question=CHANGE, changes=[{"id": "r3c1", "new": 1900}])
    assert (corrected["answer"], corrected["warnings"]) == (900, [])
    assert qa(table=TABLE, question=CHANGE, changes=[])["answer"] == 200


def test_options_may_be_set_for_a_call_or_for_the_pipeline(qa):
    assert qa(table=TABLE, question=CHANGE, threshold=1)["answer"] is None
    stale = type(qa)(model=qa.model, processor=qa.processor, recompute=False)
    assert len(stale(table=TABLE, question=CHANGE)["changes"]) == 1
    assert len(stale(table=TABLE, question=CHANGE, recompute=True)["changes"]) == 2


def test_has_at_most_150m_parameters(qa):
    assert qa.model.num_parameters() <= 150_000_000


def test_a_result_does_not_depend_on_its_batch(qa):
    wide = [["", *map(str, range(2015, 2025))], *([f"Shop {n}", *(str(n * y) for y in range(10))] for n in range(30))]
    requests = [{"table": TABLE, "text": PARAGRAPHS, "question": question} for question, _, _ in CASES]
    requests.insert(3, {"table": wide, "question": "What was the change in Shop 7 from 2020 to 2021?"})
    for together, request in zip(qa(requests), requests, strict=True):
        alone = qa(request)
        assert together == alone | {"score": pytest.approx(alone["score"], abs=2e-4)}


@settings(max_examples=25)
@given(
    st.lists(st.decimals(min_value=-9999, max_value=99999, places=1), min_size=6, max_size=6),
    st.sampled_from([question for question, _, _ in CASES]),
)
def test_every_numeric_answer_equals_its_formula(qa, values, question):
    table = [["(in thousands)", 2024, 2023, 2022], ["Kayaks", *values[:3]], ["Paddles", *values[3:]]]
    result = qa(table=table, question=question)
    if isinstance(result["answer"], float):
        assert_equals_formula(result["answer"], result["formula"])
    else:
        assert result["formula"] is None
        assert result["answer"] is not None or result["warnings"]


def test_rows_columns_and_dataframes_give_one_result(qa):
    columns = {"(in thousands)": ["Kayaks", "Paddles"], "2024": [1200, 300], "2023": [1000.0, None]}
    rows = [list(columns), ["Kayaks", "1200", "1000"], ["Paddles", "300", ""]]
    frame = pd.DataFrame(columns)
    first, *others = (qa(table=t, question=CHANGE) for t in (rows, columns, frame, frame.set_index("(in thousands)")))
    assert first["answer"] == 300
    assert others == [first] * 3


PARTS = [[f"Part {n}", str(1000 + n * 7919 % 4000), str(1000 + n * 104729 % 4000)] for n in range(1, 1001)]
PARTS[899][:2] = "Rudder", "9250"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What was the amount of rudder in 2024?", 9250),
        ("What was Part 901 in 2023?", int(PARTS[900][2])),
        ("Which item was the largest in 2024?", ["Rudder"]),
        ("What is the total of all items in 2024?", sum(int(row[1]) for row in PARTS)),
    ],
)
def test_a_thousand_rows_are_all_within_reach(qa, question, answer):
    result = qa(table=[["Item", "2024", "2023"], *PARTS], question=question, threshold=0)
    assert result["answer"] == answer
    assert len(result._repr_html_()) < 20_000


def test_a_long_text_is_narrowed_with_a_warning(qa):
    text = [f"Shop {n} opened in a town by the sea." for n in range(300)] + PARAGRAPHS
    result = qa(table=TABLE, text=text, question="How much was advertising in 2023?")
    assert result["answer"] == 0.1
    assert "of its 302 sentences" in result["warnings"][0]


@pytest.mark.parametrize("cell", ["n/a", "", "#REF!"])
def test_a_neighbour_is_not_taken_for_a_missing_number(qa, cell):
    table = [["", "2024", "2023", "2022"], ["Kayaks", "120", cell, "80"], ["Oars", "7", "8", "9"]]
    for question in ("What were kayaks in 2023?", "What was the change in kayaks from 2023 to 2024?"):
        result = qa(table=table, question=question)
        assert result["answer"] is None
        assert 'no number for "Kayaks, 2023"' in result["warnings"][-1]
    assert qa(table=table, question="What was the change in kayaks from 2022 to 2024?")["answer"] == 40


def test_a_question_is_read_in_its_tables_notation(qa):
    table = [["", "2024", "2023"], ["Kayaks", "1.200,5", "1.000,0"]]
    result = qa(table=table, question=CHANGE.replace("$1.3 million", "1.300"))
    assert (result["answer"], result["warnings"]) == (
        300,
        ['"1.300" was read as 1,300, as the table has decimal commas.'],
    )


def test_a_notebook_shows_cells_as_text(qa):
    label = "Kayaks <script>alert(1)</script> [bold] $x$ \x1b[2J"
    result = qa(table=[["", "2024", "2023"], [label, "1,200", "1,000"]], question=f"<b>{CHANGE}")
    page = lxml.html.fromstring(result._repr_html_())
    assert not page.xpath("//script | //b")
    assert label.replace("\x1b", r"\x1b") in page.text_content()
    assert type(pickle.loads(pickle.dumps(result))) is dict


def test_a_long_table_is_narrowed_with_a_warning(qa):
    table = [*TABLE[:3], *([f"Spare part {n}", "1", "2", "3"] for n in range(400)), *TABLE[3:]]
    result = qa(table=table, question=CHANGE)
    assert result["answer"] == 300
    assert "of its 405 rows" in result["warnings"][0]


def test_a_wide_table_is_narrowed_with_a_warning(qa):
    table = [["", *(f"Shop {n}" for n in range(399)), "Harbour"], ["Rent", *map(str, range(100, 500))]]
    result = qa(table=table, question="What was the rent for Harbour?")
    assert result["answer"] == 499
    assert "of its 400 columns" in result["warnings"][0]


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"table": []}, ValueError, "table is empty"),
        ({"table": [["", " "]]}, ValueError, "table is empty"),
        ({"table": pd.DataFrame()}, ValueError, "table is empty"),
        ({"question": " ? "}, ValueError, "question is empty"),
        ({"question": "why " * 200}, ValueError, "past the limit of 128"),
        ({"question": None}, TypeError, "must be a string"),
        ({"table": "income.csv"}, TypeError, "list of rows"),
        ({"table": [["", "2024"], ["Kayaks", "1", "200"]]}, ValueError, "row 2 has 3 cells but the header has 2"),
        ({"table": {"a": [1], "b": [1, 2]}}, ValueError, "same length"),
        ({"table": [["1"] * 400] * 400}, ValueError, "limit of 100,000"),
        ({"text": "a" * 1_000_001}, ValueError, "limit of 1,000,000"),
        ({"threshold": 40}, ValueError, "between 0 and 1"),
        ({"recompute": "no"}, TypeError, "True or False"),
        ({"context": "text"}, TypeError, "Unknown argument 'context'"),
    ],
)
def test_bad_input_names_its_cause(qa, fields, error, message):
    with pytest.raises(error, match=message):
        qa(**{"table": TABLE, "question": CHANGE} | fields)


@pytest.mark.parametrize(
    ("row", "warning"),
    [(["Oars", "5"], "padded on the right: row 9"), (["Oars", "1.234,5", "7", "8"], '"1.234,5" (row 9)')],
)
def test_a_doubtful_row_gets_a_warning(qa, row, warning):
    result = qa(table=[*TABLE, row], question=CHANGE)
    assert result["answer"] == 300
    assert warning in result["warnings"][0]


@pytest.mark.parametrize(
    "table", [[["Name", "Role"], ["Kayaks", "boat"]], [["", "2024", "2023"]], [["Item", "2024", "2023"]], [["Kayaks"]]]
)
def test_a_table_without_numbers_gives_no_number(qa, table):
    result = qa(table=table, question=CHANGE)
    assert result["answer"] is None
    assert "no numbers" in result["warnings"][0]


def test_a_number_that_cannot_be_read_gives_no_number(qa):
    result = qa(table=TABLE, question=CHANGE.replace("$1.3 million", "1.5 trillion"))
    assert result["answer"] is None
    assert '"1.5 trillion" could not be read' in result["warnings"][0]


def test_division_by_zero_gives_no_number(qa):
    question = "What would the percentage change in kayaks from 2023 to 2024 be if the amount in 2023 was 0 instead?"
    result = qa(table=TABLE, question=question)
    assert result["answer"] is None
    assert "divides by zero" in result["warnings"][0]


def test_a_saved_pipeline_gives_the_same_result(qa, tmp_path):
    qa.save_pretrained(tmp_path)
    for reloaded in (
        hf_l2i.pipeline("hypothetical-qa", tmp_path),
        transformers.pipeline("hypothetical-qa", str(tmp_path)),
    ):
        assert reloaded(table=TABLE, question=CHANGE)["formula"] == "1300 - 1000"


def test_no_inputs_give_no_results(qa):
    assert qa([]) == []
