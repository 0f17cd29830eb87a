"""The two span heads, each with its loss."""

import torch
from torch import nn
from torch.nn import functional

from ..portable.conventions import IGNORED
from .configuration_attn_cnn import AttnCNNConfig

NO_CONSEQUENT = -1
# Low enough never to be chosen, and finite in half precision.
_NEVER = -1e4


class PointerHead(nn.Module):
    """Scores each token as the antecedent's start and end and the consequent's, and as lying inside each."""

    def __init__(self, config: AttnCNNConfig, token_size: int) -> None:
        super().__init__()
        self.tokens = nn.Sequential(
            nn.LayerNorm(token_size),
            nn.Linear(token_size, config.head_size),
            nn.GELU(),
            nn.Dropout(config.head_dropout),
            nn.Linear(config.head_size, 6),
        )
        self.no_consequent = nn.Linear(config.head_size, 1)

    def forward(
        self, states: torch.Tensor, features: torch.Tensor, present: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        return self.tokens(states).masked_fill(~present[..., None], _NEVER), self.no_consequent(features)[:, 0]

    @staticmethod
    def loss(
        logits: torch.Tensor, no_consequent: torch.Tensor, present: torch.Tensor, labels: torch.Tensor
    ) -> torch.Tensor:
        """Each sentence's loss, 0 where it has no labels."""
        logits, labelled = logits.float(), labels[:, 0] != IGNORED
        targets = labels.masked_fill(labels < 0, IGNORED)
        pointing = functional.cross_entropy(logits[..., :4], targets, ignore_index=IGNORED, reduction="none")
        absent = (labels[:, 2] == NO_CONSEQUENT).float()
        absence = functional.binary_cross_entropy_with_logits(no_consequent.float(), absent, reduction="none")
        position = torch.arange(logits.shape[1], device=logits.device)[None, :, None]
        inside = (labels[:, None, 0::2] <= position) & (position <= labels[:, None, 1::2])
        tagging = functional.binary_cross_entropy_with_logits(logits[..., 4:], inside.float(), reduction="none")
        tagging = (tagging.sum(dim=-1) * present).sum(dim=1) / present.sum(dim=1)
        return (pointing.sum(dim=1) / 2 + absence / 2 + tagging) * labelled


class RegressionHead(nn.Linear):
    """The paper's: four character offsets, each divided by the sentence's length. (0, 0) is no consequent."""

    def __init__(self, config: AttnCNNConfig) -> None:
        super().__init__(config.head_size, 4)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return super().forward(features).relu()

    @staticmethod
    def loss(fractions: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """Each sentence's loss, 0 where it has no labels."""
        errors = functional.smooth_l1_loss(fractions.float(), labels.float(), reduction="none")
        return errors.mean(dim=1) * (labels[:, 0] != IGNORED)
