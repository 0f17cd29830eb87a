"""From a torch model to the files of its ONNX graphs."""

import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
import torch
from torch.onnx import OnnxExporterError

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig

from .graphs import export_graphs
from .networks import open_network
from .packing import pack
from .quantising import Sample, quantise
from .samples import sample_inputs

# A step of the decoder is too small to gain from int8.
_IN_FLOAT, _IN_INT8 = ("detector", "decoder"), ("detector", "encoder", "reader")
# ONNX holds a graph in one message of at most 2 GB.
_MOST_PARAMETERS = 500_000_000
# Far more than int8 costs a sound conversion.
_MOST_ERROR = 0.25
# The exporter and the quieting both change the whole process.
_ONE_AT_A_TIME = threading.Lock()


def write_graphs(model: Any, preprocessor: Any, folder: Path, packed: bool) -> None:
    """`packed` is for the cache. A graph that is exported is left whole in its one file."""
    if (size := model.num_parameters()) > _MOST_PARAMETERS:
        raise ValueError(f"The model has {size:,} parameters, past the ONNX back end's limit of {_MOST_PARAMETERS:,}.")
    sample = sample_inputs(model.float(), preprocessor)
    refusal = f"This {model.config.encoder_config.model_type} model cannot run on the ONNX back end"
    with _ONE_AT_A_TIME, _quiet_libraries():
        try:
            for name, graph in export_graphs(model).items():
                if name in _IN_FLOAT:
                    onnx.save(graph, folder / f"{name}.onnx")
                if name in _IN_INT8:
                    quantise(graph, sample, folder / f"{name}_int8.onnx")
            if packed and (folder / "detector.onnx").exists():
                pack([folder / "detector.onnx", folder / "detector_int8.onnx"])
            error = _error(open_network(model.config, folder), model, sample)
        except Exception as failure:
            # ONNX Runtime's errors have no common class.
            if isinstance(failure, OnnxExporterError) or type(failure).__module__.startswith("onnx"):
                raise ValueError(f"{refusal}, as it does not convert ({type(failure).__name__}).") from failure
            raise
    if not error <= _MOST_ERROR:
        raise ValueError(f"{refusal}, as its outputs there differ by {error:.0%}.")


def _error(network: Any, model: Any, sample: Sample) -> float:
    """The worst of the outputs' relative errors, on a padded batch of another shape than the one that was traced."""
    inputs = {name: torch.from_numpy(array) for name, array in sample.items()}
    with torch.inference_mode():
        found, exact = _outputs(network, inputs), _outputs(model, inputs)
    # Masked scores would swamp the others.
    pairs = [(a.clamp(min=-100), b.clamp(min=-100)) for a, b in zip(found, exact, strict=True) if b.is_floating_point()]
    return float(torch.stack([(a - b).norm() / b.norm().clamp(min=b.numel() ** 0.5) for a, b in pairs]).max())


def _outputs(network: Any, inputs: dict[str, torch.Tensor]) -> Sequence[torch.Tensor]:
    if not isinstance(network.config, L2IConfig):
        return network(**inputs).to_tuple()
    if network.config.has_outline:
        return *network.link(**inputs), *network.read_texts(inputs["input_ids"], inputs["attention_mask"])
    return network.encode(**inputs)


@contextmanager
def _quiet_libraries() -> Iterator[None]:
    """They warn of optional libraries and of their own internals, and the quantiser sets up the root logger."""
    root = logging.getLogger()
    handlers, disabled = root.handlers[:], root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
        root.handlers[:] = handlers
