"""Low-rank adapters that apply to questions only. Labels go through the pretrained encoder as it is.

So one set of weights serves both, and a label is encoded once, in training too.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import nn
from torch.nn import functional

_ADAPTED = ContextVar("adapted", default=True)


class AdaptedLinear(nn.Linear):
    def __init__(self, inputs: int, outputs: int, bias: bool, rank: int) -> None:
        super().__init__(inputs, outputs, bias)
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        output = super().forward(input)
        return output + functional.linear(functional.linear(input, self.down), self.up) if _ADAPTED.get() else output


def add_adapters(encoder: nn.Module, rank: int) -> None:
    for path, parent in list(encoder.named_modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) is nn.Linear and "pooler" not in path:
                setattr(
                    parent, name, AdaptedLinear(layer.in_features, layer.out_features, layer.bias is not None, rank)
                )


@torch.no_grad()
def merge_adapters(encoder: nn.Module) -> None:
    """Add them into the weights. The encoder is then faster, but can read only questions."""
    for parent in list(encoder.modules()):
        for name, layer in list(parent.named_children()):
            if isinstance(layer, AdaptedLinear):
                plain = nn.Linear(layer.in_features, layer.out_features, device="meta")
                plain.weight, plain.bias = nn.Parameter(layer.weight + layer.up @ layer.down), layer.bias
                setattr(parent, name, plain)


def freeze_all_but_adapters(encoder: nn.Module) -> None:
    for name, weight in encoder.named_parameters():
        weight.requires_grad_(name.endswith((".down", ".up")))


@contextmanager
def without_adapters() -> Iterator[None]:
    token = _ADAPTED.set(False)
    try:
        yield
    finally:
        _ADAPTED.reset(token)
