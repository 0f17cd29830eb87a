"""Platt scaling. Training sees far more positives than real text has, which would leave the scores too high."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional


def calibrate(head: nn.Linear, logits: Sequence[float], labels: Sequence[int]) -> list[float]:
    """Rescale a detection head so that its scores are probabilities on these sentences. Returns their new logits."""
    positives, negatives = sum(labels), len(labels) - sum(labels)
    if not positives or not negatives:
        return list(logits)
    # A blank sentence's logit is infinite.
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
    with torch.no_grad():
        head.weight.mul_(float(log_slope.exp()))
        head.bias.mul_(float(log_slope.exp())).add_(float(shift))
        return (log_slope.exp() * inputs + shift).tolist()
