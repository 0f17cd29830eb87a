"""Ranks the negatives by how counterfactual they look, so that scarce steps go to those that teach something."""

import re
import zlib
from collections.abc import Sequence

import torch
from torch.nn import functional

from .examples import Example

_BUCKETS = 2**18
_FOLDS = 5
_STEPS = 60


def hardest_first(examples: Sequence[Example]) -> list[Example]:
    """The negatives, by the score of a logistic regression over n-grams that has not seen them."""
    bags = [_ngrams(example.sentence) for example in examples]
    features = torch.tensor([feature for bag in bags for feature in bag])
    offsets = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
    targets = torch.tensor([[float(example.counterfactual)] * _FOLDS for example in examples])
    held_out = functional.one_hot(torch.arange(len(examples)) % _FOLDS, _FOLDS).bool()
    weights = torch.zeros(_BUCKETS, _FOLDS, requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.05)
    for _ in range(_STEPS):
        logits = functional.embedding_bag(features, weights, offsets, mode="sum")
        loss = functional.binary_cross_entropy_with_logits(logits, targets, (~held_out).float(), reduction="sum")
        optimizer.zero_grad()
        (loss + 2 * weights.square().sum()).backward()
        optimizer.step()
    order = logits[held_out].argsort(descending=True, stable=True).tolist()
    return [examples[index] for index in order if not examples[index].counterfactual]


def _ngrams(sentence: str) -> list[int]:
    words = re.findall(r"\w+|'\w+|\S", sentence.lower())
    grams = {"", *(" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words)))}
    return sorted(zlib.crc32(gram.encode()) % _BUCKETS for gram in grams)
