"""Scores the next action of a program, with the paper's tagging and deriving heads for its changes."""

from typing import NamedTuple

import torch
from torch import nn

from ...configuration_l2i import L2IConfig
from ..matching import MASKED, MultiHead
from .columns import Sizes

# Clues lie between 0 and 1, so their gates need a head start on the dot products.
_GATE_GAIN = 3.0


class Memory(NamedTuple):
    """What the encoder leaves for the decoder. Every tensor starts with the batch.

    The facts are what can be pointed at: numbers in the cells grammar, and items in the outline.
    """

    tokens: torch.Tensor  # [tokens, size]
    token_mask: torch.Tensor  # [tokens]
    part_masks: torch.Tensor  # [2, tokens]: the factual question, and the assumption
    facts: torch.Tensor  # [facts, size]
    fact_clues: torch.Tensor  # [facts, clues]
    fact_matches: torch.Tensor  # [kinds of match, facts, tokens]
    match_masks: torch.Tensor  # [kinds of match, tokens]: those that match any fact, and the first
    assumption_logits: torch.Tensor  # [tokens]


class FactPointer(nn.Module):
    """Scores facts by their vectors, by gated clues, and by whether the words in focus name their row and column."""

    def __init__(self, config: L2IConfig, sizes: Sizes) -> None:
        super().__init__()
        size = config.head_size
        self.gate_counts = [sizes.clues, len(sizes.step_features), sizes.match_kinds]
        self.query = nn.Linear(size, size)
        self.focus = nn.Linear(size, sizes.match_kinds * size)
        self.gates = nn.Linear(size, sum(self.gate_counts))

    def forward(self, states: torch.Tensor, memory: Memory, relations: torch.Tensor) -> torch.Tensor:
        """states [batch, steps, size]; relations [batch, steps, facts, features]; gives [batch, steps, facts]."""
        temperature, kinds = states.shape[-1] ** 0.5, self.gate_counts[2]
        queries = self.focus(states).unflatten(-1, (kinds, -1)).transpose(1, 2).flatten(1, 2)
        focus = (queries @ memory.tokens.transpose(1, 2) / temperature).unflatten(1, (kinds, -1))
        focus = (focus + ~memory.match_masks[:, :, None] * MASKED).softmax(dim=-1).to(memory.fact_matches.dtype)
        named = (focus @ memory.fact_matches.transpose(2, 3)).permute(0, 2, 3, 1)
        clue_gates, relation_gates, name_gates = self.gates(states).split(self.gate_counts, dim=-1)
        gated = (
            clue_gates @ memory.fact_clues.transpose(1, 2)
            + (relations * relation_gates[:, :, None]).sum(dim=-1)
            + (named * (1 + name_gates[:, :, None])).sum(dim=-1) * _GATE_GAIN
        )
        return self.query(states) @ memory.facts.transpose(1, 2) / temperature + gated


class _Layer(nn.Module):
    def __init__(self, config: L2IConfig) -> None:
        super().__init__()
        size = config.head_size
        self.attend = MultiHead(config)
        self.feed_forward = nn.Sequential(
            nn.Linear(size, 2 * size), nn.GELU(), nn.Linear(2 * size, size), nn.Dropout(config.head_dropout)
        )
        self.norm = nn.LayerNorm(size)

    def forward(self, states: torch.Tensor, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.attend.consult(states, tokens, mask)
        return self.norm(states + self.feed_forward(states))


class ProgramDecoder(nn.Module):
    """A GRU over the actions so far, which attends to the tokens and then scores [symbols | facts | tokens]."""

    def __init__(self, config: L2IConfig, sizes: Sizes) -> None:
        super().__init__()
        size, self._next_premise = config.head_size, sizes.step_features["is_next_premise"]
        self.symbols = nn.Embedding(sizes.symbols, size)
        self.slots = nn.ModuleList(nn.Embedding(count, size) for count in (sizes.slots, sizes.symbols, 4))
        self.symbol_norm = nn.LayerNorm(size)
        self.slot_norm = nn.LayerNorm(size)
        self.progress = nn.Linear(size + len(sizes.step_features), size)
        self.dropout = nn.Dropout(config.head_dropout)
        self.history = nn.GRU(size, size, batch_first=True)
        self.state_norm = nn.LayerNorm(size)
        self.layers = nn.ModuleList(_Layer(config) for _ in range(config.decoder_layers))
        # Question answering.
        self.operator_head = nn.Linear(size, sizes.symbols - sizes.deriving_operators)
        self.operand_head = FactPointer(config, sizes)
        self.span_head = nn.Linear(size, size)
        # Learning to imagine: the target and the premise, and the operator between them.
        self.tagging_head = FactPointer(config, sizes)
        self.deriving_head = nn.Linear(size, sizes.deriving_operators)

    def forward(
        self,
        memory: Memory,
        state: torch.Tensor,
        previous_actions: torch.Tensor,
        slots: torch.Tensor,
        relations: torch.Tensor,
        allowed_actions: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Advance `state` [batch, drafts, size], and return logits [batch, drafts * steps, actions] and the new state.

        Training passes one draft with all its steps. Search passes a beam of drafts with one step each.
        """
        batch, drafts, size = state.shape
        symbols = self.symbol_norm(self.symbols.weight).expand(batch, -1, -1)
        actions = torch.cat([symbols, memory.facts, memory.tokens], dim=1)
        previous = actions.gather(1, previous_actions[..., None].expand(-1, -1, size))
        expected = self.slot_norm(sum(table(slots[..., index]) for index, table in enumerate(self.slots)))
        # The words around the question's next number tell its operator and its target. Once every number of the
        # question is used, this favours STOP.
        relations = relations.to(memory.facts.dtype)
        upcoming = relations[..., self._next_premise] @ memory.facts
        expected = expected + self.progress(torch.cat([upcoming, relations.amax(dim=2)], dim=-1))
        inputs = self.dropout(previous + expected)
        history, state = self.history(inputs.reshape(batch * drafts, -1, size), state.reshape(1, -1, size).contiguous())
        states = self.state_norm(history.reshape(batch, -1, size) + expected / 2)
        imagining = slots[..., 3:] > 0
        # The first layer reads only the part of the question that the step is about, which is much quicker to learn.
        # ONNX Runtime has no `where` for booleans.
        mask = (imagining & memory.part_masks[:, 1:]) | (~imagining & memory.part_masks[:, :1])
        for layer in self.layers:
            states = layer(states, memory.tokens, mask)
            mask = memory.token_mask[:, None]
        facts = torch.where(
            imagining,
            self.tagging_head(states, memory, relations),
            self.operand_head(states, memory, relations),
        )
        spans = self.span_head(states) @ memory.tokens.transpose(1, 2) / size**0.5
        logits = torch.cat([self.operator_head(states), self.deriving_head(states), facts, spans], dim=-1)
        return logits.float().masked_fill(~allowed_actions, MASKED), state.reshape(batch, drafts, size)
