import json
import shutil

import pytest
import torch
import transformers
import yaml
from safetensors.torch import load_file, save_file
from samples import ROOT, assert_holds, assert_refused

import hf_l2i
from hf_l2i.portable.portable_config import FORMAT_VERSION
from hf_l2i.training.recipe_files import load_recipe

FROZEN = sorted((ROOT / "tests/frozen").glob("v*/*"))
CLASSES = {"hypothetical-qa": "L2IForHybridQA", "counterfactual-detection": "AttnCNNForCounterfactual"}


def test_every_version_is_frozen():
    names = {(f"v{version}", task) for version in range(1, FORMAT_VERSION + 1) for task in CLASSES}
    assert {folder.parts[-2:] for folder in FROZEN} == names


@pytest.mark.parametrize("folder", FROZEN, ids=lambda folder: "-".join(folder.parts[-2:]))
def test_a_frozen_checkpoint_gives_its_recorded_output(folder):
    recorded = json.loads((folder / "recorded.json").read_text())
    assert_holds(hf_l2i.pipeline(folder.name, folder)(recorded["inputs"]), recorded["outputs"])
    assert_holds(vars(load_recipe(folder / "recipe.yaml")), yaml.safe_load((folder / "recipe.yaml").read_text()))


def change_config(**settings):
    def change(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | settings))

    return change


def truncate(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:-100])


def drop_a_tensor(folder):
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    del weights["encoder.embeddings.LayerNorm.bias"]
    save_file(weights, folder / "model.safetensors")


def pickle_the_weights(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize("task", CLASSES)
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (change_config(format_version=FORMAT_VERSION + 1), "upgrade hf_l2i"),
        (change_config(head_size=24), "do not fit its configuration"),
        (truncate, "is damaged"),
        (drop_a_tensor, "lacks 1 of the model's tensors"),
        (pickle_the_weights, "model.safetensors"),
    ],
)
def test_a_bad_checkpoint_is_refused_by_every_route(task, damage, message, tmp_path, run):
    folder = shutil.copytree(ROOT / "tests/frozen/v1" / task, tmp_path / "model")
    damage(folder)
    model_class = getattr(hf_l2i, CLASSES[task])
    for load in (model_class.from_pretrained, transformers.AutoModel.from_pretrained):
        with pytest.raises((ValueError, OSError), match=message):
            load(folder)
    with pytest.raises(ValueError, match=message):
        transformers.pipeline(model=str(folder))
    assert_refused(run("export", task, tmp_path / "out", "--model", folder), message)


@pytest.mark.parametrize(("task", "other"), [tuple(CLASSES), tuple(reversed(CLASSES))])
def test_another_models_folder_is_refused(task, other, tiny_encoder):
    for folder in (ROOT / "tests/frozen/v1" / other, tiny_encoder):
        with pytest.raises(ValueError, match=f"not an {CLASSES[task]}"):
            getattr(hf_l2i, CLASSES[task]).from_pretrained(folder)
        with pytest.raises(ValueError, match=f"does not hold an {CLASSES[task]}"):
            hf_l2i.pipeline(task, folder)


@pytest.mark.parametrize("task", CLASSES)
def test_a_folder_without_its_vocabulary_is_refused(task, tmp_path):
    shutil.copytree(
        ROOT / "tests/frozen/v1" / task, tmp_path / "model", ignore=shutil.ignore_patterns("tokenizer.json")
    )
    for load in hf_l2i.pipeline, transformers.pipeline:
        with pytest.raises(OSError, match="has no usable"):
            load(task, str(tmp_path / "model"))
