"""The figures that the project promises. These need HF_L2I_DATA."""

import json
import runpy

import evaluate
import pytest
from samples import ROOT

from hf_l2i.cli import main
from hf_l2i.metrics import metric_path, score_answer


@pytest.fixture(scope="module")
def scorer_cases(real_data):
    path = real_data.parent / "scorer_cases/tat_qa.jsonl"
    if not path.is_file():
        pytest.skip("the official scorer's recorded cases are not beside HF_L2I_DATA")
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_the_metric_agrees_with_the_official_scorer(scorer_cases):
    for case in scorer_cases:
        arguments = (case[name] for name in ("predicted", "predicted_scale", "answer", "scale", "answer_type"))
        assert score_answer(*arguments) == (case["em"], case["f1"]), case


def test_the_evaluate_metric_agrees_with_the_official_scorer(scorer_cases, tmp_path):
    # With a source of its own, each case gets its own line of the breakdown.
    scores = evaluate.load(metric_path("tat_qa"), cache_dir=tmp_path).compute(
        predictions=[{"answer": case["predicted"], "scale": case["predicted_scale"]} for case in scorer_cases],
        references=[case | {"answer_from": str(index)} for index, case in enumerate(scorer_cases)],
    )["by_answer_source"]
    for index, case in enumerate(scorer_cases):
        assert scores[str(index)] == {"exact_match": 100 * case["em"], "f1": 100 * case["f1"], "count": 1}, case


def test_the_label_builder_covers_the_data(real_data):
    report = runpy.run_path(str(ROOT / "benchmarks/label_builder.py"))["measure"](real_data)
    arithmetic, pairs, agreement = (
        report["tat_qa train"]["arithmetic"],
        report["tat_hqa validation"],
        report["agreement"],
    )
    assert arithmetic["labelled"] >= 0.9 * arithmetic["questions"]
    assert pairs["labelled"] >= 0.85 * pairs["questions"]
    assert min(agreement["same if_op"], agreement["same if_tagging"]) >= 0.9 * agreement["labelled by both"]


def test_the_bundled_model_reaches_63_exact_match(real_data, tmp_path, capsys):
    gold, submission = str(real_data / "tat_hqa/tatqa_and_hqa_dataset_dev.json"), str(tmp_path / "submission.json")
    assert main(["predict", "tat_hqa", gold, "--output", submission]) == 0
    assert main(["score", "tat_hqa", gold, submission, "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["count"] > 400
    assert scores["exact_match"] >= 63
