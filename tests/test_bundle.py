import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

import hf_l2i
from hf_l2i.bundle import pack, unpack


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
    model, _ = unpack(tmp_path / "bundle")
    torch.testing.assert_close(model.state_dict(), tiny_model.state_dict(), atol=2e-4, rtol=1e-3)


def test_a_changed_base_encoder_is_refused(tiny_model, processor, tiny_encoder, tmp_path):
    base = shutil.copytree(tiny_encoder, tmp_path / "base")
    pack(tiny_model, processor, str(base), tmp_path / "bundle")
    weights = load_file(base / "model.safetensors")
    save_file(weights | {"embeddings.LayerNorm.bias": torch.ones(32)}, base / "model.safetensors")
    with pytest.raises(ValueError, match="differs from the one"):
        unpack(tmp_path / "bundle")


def test_a_folder_without_the_model_is_refused(tiny_encoder, tiny_folder):
    with pytest.raises(ValueError, match="does not hold an L2IForHybridQA"):
        hf_l2i.pipeline("hypothetical-qa", tiny_encoder)
    path = tiny_folder / "model.safetensors"
    save_file({name: t.clone() for name, t in load_file(path).items() if "deriving_head" not in name}, path)
    with pytest.raises(ValueError, match="lacks 2 of the model's tensors"):
        hf_l2i.pipeline("hypothetical-qa", tiny_folder)
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(ValueError, match="damaged"):
        hf_l2i.pipeline("hypothetical-qa", tiny_folder)
