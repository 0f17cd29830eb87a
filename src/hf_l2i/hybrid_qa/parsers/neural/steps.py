"""The decoder's inputs at each step, shared by training and search."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from .feature_names import STEP_FEATURES
from .grammar import SYMBOLS, Draft, Grammar
from .step_features import StepFeatures


class ActionSpace:
    """A batch's actions, [symbols | facts | tokens], with facts and tokens padded to the longest."""

    def __init__(self, grammars: Sequence[Grammar], facts: int, tokens: int) -> None:
        self.grammars = grammars
        self.facts = facts
        self.size = len(SYMBOLS) + facts + tokens
        self._step_features = [StepFeatures(grammar.encoding) for grammar in grammars]

    def padded(self, example: int, actions: Sequence[int]) -> np.ndarray:
        indices = np.asarray(actions, np.int64)
        return indices + self._padding(example) * (indices >= self.grammars[example].first_token)

    def unpadded(self, example: int, action: int) -> int:
        return action - self._padding(example) if action >= len(SYMBOLS) + self.facts else action

    def _padding(self, example: int) -> int:
        return len(SYMBOLS) + self.facts - self.grammars[example].first_token

    def inputs(self, drafts: Mapping[int, Sequence[Draft]], width: int) -> dict[str, torch.Tensor]:
        """Tensors [given examples, width, ...]. An example's drafts are its steps in training, its beam in search."""
        shape = (len(drafts), width)
        previous = np.zeros(shape, np.int64)
        context = np.zeros((*shape, 4), np.int64)
        relations = np.zeros((*shape, self.facts, len(STEP_FEATURES)), np.float32)
        allowed = np.zeros((*shape, self.size), np.bool_)
        for row, (example, own) in enumerate(drafts.items()):
            grammar = self.grammars[example]
            first_token, padding = grammar.first_token, self._padding(example)
            for place, draft in enumerate(own):
                last = draft.actions[-1]
                previous[row, place] = last + padding * (last >= first_token)
                context[row, place] = draft.context
                relations[row, place, : len(grammar.encoding.facts)] = self._step_features[example].for_draft(draft)
                allowed[row, place][self.padded(example, grammar.allowed(draft))] = True
        arrays = {"previous_actions": previous, "slots": context, "relations": relations, "allowed_actions": allowed}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}
