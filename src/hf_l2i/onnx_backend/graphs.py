"""Exports a model's networks as ONNX graphs that take any batch size and length."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import onnx
import torch
from torch import nn

from hf_l2i.counterfactual.modeling_attn_cnn import AttnCNNForCounterfactual
from hf_l2i.hybrid_qa.modeling_l2i import L2IForHybridQA
from hf_l2i.hybrid_qa.parsers.decoding.decoder import Memory
from hf_l2i.hybrid_qa.parsers.neural import feature_names as cells
from hf_l2i.hybrid_qa.parsers.neural.grammar import SIZES
from hf_l2i.hybrid_qa.parsers.outline import feature_names as outline
from hf_l2i.hybrid_qa.parsers.outline.adapters import merge_adapters
from hf_l2i.hybrid_qa.parsers.outline.grammar import OUTLINE_SIZES

from .networks import ATTENTION

# The sizes of the example that is traced. They differ, so that the tracer ties none to another.
_SIZES = {"batch": 2, "drafts": 3, "facts": 5, "question": 7, "tokens": 11, "words": 13}
# The first with an operator for attention.
_OPSET = 23
_TOKENS = ("batch", "tokens")

# Each input's type and shape, in which a name is a size that may vary.
_Inputs = dict[str, tuple[torch.dtype, tuple[int | str, ...]]]
_CELL_INPUTS: _Inputs = {
    "token_features": (torch.float32, (*_TOKENS, len(cells.TOKEN_FEATURES))),
    "fact_features": (torch.float32, ("batch", "facts", len(cells.FACT_FEATURES))),
    "fact_links": (torch.float32, ("batch", "facts", cells.LINKS, "tokens")),
}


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


class _Method(nn.Module):
    def __init__(self, model: L2IForHybridQA, name: str) -> None:
        super().__init__()
        self.model, self.name = model, name

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(getattr(self.model, self.name)(*inputs))


class _Decoder(nn.Module):
    def __init__(self, model: L2IForHybridQA) -> None:
        super().__init__()
        self.decoder = model.decoder

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        count = len(Memory._fields)
        return self.decoder(Memory(*inputs[:count]), *inputs[count:])


def export_graphs(model: AttnCNNForCounterfactual | L2IForHybridQA) -> dict[str, onnx.ModelProto]:
    """By name: a detector's one graph, or a question answerer's encoder and one step of its decoder.

    With the outline grammar there is also a reader, for the labels and the sentences.
    """
    text: _Inputs = {"input_ids": (torch.long, _TOKENS), "attention_mask": (torch.long, _TOKENS)}
    if isinstance(model, AttnCNNForCounterfactual):
        detector = _Detector(model)
        return {"detector": _export(detector, text, list(detector.named_outputs(*_examples(text))))}
    graphs = {}
    if model.config.has_outline:
        graphs["reader"] = _export(_Method(model, "read_texts"), text, ("vectors", "states"))
        merged = deepcopy(model)
        merge_adapters(merged.encoder)
        encoder, inputs = _Method(merged, "link"), _outline_inputs(model.config.encoder_config.hidden_size)
    else:
        encoder, inputs = _Method(model, "encode"), text | _CELL_INPUTS
    memory = Memory(*encoder(*_examples(inputs)))
    graphs["encoder"] = _export(encoder, inputs, Memory._fields)
    graphs["decoder"] = _export_step(model, memory)
    return graphs


def _outline_inputs(size: int) -> _Inputs:
    return {
        "input_ids": (torch.long, ("batch", "question")),
        "attention_mask": (torch.long, ("batch", "question")),
        "token_features": (torch.float32, (*_TOKENS, len(outline.TOKEN_FEATURES))),
        "fact_features": (torch.float32, ("batch", "facts", len(outline.OWN_FEATURES) + len(outline.MATCH_FEATURES))),
        "fact_links": (torch.float32, ("batch", "facts", outline.LINKS, "tokens")),
        "item_states": (torch.float32, ("batch", "facts", 2, size)),
        "text_states": (torch.float32, (*_TOKENS, size)),
        "word_ids": (torch.long, ("batch", "words")),
        "item_words": (torch.float32, ("batch", "facts", "words")),
    }


def _export_step(model: L2IForHybridQA, memory: Memory) -> onnx.ModelProto:
    grammar = OUTLINE_SIZES if model.config.has_outline else SIZES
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
        "relations": (torch.float32, ("batch", "drafts", "facts", len(grammar.step_features))),
        "allowed_actions": (torch.bool, ("batch", "drafts", "actions")),
    }
    sizes = _SIZES | {"actions": grammar.symbols + _SIZES["facts"] + _SIZES["tokens"]}
    return _export(_Decoder(model), step, ("logits", "next_state"), sizes)


def _examples(inputs: _Inputs, sizes: dict[str, int] = _SIZES) -> tuple[torch.Tensor, ...]:
    return tuple(
        torch.ones([sizes[size] if isinstance(size, str) else size for size in shape], dtype=dtype)
        for dtype, shape in inputs.values()
    )


def _export(
    network: nn.Module, inputs: _Inputs, outputs: Sequence[str], sizes: dict[str, int] = _SIZES
) -> onnx.ModelProto:
    varying = tuple(
        {axis: size for axis, size in enumerate(shape) if isinstance(size, str)} for _, shape in inputs.values()
    )
    with torch.no_grad():
        program: Any = torch.onnx.export(
            network.eval(),
            _examples(inputs, sizes),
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
