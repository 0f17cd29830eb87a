import copy
import json
import runpy
import sys

import pandas
import pytest
import torch
from fresh_process import python
from safetensors.torch import load_file
from samples import FACTUAL, HYPOTHETICAL, ROOT, TABLE
from sentence_samples import HEDGED
from transformers import Trainer, TrainingArguments

import hf_l2i
from hf_l2i.counterfactual.finding import find
from hf_l2i.data import build
from hf_l2i.metrics import score_spans
from hf_l2i.submissions.semeval import official_offsets

TASKS = {"questions": "hypothetical-qa", "sentences": "counterfactual-detection"}


def command(kind, output, *more):
    files = [ROOT / f"examples/labelled/{kind}_{split}.jsonl" for split in ("train", "validation")]
    return list(map(str, [ROOT / f"examples/finetune_{kind}.py", *files, output, *more]))


def tiny(kind):
    return ROOT / "tests/frozen/v1" / TASKS[kind]


def dataset(kind, rows=None):
    pipeline = hf_l2i.pipeline(TASKS[kind], tiny(kind))
    rows = ROOT / f"examples/labelled/{kind}_train.jsonl" if rows is None else rows
    dataset_class = hf_l2i.QuestionDataset if kind == "questions" else hf_l2i.SentenceDataset
    return pipeline, dataset_class(rows, pipeline.model, pipeline.processor or pipeline.tokenizer)


def trainer(pipeline, rows, folder, **settings):
    arguments = TrainingArguments(folder, use_cpu=True, save_strategy="no", **settings)
    return Trainer(pipeline.model, arguments, rows.collate, rows, rows, compute_metrics=rows.compute_metrics)


@pytest.fixture
def example(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", command(*arguments))
        return runpy.run_path(sys.argv[0])["trainer"]

    return run


@pytest.mark.parametrize("kind", TASKS)
def test_an_example_resumes_and_keeps_the_best_checkpoint(kind, example, tmp_path, monkeypatch):
    settings = "--model", tiny(kind), "--learning-rate", "1e-2"
    python(tmp_path, *command(kind, tmp_path / "whole", *settings))
    step, epochs = Trainer.training_step, []

    def interrupted_once(trainer, *args, **kwargs):
        epochs.append(int(trainer.state.epoch))
        if epochs.count(2) == 1:
            raise KeyboardInterrupt
        return step(trainer, *args, **kwargs)

    monkeypatch.setattr(Trainer, "training_step", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        example(kind, tmp_path / "broken", *settings)
    state = example(kind, tmp_path / "broken", *settings, "--resume").state
    assert epochs == sorted(epochs)
    last = f"checkpoint-{state.global_step}/model.safetensors"
    torch.testing.assert_close(load_file(tmp_path / "broken" / last), load_file(tmp_path / "whole" / last))
    saved = hf_l2i.pipeline(TASKS[kind], tmp_path / "broken").model.state_dict()
    torch.testing.assert_close(saved, load_file(f"{state.best_model_checkpoint}/model.safetensors"))
    scores = json.loads((tmp_path / "broken/eval_results.json").read_text())
    assert scores["eval_exact_match" if kind == "questions" else "eval_loss"] == pytest.approx(state.best_metric)


@pytest.mark.parametrize(("kind", "metric"), [("questions", "exact_match"), ("sentences", "detection_f1")])
def test_an_example_starts_from_the_bundled_model(kind, metric, example, tmp_path):
    example(kind, tmp_path, "--epochs", 1)
    assert json.loads((tmp_path / "eval_results.json").read_text())[f"eval_{metric}"] >= 60
    assert "model-index" not in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize("kind", TASKS)
def test_accumulation_does_not_scale_the_loss(kind, tmp_path):
    losses = []
    for size, steps in (10, 1), (5, 2):
        settings = {"per_device_train_batch_size": size, "gradient_accumulation_steps": steps, "max_steps": 1}
        pipeline, rows = dataset(kind)
        pipeline.model.eval().train = lambda mode=True: None  # No dropout.
        losses.append(trainer(pipeline, rows, tmp_path, **settings).train().training_loss)
    assert losses[0] == pytest.approx(losses[1], rel=0.02)


def test_question_metrics_count_the_skipped_questions_too(tmp_path, caplog):
    learned = list(map(json.loads, (ROOT / "examples/labelled/questions_train.jsonl").read_text().splitlines()))[:4]
    pipeline, rows = dataset("questions", [*learned, learned[0] | {"answer": 61}])
    assert rows.skipped == [(learned[0]["question"], "the derivation does not give the answer")]
    assert "1 of 5 questions teach nothing" in caplog.text
    scores = trainer(pipeline, rows, tmp_path, per_device_eval_batch_size=3).evaluate()
    assert [scores[f"eval_{name}"] for name in ("exact_match", "program_accuracy", "count")] == [80, 100, 5]


def test_sentence_metrics_are_those_of_prediction(data_dir, tmp_path):
    given = build("semeval2020_task5", data_dir, "spans")["train"].to_list()[:7]
    given[0]["sentence"] += " and so on" * 40
    pipeline, rows = dataset("sentences", given)
    found = find(pipeline.model, pipeline.tokenizer, [row["sentence"] for row in given])
    assert found[0].windows > 1
    scores = trainer(pipeline, rows, tmp_path, per_device_eval_batch_size=3).evaluate()
    assert scores["eval_spans_f1"] == score_spans([official_offsets(finding.spans) for finding in found], given)["f1"]


@pytest.mark.parametrize("kind", TASKS)
def test_another_data_set_gets_predictions_but_no_scores(kind, tmp_path, caplog):
    _, other = dataset(kind, ROOT / f"examples/labelled/{kind}_validation.jsonl")
    predicted = trainer(*dataset(kind), tmp_path).predict(other)
    assert len(predicted.predictions[0]) == len(other)
    assert not any("f1" in name for name in predicted.metrics)
    assert "for other examples" in caplog.text


@pytest.mark.parametrize("kind", TASKS)
def test_a_pipeline_is_steady_when_its_model_is_left_training(kind):
    pipeline, inputs = dataset(kind)[0], json.loads((tiny(kind) / "recorded.json").read_text())["inputs"]
    outputs, weights = pipeline(inputs), copy.deepcopy(pipeline.model.state_dict())
    pipeline.model.train()
    assert pipeline(inputs) == outputs
    assert pipeline.model.training
    torch.testing.assert_close(pipeline.model.state_dict(), weights, rtol=0, atol=0)


@pytest.mark.parametrize("kind", TASKS)
def test_gradient_checkpointing_and_half_precision_evaluation(kind, tmp_path):
    weights = []
    for checkpointing in False, True:
        settings = {"max_steps": 1, "optim": "sgd", "learning_rate": 0.1, "bf16_full_eval": True}
        tuner = trainer(*dataset(kind), tmp_path, gradient_checkpointing=checkpointing, **settings)
        tuner.train()
        weights.append(copy.deepcopy(tuner.model.state_dict()))
    torch.testing.assert_close(*weights)
    assert tuner.evaluate()["eval_f1" if kind == "questions" else "eval_spans_f1"] > 0


def test_rows_survive_other_tools_types():
    path = ROOT / "examples/labelled/questions_train.jsonl"
    rows = list(map(json.loads, path.read_text().splitlines()))
    swapped = [row | {"answer": {"2024": 2024, "2023": 2023}.get(row["answer"], str(row["answer"]))} for row in rows]
    assert [one.actions for one in dataset("questions", swapped)[1]] == [one.actions for one in dataset("questions")[1]]
    marked = {"sentence": HEDGED, "label": 1, "antecedent_startid": 0, "antecedent_endid": 12}
    frame = pandas.DataFrame([marked, {"sentence": "No.", "label": 0}])
    assert [one.antecedent for one in dataset("sentences", frame.to_dict("records"))[1]] == [(0, 13), None]


@pytest.mark.parametrize(
    ("twins", "message"), [([], "that of 0"), ([TABLE] * 2, "that of 2"), ([TABLE[:5]], "another table")]
)
def test_a_factual_uid_names_one_row_of_the_same_table(twins, message):
    with pytest.raises(ValueError, match=message):
        dataset("questions", [QUESTION | {"factual_uid": "a"}, *(QUESTION | {"uid": "a", "table": t} for t in twins)])


def test_the_examples_and_the_data_sets_rows_all_get_programs(data_dir):
    assert dataset("questions")[1].skipped == []
    assert len(dataset("questions", build("tat_hqa", data_dir, "all")["validation"])[1]) == len(FACTUAL + HYPOTHETICAL)
    [alone] = dataset("questions", build("tat_hqa", data_dir)["validation"])[1]
    assert alone.assumption


QUESTION = {"table": TABLE, "question": "What were kayaks in 2024?", "answer": "$1,200"}


@pytest.mark.parametrize(
    ("kind", "row", "message"),
    [
        ("questions", "{", "Line 2 .* is not valid JSON"),
        ("questions", [], "object with named fields"),
        ("questions", QUESTION | {"answer": None}, "Line 2 .* lacks the field 'answer'"),
        ("questions", QUESTION | {"answer": {}}, "a number, a string or a list"),
        ("questions", QUESTION | {"answer_type": "arithmetic"}, "one plain number"),
        ("questions", QUESTION | {"scale": "thousands"}, "scale must be"),
        ("questions", QUESTION | {"table": "a,b"}, "table"),
        ("questions", QUESTION | {"answer": "canoes"}, "No question could be labelled"),
        ("questions", QUESTION | {"question": "What if kayaks were 5?"}, "factual_derivation"),
        ("questions", QUESTION | {"question": "Given a rise of 5, what would kayaks be?"}, "factual_derivation"),
        ("sentences", {"sentence": HEDGED, "label": 1, "consequence": "the loss"}, "nearest is 'consequent'"),
        ("sentences", {"sentence": HEDGED}, "lacks the field 'label'"),
        ("sentences", {"sentence": " ", "label": 0}, "not empty"),
        ("sentences", {"sentence": HEDGED, "label": "yes"}, "0 or 1"),
        ("sentences", {"sentence": HEDGED, "label": 0, "antecedent": "Had we"}, "Only a counterfactual"),
        ("sentences", {"sentence": HEDGED, "antecedent": "If we"}, "not in the sentence"),
        ("sentences", {"sentence": HEDGED * 2, "antecedent": "Had we"}, "twice"),
        ("sentences", {"sentence": HEDGED, "consequent": "the loss"}, "needs its antecedent"),
        ("sentences", {"sentence": HEDGED, "antecedent": "Had we", "consequent": "we hedged"}, "overlap"),
        (
            "sentences",
            {"sentence": HEDGED, "antecedent": "Had", "antecedent_startid": 0, "antecedent_endid": 3},
            "inclusive",
        ),
    ],
)
def test_a_bad_row_names_its_line_and_its_cause(kind, row, message, tmp_path):
    (tmp_path / "rows.jsonl").write_text("\n" + (row if isinstance(row, str) else json.dumps(row)))
    with pytest.raises(ValueError, match=message):
        dataset(kind, tmp_path / "rows.jsonl")
