"""The figures that the project promises. These need HF_L2I_DATA."""

import json
import runpy

import evaluate
import pytest
from samples import ROOT

import hf_l2i
from hf_l2i.data import load_splits
from hf_l2i.dataset_scripts.semeval_files import OFFSETS
from hf_l2i.metrics import metric_path, score_answer, score_answers, score_spans
from hf_l2i.submissions.prediction import predict_records


def recorded_cases(real_data, name):
    path = real_data.parent / f"scorer_cases/{name}.jsonl"
    if not path.is_file():
        pytest.skip("the official scorer's recorded cases are not beside HF_L2I_DATA")
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def scorer_cases(real_data):
    return recorded_cases(real_data, "tat_qa")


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


def test_the_span_metric_agrees_with_the_official_scorer(real_data, tmp_path):
    cases, names = recorded_cases(real_data, "semeval_spans"), ("precision", "recall", "f1", "exact_match")
    references = [{"sentence": case["sentence"]} | dict(zip(OFFSETS, case["gold"], strict=True)) for case in cases]
    for case, reference in zip(cases, references, strict=True):
        scores = score_spans([case["predicted"]], [reference])
        assert [scores[name] for name in names] == pytest.approx([100 * case[name] for name in names]), case
    metric = evaluate.load(metric_path("semeval_spans"), cache_dir=tmp_path)
    scores = metric.compute(predictions=[case["predicted"] for case in cases], references=references)
    means = [100 * sum(case[name] for case in cases) / len(cases) for name in names]
    assert [scores[name] for name in names] == pytest.approx(means)


def test_semeval_splits_keep_shared_sentences_together(real_data):
    configs = [load_splits("semeval2020_task5", real_data, config) for config in ("detection", "spans")]
    assert [[len(rows) for rows in splits.values()] for splits in configs] == [[11676, 1324, 7000], [3165, 386, 1950]]
    train, validation = ({row["sentence"] for c in configs for row in c[split]} for split in ("train", "validation"))
    assert not train & validation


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


def test_the_data_sets_rows_are_ready_for_fine_tuning(real_data, qa):
    rows = load_splits("tat_qa", real_data)["train"]
    uneven = [row for row in rows if len(set(map(len, row["table"]))) > 1]
    assert len(hf_l2i.QuestionDataset(uneven, qa.model, qa.processor)) >= 0.8 * len(uneven) > 0
    # Without their factual questions, which this config lacks.
    rows = load_splits("tat_hqa", real_data)["validation"][:150]
    assert len(hf_l2i.QuestionDataset(rows, qa.model, qa.processor)) >= 0.7 * len(rows)


def test_the_bundled_model_keeps_its_exact_match(real_data, qa):
    records = list(load_splits("tat_hqa", real_data)["validation"])
    answers = predict_records(qa.model, qa.processor, records, progress=False)
    scores = score_answers([{"answer": answer, "scale": scale} for answer, scale in answers], records)
    assert scores["count"] == 418
    assert scores["exact_match"] >= 74
