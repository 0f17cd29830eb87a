import evaluate
import pytest

from hf_l2i.metrics import metric_path, score_answer, score_answers

REFERENCES = [
    {"answer": 12.5, "scale": "million", "answer_type": "arithmetic", "answer_from": "table"},
    {"answer": ["a warm summer"], "scale": "", "answer_type": "span", "answer_from": "text"},
    {"answer": "0", "scale": "", "answer_type": "count", "answer_from": "table"},
]
PREDICTIONS = [{"answer": 12500, "scale": "thousand"}, {"answer": "summer", "scale": ""}, {"answer": 0, "scale": ""}]


@pytest.mark.parametrize(
    ("predicted", "predicted_scale", "answer", "scale", "answer_type", "expected"),
    [
        ("0.2342", "", 23.42, "percent", "arithmetic", (1, 1)),
        ("23.424", "percent", 23.42, "percent", "arithmetic", (1, 1)),
        ("5", "thousand", 5, "million", "arithmetic", (0, 0)),
        pytest.param("9" * 400, "", 5, "", "arithmetic", (0, 0), id="huge"),
        ("0", "", 0, "", "arithmetic", (1, 1)),
        (0, "", 0, "", "arithmetic", (0, 0)),
        ("1234", "", ["(1,234)"], "", "span", (1, 1)),
        ("-12", "", ["(12)"], "", "span", (1, 1)),
        (["2023", "2024"], "", ["2024", "2023"], "", "multi-span", (1, 1)),
        (["2023"], "", ["2024", "2023"], "", "multi-span", (0, 0.67)),
        ("The Kayaks.", "", ["kayaks"], "", "span", (1, 1)),
        (["2", "3"], "", "2", "", "count", (0, 0)),
    ],
)
def test_scores_one_answer(predicted, predicted_scale, answer, scale, answer_type, expected):
    assert score_answer(predicted, predicted_scale, answer, scale, answer_type) == expected


def test_breaks_the_score_down():
    scores = score_answers(PREDICTIONS, REFERENCES)
    assert (scores["exact_match"], scores["f1"]) == pytest.approx((100 / 3, 167 / 3))
    assert scores["by_answer_type"]["span"] == {"exact_match": 0, "f1": 67, "count": 1}
    assert scores["by_answer_source"]["table"] == {"exact_match": 50, "f1": 50, "count": 2}


def test_the_evaluate_metric_agrees_with_the_function(tmp_path):
    metric = evaluate.load(metric_path("tat_hqa"), cache_dir=tmp_path)
    expected = score_answers(PREDICTIONS, REFERENCES)
    assert metric.compute(predictions=PREDICTIONS, references=REFERENCES) == expected
    for prediction, reference in zip(PREDICTIONS, REFERENCES, strict=True):
        metric.add(prediction=prediction, reference=reference)
    assert metric.compute() == expected


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        (PREDICTIONS[:1], REFERENCES, "1 predictions for 3"),
        ([], [], "no questions"),
        (PREDICTIONS[:1], [{"answer": [], "scale": "", "answer_type": "span"}], "no answers"),
    ],
)
def test_refuses_what_cannot_be_scored(predictions, references, message):
    with pytest.raises(ValueError, match=message):
        score_answers(predictions, references)
