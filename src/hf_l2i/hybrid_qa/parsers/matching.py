"""The paper's matching block (section 3.1): the factual part and the assumption attend to each other."""

import torch
from torch import nn
from torch.nn import functional

from ..configuration_l2i import L2IConfig

MASKED = -1e4


class MultiHead(nn.Module):
    """Multi-head attention with its residual connection."""

    def __init__(self, config: L2IConfig) -> None:
        super().__init__()
        self.heads = config.head_attention_heads
        self.query = nn.Linear(config.head_size, config.head_size)
        self.key_value = nn.Linear(config.head_size, 2 * config.head_size)
        self.output = nn.Linear(config.head_size, config.head_size)
        # The paper has batch normalisation, which would make a result depend on its batch in training.
        self.norm = nn.LayerNorm(config.head_size)

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Among `states` [batch, tokens, size], where `mask` [batch, tokens, tokens] allows."""
        return self._attend(states, states, mask)

    def consult(self, states: torch.Tensor, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """From a few `states` to many `tokens`, where `mask` [batch, states or 1, tokens] allows.

        It is the same attention, but the key and value weights are applied on the states' side, which is cheaper.
        """
        if type(self.key_value) is not nn.Linear:
            # The layer is wrapped, as by a PEFT adapter, so its weight is not all that it applies.
            return self._attend(states, tokens, mask)
        keys, values = self.key_value.weight.unflatten(0, (2, self.heads, -1))
        queries = self._by_head(self.query(states)) @ keys / keys.shape[1] ** 0.5
        scores = (queries.flatten(1, 2) @ tokens.transpose(1, 2)).unflatten(1, (self.heads, -1))
        weights = (scores + ~mask[:, None] * MASKED).softmax(dim=-1).to(tokens.dtype)
        mixed = (weights.flatten(1, 2) @ tokens).unflatten(1, (self.heads, -1))
        # The keys' bias would move all of a state's scores alike.
        return self._joined(states, mixed @ values.transpose(1, 2) + self.key_value.bias.view(2, self.heads, 1, -1)[1])

    def _attend(self, states: torch.Tensor, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        query, key, value = map(self._by_head, (self.query(states), *self.key_value(tokens).chunk(2, dim=-1)))
        return self._joined(states, functional.scaled_dot_product_attention(query, key, value, mask[:, None]))

    def _by_head(self, states: torch.Tensor) -> torch.Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def _joined(self, states: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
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
                    states = layers[depth % len(layers)](states, mask)
        return states
