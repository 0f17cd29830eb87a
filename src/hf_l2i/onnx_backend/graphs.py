"""Exports a model's networks as ONNX graphs that take any batch size and length."""

from collections.abc import Sequence
from typing import Any

import onnx
import torch
from torch import nn

from hf_l2i.counterfactual.modeling_attn_cnn import AttnCNNForCounterfactual
from hf_l2i.hybrid_qa.modeling_l2i import L2IForHybridQA
from hf_l2i.hybrid_qa.parsers.decoding.decoder import Memory
from hf_l2i.hybrid_qa.parsers.neural.feature_names import FACT_FEATURES, LINKS, STEP_FEATURES, TOKEN_FEATURES
from hf_l2i.hybrid_qa.parsers.neural.grammar import SYMBOLS

from .networks import ATTENTION

# The sizes of the example that is traced. They differ, so that the tracer ties none to another.
_SIZES = {"batch": 2, "drafts": 3, "facts": 5, "tokens": 11, "actions": len(SYMBOLS) + 5 + 11}
# The first with an operator for attention.
_OPSET = 23
_TOKENS = ("batch", "tokens")

# Each input's type and shape, in which a name is a size that may vary.
_Inputs = dict[str, tuple[torch.dtype, tuple[int | str, ...]]]


class _Detector(nn.Module):
    def __init__(self, model: AttnCNNForCounterfactual) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.named_outputs(*inputs).values())

    def named_outputs(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> dict[str, torch.Tensor]:
        # The exporter cannot follow XLNet's arithmetic on a mask of integers.
        outputs = dict(self.model(input_ids, attention_mask.float(), output_attentions=True))
        kept = list(enumerate(outputs.pop("attentions")))[-self.model.config.last_layers :]
        return outputs | {ATTENTION.format(layer): weights for layer, weights in kept}


class _Encoder(nn.Module):
    def __init__(self, model: L2IForHybridQA) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.model.encode(*inputs))


class _Decoder(nn.Module):
    def __init__(self, model: L2IForHybridQA) -> None:
        super().__init__()
        self.decoder = model.decoder

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        count = len(Memory._fields)
        return self.decoder(Memory(*inputs[:count]), *inputs[count:])


def export_graphs(model: AttnCNNForCounterfactual | L2IForHybridQA) -> dict[str, onnx.ModelProto]:
    """By name: a detector's one graph, or a question answerer's encoder and one step of its decoder."""
    text: _Inputs = {"input_ids": (torch.long, _TOKENS), "attention_mask": (torch.long, _TOKENS)}
    if isinstance(model, AttnCNNForCounterfactual):
        detector = _Detector(model)
        return {"detector": _export(detector, text, list(detector.named_outputs(*_examples(text))))}
    inputs = text | {
        "token_features": (torch.float32, (*_TOKENS, len(TOKEN_FEATURES))),
        "fact_features": (torch.float32, ("batch", "facts", len(FACT_FEATURES))),
        "fact_links": (torch.float32, ("batch", "facts", LINKS, "tokens")),
    }
    memory = model.encode(*_examples(inputs))
    shapes = {
        "tokens": (*_TOKENS, memory.tokens.shape[2]),
        "token_mask": _TOKENS,
        "part_masks": ("batch", 2, "tokens"),
        "facts": ("batch", "facts", memory.facts.shape[2]),
        "fact_clues": ("batch", "facts", memory.fact_clues.shape[2]),
        "fact_matches": ("batch", memory.fact_matches.shape[1], "facts", "tokens"),
        "match_masks": ("batch", memory.match_masks.shape[1], "tokens"),
        "assumption_logits": _TOKENS,
    }
    step: _Inputs = {name: (tensor.dtype, shapes[name]) for name, tensor in memory._asdict().items()}
    step |= {
        "state": (torch.float32, ("batch", "drafts", model.config.head_size)),
        "previous_actions": (torch.long, ("batch", "drafts")),
        "slots": (torch.long, ("batch", "drafts", 4)),
        "relations": (torch.float32, ("batch", "drafts", "facts", len(STEP_FEATURES))),
        "allowed_actions": (torch.bool, ("batch", "drafts", "actions")),
    }
    return {
        "encoder": _export(_Encoder(model), inputs, Memory._fields),
        "decoder": _export(_Decoder(model), step, ("logits", "next_state")),
    }


def _examples(inputs: _Inputs) -> tuple[torch.Tensor, ...]:
    return tuple(
        torch.ones([_SIZES[size] if isinstance(size, str) else size for size in shape], dtype=dtype)
        for dtype, shape in inputs.values()
    )


def _export(network: nn.Module, inputs: _Inputs, outputs: Sequence[str]) -> onnx.ModelProto:
    varying = tuple(
        {axis: size for axis, size in enumerate(shape) if isinstance(size, str)} for _, shape in inputs.values()
    )
    with torch.no_grad():
        program: Any = torch.onnx.export(
            network.eval(),
            _examples(inputs),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=(varying,),
            opset_version=_OPSET,
            verbose=False,
        )
    model = program.model_proto
    # The exporter notes each node's stack trace, whose paths should not travel with a published model.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.input, *model.graph.output):
        del part.metadata_props[:]
    return model
