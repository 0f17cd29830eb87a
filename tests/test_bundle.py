import json
import re
import shutil

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save_file

import hf_l2i
from hf_l2i.checkpoints.bundle import BUNDLED, pack, unpack, unpack_settings


def test_stores_only_what_changed_and_restores_it(tiny_model, processor, tiny_encoder, tmp_path):
    trained = tiny_model.encoder.encoder.layer[0].output.dense.weight
    trained.data += torch.randn_like(trained) / 100
    pack(tiny_model, processor, tiny_encoder, tmp_path / "bundle")
    stored = load_file(tmp_path / "bundle/changes.safetensors")
    assert [
        tensor.dtype
        for name, tensor in stored.items()
        if name.startswith("encoder") and ".weight" in name and "pooler" not in name and "scale" not in name
    ] == [torch.int8]
    model, _ = unpack(tmp_path / "bundle", hf_l2i.L2IForHybridQA)
    torch.testing.assert_close(model.state_dict(), tiny_model.state_dict(), atol=2e-4, rtol=1e-3)


def test_a_low_rank_change_is_stored_as_its_factors(encoders, tmp_path):
    model = hf_l2i.AttnCNNForCounterfactual.from_encoder(encoders("roberta"))
    low, full = (model.encoder.encoder.layer[index].output.dense.weight for index in (0, 1))
    low.data += torch.randn(32, 2) @ torch.randn(2, 64) / 100
    full.data += torch.randn_like(full) / 100
    pack(model, None, encoders("roberta"), tmp_path / "bundle", lora_rank=2)
    stored = load_file(tmp_path / "bundle/changes.safetensors")
    assert {name.split(".", 3)[-1]: tuple(t.shape) for name, t in stored.items() if name.startswith("encoder")} == {
        "0.output.dense.weight": (32, 2),
        "0.output.dense.weight:factor": (2, 64),
        "1.output.dense.weight": (32, 64),
        "1.output.dense.weight:scale": (32, 1),
    }
    restored, _ = unpack(tmp_path / "bundle", hf_l2i.AttnCNNForCounterfactual)
    torch.testing.assert_close(restored.state_dict(), model.state_dict(), atol=2e-4, rtol=1e-3)


def test_a_changed_base_encoder_is_refused(tiny_model, processor, tiny_encoder, tmp_path):
    base = shutil.copytree(tiny_encoder, tmp_path / "base")
    pack(tiny_model, processor, str(base), tmp_path / "bundle")
    weights = load_file(base / "model.safetensors")
    save_file(weights | {"embeddings.LayerNorm.bias": torch.ones(32)}, base / "model.safetensors")
    with pytest.raises(ValueError, match="differs from the one"):
        unpack(tmp_path / "bundle", hf_l2i.L2IForHybridQA)


def test_a_later_commit_of_the_base_encoder_changes_nothing(tiny_model, processor, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def commit(name):
        (tmp_path / "models--me--base/refs").mkdir(parents=True, exist_ok=True)
        (tmp_path / "models--me--base/refs/main").write_text(name)
        return shutil.copytree(tiny_encoder, tmp_path / "models--me--base/snapshots" / name)

    commit("a" * 40)
    pack(tiny_model, processor, "me/base", tmp_path / "bundle")
    later = commit("b" * 40)
    (later / "tokenizer.json").write_text((later / "tokenizer.json").read_text().replace("kayaks", "canoes"))
    for load in (unpack, unpack_settings):
        assert "kayaks" in load(tmp_path / "bundle", hf_l2i.L2IForHybridQA)[1].tokenizer.get_vocab()


@pytest.mark.parametrize("task", ["hypothetical-qa", "counterfactual-detection"])
def test_a_bundled_model_names_its_base_encoders_commit(task):
    assert re.fullmatch("[0-9a-f]{40}", json.loads((BUNDLED / task / "bundle.json").read_text())["revision"])
