"""The training stream: a fixed mix of kinds of example, with new assumptions at every draw."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from torch.utils.data import Dataset

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.language.expressions import Call, Op, Span, walk
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.sketches import DERIVING_OPERATORS
from hf_l2i.hybrid_qa.parsers.translating import run_sketch
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor

from ..recipe import KINDS, QARecipe
from .examples import Example
from .generation.charts import Chart
from .generation.composing import Request, compose
from .generation.reports import draw_report
from .supervision import Targets, supervise

_BATCHES_A_POOL = 40
_ATTEMPTS = 200
_QUESTIONS_A_REPORT = 3


def kind_of(example: Example) -> str:
    nodes = list(walk(example.sketch.answer))
    ops = {node.op for node in nodes if isinstance(node, Call)}
    if example.assumption:
        return "labelled"
    if any(isinstance(node, Span) for node in nodes):
        return "span"
    if ops & {Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW, Op.MAX, Op.MIN}:
        return "comparison"
    return "lookup" if ops <= {Op.SPANS} else "arithmetic"


class TrainingStream(Dataset[Targets]):
    """Examples to be read in order, with each run of `batch_size` of similar length.

    An example depends only on its index and the seed, so a resumed run sees what an unbroken one would. A kind with
    no examples is left out of the recipe's mix.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        processor: L2IProcessor,
        config: L2IConfig,
        recipe: QARecipe,
        length: int,
        more_sources: Mapping[str, Sequence[Any]] | None = None,
    ) -> None:
        self.processor, self.config, self.recipe, self.length = processor, config, recipe, length
        self.unanswerable_share = recipe.unanswerable_share if config.abstains else 0
        self.sources: dict[str, list[Any]] = {kind: [] for kind in KINDS}
        self.sources |= {kind: list(own) for kind, own in (more_sources or {}).items()}
        for example in examples:
            self.sources[kind_of(example)].append(example)
        self.sources["written"] = list({id(example.document): example for example in examples}.values())
        self.sources["multi_span"] = [example for example in self.sources["comparison"] if _lists_labels(example)]
        weights = {
            kind: weight
            for kind, weight in recipe.mix.items()
            if weight and (_source(kind) == "invented" or self.sources[_source(kind)])
        }
        if not weights:
            raise ValueError("No training question is of a kind that the recipe's mix asks for.")
        self.pool_size = self.recipe.batch_size * _BATCHES_A_POOL
        self.counts = {kind: max(1, round(self.pool_size * w / sum(weights.values()))) for kind, w in weights.items()}
        self.counts[max(weights, key=weights.__getitem__)] += self.pool_size - sum(self.counts.values())
        # Why draws were dropped, for the run's report.
        self.dropped: Counter[str] = Counter()
        self._pool = lru_cache(maxsize=2)(self._make_pool)
        self._order = lru_cache(maxsize=2 * len(KINDS))(self._shuffled)
        self._chart = cache(Chart)
        self._report = lru_cache(maxsize=1)(lambda name: draw_report(random.Random(name)))

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Targets:
        if not 0 <= index < self.length:
            raise IndexError(index)
        pool, place = divmod(index, self.pool_size)
        return self._pool(pool)[place]

    def _make_pool(self, pool: int) -> list[Targets]:
        rng = random.Random(f"{self.recipe.seed} pool {pool}")
        drawn = [self._draw(kind, pool * count + i, rng) for kind, count in self.counts.items() for i in range(count)]
        drawn.sort(key=lambda example: self._length(example, rng))
        batches = [
            drawn[start : start + self.recipe.batch_size] for start in range(0, len(drawn), self.recipe.batch_size)
        ]
        rng.shuffle(batches)
        return [example for batch in batches for example in batch]

    def _shuffled(self, kind: str, epoch: int) -> list[Example]:
        source = self.sources[_source(kind)]
        return random.Random(f"{self.recipe.seed} {kind} {epoch}").sample(source, len(source))

    def _draw(self, kind: str, position: int, rng: random.Random) -> Targets:
        generated = _source(kind) in ("written", "invented")
        request = Request(
            # Plain TAGOP makes no change itself, but is still asked what-if questions.
            max(self.config.max_changes, self.config.reasoner == "tagop") if kind != _source(kind) else 0,
            self.config.nested_changes,
            unanswerable=generated and rng.random() < self.unanswerable_share,
            operator=self._operator(rng) if kind != _source(kind) else None,
        )
        for attempt in range(_ATTEMPTS):
            if attempt == _ATTEMPTS // 2:
                # No question of this kind may suit the operator.
                request = replace(request, operator=None)
            if _source(kind) == "invented":
                chart = self._report(f"{self.recipe.seed} {kind} {position // _QUESTIONS_A_REPORT} {attempt // 10}")
                example = compose(chart, rng, request)
            else:
                source = self.sources[_source(kind)]
                epoch, place = divmod(position, len(source))
                example = self._order(kind, epoch)[place] if attempt < 3 else rng.choice(source)
                if generated or request.max_changes:
                    example = compose(self._chart(example.document), rng, request, None if generated else example)
            if example is None or (
                kind == "imagined_multi_span" and attempt < _ATTEMPTS // 2 and not _has_several(example)
            ):
                continue
            try:
                return self._targets(example, kind, rng)
            except ValueError as error:
                reason = str(error) if isinstance(error, Unreachable) else "cannot be run or encoded"
                self.dropped[f"the program {reason}"] += 1
        raise ValueError(f"No usable example of the kind {kind!r} came of {_ATTEMPTS} draws; set its mix to 0.")

    def _operator(self, rng: random.Random) -> StrEnum | None:
        """By the recipe's shares. A model with no deriving head can learn only some, so it is left to chance."""
        shares = self.recipe.operators
        if not any(shares.values()) or not self.config.max_changes:
            return None
        [name] = rng.choices(list(shares), list(shares.values()))
        return next(op for op in DERIVING_OPERATORS if op.name == name)

    def _length(self, example: Any, rng: random.Random) -> float:
        """The noise keeps a batch from being all of one kind."""
        return len(example.encoding.tokens) * rng.uniform(0.97, 1.03)

    def _targets(self, example: Any, kind: str, rng: random.Random) -> Any:
        # An invented report is short, and a synonym is no challenge among a few rows.
        narrowed = rng.random() < self.recipe.narrowed_share * (0.3 if _source(kind) == "invented" else 1)
        return supervise(example, self.processor, self.config, rng if narrowed else None)


def _lists_labels(example: Example) -> bool:
    return isinstance(answer := example.sketch.answer, Call) and answer.op in (Op.ABOVE, Op.BELOW)


def _has_several(example: Example) -> bool:
    labels = run_sketch(example.sketch, example.document, recompute=False).answer
    return isinstance(labels, tuple) and len(labels) > 1


def _source(kind: str) -> str:
    return kind.removeprefix("imagined_")
