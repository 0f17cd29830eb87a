"""Stand-ins for the two models, which take and give the same tensors but run ONNX graphs."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import onnxruntime
import torch
from onnx.parser import parse_model

from hf_l2i.counterfactual.modeling_attn_cnn import CounterfactualOutput
from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.parsers.decoding.decoder import Memory

# The detector's output with one layer's attention weights.
ATTENTION = "attention_{}"
ERRORS_ONLY = 3
CPU = ["CPUExecutionProvider"]
_PRODUCT = """
    <ir_version: 10, opset_import: ["": 20]>
    product (uint8[8, 64] inputs, int8[64, 16] weights) => (int32[8, 16] sums) { sums = MatMulInteger(inputs, weights) }
"""


@cache
def _products_overflow() -> bool:
    """An x86 processor without VNNI sums int8 products in 16 bits, and needs a way that takes twice as long."""
    session = onnxruntime.InferenceSession(parse_model(_PRODUCT).SerializeToString(), providers=CPU)
    largest = {"inputs": np.full((8, 64), 255, np.uint8), "weights": np.full((64, 16), 127, np.int8)}
    return bool((session.run(None, largest)[0] != 64 * 255 * 127).any())


class _Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = ERRORS_ONLY
        # Python and the other graph work between runs, and need the cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.x64quantprecision", str(int(_products_overflow())))
        # A plan of memory serves one shape, and every batch has its own.
        options.enable_mem_pattern = False
        # That fused kernel takes three times as long as its two parts.
        self._session = onnxruntime.InferenceSession(path, options, CPU, disabled_optimizers=["SkipLayerNormFusion"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.outputs = [node.name for node in self._session.get_outputs()]

    def run(self, inputs: Mapping[str, torch.Tensor], outputs: Sequence[str] | None = None) -> list[torch.Tensor]:
        arrays = self._session.run(outputs, {name: inputs[name].numpy() for name in self._inputs})
        return list(map(torch.from_numpy, arrays))


class OnnxNetwork:
    """What `transformers.Pipeline` asks of a model."""

    device = torch.device("cpu")
    dtype = torch.float32
    training = False
    input_modalities = "text"
    config: Any

    def can_generate(self) -> bool:
        return False

    def save_pretrained(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ValueError('The ONNX back end holds no weights to save; use backend="torch", or hf-l2i export --onnx.')


class _Detector(OnnxNetwork):
    # The activations of more sentences outgrow a processor's cache.
    largest_batch = 6

    def __init__(self, config: Any, path: Path) -> None:
        self.config, self._path = config, path

    @cached_property
    def graph(self) -> _Graph:
        return _Graph(self._path)

    def __call__(self, output_attentions: bool = False, **inputs: torch.Tensor) -> CounterfactualOutput:
        """Of the attention weights, it gives those of the layers that the CNN reads, and None for the others."""
        graph = self.graph
        layers = [ATTENTION.format(layer) for layer in range(self.config.encoder_config.num_hidden_layers)]
        wanted = [name for name in graph.outputs if output_attentions or name not in layers]
        outputs: dict[str, Any] = dict(zip(wanted, graph.run(inputs, wanted), strict=True))
        if output_attentions:
            outputs["attentions"] = tuple(outputs.pop(name, None) for name in layers)
        return CounterfactualOutput(**outputs)


class OnnxDetector(_Detector):
    """`exact` has float weights, for close calls. Its graph is loaded when the first comes."""

    def __init__(self, config: Any, folder: Path) -> None:
        super().__init__(config, folder / "detector_int8.onnx")
        self.exact = _Detector(config, folder / "detector.onnx")

    def load(self) -> None:
        _ = self.graph, self.exact.graph


class OnnxAnswerer(OnnxNetwork):
    def __init__(self, config: Any, folder: Path) -> None:
        self.config = config
        self.graph, self._step = _Graph(folder / "encoder_int8.onnx"), _Graph(folder / "decoder.onnx")

    def encode(self, **inputs: torch.Tensor) -> Memory:
        return Memory(*self.graph.run(inputs))

    def decoder(self, memory: Memory, state: torch.Tensor, **inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits, state = self._step.run(memory._asdict() | {"state": state} | inputs)
        return logits, state


class OnnxOutlineAnswerer(OnnxAnswerer):
    def __init__(self, config: Any, folder: Path) -> None:
        super().__init__(config, folder)
        self._reader = _Graph(folder / "reader_int8.onnx")

    def read_texts(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> list[torch.Tensor]:
        return self._reader.run({"input_ids": input_ids, "attention_mask": attention_mask})

    def link(self, **inputs: torch.Tensor) -> Memory:
        return self.encode(**inputs)


def open_network(config: Any, folder: Path) -> OnnxAnswerer | OnnxDetector:
    if not isinstance(config, L2IConfig):
        return OnnxDetector(config, folder)
    return (OnnxOutlineAnswerer if config.has_outline else OnnxAnswerer)(config, folder)
