"""How each fact stands towards those that a draft has already chosen."""

import numpy as np

from ...relations.flow import flow_of
from ..encoding.tokens import Encoding
from .features import Floats
from .grammar import Draft
from .mentions import nearness, premises

# UPCOMING marks the question's next unused number.
UPCOMING = 14
RELATIONS = 26


class Standing:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._alike = _alike(encoding)
        self._premises = premises(encoding)
        self._nearness = nearness(encoding)
        self._periods = np.array([fact.period or np.nan for fact in encoding.facts])
        self._known: dict[object, Floats] = {}
        self._reached: dict[object, list[int]] = {}

    def towards(self, draft: Draft) -> Floats:
        """[facts, RELATIONS]. Drafts that have chosen the same facts share one array."""
        chosen = draft.pointed, draft.read, draft.targets
        if chosen not in self._known:
            self._known[chosen] = self._relations(*chosen)
        return self._known[chosen]

    def _relations(self, pointed: tuple[int, ...], read: frozenset[int], targets: frozenset[int]) -> Floats:
        alike = self._alike
        relations = np.zeros((len(alike), RELATIONS), np.float32)
        if unused := [index for index in self._premises if index not in pointed]:
            relations[unused[0], UPCOMING] = 1
            relations[unused, 15] = 1
            relations[:, 16:18] = self._nearness[unused[0]]
        if not pointed:
            return relations
        last = pointed[-1]
        relations[:, 0:3] = alike[last]
        if len(pointed) > 1:
            relations[:, 3:5] = alike[pointed[-2], :, :2]
        for column, chosen in ((5, list(read)), (8, list(targets))):
            relations[chosen, column] = 1
            relations[:, column + 1 : column + 3] = alike[chosen, :, :2].max(axis=0, initial=0)
        relations[list(pointed), 11] = 1
        relations[last + 1 :, 12] = 1
        relations[last + 1 : last + 2, 13] = 1
        relations[:, 18:20] = self._nearness[last]
        relations[self._reach(read, upstream=True), 20] = 1
        relations[self._reach(targets, upstream=False), 21] = 1
        relations[self._reach(frozenset([last]), upstream=False), 22] = 1
        relations[:, 23:26] = (self._periods - self._periods[last])[:, None] == (-1, 0, 1)
        return relations

    def _reach(self, indices: frozenset[int], upstream: bool) -> list[int]:
        if (indices, upstream) not in self._reached:
            encoding, flow = self._encoding, flow_of(self._encoding.document)
            facts = (flow.upstream if upstream else flow.downstream)(encoding.facts[index] for index in indices)
            self._reached[indices, upstream] = [encoding.fact_index[f] for f in facts if f in encoding.fact_index]
        return self._reached[indices, upstream]


def _alike(encoding: Encoding) -> Floats:
    """[facts, facts, 3]: same row (for text, same paragraph), same column (same period), and the same label."""
    facts = encoding.facts
    keys = [
        ((fact.source, fact.row_index, fact.paragraph), (fact.source, fact.column or fact.period), fact.row_label)
        for fact in facts
    ]
    ids: dict[object, int] = {}
    table = np.array([[ids.setdefault(key, len(ids)) for key in row] for row in keys], np.int64).reshape(len(facts), 3)
    return (table[:, None] == table[None]).astype(np.float32)
