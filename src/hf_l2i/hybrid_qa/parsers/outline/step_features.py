"""The features that change at each step: how each item stands to those that a draft has already chosen."""

import numpy as np

from ..clause_ties import clause_ties
from ..decoding.columns import Floats
from .encoding import OutlineEncoding
from .feature_names import LABEL_LINK, OWN_FEATURES, OWN_LINK, STEP_FEATURES
from .features import Features
from .items import Kind

_LINES = (Kind.ROW, Kind.SECTION, Kind.MEASURE)


class StepFeatures:
    def __init__(self, encoding: OutlineEncoding, features: Features) -> None:
        self._encoding, self._features = encoding, features
        items, length = encoding.items, encoding.question_length
        self._kinds = [item.kind for item in items]
        self._is_of_kind = {kind: np.array([own is kind for own in self._kinds]) for kind in Kind}
        self._tables = np.array([id(item.table) for item in items])
        self._contexts = np.array([hash(item.context) for item in items])
        self._ends = np.array([12 * i.period.order[0] + i.period.order[1] if i.period else np.nan for i in items])
        self._months = np.array([item.period.months if item.period else np.nan for item in items])
        self._named = np.maximum(features.links[:, LABEL_LINK, :length], features.links[:, OWN_LINK, :length])
        starts = [token.start for token in encoding.tokens[:length]]
        # The bar before a follow-up is a break between clauses too.
        self._ties = clause_ties(encoding.question.replace("|", ";"), starts, starts)
        self._known: dict[object, Floats] = {}
        # A search asks for the same few items again and again.
        self._near: dict[int, Floats] = {}
        self._reach: dict[tuple[int, bool], list[int]] = {}

    def for_draft(self, pointed: tuple[int, ...], targets: tuple[int, ...], read: tuple[int, ...]) -> Floats:
        """[items, STEP_FEATURES]. Drafts that have chosen the same items share one array."""
        if (key := (pointed, targets, read)) not in self._known:
            self._known[key] = self._computed(list(pointed), list(targets), list(read))
        return self._known[key]

    def _computed(self, pointed: list[int], targets: list[int], read: list[int]) -> Floats:
        column, own = STEP_FEATURES, self._features
        features = np.zeros((len(self._kinds), len(STEP_FEATURES)), np.float32)
        if not len(features):
            return features
        if unused := [index for index in own.premises if index not in pointed]:
            features[unused[0], column["is_next_premise"]] = 1
            features[unused, column["is_unused_premise"]] = 1
            features[:, column["named_near_next_premise"]] = self._nearness(unused[0])
        explained = self._named[pointed].max(axis=0, initial=0)
        features[:, column["is_unused_mention"]] = (self._named * (explained < 0.5)).max(axis=1)
        if not pointed:
            return features
        features[pointed, column["is_chosen"]] = 1
        features[targets, column["is_target"]] = 1
        features[read, column["is_read"]] = 1
        features[read, column["is_negative_and_read"]] = own.own[read, OWN_FEATURES["is_negative"]] > 0
        features[:, column["named_near_last"]] = self._nearness(pointed[-1])
        features[self._reached(targets), column["follows_target"]] = 1
        features[self._reached(read, upstream=True), column["feeds_read"]] = 1
        for kind, other in ((Kind.ROW, Kind.TEXT_NUMBER), (Kind.TEXT_NUMBER, Kind.ROW)):
            if chosen := [index for index in pointed if self._kinds[index] == kind]:
                shared = (own.in_sentences * own.in_sentences[chosen[-1]]).max(axis=1, initial=0)
                features[:, column["shares_sentence_with_last"]] += shared * self._is_of_kind[other]
        lines = [index for index in pointed if self._kinds[index] in _LINES]
        for chosen in (lines, [index for index in pointed if self._kinds[index] in (Kind.COLUMN, Kind.PERIOD)]):
            if chosen:
                self._beside_last(features, chosen)
        if lines:
            features[self._reached(lines[-1:]), column["follows_last"]] = 1
            features[self._reached(lines[-1:], upstream=True), column["feeds_last"]] = 1
            self._cells_of(features, lines[-1])
        return features

    def _beside_last(self, features: Floats, chosen: list[int]) -> None:
        column, last = STEP_FEATURES, chosen[-1]
        features[last, column["is_last"]] = 1
        features[chosen[-2:-1], column["is_second_last"]] = 1
        alike = self._is_of_kind[self._kinds[last]]
        distance = (np.arange(len(alike)) - last) * alike
        features[distance > 0, column["comes_after_last"]] = 1
        features[distance == 1, column["comes_next_after_last"]] = 1
        features[distance == -1, column["comes_next_before_last"]] = 1
        features[alike & (self._tables == self._tables[last]), column["shares_table_with_last"]] = 1
        features[alike & (self._contexts == self._contexts[last]), column["shares_context_with_last"]] = 1
        if not np.isnan(self._ends[last]):
            step = self._months[last] or 12
            features[:, column["period_from_last"]] = (self._ends - self._ends[last])[:, None] == (-12, -step, 0, step)
            features[:, column["has_length_of_last"]] = self._months == self._months[last]

    def _cells_of(self, features: Floats, line: int) -> None:
        """What each column holds in the row that was chosen last."""
        encoding, column = self._encoding, STEP_FEATURES
        cells = encoding.outline.cells.get(encoding.items[line], {})
        shown = {encoding.index[item]: fact for item, fact in cells.items() if item in encoding.index}
        values = sorted(fact.value for fact in shown.values())
        latest = max((fact.dates.order[:2] for fact in shown.values() if fact.dates), default=None)
        for index, fact in shown.items():
            features[index, column["cell_closeness_to_number"]] = self._features.closeness(abs(float(fact.value)))
            features[index, column["cell_is_percentage"]] = fact.scale == "percent"
            features[index, column["cell_is_latest"]] = bool(fact.dates and fact.dates.order[:2] == latest)
            features[index, column["cell_rank"]] = values.index(fact.value) / len(values)
            if fact.dates:
                features[index, column["cell_is_of_asked_period"]] = self._features.asked_dates.get(fact.dates, 0)

    def _nearness(self, index: int) -> Floats:
        """How near in the question each item is named to this one."""
        if index not in self._near:
            near = (self._ties * self._named[index]).max(axis=1)
            self._near[index] = (self._named * near).max(axis=1)
        return self._near[index]

    def _reached(self, indices: list[int], upstream: bool = False) -> list[int]:
        encoding = self._encoding
        rows = [index for index in indices if self._kinds[index] is Kind.ROW]
        for index in rows:
            if (index, upstream) not in self._reach:
                found = encoding.outline.reached_from(encoding.items[index], upstream)
                self._reach[index, upstream] = [encoding.index[other] for other in found if other in encoding.index]
        return [other for index in rows for other in self._reach[index, upstream]]
