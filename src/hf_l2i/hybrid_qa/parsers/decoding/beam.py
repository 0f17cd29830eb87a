"""Beam search over the grammar. It lives outside the network, and reaches it through one function."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from ..matching import MASKED
from .decoder import Memory
from .steps import ActionSpace, AnyGrammar

Decode = Callable[..., tuple[torch.Tensor, torch.Tensor]]


class _Beam:
    """One question's drafts with their log-probabilities, and the results of those that are finished."""

    def __init__(self, example: int, space: ActionSpace) -> None:
        self.example, self._space = example, space
        self.drafts, self.scores = [space.grammars[example].start()], [0.0]
        self.finished: list[tuple[Any, float]] = []
        self._best_finished = -math.inf

    def extend(self, steps: np.ndarray, width: int, margin: float) -> list[int]:
        """Take the likeliest of `steps` [drafts, actions]. Returns each new draft's parent."""
        totals = (steps[: len(self.drafts)] + np.array(self.scores)[:, None]).ravel()
        choices = np.flatnonzero(totals > max(totals.max(), self._best_finished) - margin)
        earlier, self.drafts, self.scores, parents = self.drafts, [], [], []
        for choice in sorted(choices.tolist(), key=totals.item, reverse=True)[:width]:
            parent, action = divmod(choice, self._space.size)
            score = totals.item(choice)
            grammar = self._space.grammars[self.example]
            draft = grammar.advance(earlier[parent], self._space.unpadded(self.example, action))
            if draft.result:
                self.finished.append((draft.result, max(math.exp(score), 1e-300)))
                self._best_finished = max(self._best_finished, score)
            else:
                self.drafts.append(draft)
                self.scores.append(score)
                parents.append(parent)
        return parents


def search(
    decode: Decode, memory: Memory, grammars: Sequence[AnyGrammar], width: int, margin: float = 7.0
) -> list[list[tuple[Any, float]]]:
    """Each question's results with their chances, best first. `decode` is as `ProgramDecoder.forward`.

    A draft that is less likely than the best by more than `margin`, in nats, is dropped.
    """
    device = memory.tokens.device
    space = ActionSpace(grammars, memory.facts.shape[1], memory.tokens.shape[1])
    live = beams = [_Beam(example, space) for example in range(len(grammars))]
    state = memory.tokens[:, :1].contiguous()
    while True:
        inputs = space.inputs({beam.example: beam.drafts for beam in live}, state.shape[1])
        logits, state = decode(memory, state, **{name: tensor.to(device) for name, tensor in inputs.items()})
        steps = _log_probabilities(logits.cpu().numpy())
        parents = [beam.extend(own, width, margin) for beam, own in zip(live, steps, strict=True)]
        # Most questions finish long before the last, and most beams never fill.
        rows, widest = [row for row, own in enumerate(parents) if own], max(map(len, parents))
        if not rows:
            return [sorted(beam.finished, key=lambda scored: -scored[1]) for beam in beams]
        if len(rows) < len(live):
            live, memory = [live[row] for row in rows], Memory(*(tensor[rows] for tensor in memory))
        places = [parents[row] + [0] * (widest - len(parents[row])) for row in rows]
        state = state[torch.tensor(rows, device=device)[:, None], torch.tensor(places, device=device)]


def _log_probabilities(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.where(logits > MASKED, shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)), -np.inf)
