"""Platt scaling, which makes a score the chance of being right."""

from collections.abc import Sequence

import torch
from torch.nn import functional


def platt(logits: Sequence[float], labels: Sequence[int]) -> tuple[float, float]:
    """The slope and the shift that make these logits fit their labels."""
    positives, negatives = sum(labels), len(labels) - sum(labels)
    if not positives or not negatives:
        return 1.0, 0.0
    # The logit of a blank sentence, or of no answer, is infinite.
    inputs = torch.tensor(logits, dtype=torch.float64).nan_to_num(neginf=-30)
    # Platt's softened targets keep the slope finite when the classes are apart.
    soft = [(positives + 1) / (positives + 2) if label else 1 / (negatives + 2) for label in labels]
    targets = torch.tensor(soft, dtype=torch.float64)
    log_slope, shift = (torch.zeros((), dtype=torch.float64, requires_grad=True) for _ in range(2))
    optimizer = torch.optim.LBFGS([log_slope, shift], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        error = functional.binary_cross_entropy_with_logits(log_slope.exp() * inputs + shift, targets)
        error.backward()
        return error

    optimizer.step(loss)
    return log_slope.exp().item(), shift.item()
