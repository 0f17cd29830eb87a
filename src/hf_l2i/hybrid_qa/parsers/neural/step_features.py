"""The features that change at each step: how each fact stands to those that a draft has already chosen."""

import numpy as np

from ...relations.flow import flow_of
from ..decoding.columns import Floats
from ..encoding.tokens import Encoding
from .feature_names import STEP_FEATURES
from .mentions import nearness, premises


class StepFeatures:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._alike = _alike(encoding)
        self._premises = premises(encoding)
        self._nearness = nearness(encoding)
        self._periods = np.array([fact.period or np.nan for fact in encoding.facts])
        self._known: dict[object, Floats] = {}
        self._reached: dict[object, list[int]] = {}

    def for_draft(self, pointed: tuple[int, ...], read: frozenset[int], targets: frozenset[int]) -> Floats:
        """[facts, STEP_FEATURES]. Drafts that have chosen the same facts share one array."""
        chosen = pointed, read, targets
        if chosen not in self._known:
            self._known[chosen] = self._features(*chosen)
        return self._known[chosen]

    def _features(self, pointed: tuple[int, ...], read: frozenset[int], targets: frozenset[int]) -> Floats:
        alike, column = self._alike, STEP_FEATURES
        same_place = alike[..., :2]
        features = np.zeros((len(alike), len(STEP_FEATURES)), np.float32)
        if unused := [index for index in self._premises if index not in pointed]:
            features[unused[0], column["is_next_premise"]] = 1
            features[unused, column["is_unused_premise"]] = 1
            features[:, column["named_near_next_premise"]] = self._nearness[unused[0]]
        if not pointed:
            return features
        last = pointed[-1]
        features[:, column["shares_with_last"]] = alike[last]
        if len(pointed) > 1:
            features[:, column["shares_with_second_last"]] = same_place[pointed[-2]]
        features[list(read), column["is_read"]] = 1
        features[:, column["shares_with_read"]] = same_place[list(read)].max(axis=0, initial=0)
        features[list(targets), column["is_target"]] = 1
        features[:, column["shares_with_target"]] = same_place[list(targets)].max(axis=0, initial=0)
        features[list(pointed), column["is_chosen"]] = 1
        features[last + 1 :, column["comes_after_last"]] = 1
        features[last + 1 : last + 2, column["comes_next_after_last"]] = 1
        features[:, column["named_near_last"]] = self._nearness[last]
        features[self._reach(read, upstream=True), column["feeds_read"]] = 1
        features[self._reach(targets, upstream=False), column["follows_target"]] = 1
        features[self._reach(frozenset([last]), upstream=False), column["follows_last"]] = 1
        features[:, column["period_from_last"]] = (self._periods - self._periods[last])[:, None] == (-1, 0, 1)
        return features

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
