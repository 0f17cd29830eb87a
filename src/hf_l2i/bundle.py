"""The bundled model: what training changed, kept small, to be merged with its base encoder from the Hub.

A bundle is a folder of `config.json`, `bundle.json` and `changes.safetensors`. A matrix of the encoder is stored as
8-bit differences from the base with a scale for each row, and every other tensor whole, in half precision. Tensors that
training left alone are not stored.
"""

import hashlib
import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from transformers import AutoModel, PreTrainedTokenizerBase

from .encoders import cached_first, fetching, load_tokenizer
from .files import replacing
from .hybrid_qa.configuration_l2i import L2IConfig
from .hybrid_qa.modeling_l2i import L2IForHybridQA
from .hybrid_qa.processing_l2i import L2IProcessor

BUNDLED = Path(__file__).parent / "bundled" / "hypothetical-qa"
_SCALE = ":scale"


def pack(model: L2IForHybridQA, processor: L2IProcessor, base_encoder: str, folder: Path) -> None:
    base, tokenizer = _base(base_encoder)
    stored: dict[str, torch.Tensor] = {}
    for name, tensor in model.state_dict().items():
        if name in base and torch.equal(tensor, base[name]):
            continue
        if name in base and tensor.ndim == 2:
            difference = tensor - base[name]
            scale = difference.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            stored |= {name: (difference / scale).round().to(torch.int8), name + _SCALE: scale}
        else:
            stored[name] = tensor.half().contiguous()
    manifest = {
        "base_encoder": base_encoder,
        "fingerprint": _fingerprint(base, tokenizer),
        "processor": {"max_length": processor.max_length, "max_text_length": processor.max_text_length},
    }
    with replacing(folder) as draft:
        model.config.save_pretrained(draft)
        (draft / "changes.safetensors").write_bytes(save(stored))
        (draft / "bundle.json").write_text(json.dumps(manifest, indent=2) + "\n")


def unpack(folder: Path) -> tuple[L2IForHybridQA, L2IProcessor]:
    manifest = json.loads((folder / "bundle.json").read_text())
    weights, tokenizer = _base(manifest["base_encoder"])
    if _fingerprint(weights, tokenizer) != manifest["fingerprint"]:
        raise ValueError(
            f"The encoder {manifest['base_encoder']} differs from the one that the bundled model was trained on; "
            "delete it from the Hugging Face cache, or upgrade hf_l2i."
        )
    stored = load_file(folder / "changes.safetensors")
    for name, tensor in stored.items():
        if name + _SCALE in stored:
            weights[name] = weights[name] + tensor * stored[name + _SCALE]
        elif not name.endswith(_SCALE):
            weights[name] = tensor.float()
    model = L2IForHybridQA(L2IConfig.from_pretrained(folder))
    model.load_state_dict(weights)
    return model.eval(), L2IProcessor(tokenizer, **manifest["processor"])


def _base(name: str) -> tuple[dict[str, torch.Tensor], PreTrainedTokenizerBase]:
    """The base encoder's tensors, under their names in the model, and its tokenizer."""
    with fetching(name):
        encoder = cached_first(AutoModel.from_pretrained, name, dtype=torch.float32, use_safetensors=True)
        tokenizer = load_tokenizer(name)
    # A checkpoint may lack the pooler, which then loads at random.
    return {f"encoder.{key}": value for key, value in encoder.state_dict().items() if "pooler" not in key}, tokenizer


def _fingerprint(weights: dict[str, torch.Tensor], tokenizer: PreTrainedTokenizerBase) -> str:
    digest = hashlib.sha256(json.dumps(tokenizer.get_vocab(), sort_keys=True).encode())
    for name in sorted(weights):
        digest.update(name.encode())
        digest.update(weights[name].contiguous().numpy().data)
    return digest.hexdigest()
