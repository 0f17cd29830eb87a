"""The training stream of the outline grammar, which also draws on written questions and on FinQA."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.parsers.outline.batches import Batcher
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor

from ...recipe import QARecipe
from ..examples import Example
from ..stream import TrainingStream
from .choices import WordedExample
from .spelling import choices_of
from .targets import OutlineTargets, targets_of, worded
from .variations import Variation, Variations

# Batches are of one class of size, and within that of one length of question.
_SIZES = (50, 80, 130)


class OutlineStream(TrainingStream):
    """`spelled` has, for the kinds "worded" and "finqa", each example with its choices."""

    def __init__(
        self,
        examples: Sequence[Example],
        processor: L2IProcessor,
        config: L2IConfig,
        recipe: QARecipe,
        length: int,
        spelled: Mapping[str, Sequence[tuple[WordedExample, Variation]]],
        batcher: Batcher,
    ) -> None:
        super().__init__(examples, processor, config, recipe, length, spelled)
        self._batcher = batcher
        self._variations = Variations((example, plain.choices) for example, plain in spelled.get("worded", ()))

    def _make_pool(self, pool: int) -> list[Any]:
        examples: list[Any] = super()._make_pool(pool)
        self._batcher.read_ahead([example.grammar for example in examples])
        return examples

    def _length(self, example: Any, rng: random.Random) -> float:
        size = len(example.encoding.tokens) + len(example.encoding.items)
        return 1000 * sum(size > limit for limit in _SIZES) + example.encoding.question_length * rng.uniform(0.95, 1.05)

    def _targets(self, example: Any, kind: str, rng: random.Random) -> OutlineTargets:
        if isinstance(example, Example):
            example = worded(example)
            shown = Variation(example.question, choices_of(example))
        else:
            example, shown = example
        if kind == "worded" and self.recipe.vary_mentions:
            shown = self._variations.draw(example, shown.choices, rng, hides=rng.random() < self.unanswerable_share)
        return targets_of(example, shown, self.processor, self.config)
