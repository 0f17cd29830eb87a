"""The decoder's inputs at each step, shared by training and search."""

from collections.abc import Sequence

import numpy as np
import torch

from .features import Floats
from .grammar import SYMBOLS, Draft, Grammar

RELATIONS = 14
IGNORED = -100


class ActionSpace:
    """A batch's actions, [symbols | facts | tokens], with facts and tokens padded to the longest."""

    def __init__(self, grammars: Sequence[Grammar], facts: int, tokens: int) -> None:
        self.grammars = grammars
        self.facts = facts
        self.size = len(SYMBOLS) + facts + tokens
        self._alike = [_alike(grammar) for grammar in grammars]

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
                relations[example, place, : len(grammar.encoding.facts)] = _relations(draft, self._alike[example])
                allowed[example, place, self.padded(example, grammar.allowed(draft))] = True
        arrays = {"previous_actions": previous, "slots": context, "relations": relations, "allowed_actions": allowed}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _alike(grammar: Grammar) -> Floats:
    """[facts, facts, 3]: same row (for text, same paragraph), same column (same period), and the same label."""
    facts = grammar.encoding.facts
    keys = [
        ((fact.source, fact.row_index, fact.paragraph), (fact.source, fact.column or fact.period), fact.row_label)
        for fact in facts
    ]
    ids: dict[object, int] = {}
    table = np.array([[ids.setdefault(key, len(ids)) for key in row] for row in keys], np.int64).reshape(len(facts), 3)
    return (table[:, None] == table[None]).astype(np.float32)


def _relations(draft: Draft, alike: Floats) -> Floats:
    """[facts, RELATIONS]: how each fact lies towards those that the draft has already chosen."""
    relations = np.zeros((len(alike), RELATIONS), np.float32)
    if not draft.pointed:
        return relations
    last = draft.pointed[-1]
    relations[:, 0:3] = alike[last]
    if len(draft.pointed) > 1:
        relations[:, 3:5] = alike[draft.pointed[-2], :, :2]
    for column, chosen in ((5, list(draft.read)), (8, list(draft.targets))):
        relations[chosen, column] = 1
        relations[:, column + 1 : column + 3] = alike[chosen, :, :2].max(axis=0, initial=0)
    relations[list(draft.pointed), 11] = 1
    relations[last + 1 :, 12] = 1
    relations[last + 1 : last + 2, 13] = 1
    return relations
