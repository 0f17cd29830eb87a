import json
import os
import socket

import pytest
import torch
from accelerate.commands.config.config_args import load_config_from_file
from fresh_process import python
from huggingface_hub import ModelCard
from safetensors.torch import load_file
from samples import ROOT

from hf_l2i.training.recipe_files import load_recipe
from hf_l2i.training.trainer import training_arguments

# The command itself, but each process also leaves its last weights and a list of what it evaluated.
OBSERVED = """
import json, os, sys
from safetensors.torch import save_file
from hf_l2i.cli import main
from hf_l2i.training import run
from hf_l2i.training.counterfactual import job as detection
from hf_l2i.training.hybrid_qa import job as qa

rank, evaluated, batches = os.environ["RANK"], [], []

def spy(owner, name, note):
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **kwargs: (note(*args), original(*args, **kwargs))[1])

spy(detection, "find", lambda model, tokenizer, sentences: evaluated.extend(sentences))
spy(qa, "predict_with_odds", lambda model, processor, rows: evaluated.extend(row["uid"] for row in rows))
spy(run.RecipeTrainer, "training_step", lambda trainer, model, batch, *_: batches.append(batch["input_ids"].tolist()))
spy(run.RecipeTrainer, "save_model", lambda trainer, *_: save_file(trainer.model.state_dict(), f"{rank}.safetensors"))
status = main(sys.argv[1:])
json.dump({"evaluated": evaluated, "batches": batches}, open(f"{rank}.json", "w"))
sys.exit(status)
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def train_command(recipe, encoder, data_dir, *more):
    settings = [f"encoder={encoder}", "steps=3", "checkpoint_steps=3", "batch_size=2", "model.head_size=16", *more]
    return ["train", recipe, "--output", "run", "--data-dir", data_dir, *(p for s in settings for p in ("--set", s))]


def in_two_processes(folder, program, command):
    launcher = ["torch.distributed.run", "--nproc-per-node", 2, "--master-addr", "127.0.0.1", "--master-port"]
    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    variables = {"GLOO_SOCKET_IFNAME": loopback, "ACCELERATE_USE_CPU": "true"}
    return json.loads(python(folder, "-m", *launcher, free_port(), *program, *command, **variables))


def test_two_processes_go_through_two_stages(tiny_encoder, data_dir, tmp_path):
    command = train_command("l2i-paper", tiny_encoder, data_dir, "first_stage.steps=2", "precision=fp32")
    assert in_two_processes(tmp_path, ["-m", "hf_l2i"], command)["processes"] == 2
    assert json.loads((tmp_path / "run/first_stage/report.json").read_text())["processes"] == 2


@pytest.mark.parametrize(
    ("recipe", "more"),
    [
        ("l2i-small", ["precision=fp32"]),
        ("counterfactual-base", ["precision=bf16", "frozen_layers=1", "hard_negatives=1"]),
    ],
)
def test_two_processes_agree_and_evaluate_each_example_once(recipe, more, encoders, data_dir, tmp_path):
    (tmp_path / "observed.py").write_text(OBSERVED)
    report = in_two_processes(tmp_path, ["observed.py"], train_command(recipe, encoders("bert"), data_dir, *more))
    assert (report["processes"], report["precision"]) == (2, more[0].removeprefix("precision="))
    for rank in 0, 1:
        torch.testing.assert_close(
            load_file(tmp_path / f"{rank}.safetensors"), load_file(tmp_path / "run/model.safetensors"), rtol=0, atol=0
        )
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1))
    assert len(first["batches"]) == len(second["batches"]) == 3
    assert first["batches"] != second["batches"]
    assert first["evaluated"] and second["evaluated"]
    assert len(first["evaluated"] + second["evaluated"]) == sum(report["validation_sizes"].values())

    card = ModelCard.load(tmp_path / "run/README.md")
    assert [result.metric_value for result in card.data.eval_results] == [
        round(s, 2) for s in report["validation"].values()
    ]
    assert "3 steps of 4 examples" in card.text
    assert str(tmp_path.parent) not in card.content


def test_accelerate_launch_sets_the_precision(tiny_encoder, data_dir, tmp_path):
    launcher = ["-m", "accelerate.commands.launch", "--cpu", "--mixed_precision", "bf16", "-m", "hf_l2i"]
    assert (
        json.loads(python(tmp_path, *launcher, *train_command("l2i-small", tiny_encoder, data_dir)))["precision"]
        == "bf16"
    )


@pytest.mark.parametrize(
    ("launched", "asked", "used"), [("no", "auto", "no"), ("bf16", "fp32", "no"), ("no", "bf16", "bf16")]
)
def test_only_an_automatic_precision_follows_the_launcher(launched, asked, used, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ | {"ACCELERATE_MIXED_PRECISION": launched})
    assert training_arguments(load_recipe("l2i-small", [f"precision={asked}"]), tmp_path).mixed_precision == used


def test_accelerate_reads_the_multi_gpu_config():
    config = load_config_from_file(str(ROOT / "examples/multi_gpu.yaml"))
    assert (config.distributed_type, config.mixed_precision) == ("MULTI_GPU", "bf16")
