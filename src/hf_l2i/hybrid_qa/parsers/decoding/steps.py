"""The decoder's inputs at each step, shared by training and search."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import torch


class AnyGrammar(Protocol):
    """A draft has its `actions`, its `context` for the decoder and, once it is finished, a `result`."""

    symbol_count: int
    first_token: int

    def start(self) -> Any: ...

    def allowed(self, draft: Any) -> list[int]: ...

    def advance(self, draft: Any, action: int) -> Any: ...

    def step_features(self, draft: Any) -> np.ndarray: ...


class ActionSpace:
    """A batch's actions, [symbols | facts | tokens], with facts and tokens padded to the longest."""

    def __init__(self, grammars: Sequence[AnyGrammar], facts: int, tokens: int) -> None:
        self.grammars = grammars
        self.facts = facts
        self._first_token = grammars[0].symbol_count + facts
        self.size = self._first_token + tokens
        self._feature_count = grammars[0].step_features(grammars[0].start()).shape[1]

    def padded(self, example: int, actions: Sequence[int]) -> np.ndarray:
        indices = np.asarray(actions, np.int64)
        return indices + self._padding(example) * (indices >= self.grammars[example].first_token)

    def unpadded(self, example: int, action: int) -> int:
        return action - self._padding(example) if action >= self._first_token else action

    def _padding(self, example: int) -> int:
        return self._first_token - self.grammars[example].first_token

    def inputs(self, drafts: Mapping[int, Sequence[Any]], width: int) -> dict[str, torch.Tensor]:
        """Tensors [given examples, width, ...]. An example's drafts are its steps in training, its beam in search."""
        shape = (len(drafts), width)
        previous = np.zeros(shape, np.int64)
        context = np.zeros((*shape, 4), np.int64)
        relations = np.zeros((*shape, self.facts, self._feature_count), np.float32)
        allowed = np.zeros((*shape, self.size), np.bool_)
        for row, (example, own) in enumerate(drafts.items()):
            grammar = self.grammars[example]
            first_token, padding = grammar.first_token, self._padding(example)
            for place, draft in enumerate(own):
                last = draft.actions[-1]
                previous[row, place] = last + padding * (last >= first_token)
                context[row, place] = draft.context
                relations[row, place, : first_token - grammar.symbol_count] = grammar.step_features(draft)
                allowed[row, place][self.padded(example, grammar.allowed(draft))] = True
        arrays = {"previous_actions": previous, "slots": context, "relations": relations, "allowed_actions": allowed}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}
