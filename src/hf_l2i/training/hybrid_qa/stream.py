"""The training stream: a fixed mix of kinds of example, with new assumptions at every draw."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from torch.utils.data import Dataset

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.language.expressions import Call, Op, Span, walk
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor

from ..recipe import KINDS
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

    An example depends only on its index and the seed, so a resumed run sees what an unbroken one would.

    Args:
        mix: The weight of each of `KINDS`. A kind with no examples is left out.
        narrowed_share: The share of examples shown with only a few distracting rows and sentences, which is cheaper.
        unanswerable_share: The share of written and invented questions that name something which the document lacks.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        processor: L2IProcessor,
        config: L2IConfig,
        mix: Mapping[str, float],
        length: int,
        batch_size: int,
        narrowed_share: float,
        unanswerable_share: float,
        seed: int,
        *,
        more_sources: Mapping[str, Sequence[Any]] | None = None,
    ) -> None:
        self.processor = processor
        self.config = config
        self.length = length
        self.batch_size = batch_size
        self.narrowed_share = narrowed_share
        self.unanswerable_share = unanswerable_share if config.abstains else 0
        self.seed = seed
        self.sources: dict[str, list[Any]] = {kind: [] for kind in KINDS}
        self.sources |= {kind: list(own) for kind, own in (more_sources or {}).items()}
        for example in examples:
            self.sources[kind_of(example)].append(example)
        self.sources["written"] = list({id(example.document): example for example in examples}.values())
        weights = {
            kind: w for kind, w in mix.items() if w and (_source(kind) == "invented" or self.sources[_source(kind)])
        }
        if not weights:
            raise ValueError("No training question is of a kind that the recipe's mix asks for.")
        self.pool_size = batch_size * _BATCHES_A_POOL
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
        rng = random.Random(f"{self.seed} pool {pool}")
        drawn = [self._draw(kind, pool * count + i, rng) for kind, count in self.counts.items() for i in range(count)]
        drawn.sort(key=lambda example: self._length(example, rng))
        batches = [drawn[start : start + self.batch_size] for start in range(0, len(drawn), self.batch_size)]
        rng.shuffle(batches)
        return [example for batch in batches for example in batch]

    def _shuffled(self, kind: str, epoch: int) -> list[Example]:
        source = self.sources[_source(kind)]
        return random.Random(f"{self.seed} {kind} {epoch}").sample(source, len(source))

    def _draw(self, kind: str, position: int, rng: random.Random) -> Targets:
        generated = _source(kind) in ("written", "invented")
        request = Request(
            # Plain TAGOP makes no change itself, but is still asked what-if questions.
            max(self.config.max_changes, self.config.reasoner == "tagop") if kind != _source(kind) else 0,
            self.config.nested_changes,
            unanswerable=generated and rng.random() < self.unanswerable_share,
        )
        for attempt in range(_ATTEMPTS):
            if _source(kind) == "invented":
                chart = self._report(f"{self.seed} {kind} {position // _QUESTIONS_A_REPORT} {attempt // 10}")
                example = compose(chart, rng, request)
            else:
                source = self.sources[_source(kind)]
                epoch, place = divmod(position, len(source))
                example = self._order(kind, epoch)[place] if attempt < 3 else rng.choice(source)
                if generated or request.max_changes:
                    example = compose(self._chart(example.document), rng, request, None if generated else example)
            if example is None:
                continue
            try:
                return self._targets(example, kind, rng)
            except ValueError as error:
                reason = str(error) if isinstance(error, Unreachable) else "cannot be run or encoded"
                self.dropped[f"the program {reason}"] += 1
        raise ValueError(f"No usable example of the kind {kind!r} came of {_ATTEMPTS} draws; set its mix to 0.")

    def _length(self, example: Any, rng: random.Random) -> float:
        """The noise keeps a batch from being all of one kind."""
        return len(example.encoding.tokens) * rng.uniform(0.97, 1.03)

    def _targets(self, example: Any, kind: str, rng: random.Random) -> Any:
        # An invented report is short, and a synonym is no challenge among a few rows.
        narrowed = rng.random() < self.narrowed_share * (0.3 if _source(kind) == "invented" else 1)
        return supervise(example, self.processor, self.config, rng if narrowed else None)


def _source(kind: str) -> str:
    return kind.removeprefix("imagined_")
