"""The order in which a run sees its sentences."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

from torch.utils.data import Dataset

from ..recipe import CounterfactualRecipe
from .examples import Example
from .negatives import hardest_first

_BATCHES_A_POOL = 150


class SentenceStream(Dataset[Example]):
    """Examples to be read in order, with each batch of similar length. A resumed run sees what an unbroken one would.

    An epoch has every positive, the hard negatives, the next few of the other negatives, and `always` in repeats.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        always: Sequence[Example],
        recipe: CounterfactualRecipe,
        length: int,
        count_tokens: Callable[[str], int],
    ) -> None:
        rng = random.Random(recipe.seed)
        drawn = islice(_epochs(examples, always, recipe, rng), length)
        varied = [_casual(example) if rng.random() < recipe.casual_share else example for example in drawn]
        size, pool_size = recipe.batch_size, recipe.batch_size * _BATCHES_A_POOL
        self.examples: list[Example] = []
        for start in range(0, length, pool_size):
            pool = sorted(varied[start : start + pool_size], key=lambda example: count_tokens(example.sentence))
            batches = [pool[index : index + size] for index in range(0, len(pool), size)]
            self.examples += [example for batch in rng.sample(batches, len(batches)) for example in batch]

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> Example:
        return self.examples[index]


def _epochs(
    examples: Sequence[Example], always: Sequence[Example], recipe: CounterfactualRecipe, rng: random.Random
) -> Iterator[Example]:
    negatives = [example for example in examples if not example.counterfactual]
    if negatives and recipe.hard_negatives < 1:
        negatives = hardest_first(examples)
    hard = round(recipe.hard_negatives * len(negatives))
    constant = [*(example for example in examples if example.counterfactual), *negatives[:hard]]
    constant += list(always) * recipe.model_labelled_repeats
    others = rng.sample(negatives[hard:], len(negatives) - hard)
    in_turn = cycle(others)
    while epoch := [*constant, *islice(in_turn, round(recipe.other_negatives * len(others)))]:
        yield from rng.sample(epoch, len(epoch))
    raise ValueError("The recipe leaves no sentences to train on.")


def _casual(example: Example) -> Example:
    """As people type in a hurry: in lower case, with no full stop."""
    sentence = example.sentence.lower()
    if len(sentence) != len(example.sentence):
        return example
    spans_end = max(span[1] for span in (example.antecedent, example.consequent, (0, 1)) if span)
    return replace(example, sentence=sentence[:spans_end] + sentence[spans_end:].removesuffix("."))
