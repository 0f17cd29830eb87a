import json
from decimal import Decimal

import datasets
import pytest

from hf_l2i.data import load_splits
from hf_l2i.dataset_scripts.finqa_files import read_finqa
from hf_l2i.dataset_scripts.finqa_tidying import tidy_table
from hf_l2i.submissions.finqa import score_finqa
from hf_l2i.submissions.prediction import predict_finqa
from hf_l2i.training.hybrid_qa.finqa_labels import finqa_programs

PAGE = {
    "pre_text": ["the bakery 2019s sales rose 20% ( 20 % ) .", "."],
    "post_text": ["rent was $ 7 million ."],
    "table": [["( in millions )", "2014", "2013"], ["sales", "$ 140", "$ 120"], ["refunds", "-3 ( 3 )", "-2 ( 2 )"]],
}
GROWTH = {
    "question": "what was the percentage change in sales from 2013 to 2014?\\\\n",
    "program": "subtract(140, 120), divide(#0, 120)",
    "exe_ans": 0.16667,
}
REFUNDS = {"question": "what were refunds in 2014?", "program": "add(-3, const_0)", "exe_ans": -3.0}


def write(path, *questions):
    path.write_text(json.dumps([PAGE | {"id": f"page-{place}", "qa": qa} for place, qa in enumerate(questions)]))
    return path


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("$ -1.2 ( 1.2 )", "$-1.2"),
        ("11% ( 11 % )", "11%"),
        ("( 0.1 ) % (  % )", "-0.1%"),
        ("-5 ( 5 ) %", "-5%"),
        ("( 26% ( 26 % ) )", "-26%"),
        ("$ 2014", "—"),
        ("2013", "—"),
        ("2014% ( 2014 % )", "—"),
        ("2,014", "2,014"),
    ],
)
def test_tidying_mends_numbers_and_keeps_labels(cell, expected):
    table = [["", "2014", "2013"], ["2014", cell, "5"], ["fees 2013 net", "8", "9"]]
    assert tidy_table(table) == [table[0], ["2014", expected, "5"], table[2]]


@pytest.mark.parametrize(
    "table",
    [
        [["", "years ended", ""], ["", "2014", "2013"], ["fees", "8", "9"]],
        [["", "years ended", ""], ["", "2015", "2014"], ["fees", "8", "9"]],
        [["", "due", "amount"], ["notes", "2014", "8"], ["bonds", "2021", "9"]],
    ],
)
def test_a_year_among_years_is_no_dash(table):
    assert tidy_table(table) == table


def test_the_data_set_has_tidied_rows(run, tmp_path):
    write(tmp_path / "dev.json", GROWTH)
    assert run("data", "finqa", "--data-dir", tmp_path, "--output", tmp_path / "out")[0] == 0
    assert datasets.load_dataset(str(tmp_path / "out"), cache_dir=tmp_path / "cache")["validation"].to_list() == [
        {
            "uid": "page-0",
            "table": [["( in millions )", "2014", "2013"], ["sales", "$140", "$120"], ["refunds", "-3", "-2"]],
            "paragraphs": ["the bakery's sales rose 20% .", "rent was $7 million ."],
            "question": "what was the percentage change in sales from 2013 to 2014?",
            "program": GROWTH["program"],
            "exe_ans": "0.16667",
        }
    ]


@pytest.mark.parametrize(
    ("value", "scale", "gold", "expected"),
    [
        (Decimal(100) / 6, "percent", 0.16667, True),
        (Decimal(100) / 6, "percent", "16.66667", True),
        (16.67, "percent", 0.16667, False),
        (12.5, "", 0.125, False),
        (0.125, "", 12.5, False),
        (0.125, "percent", 12.5, False),
        (["20"], "million", 20.0, True),
        (20, "million", 20_000_000.0, False),
        (-20, "", 20.0, False),
        (1_000_000.001, "", 1_000_000.0, False),
        (("yes",), "", "yes", True),
        ("no", "", "yes", False),
        ("yes", "", 1.0, False),
        (["1", "2"], "", 1.0, False),
        ([], "", 0.0, False),
        (None, "", 0.0, False),
    ],
)
def test_execution_accuracy(value, scale, gold, expected):
    assert score_finqa(value, scale, gold) is expected


def test_score_counts_a_missing_prediction_as_wrong(run, tmp_path):
    gold = write(tmp_path / "dev.json", GROWTH, REFUNDS)
    (submission := tmp_path / "answers.json").write_text('{"page-0": [["16.6666666667"], "percent"]}')
    status, output, errors = run("score", "finqa", gold, submission)
    assert (status, output.split()) == (0, ["execution_accuracy", "count", "all", "50.00", "2"])
    assert "1 of 2 questions have no prediction" in errors


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({}, "should hold a list of questions"),
        ([], "has no questions"),
        ([PAGE], "entry 1 lacks the field 'qa'"),
        ([PAGE | {"id": "a", "qa": GROWTH, "table": [[1]]}], "a row should be a list of strings"),
        ([PAGE | {"id": "a", "qa": {"question": "why?"}}], "a has no `exe_ans`"),
    ],
)
def test_a_bad_gold_file_is_an_error(run, tmp_path, content, message):
    (tmp_path / "gold.json").write_text(json.dumps(content))
    (tmp_path / "answers.json").write_text("{}")
    status, _, errors = run("score", "finqa", tmp_path / "gold.json", tmp_path / "answers.json")
    assert status != 0
    assert message in errors


def test_predict_needs_only_the_question(run, tiny_folder, tmp_path):
    submissions = []
    for qa in (GROWTH, {"question": GROWTH["question"]}):
        path, output = write(tmp_path / "test.json", qa), tmp_path / "answers.json"
        assert set(read_finqa(path, with_answers=False)[0]) == {"uid", "table", "paragraphs", "question"}
        assert run("predict", "finqa", path, "--output", output, "--model", tiny_folder)[0] == 0
        submissions.append(json.loads(output.read_text()))
    assert submissions[0] == submissions[1]
    assert list(submissions[0]) == ["page-0"]


def test_predictions_are_unrounded_numbers(qa, tmp_path):
    records = read_finqa(write(tmp_path / "dev.json", GROWTH, REFUNDS))
    answers = predict_finqa(qa.model, qa.processor, records, progress=False)
    assert answers == [(["16.6666666667"], "percent"), (["-3"], "million")]


def test_most_real_programs_are_labelled(real_data):
    if not (records := load_splits("finqa", real_data).get("train")):
        pytest.skip("HF_L2I_DATA has no finqa/train.json")
    sample = records[::20]
    assert len(finqa_programs(sample)[0]) > 0.8 * len(sample)
