"""Fits the cascade's gate."""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from torch.nn import functional

from hf_l2i.counterfactual.gate import cues, gate_logit

from .examples import Example

_LEAST_COUNT, _STEPS = 5, 120
# The penalty on the root of each cue's odds, which leaves few cues, and the odds under which one is dropped.
_SPARSITY, _NEGLIGIBLE = 4.0, 5e-4
# News has these cues mostly in other uses, but other text may not, so a sentence with one is never cleared.
_KEPT = (
    *("would", "'d", "had", "wish", "wished", "wishes", "wishing", "if only", "if ... were"),
    *("could ... have", "have ... might", "have ... should", "ought"),
)
_KEPT_ODDS = 0.005


def fit_gate(examples: Sequence[Example]) -> dict[str, float]:
    """The odds that each cue adds."""
    bags = [cues(example.sentence) for example in examples]
    counts = Counter(cue for bag, example in zip(bags, examples, strict=True) if example.counterfactual for cue in bag)
    known = sorted({"", *(cue for cue, count in counts.items() if count >= _LEAST_COUNT)})
    places = {cue: place for place, cue in enumerate(known)}
    rows = [sorted(places[cue] for cue in bag if cue in places) for bag in bags]
    features = torch.tensor([place for row in rows for place in row])
    offsets = torch.tensor([0, *map(len, rows[:-1])]).cumsum(0)
    targets = torch.tensor([example.target for example in examples])
    log_odds = torch.full((len(known), 1), -7.0, requires_grad=True)
    optimizer = torch.optim.Adam([log_odds], lr=0.3)
    for _ in range(_STEPS):
        logits = functional.embedding_bag(features, log_odds.exp(), offsets, mode="sum")[:, 0].log()
        loss = functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        optimizer.zero_grad()
        (loss + _SPARSITY * (log_odds.exp() + 1e-4).sqrt().sum()).backward()
        optimizer.step()
    fitted = zip(known, log_odds.exp()[:, 0].tolist(), strict=True)
    odds = {cue: round(own, 5) for cue, own in fitted if own > _NEGLIGIBLE or not cue}
    return odds | {cue: max(odds.get(cue, 0), _KEPT_ODDS) for cue in _KEPT}


def presumed_factual(sentences: Sequence[str]) -> list[Example]:
    """Unlabelled sentences with no kept cue. As negatives, they show that a word such as "us" is no cue in a filing."""
    return [Example(sentence, False) for sentence in sentences if cues(sentence).isdisjoint(_KEPT)]


def threshold_for(odds: dict[str, float], positives: Sequence[str], recall: float) -> float:
    """The highest that passes this share of the counterfactuals, and any sentence with a kept cue. Rounded down."""
    logits = sorted(gate_logit(odds, sentence) for sentence in positives)
    least = min(math.exp(logits[min(int((1 - recall) * len(logits)), len(logits) - 1)]), _KEPT_ODDS)
    return math.floor(1e5 * least / (1 + least)) / 1e5
