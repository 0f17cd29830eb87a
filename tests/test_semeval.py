"""SemEval's data set and metrics."""

import datasets
import evaluate
import pytest
from samples import assert_refused
from sentence_samples import DETECTION, HEDGED, SPANS, spans_row, write_rows

from hf_l2i.data import build
from hf_l2i.dataset_scripts.semeval2020_task5 import in_validation
from hf_l2i.metrics import metric_path, score_detection, score_spans

GOLD = spans_row(HEDGED, "Had we hedged", "the loss would have been smaller")


def test_a_sentence_falls_on_the_same_side_in_both_subtasks(data_dir):
    detection, spans = (build("semeval2020_task5", data_dir, config) for config in ("detection", "spans"))
    assert len(detection["train"]) + len(detection["validation"]) == len(DETECTION)
    assert set(detection["validation"]["sentence"]) & set(spans["validation"]["sentence"])
    for one, other in ((detection, spans), (spans, detection)):
        assert not set(one["validation"]["sentence"]) & set(other["train"]["sentence"])


def test_validation_is_a_tenth_whatever_the_quoting():
    chosen = [n for n in range(5000) if in_validation(f"If {n} came.")]
    assert 450 < len(chosen) < 550
    assert all(in_validation(f'"if {n} came"') for n in chosen)


def test_load_dataset_opens_both_configs(run, data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("data", "semeval2020_task5", "--data-dir", data_dir)[0] == 0
    detection, spans = (datasets.load_dataset("semeval2020_task5", c, cache_dir="cache") for c in (None, "spans"))
    assert detection["test"][0] == {"sentenceID": "100", "sentence": DETECTION[0]["sentence"], "label": 1}
    assert spans["test"][:2]["consequent"] == ["", "we would be rich"]
    assert spans["test"][1] == {"sentenceID": "101"} | SPANS[1]


def test_one_subtask_alone_is_enough_and_a_bad_row_is_named(run, tmp_path):
    command = ["data", "semeval2020_task5", "--data-dir", tmp_path, "--output", tmp_path / "out"]
    write_rows(tmp_path / "subtask2_test.csv", [GOLD])
    assert run(*command)[:2] == (0, "spans: test 1\n")
    write_rows(tmp_path / "subtask2_test.csv", [GOLD | {"consequent_endid": 99}])
    assert_refused(run(*command), "offsets of sentence 100")


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        ([0, 12, 15, 46], (100, 100, 100, 100)),
        ([0, 12, 15, 47], (100, 100, 100, 0)),
        ([0, 12, -1, -1], (100, 100 / 3, 50, 0)),
        ([0, 22, 24, 46], (700 / 9, 700 / 9, 700 / 9, 0)),
        ([15, 46, 0, 12], (0, 0, 0, 0)),
        ([-1, -1, 15, 46], (0, 0, 0, 0)),
        ([0, 0, 15, 46], (0, 0, 0, 0)),
        ([0, 12, 46, 15], (0, 0, 0, 0)),
        ([0, 12, -1, 46], (0, 0, 0, 0)),
    ],
)
def test_span_scores(prediction, expected):
    scores = score_spans([prediction], [GOLD])
    assert [scores[name] for name in ("precision", "recall", "f1", "exact_match")] == pytest.approx(expected)


def test_detection_scores():
    assert score_detection([1, 1, 0, 0], [1, 1, 1, 1]) == {"precision": 100, "recall": 50, "f1": 200 / 3, "count": 4}
    assert score_detection([0], [0])["f1"] == 0


@pytest.mark.parametrize(
    ("name", "scorer", "predictions", "references", "bad"),
    [
        ("semeval_detection", score_detection, [True, 0, 1], [1, 1, 0], 0.7),
        ("semeval_spans", score_spans, [[0, 12, -1, -1], GOLD], [GOLD, GOLD], [0, 12.5, -1, -1]),
    ],
)
def test_evaluate_gives_the_same_and_checks_every_row(tmp_path, name, scorer, predictions, references, bad):
    metric = evaluate.load(metric_path(name), cache_dir=tmp_path)
    assert metric.compute(predictions=predictions, references=references) == scorer(predictions, references)
    with pytest.raises(ValueError, match="not "):
        metric.compute(predictions=[*predictions[:-1], bad], references=references)
    with pytest.raises(ValueError, match="1 predictions for"):
        scorer(predictions[:1], references)
