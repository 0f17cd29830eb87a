"""The training stream: a fixed mix of kinds of example, with new assumptions at every draw."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from torch.utils.data import Dataset

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.grammar import Unreachable
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor, Supervised
from hf_l2i.hybrid_qa.programs import Call, Op, Span, walk

from ..recipe import FACTUAL_KINDS, KINDS
from .assumptions import imagine
from .examples import Example
from .questions import write_question
from .supervision import supervise

_BATCHES_A_POOL = 40
_ATTEMPTS = 50


def kind_of(example: Example) -> str:
    nodes = list(walk(example.program.answer))
    ops = {node.op for node in nodes if isinstance(node, Call)}
    if example.assumption:
        return "labelled"
    if any(isinstance(node, Span) for node in nodes):
        return "span"
    if ops & {Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW, Op.MAX, Op.MIN}:
        return "comparison"
    return "lookup" if ops <= {Op.SPANS} else "arithmetic"


class TrainingStream(Dataset[Supervised]):
    """Examples to be read in order, with each run of `batch_size` of similar length.

    An example depends only on its index and the seed, so a resumed run sees what an unbroken one would.

    Args:
        mix: The weight of each of `KINDS`. A kind with no examples is left out.
        narrowed_share: The share of examples shown with only a few distracting rows and sentences, which is cheaper.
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
        seed: int,
    ) -> None:
        self.processor = processor
        self.config = config
        self.length = length
        self.batch_size = batch_size
        self.narrowed_share = narrowed_share
        self.seed = seed
        self.sources: dict[str, list[Example]] = {kind: [] for kind in (*FACTUAL_KINDS, "labelled")}
        for example in examples:
            self.sources[kind_of(example)].append(example)
        self.sources["written"] = list({id(example.document): example for example in examples}.values())
        weights = {kind: weight for kind, weight in mix.items() if weight and self.sources[_source(kind)]}
        if not weights:
            raise ValueError("No training question is of a kind that the recipe's mix asks for.")
        self.pool_size = batch_size * _BATCHES_A_POOL
        self.counts = {kind: max(1, round(self.pool_size * w / sum(weights.values()))) for kind, w in weights.items()}
        self.counts[max(weights, key=weights.__getitem__)] += self.pool_size - sum(self.counts.values())
        # Why draws were dropped, for the run's report.
        self.dropped: Counter[str] = Counter()
        self._pool = lru_cache(maxsize=2)(self._make_pool)
        self._order = lru_cache(maxsize=2 * len(KINDS))(self._shuffled)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Supervised:
        if not 0 <= index < self.length:
            raise IndexError(index)
        pool, place = divmod(index, self.pool_size)
        return self._pool(pool)[place]

    def _make_pool(self, pool: int) -> list[Supervised]:
        rng = random.Random(f"{self.seed} pool {pool}")
        drawn = [self._draw(kind, pool * count + i, rng) for kind, count in self.counts.items() for i in range(count)]
        # The noise keeps a batch from being all of one kind.
        drawn.sort(key=lambda example: len(example.grammar.encoding.tokens) * rng.uniform(0.97, 1.03))
        batches = [drawn[start : start + self.batch_size] for start in range(0, len(drawn), self.batch_size)]
        rng.shuffle(batches)
        return [example for batch in batches for example in batch]

    def _shuffled(self, kind: str, epoch: int) -> list[Example]:
        source = self.sources[_source(kind)]
        return random.Random(f"{self.seed} {kind} {epoch}").sample(source, len(source))

    def _draw(self, kind: str, position: int, rng: random.Random) -> Supervised:
        source = self.sources[_source(kind)]
        epoch, place = divmod(position, len(source))
        for attempt in range(_ATTEMPTS):
            example = self._varied(kind, self._order(kind, epoch)[place] if attempt < 2 else rng.choice(source), rng)
            if example is None:
                continue
            try:
                narrowing = rng if rng.random() < self.narrowed_share else None
                return supervise(example, self.processor, self.config, narrowing)
            except ValueError as error:
                self.dropped[f"the program {error}" if isinstance(error, Unreachable) else "the input is too long"] += 1
        raise ValueError(f"No usable example of the kind {kind!r} came of {_ATTEMPTS} draws; set its mix to 0.")

    def _varied(self, kind: str, example: Example, rng: random.Random) -> Example | None:
        imagined, terse = kind != _source(kind), False
        if _source(kind) == "written":
            question = write_question(example.document, rng, may_be_terse=imagined)
            if question is None:
                return None
            example, terse = question.example, question.terse
        return (
            imagine(example, rng, self.config.max_changes, self.config.nested_changes, terse) if imagined else example
        )


def _source(kind: str) -> str:
    return kind.removeprefix("imagined_")
