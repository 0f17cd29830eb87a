"""A bundled model: what training changed, kept small, to be merged with one commit of its base encoder from the Hub.

A bundle is a folder of `config.json`, `bundle.json` and `changes.safetensors`. A matrix of the encoder is stored as its
difference from the base: two half-precision factors after LoRA, or else 8 bits a weight with a scale for each row.
Other tensors are stored whole, the matrices in half precision. Tensors that training left alone are not stored.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase, initialization

from hf_l2i.files import replacing
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor

from .encoders import cached_first, commit_of, fetching, load_tokenizer

# Holds one bundle for each pipeline, under its name.
BUNDLED = Path(__file__).parent.parent / "bundled"
_PROCESSOR_SETTINGS = ("max_length", "max_text_length", "layout", "lexicon")
_SCALE, _FACTOR = ":scale", ":factor"


def pack(model: PreTrainedModel, preprocessor: Any, base_encoder: str, folder: Path, lora_rank: int = 0) -> None:
    revision = commit_of(base_encoder)
    base, tokenizer = _base(base_encoder, revision)
    stored: dict[str, torch.Tensor] = {}
    for name, tensor in model.state_dict().items():
        if name in base and torch.equal(tensor, base[name]):
            continue
        if name in base and tensor.ndim == 2:
            difference = tensor - base[name]
            stored |= _factored(name, difference, lora_rank) or _quantised(name, difference)
        else:
            stored[name] = (tensor.half() if tensor.ndim > 1 else tensor).contiguous()
    manifest: dict[str, Any] = {
        "base_encoder": base_encoder,
        "revision": revision,
        "fingerprint": _fingerprint(base, tokenizer),
    }
    if isinstance(preprocessor, L2IProcessor):
        manifest["processor"] = {name: getattr(preprocessor, name) for name in _PROCESSOR_SETTINGS}
    with replacing(folder) as draft:
        draft.mkdir()
        model.config.to_json_file(draft / "config.json")
        (draft / "changes.safetensors").write_bytes(save(stored))
        (draft / "bundle.json").write_text(json.dumps(manifest, indent=2) + "\n")


def unpack(folder: Path, model_class: Any) -> tuple[Any, Any]:
    """The model, and its processor or tokenizer."""
    manifest = json.loads((folder / "bundle.json").read_text())
    weights, tokenizer = _base(manifest["base_encoder"], manifest.get("revision"))
    if _fingerprint(weights, tokenizer) != manifest["fingerprint"]:
        raise ValueError(
            f"The encoder {manifest['base_encoder']} differs from the one that the bundled model was trained on; "
            "delete it from the Hugging Face cache, or upgrade hf_l2i."
        )
    stored = load_file(folder / "changes.safetensors")
    for name, tensor in stored.items():
        if name + _SCALE in stored:
            weights[name] = weights[name] + tensor * stored[name + _SCALE]
        elif name + _FACTOR in stored:
            weights[name] = weights[name].addmm(tensor.float(), stored[name + _FACTOR].float())
        elif not name.endswith((_SCALE, _FACTOR)):
            weights[name] = tensor
    with initialization.no_init_weights():
        model = model_class(model_class.config_class.from_pretrained(folder))
    model.load_state_dict(weights)
    return model.eval(), _preprocessor(manifest, tokenizer)


def unpack_settings(folder: Path, model_class: Any) -> tuple[Any, Any]:
    """The configuration, and the processor or tokenizer, without any weights."""
    manifest = json.loads((folder / "bundle.json").read_text())
    with fetching(manifest["base_encoder"]):
        tokenizer = load_tokenizer(manifest["base_encoder"], manifest.get("revision"))
    return model_class.config_class.from_pretrained(folder), _preprocessor(manifest, tokenizer)


def _preprocessor(manifest: dict[str, Any], tokenizer: PreTrainedTokenizerBase) -> Any:
    return L2IProcessor(tokenizer, **manifest["processor"]) if "processor" in manifest else tokenizer


def _factored(name: str, difference: torch.Tensor, rank: int) -> dict[str, torch.Tensor]:
    """Nothing, if the difference is not of that rank."""
    if not rank:
        return {}
    left, strengths, right = torch.linalg.svd(difference, full_matrices=False)
    if strengths[rank:].norm() > 1e-3 * strengths.norm():
        return {}
    root = strengths[:rank].sqrt()
    factors = {name: left[:, :rank] * root, name + _FACTOR: root[:, None] * right[:rank]}
    return {key: factor.half().contiguous() for key, factor in factors.items()}


def _quantised(name: str, difference: torch.Tensor) -> dict[str, torch.Tensor]:
    scale = difference.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
    return {name: (difference / scale).round().to(torch.int8), name + _SCALE: scale}


def _base(name: str, revision: str | None) -> tuple[dict[str, torch.Tensor], PreTrainedTokenizerBase]:
    """The base encoder's tensors, under their names in the model, and its tokenizer."""
    with fetching(name):
        encoder = cached_first(
            AutoModel.from_pretrained, name, revision=revision, dtype=torch.float32, use_safetensors=True
        )
        tokenizer = load_tokenizer(name, revision)
    # A checkpoint may lack the pooler, which then loads at random.
    return {f"encoder.{key}": value for key, value in encoder.state_dict().items() if "pooler" not in key}, tokenizer


def _fingerprint(weights: dict[str, torch.Tensor], tokenizer: PreTrainedTokenizerBase) -> str:
    digest = hashlib.sha256(json.dumps(tokenizer.get_vocab(), sort_keys=True).encode())
    for name in sorted(weights):
        digest.update(name.encode())
        digest.update(weights[name].contiguous().numpy().data)
    return digest.hexdigest()
