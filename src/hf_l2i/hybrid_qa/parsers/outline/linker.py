"""Joins the question to the items and the sentences, which the encoder read apart from it."""

import torch
from torch import nn
from torch.nn import functional

from ...configuration_l2i import L2IConfig
from ..matching import MASKED
from ..similarity import directions, likeness
from .feature_names import CLUES, LINKS, MATCH_KINDS, OWN_FEATURES, TOKEN_FEATURES

_KINDS = OWN_FEATURES["kind"]


class _Layer(nn.Module):
    """Self-attention over tokens and items, which leans towards the pairs that match."""

    def __init__(self, config: L2IConfig) -> None:
        super().__init__()
        size, self.heads = config.head_size, config.head_attention_heads
        self.attention_norm, self.norm = nn.LayerNorm(size), nn.LayerNorm(size)
        self.query_key_value = nn.Linear(size, 3 * size)
        self.output = nn.Linear(size, size)
        self.feed_forward = nn.Sequential(nn.Linear(size, 2 * size), nn.GELU(), nn.Linear(2 * size, size))

    def forward(self, states: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        parts = self.query_key_value(self.attention_norm(states)).unflatten(-1, (3, self.heads, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, bias)
        states = states + self.output(attended.transpose(1, 2).flatten(2))
        return states + self.feed_forward(self.norm(states))


class Linker(nn.Module):
    def __init__(self, config: L2IConfig) -> None:
        super().__init__()
        size, hidden, self.heads = config.head_size, config.encoder_config.hidden_size, config.head_attention_heads
        self.question = nn.Sequential(nn.Linear(hidden, size), nn.LayerNorm(size))
        self.text = nn.Sequential(nn.Linear(hidden, size), nn.LayerNorm(size))
        self.labels = nn.Sequential(nn.Dropout(config.head_dropout), nn.Linear(2 * hidden, size))
        self.token_features = nn.Linear(len(TOKEN_FEATURES), size)
        self.clues = nn.Sequential(nn.Linear(CLUES, size), nn.GELU(), nn.Linear(size, size), nn.LayerNorm(size))
        self.mentions = nn.Linear(2 * size, size)
        self.layers = nn.ModuleList(_Layer(config) for _ in range(config.linking_layers))
        self.norm = nn.LayerNorm(size)

    def forward(
        self,
        question: torch.Tensor,
        text_states: torch.Tensor,
        token_features: torch.Tensor,
        item_states: torch.Tensor,
        item_features: torch.Tensor,
        matches: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The tokens' states, the items' states and their clues. `matches` is [batch, items, MATCH_KINDS, tokens]."""
        in_question, in_text = (token_features[..., TOKEN_FEATURES[name], None] for name in ("in_question", "in_text"))
        asked = _padded(self.question(question).transpose(1, 2), text_states.shape[1]).transpose(1, 2)
        tokens = asked * in_question + self.text(text_states) * in_text + self.token_features(token_features)

        closest = matches[:, :, LINKS:].amax(dim=-1)
        clues = torch.cat([item_features, closest, closest - closest.amax(dim=1, keepdim=True)], dim=-1)
        links = matches[:, :, :LINKS:2]
        mentioned = (links / links.sum(dim=-1, keepdim=True).clamp(min=1)).flatten(1, 2) @ tokens
        mentioned = mentioned.unflatten(1, (-1, 2)).flatten(2)
        scaled = item_states.flatten(2) * item_states.shape[-1] ** 0.5
        items = self.labels(scaled) + self.clues(clues) + self.mentions(mentioned)

        states = torch.cat([tokens, items], dim=1)
        present = torch.cat([(in_question + in_text)[..., 0], item_features[..., _KINDS].sum(dim=-1)], dim=1)
        bias = self._bias(matches.detach()) + (1 - present[:, None, None]) * MASKED
        for layer in self.layers:
            states = layer(states, bias)
        tokens, items = self.norm(states).split([tokens.shape[1], items.shape[1]], dim=1)
        return tokens, items, clues

    def _bias(self, matches: torch.Tensor) -> torch.Tensor:
        """[batch, heads, tokens + items, tokens + items]. Each of the first heads follows one kind of match.

        It is fixed, since attention with a bias that needs no gradient is several times as fast on a CPU.
        """
        _, items, _, tokens = matches.shape
        by_head = functional.pad(4 * matches.transpose(1, 2), (0, 0, 0, 0, 0, max(0, self.heads - MATCH_KINDS)))
        bias = functional.pad(by_head[:, : self.heads], (0, items, tokens, 0))
        return bias + bias.transpose(2, 3)


def all_matches(
    links: torch.Tensor,
    embeddings: torch.Tensor,
    states: torch.Tensor,
    meaningful: torch.Tensor,
    word_embeddings: torch.Tensor,
    item_words: torch.Tensor,
    item_states: torch.Tensor,
) -> torch.Tensor:
    """The links, and two softer matches that reach synonyms: of the words alone, and of their states.

    Args:
        embeddings, states, meaningful: For each token of the question.
        word_embeddings: Those of the labels' words, and `item_words` [batch, items, words] which label has which.
    """
    alike = likeness(directions(word_embeddings) @ directions(embeddings).transpose(1, 2))
    by_words = (item_words.float() @ alike).clamp(max=1) * meaningful[:, None]
    by_states = (item_states[:, :, 0].float() @ directions(states).transpose(1, 2)) * meaningful[:, None]
    soft = _padded(torch.stack([by_words, by_states], dim=2), links.shape[-1])
    return torch.cat([links, soft.to(links.dtype)], dim=2)


def _padded(tensor: torch.Tensor, length: int) -> torch.Tensor:
    return functional.pad(tensor, (0, length - tensor.shape[-1]))
