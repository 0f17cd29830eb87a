"""The paper's matching block (section 3.1): the factual part and the assumption attend to each other."""

import torch
from torch import nn
from torch.nn import functional

from .configuration_l2i import L2IConfig


class MultiHead(nn.Module):
    """Multi-head attention with its residual connection. Keys and values are projected apart, to be reused."""

    def __init__(self, config: L2IConfig) -> None:
        super().__init__()
        self.heads = config.head_attention_heads
        self.query = nn.Linear(config.head_size, config.head_size)
        self.key_value = nn.Linear(config.head_size, 2 * config.head_size)
        self.output = nn.Linear(config.head_size, config.head_size)
        # The paper has batch normalisation, which would make a result depend on its batch in training.
        self.norm = nn.LayerNorm(config.head_size)

    def forward(self, states: torch.Tensor, keys_values: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """states [batch, queries, size]; keys_values [batch, keys, 2 * size]; mask [batch, queries or 1, keys]."""
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(states), *keys_values.chunk(2, dim=-1))
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None])
        return self.norm(states + self.output(attended.transpose(1, 2).flatten(2)))


class MatchingBlock(nn.Module):
    """Cross-attention between the two parts, then self-attention within each, `matching_layers` times."""

    def __init__(self, config: L2IConfig) -> None:
        super().__init__()
        self.depth = config.matching_layers
        distinct = min(self.depth, 1) if config.share_matching_layers else self.depth
        self.across = nn.ModuleList(MultiHead(config) for _ in range(distinct))
        self.within = nn.ModuleList(MultiHead(config) for _ in range(distinct * config.matching_self_attention))

    def forward(self, states: torch.Tensor, assumption: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        """states [batch, tokens, size]; assumption and present, boolean, [batch, tokens]."""
        same_part = assumption[:, :, None] == assumption[:, None, :]
        # Every token may attend to the first, or a question with no assumption would have nothing to attend to.
        first = torch.arange(states.shape[1], device=states.device) == 0
        masks = [(part | first) & present[:, None, :] for part in (~same_part, same_part)]
        for depth in range(self.depth):
            for layers, mask in zip((self.across, self.within), masks, strict=True):
                if len(layers):
                    layer = layers[depth % len(layers)]
                    states = layer(states, layer.get_submodule("key_value")(states), mask)
        return states
