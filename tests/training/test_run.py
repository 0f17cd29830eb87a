import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from samples import FACTUAL, HYPOTHETICAL, TABLE, write_reports
from transformers import AutoTokenizer, TrainingArguments

import hf_l2i
from hf_l2i.cli import main
from hf_l2i.training.recipe_files import load_recipe
from hf_l2i.training.resuming import last_whole_checkpoint
from hf_l2i.training.trainer import RecipeTrainer


@pytest.fixture
def train(tiny_encoder, data_dir):
    settings = [f"encoder={tiny_encoder}", "steps=4", "checkpoint_steps=2", "batch_size=2", "model.head_size=16"]
    settings.append("precision=fp32")

    def run(output, *more):
        overrides = [part for setting in (*settings, *more) for part in ("--set", setting)]
        return main(["train", "l2i-small", "--output", str(output), "--data-dir", str(data_dir), *overrides])

    return run


def test_trains_evaluates_and_saves(train, tmp_path, capsys):
    assert train(tmp_path / "run") == 0
    report = json.loads(capsys.readouterr().out)
    assert report == json.loads((tmp_path / "run/report.json").read_text())
    assert report["labels"]["arithmetic"]["labelled"] == 1
    assert report["validation_sizes"] == {"tat_hqa": 1, "tat_qa": 2}
    assert set(report["validation"]) == {"tat_hqa_exact_match", "tat_hqa_f1", "tat_qa_exact_match", "tat_qa_f1"}
    assert load_recipe(tmp_path / "run/recipe.yaml").steps == 4
    qa = hf_l2i.pipeline("hypothetical-qa", tmp_path / "run")
    assert qa.model.config.head_size == 16
    assert "answer" in qa(table=TABLE, question="What were kayaks in 2024?")


def test_a_resumed_run_ends_as_an_unbroken_one(train, tmp_path, monkeypatch):
    assert train(tmp_path / "whole") == 0
    step, steps = RecipeTrainer.training_step, []

    def interrupted_once(trainer, *args, **kwargs):
        steps.append(trainer.state.global_step)
        if steps == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return step(trainer, *args, **kwargs)

    monkeypatch.setattr(RecipeTrainer, "training_step", interrupted_once)
    assert train(tmp_path / "broken") == 130
    (tmp_path / "broken/checkpoint-4").mkdir()  # As if the interruption had come while saving.
    assert train(tmp_path / "broken") == 0
    assert steps == [0, 1, 2, 3, 2, 3]
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("whole", "broken")))


def test_a_damaged_checkpoint_gives_way_to_the_one_before(train, tmp_path, capsys):
    output, settings = tmp_path / "run", ("steps=2", "checkpoint_steps=1", "averaged_share=1")
    assert train(output, *settings) == 0
    weights = load_file(output / "model.safetensors")
    for name in ("model.safetensors", "average.safetensors", "rng_state.pth", "trainer_state.json", "optimizer.pt"):
        damaged = output / "checkpoint-2" / name
        damaged.write_bytes((whole := damaged.read_bytes())[:-30])
        assert last_whole_checkpoint(output).name == "checkpoint-1"
        damaged.write_bytes(whole)
    assert last_whole_checkpoint(output).name == "checkpoint-2"
    damaged.write_bytes(whole[:1000])
    capsys.readouterr()
    assert train(output, *settings) == 0
    assert f"{damaged} is missing or cut short" in capsys.readouterr().err
    torch.testing.assert_close(load_file(output / "model.safetensors"), weights)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("writer", ["torch", "safetensors"])
def test_a_full_disk_gets_a_sentence_and_the_run_can_go_on(train, tmp_path, monkeypatch, capsys, writer):
    def save_file(*args, **kwargs):
        raise SafetensorError("Error while serializing: I/O error: No space left on device (os error 28)")

    with monkeypatch.context() as full:
        if writer == "torch":
            full.setattr(torch, "save", lambda value, path, save=torch.save: save(value, "/dev/full"))
        else:
            full.setattr("transformers.modeling_utils.safe_save_file", save_file)
        assert train(tmp_path / "run", "steps=2") == 2
    assert "The disk is full" in capsys.readouterr().err
    (tmp_path / "run/checkpoint-2/modeling_l2i.py").write_text("")
    assert train(tmp_path / "run", "steps=2") == 0


def test_running_again_keeps_an_edited_card(train, tmp_path):
    assert train(tmp_path / "run", "steps=1") == 0
    readme = tmp_path / "run/README.md"
    card = readme.read_text()
    for edited in (card.replace("## Training", "## How I did it"), card.replace("language: en", "license: mit")):
        assert edited != card
        readme.write_text(edited)
        assert train(tmp_path / "run", "steps=1") == 0
        assert readme.read_text() == edited


def test_one_process_on_two_gpus_never_repeats_its_stream(train, tmp_path, monkeypatch):
    monkeypatch.setattr(TrainingArguments, "n_gpu", 2)
    assert train(tmp_path / "run", "steps=2") == 0
    assert json.loads((tmp_path / "run/checkpoint-2/trainer_state.json").read_text())["epoch"] == 1
    assert "2 steps of 4 examples" in (tmp_path / "run/README.md").read_text()


def test_an_encoder_whose_tokenizer_does_not_fit_is_refused(train, tiny_encoder, tmp_path, capsys):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.add_tokens(["ebitdar"])
    tokenizer.save_pretrained(shutil.copytree(tiny_encoder, tmp_path / "encoder"))
    assert train(tmp_path / "run", f"encoder={tmp_path / 'encoder'}") == 2
    assert "tokenizer does not fit" in capsys.readouterr().err


def test_the_calibration_is_saved(train, tmp_path, monkeypatch):
    monkeypatch.setattr("hf_l2i.training.hybrid_qa.job.platt", lambda odds, right: (len(odds), -len(right)))
    assert train(tmp_path / "run", "steps=1") == 0
    config = hf_l2i.L2IConfig.from_pretrained(tmp_path / "run")
    assert (config.score_slope, config.score_shift) == (3, -3)


def test_uses_tat_hqa_train_when_it_is_there(train, data_dir, tmp_path, capsys):
    write_reports(data_dir / "tat_hqa/tatqa_and_hqa_dataset_train.json", FACTUAL + HYPOTHETICAL)
    assert train(tmp_path / "run", "mix={labelled: 1}", "steps=1") == 0
    assert json.loads(capsys.readouterr().out)["labels"]["hypothetical"]["labelled"] == 1


def test_never_writes_over_another_run_or_other_files(train, tmp_path, capsys):
    assert train(tmp_path / "run", "steps=1") == 0
    assert train(tmp_path / "run", "steps=1", "description=Reworded") == 0
    assert train(tmp_path / "run", "steps=1", "seed=1") == 2
    assert "other settings" in capsys.readouterr().err
    assert train(tmp_path) == 2
    assert "not a training run" in capsys.readouterr().err


def test_needs_a_train_split(train, data_dir, tmp_path, capsys):
    (data_dir / "tat_qa/tatqa_dataset_train.json").unlink()
    assert train(tmp_path / "run") == 2
    assert "tatqa_dataset_train.json" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_overrides_are_typed():
    recipe = load_recipe("l2i-small", ["head_learning_rate=1e-3", "mix.span=0", "model.max_changes=1"])
    assert (recipe.head_learning_rate, recipe.mix["span"], recipe.model["max_changes"]) == (0.001, 0, 1)
    assert recipe.model["threshold"] == load_recipe("l2i-small").model["threshold"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("step=3", "nearest is steps"),
        ("model.max_change=1", "nearest is model.max_changes"),
        ("model.max_changes=many", "model.max_changes must be of type int"),
        ("mix.spans=1", "nearest is mix.span"),
        ("steps=many", "must be of type int"),
        ("head_learning_rate=nan", "finite"),
        ("steps=0", "at least 1"),
        ("steps", "KEY=VALUE"),
        ("steps.more=1", "no nested settings"),
        ("mix={", "not valid YAML"),
        ("format_version=2", "newer"),
    ],
)
def test_a_bad_setting_names_its_cause(override, message):
    with pytest.raises(ValueError, match=message):
        load_recipe("l2i-small", [override])
