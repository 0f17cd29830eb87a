"""The papers' systems and their ablations, each for a few steps on a tiny encoder."""

import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from samples import FACTUAL, HYPOTHETICAL, PARAGRAPHS, TABLE, assert_refused, write_reports

import hf_l2i
from hf_l2i.training.recipe_files import descriptions, first_stage, load_recipe

SYSTEMS = ["tagop", "tagop-clo", "l2i-paper", "l2i-t", "l2i-large", "cnrl-detection", "cnrl-spans"]


@pytest.fixture
def train(run, tiny_encoder, encoders, data_dir, tmp_path):
    def call(name, *more, output="run"):
        encoder = encoders("bert") if name.startswith("cnrl") else tiny_encoder
        settings = [f"encoder={encoder}", "steps=2", "batch_size=2", "precision=fp32", "model.head_size=16"]
        settings += ["first_stage.steps=2"] * bool(load_recipe(name).first_stage)
        settings += ["model.max_tokens=64"] * name.startswith("cnrl")
        overrides = [part for setting in (*settings, *more) for part in ("--set", setting)]
        return run("train", name, "--output", tmp_path / output, "--data-dir", data_dir, *overrides)

    return call


def test_the_list_names_every_system(run):
    names = [line.split(":")[0] for line in run("train", "--list")[1].splitlines()]
    detectors = [f"counterfactual-{name}" for name in ("base", "financial", "teacher", "distilled")]
    assert sorted(names) == sorted([*SYSTEMS, "l2i-small", "l2i-outline", *detectors])
    assert len(set(descriptions().values())) == len(names)


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_recipe_trains_a_model_that_runs(train, run, name, data_dir, tmp_path):
    status, out, err = train(name)
    assert status == 0, err
    assert json.loads(out)["validation"]
    assert (tmp_path / "run/first_stage").exists() == (name not in ("l2i-large", "cnrl-detection"))
    assert ("predict semeval_spans" in (tmp_path / "run/README.md").read_text()) == (name == "cnrl-spans")
    task, gold = {
        "cnrl-detection": ("semeval_detection", "semeval2020_task5/subtask1_test.csv"),
        "cnrl-spans": ("semeval_spans", "semeval2020_task5/subtask2_test.csv"),
    }.get(name, ("tat_hqa", "tat_hqa/tatqa_and_hqa_dataset_dev.json"))
    assert run("predict", task, data_dir / gold, "--output", tmp_path / "out", "--model", tmp_path / "run")[0] == 0
    assert "f1" in json.loads(run("score", task, data_dir / gold, tmp_path / "out", "--json")[1])


def test_the_published_system_learns_to_imagine(train, data_dir, tmp_path):
    write_reports(data_dir / "tat_hqa/tatqa_and_hqa_dataset_train.json", FACTUAL + HYPOTHETICAL)
    quick = ["steps=70", "accumulation=1", "encoder_learning_rate=3e-3", "head_learning_rate=1e-2", "batch_size=1"]
    status, out, _ = train("l2i-paper", *quick, "first_stage={}", "model.head_dropout=0")
    assert (status, json.loads(out)["mix"]) == (0, {"labelled": 1})
    qa = hf_l2i.pipeline("hypothetical-qa", tmp_path / "run")
    result = qa(table=TABLE, text=PARAGRAPHS, question=HYPOTHETICAL[0]["question"])
    assert (result["answer"], result["baseline"]) == (300, 200)
    assert [(change["id"], change["cause"]) for change in result["changes"]] == [("r3c1", "assumed")]


def test_a_first_stage_is_shared_and_its_encoder_can_stay_frozen(train, tiny_encoder, tmp_path):
    status, out, _ = train("tagop", "freeze_encoder=true")
    assert status == 0 and "imagined_arithmetic" in json.loads(out)["mix"]
    stage = tmp_path / "run/first_stage"
    mix = json.loads((stage / "report.json").read_text())["mix"]
    assert (mix["span"], mix["imagined_arithmetic"]) == pytest.approx((24, 33 * 0.84))
    assert train("l2i-paper", f"start_from={stage}", "freeze_encoder=true", output="second")[0] == 0
    assert not (tmp_path / "second/first_stage").exists()
    base, first, second = (load_file(Path(f, "model.safetensors")) for f in (tiny_encoder, stage, tmp_path / "second"))
    name = "encoder.layer.0.output.dense.weight"
    assert not torch.equal(base[name], first[f"encoder.{name}"])
    kept = {name for name in first if torch.equal(first[name], second[name])}
    assert {name for name in first if name.startswith("encoder.")} <= kept < set(first)


def test_a_fault_of_the_second_stage_comes_before_the_first(train, data_dir, tmp_path):
    (data_dir / "semeval2020_task5/subtask2_train.csv").unlink()
    assert_refused(train("cnrl-spans"), "subtask2_train.csv")
    assert not (tmp_path / "run").exists()


def test_the_recipes_keep_the_papers_settings():
    recipe = load_recipe("l2i-paper", ["model.matching_layers=4", "first_stage.model.head_dropout=0.3"])
    assert recipe.batch_size * recipe.accumulation == 32
    assert (recipe.encoder_learning_rate, recipe.head_learning_rate) == (1.5e-6, 5e-5)
    assert load_recipe("tagop-clo").model["contrastive_weight"] == 0.1
    stage = first_stage(recipe)
    assert stage.model == load_recipe("tagop").model | {"contrastive_weight": 0, "head_dropout": 0.3}
    assert {"labelled", "span"} < set(stage.mix) and not stage.first_stage


@pytest.mark.parametrize(
    ("setting", "layers"),
    [
        ("matching_layers=3", 2),
        ("matching_layers=0", 0),
        ("share_matching_layers=false", 6),
        ("matching_self_attention=false", 1),
    ],
)
def test_the_matching_blocks_ablations(tiny_encoder, setting, layers):
    settings = load_recipe("l2i-paper", [f"model.{setting}", "model.head_size=16"]).model
    block = hf_l2i.L2IForHybridQA.from_encoder(tiny_encoder, **settings).tagop.matching_block
    assert len(block.across) + len(block.within) == layers


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("first_stage.step=3", "nearest is first_stage.steps"),
        ("first_stage.steps=0", "at least 1"),
        ("first_stage.model.matching_layer=1", "nearest is model.matching_layers"),
        ("operators.SWOP=1", "nearest is operators.SWAP"),
        ("stand_in.span=-1", "stand_in must give"),
        ("model.nested_changes=true", "nested_changes off"),
        ("processor.layuot=flat", "nearest is processor.layout"),
    ],
)
def test_a_bad_nested_setting_names_its_cause(override, message):
    with pytest.raises(ValueError, match=message):
        load_recipe("tagop", [override])


def test_the_contrastive_objective_needs_a_neighbour():
    with pytest.raises(ValueError, match="batch_size of at least 2"):
        load_recipe("tagop-clo", ["batch_size=1"])


def test_a_file_may_extend_a_bundled_recipe(tmp_path):
    (path := tmp_path / "mine.yaml").write_text("extends: l2i-paper\nsteps: 7\nmodel: {matching_layers: 1}")
    assert load_recipe(path) == load_recipe("l2i-paper", ["steps=7", "model.matching_layers=1"])
    path.write_text("extends: mine.yaml")
    with pytest.raises(ValueError, match="not a bundled recipe"):
        load_recipe(path)
