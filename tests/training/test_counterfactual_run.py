import json
from collections import Counter
from dataclasses import replace
from functools import partial

import pytest
import torch
from safetensors.torch import load_file
from sentence_samples import SPANS

import hf_l2i
from hf_l2i.cli import main
from hf_l2i.training.calibration import platt
from hf_l2i.training.counterfactual.distilling import taught
from hf_l2i.training.counterfactual.examples import EVERYDAY, Example, from_records, read_marked
from hf_l2i.training.counterfactual.filings import checksum
from hf_l2i.training.counterfactual.negatives import hardest_first
from hf_l2i.training.counterfactual.stream import SentenceStream
from hf_l2i.training.recipe_files import first_stage, load_recipe
from hf_l2i.training.trainer import RecipeTrainer

DIRECT = ("lora_rank=0", "frozen_layers=0")


@pytest.fixture
def train(encoders, data_dir):
    settings = [f"encoder={encoders('bert')}", "steps=4", "checkpoint_steps=2", "batch_size=4", "precision=fp32"]
    settings += ["lora_rank=2", "frozen_layers=1", "hard_negatives=1", "model.head_size=32", "model.cnn_channels=4"]

    def run(output, *more, **named):
        more = *more, *(f"{name}={value}" for name, value in named.items())
        overrides = [part for setting in (*settings, *more) for part in ("--set", setting)]
        return main(["train", "counterfactual-base", "--output", str(output), "--data-dir", str(data_dir), *overrides])

    return run


def test_learns_both_subtasks(train, tmp_path, capsys):
    quick = ["steps=120", "checkpoint_steps=120", "encoder_learning_rate=3e-3", "head_learning_rate=5e-3"]
    assert train(tmp_path / "run", *DIRECT, *quick, "everyday_sentences=false", averaged_share=0) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["sentences"]["spans"] + report["validation_sizes"]["spans"] == len(SPANS)
    assert (report["validation"]["detection_f1"], report["validation"]["spans_exact_match"]) == (100, 100)
    [result] = hf_l2i.pipeline("counterfactual-detection", tmp_path / "run")("Had we sold 20 oars, we would be rich.")
    assert result["consequent"]["text"] == "we would be rich"


def test_adapters_are_merged_and_frozen_layers_stay(train, encoders, tmp_path):
    assert train(tmp_path / "run") == 0
    base, trained = load_file(f"{encoders('bert')}/model.safetensors"), load_file(tmp_path / "run/model.safetensors")
    changed = [k for k in base if "pooler" not in k and not torch.equal(base[k], trained[f"encoder.{k}"])]
    assert Counter(name.split(".")[2] for name in changed) == {"1": 6, "2": 6}
    assert not any("lora" in name for name in trained)


def test_a_resumed_run_ends_as_an_unbroken_one(train, tmp_path, monkeypatch):
    # The average begins before the interruption.
    train = partial(train, averaged_share=0.75)
    assert train(tmp_path / "whole") == 0
    step, steps = RecipeTrainer.training_step, []

    def interrupted_once(trainer, *args, **kwargs):
        steps.append(trainer.state.global_step)
        if steps == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return step(trainer, *args, **kwargs)

    monkeypatch.setattr(RecipeTrainer, "training_step", interrupted_once)
    # The third time, the run is already finished.
    assert [train(tmp_path / "broken") for _ in range(3)] == [130, 0, 0]
    assert steps == [0, 1, 2, 3, 2, 3]
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("whole", "broken")))


def test_regression_starts_from_a_detection_run(train, tmp_path, capsys):
    assert train(tmp_path / "first", *DIRECT, "model.span_head=none") == 0
    assert list(json.loads(capsys.readouterr().out)["validation_sizes"]) == ["detection"]
    second = [*DIRECT, f"start_from={tmp_path / 'first'}", "model.span_head=regression", "model.detection_head=false"]
    assert train(tmp_path / "second", *second, "encoder_learning_rate=0") == 0
    assert list(json.loads(capsys.readouterr().out)["validation_sizes"]) == ["spans"]
    before, after = (load_file(tmp_path / name / "model.safetensors") for name in ("first", "second"))
    assert all(torch.equal(after[name], before[name]) for name in before if name.startswith("encoder."))
    assert {name.split(".")[0] for name in set(before) ^ set(after)} == {"detection_head", "regression_head"}
    assert train(tmp_path / "third", *second, "model.cnn_channels=5") == 2
    assert "another encoder or base architecture" in capsys.readouterr().err


@pytest.mark.parametrize("family", ["roberta", "distilbert", "xlnet"])
def test_trains_on_each_family(train, encoders, tmp_path, family):
    assert train(tmp_path / "run", f"encoder={encoders(family)}", "encoder_options={}", "steps=2") == 0
    assert len(hf_l2i.pipeline("counterfactual-detection", tmp_path / "run")("One here. Two there.")) == 2


def test_cannot_freeze_more_layers_than_there_are(train, tmp_path, capsys):
    assert train(tmp_path / "run", "frozen_layers=4") == 2
    assert "has only 3" in capsys.readouterr().err


def test_needs_each_heads_train_file(train, data_dir, tmp_path, capsys):
    (data_dir / "semeval2020_task5/subtask2_train.csv").unlink()
    assert train(tmp_path / "run") == 2
    assert "subtask2_train.csv" in capsys.readouterr().err


def test_a_sentence_of_both_subtasks_is_one_example():
    row = SPANS[0]
    assert from_records([{"sentence": row["sentence"], "label": 1}], [row]) == [Example(row["sentence"], True, (1, 22))]


def test_the_everyday_sentences_are_well_formed():
    examples = read_marked(EVERYDAY)
    assert len({example.sentence for example in examples}) == len(examples)
    for example in examples:
        assert not set("[]{}") & set(example.sentence)
        assert example.counterfactual == bool(example.antecedent)
        for span in filter(None, (example.antecedent, example.consequent)):
            assert example.sentence[slice(*span)] == example.sentence[slice(*span)].strip(" ,")


def test_marks_become_offsets(tmp_path):
    (tmp_path / "marked.txt").write_text("# A comment\n{So}, [if].\n\nNo.\n")
    assert read_marked(tmp_path / "marked.txt") == [Example("So, if.", True, (4, 6), (0, 2)), Example("No.", False)]


def test_every_epoch_has_the_hard_negatives_and_the_others_take_turns():
    positives = [Example(f"It would have sold {n}", True) for n in range(20)]
    hard = [Example(f"It would have rained {n}", False) for n in range(2)]
    easy = [Example(f"Sales rose by {n}", False) for n in range(18)]
    assert set(hardest_first(positives + easy + hard)[:2]) == set(hard)
    recipe = load_recipe("counterfactual-base", ["hard_negatives=0.1", "other_negatives=0.5", "casual_share=0"])
    drawn = Counter(SentenceStream(positives + easy + hard, [], recipe, 2 * 31, len).examples)
    assert drawn == dict.fromkeys(positives + hard, 2) | dict.fromkeys(easy, 1)


def test_model_labelled_sentences_are_repeated_in_an_epoch():
    news, own = Example("It would have sold", True), Example("Had we hedged", True)
    recipe = load_recipe("counterfactual-financial", ["model_labelled_repeats=3", "casual_share=0"])
    assert Counter(SentenceStream([news], [own], recipe, 8, len).examples) == {news: 2, own: 6}


def test_the_bundled_detector_starts_from_the_base_recipe():
    first, base = first_stage(load_recipe("counterfactual-financial")), load_recipe("counterfactual-base")
    assert replace(first, description=base.description) == base


def test_calibration_recovers_the_true_odds():
    torch.manual_seed(0)
    inputs = torch.randn(5000)
    labels = torch.bernoulli(torch.sigmoid(2 * inputs - 1)).int().tolist()
    slope, shift = platt((6 * inputs + 3).tolist(), labels)
    assert (6 * slope, 3 * slope + shift) == pytest.approx((2, -1), abs=0.15)


def test_a_run_ends_on_the_mean_of_its_last_weights(train, tmp_path):
    settings = *DIRECT, "checkpoint_steps=1", "calibrate=false", "warmup=0"
    for share in (0, 0.5):
        assert train(tmp_path / str(share), *settings, f"averaged_share={share}") == 0
    third, fourth = (load_file(tmp_path / f"0/checkpoint-{step}/model.safetensors") for step in (3, 4))
    assert not torch.equal(third["detection_head.weight"], fourth["detection_head.weight"])
    mean = {name: (third[name] + tensor) / 2 for name, tensor in fourth.items() if tensor.is_floating_point()}
    saved = load_file(tmp_path / "0.5/model.safetensors")
    torch.testing.assert_close({name: saved[name] for name in mean}, mean)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("pipeline=squad", "hypothetical-qa or counterfactual-detection"),
        ("mix.span=1", "no setting mix"),
        ("model.attention_cn=false", "nearest is model.attention_cnn"),
        ("freeze_embeddings=false", "only with lora_rank and frozen_layers at 0"),
        ("hard_negatives=2", "between 0 and 1"),
    ],
)
def test_a_bad_setting_names_its_cause(override, message):
    with pytest.raises(ValueError, match=message):
        load_recipe("counterfactual-base", [override])


def test_a_student_learns_from_a_teacher_that_is_trained_first(train, encoders, tmp_path, capsys):
    settings = f"encoder: {encoders('bert')}\nsteps: 2\nprecision: fp32\nmodel: {{head_size: 16}}"
    (teacher := tmp_path / "teacher.yaml").write_text(f"extends: counterfactual-base\n{settings}")
    assert train(tmp_path / "run", teacher=teacher, financial_sentences="true", gate_recall=0.9) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["sentences"]["earnings_calls"] > 100
    assert len(json.loads((tmp_path / "run/teacher/judgements.json").read_text())) > 400
    assert json.loads((tmp_path / "run/config.json").read_text())["gate"]["would"] > 0
    before = sorted(path.name for path in (tmp_path / "run").iterdir())
    assert train(tmp_path / "other", teacher=tmp_path / "run") == 0
    assert sorted(path.name for path in (tmp_path / "run").iterdir()) == before


def test_a_teachers_score_softens_a_label_and_gives_missing_spans(tmp_path):
    judged = {"Had it, fine.": [0.8, [0, 6], None], "No.": [0.4, [0, 2], None], "If only.": [0.9, [0, 7], None]}
    (path := tmp_path / "judged.json").write_text(json.dumps({checksum(text): own for text, own in judged.items()}))
    labelled = [Example("Had it, fine.", True), Example("No.", False), Example("Unjudged.", False)]
    found = [(own.target, own.antecedent) for own in taught(labelled, ["If only."], path, 0.5)]
    assert found == [(0.9, (0, 6)), (0.2, None), (0, None), (0.9, (0, 7))]
