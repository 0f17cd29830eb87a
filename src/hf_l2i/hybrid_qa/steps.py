"""The decoder's inputs at each step, shared by training and search."""

from collections.abc import Sequence

import numpy as np
import torch

from .grammar import SYMBOLS, Draft, Grammar
from .standing import RELATIONS, Standing

IGNORED = -100


class ActionSpace:
    """A batch's actions, [symbols | facts | tokens], with facts and tokens padded to the longest."""

    def __init__(self, grammars: Sequence[Grammar], facts: int, tokens: int) -> None:
        self.grammars = grammars
        self.facts = facts
        self.size = len(SYMBOLS) + facts + tokens
        self._standings = [Standing(grammar.encoding) for grammar in grammars]

    def padded(self, example: int, actions: Sequence[int]) -> np.ndarray:
        first_token = self.grammars[example].first_token
        indices = np.asarray(actions, np.int64)
        return np.where(indices >= first_token, indices + len(SYMBOLS) + self.facts - first_token, indices)

    def unpadded(self, example: int, action: int) -> int:
        padding = len(SYMBOLS) + self.facts - self.grammars[example].first_token
        return action - padding if action >= len(SYMBOLS) + self.facts else action

    def inputs(self, drafts: Sequence[Sequence[Draft]], width: int) -> dict[str, torch.Tensor]:
        """Tensors [examples, width, ...]. An example's drafts are its steps in training, its beam in search."""
        shape = (len(drafts), width)
        previous = np.zeros(shape, np.int64)
        context = np.zeros((*shape, 4), np.int64)
        relations = np.zeros((*shape, self.facts, RELATIONS), np.float32)
        allowed = np.zeros((*shape, self.size), np.bool_)
        for example, grammar in enumerate(self.grammars):
            for place, draft in enumerate(drafts[example]):
                previous[example, place] = self.padded(example, draft.actions[-1:])[0]
                context[example, place] = draft.context
                relations[example, place, : len(grammar.encoding.facts)] = self._standings[example].towards(draft)
                allowed[example, place, self.padded(example, grammar.allowed(draft))] = True
        arrays = {"previous_actions": previous, "slots": context, "relations": relations, "allowed_actions": allowed}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}
