"""Opens a model on ONNX Runtime, converting it if that has not been done."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from transformers.utils import cached_file

from hf_l2i.checkpoints.bundle import unpack, unpack_settings
from hf_l2i.counterfactual.configuration_attn_cnn import AttnCNNConfig
from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig

from . import store
from .networks import OnnxDetector, OnnxNetwork, open_network

# Raise this when the graphs' inputs, outputs or quantisation change, and earlier ones are converted again.
_GRAPHS_VERSION = 1
_NOT_IN_GRAPHS = (
    *("_name_or_path", "transformers_version", "threshold", "recompute", "score_slope", "score_shift"),
    # These came later. Left in, they would disown the graphs of checkpoints that were exported before.
    *L2IConfig.keyword_only,
    *AttnCNNConfig.keyword_only,
)


def open_bundle(folder: Path, model_class: Any) -> tuple[OnnxNetwork, Any]:
    """Once it is converted, the base encoder's weights are not read."""
    config, preprocessor = unpack_settings(folder, model_class)
    vocabulary = json.dumps(getattr(preprocessor, "tokenizer", preprocessor).get_vocab(), sort_keys=True)
    source = _digest([vocabulary.encode(), *(path.read_bytes() for path in sorted(folder.iterdir()))])
    return open_network(config, store.cached(source, folder, lambda: unpack(folder, model_class))), preprocessor


def open_checkpoint(name: str | Path, model: Any, preprocessor: Any) -> OnnxNetwork:
    source = _fingerprint(model)
    if folder := store.exported(name, source):
        return open_network(model.config, folder)
    origin = Path(cached_file(name, "config.json") or "").parent
    network = open_network(model.config, store.cached(source, origin, lambda: (model, preprocessor)))
    if isinstance(network, OnnxDetector):
        # Loaded now, since the checkpoint may be deleted and its graphs pruned before the first close call.
        network.load()
    return network


def add_graphs(checkpoint: Path, model: Any, preprocessor: Any) -> list[str]:
    """Put a model's graphs in the folder that it was loaded from. Returns the files' paths within it."""
    folder, source = checkpoint / store.SUBFOLDER, _fingerprint(model)
    if not store.holds(folder, source):
        if folder.exists() and (others := sorted({path.name for path in folder.iterdir()} - set(store.files(folder)))):
            raise ValueError(f"The graphs would replace {folder}, which also holds {others[0]}; move that away.")
        store.write(folder, source, model, preprocessor)
    return [f"{store.SUBFOLDER}/{name}" for name in store.files(folder)]


def _fingerprint(model: Any) -> str:
    if getattr(model.config, "reasoner", None) == "tagop":
        raise ValueError("The ONNX back end does not run the TAGOP reasoner; use the torch back end.")
    settings = model.config.to_dict()
    for part in (settings, settings["encoder_config"]):
        for incidental in _NOT_IN_GRAPHS:
            part.pop(incidental, None)
    weights = (tensor.flatten().view(torch.uint8).numpy().data for _, tensor in sorted(model.state_dict().items()))
    return _digest([json.dumps(settings, sort_keys=True, default=str).encode(), *weights])


def _digest(parts: Iterable[bytes | memoryview]) -> str:
    digest = hashlib.sha256(str(_GRAPHS_VERSION).encode())
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
