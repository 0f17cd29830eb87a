"""The paper's own heads: TAGOP (Zhu et al., 2021) answers, and the L2I module (section 3.1) imagines."""

from enum import IntEnum, auto
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from ....portable.conventions import IGNORED
from ...configuration_l2i import L2IConfig
from ...document.quantities import SCALES
from ..encoding.layout import Role
from ..matching import MatchingBlock
from ..sketches import DERIVING_OPERATORS


class Operator(IntEnum):
    """TAGOP's ten. Saved models depend on this order."""

    SPAN_IN_TEXT = 0
    CELL_IN_TABLE = auto()
    SPANS = auto()
    SUM = auto()
    COUNT = auto()
    AVERAGE = auto()
    MULTIPLICATION = auto()
    DIVISION = auto()
    DIFFERENCE = auto()
    CHANGE_RATIO = auto()


class Reading(NamedTuple):
    """The heads' logits. Every tensor starts with the batch; a head that the model lacks gives None."""

    tokens: torch.Tensor  # [tokens, size], after the matching block
    evidence: torch.Tensor  # [tokens]
    operator: torch.Tensor  # [Operator]
    scale: torch.Tensor  # [SCALES]
    assumption: torch.Tensor | None  # [tokens]
    intervention: torch.Tensor | None  # [tokens]: the target in the context, and the premise in the assumption
    deriving: torch.Tensor | None  # [DERIVING_OPERATORS]


class TagLogit(nn.Linear):
    """Few tokens are tagged. Training is quicker when the bias starts at about that share, not at even odds."""

    PRIOR = -3.0


class TagOp(nn.Module):
    """Without `matching_layers` and `max_changes` this is plain TAGOP."""

    def __init__(self, config: L2IConfig) -> None:
        super().__init__()
        size, self._pools_assumption = config.head_size, config.deriving_pooling == "assumption"

        def head(inputs: int, outputs: int, last: type[nn.Linear] = nn.Linear) -> nn.Module:
            layers = nn.Linear(inputs, size), nn.GELU(), nn.Dropout(config.head_dropout), last(size, outputs)
            return nn.Sequential(*layers)

        self.projection = nn.Sequential(nn.Linear(config.encoder_config.hidden_size, size), nn.LayerNorm(size))
        self.evidence_head = head(size, 1, TagLogit)
        self.operator_head = head(size, len(Operator))
        self.order_head = head(size, 2)
        self.scale_head = head(3 * size, len(SCALES))
        self.assumption_head = nn.Linear(size, 1) if config.matching_layers or config.max_changes else None
        self.matching_block = MatchingBlock(config)
        self.tagging_head = head(size, 1, TagLogit) if config.max_changes else None
        self.deriving_head = head(size, len(DERIVING_OPERATORS)) if config.max_changes else None

    def forward(
        self, states: torch.Tensor, present: torch.Tensor, roles: torch.Tensor, assumption: torch.Tensor | None = None
    ) -> Reading:
        """`states` is the paper's H. Without `assumption`, the head's own guess feeds the matching block."""
        tokens = self.projection(states)
        first, guess = tokens[:, 0], None
        summary = first
        table, text = (roles > Role.QUESTION) & (roles < Role.SENTENCE), roles == Role.SENTENCE
        scale = self.scale_head(torch.cat([first, _mean(tokens, table), _mean(tokens, text)], dim=-1))
        if self.assumption_head is not None:
            guess = self.assumption_head(tokens)[..., 0].float()
            assumption = (guess > 0 if assumption is None else assumption) & (roles == Role.QUESTION)
            matched = self.matching_block(tokens, assumption, present)
            # From before the block, which would make its ablation bear on the operator too.
            tokens, summary = matched, _mean(tokens, assumption) if self._pools_assumption else first
        return Reading(
            tokens,
            self.evidence_head(tokens)[..., 0].float(),
            self.operator_head(first).float(),
            scale.float(),
            guess,
            None if self.tagging_head is None else self.tagging_head(tokens)[..., 0].float(),
            None if self.deriving_head is None else self.deriving_head(summary).float(),
        )

    def order(self, tokens: torch.Tensor, operands: torch.Tensor) -> torch.Tensor:
        """[batch, 2]: whether two operands, marked in [batch, tokens], go in the input's order or the reverse."""
        return self.order_head(_mean(tokens, operands)).float()

    def loss(self, reading: Reading, labels: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        """Equation 4.

        Args:
            labels: [batch, 4], the operator, the order, the scale and the deriving operator, or -100.
            tags: [batch, tokens, 2], for the evidence and for the target and the premise: 1, 0 or -100.
        """
        choices = reading.operator, self.order(reading.tokens, tags[..., 0] == 1), reading.scale, reading.deriving
        losses = [
            functional.cross_entropy(logits, wanted, ignore_index=IGNORED, reduction="sum")
            for logits, wanted in zip(choices, labels.unbind(-1), strict=True)
            if logits is not None
        ]
        # The equation divides the second by the length, which would leave it little say in the shared layers.
        for logits, wanted in zip((reading.evidence, reading.intervention), tags.unbind(-1), strict=True):
            if logits is not None:
                errors = functional.binary_cross_entropy_with_logits(logits, (wanted == 1).float(), reduction="none")
                losses.append((errors * (wanted != IGNORED)).sum())
        return torch.stack(losses).sum() / len(labels)


def contrastive_loss(
    hypothetical: torch.Tensor, present: torch.Tensor, factual: torch.Tensor, factual_present: torch.Tensor
) -> torch.Tensor:
    """TAGOP-CLO (section 4.1): a question's max-pooled H is nearer its own factual question's than another's."""
    anchor, positive = (
        states.float().masked_fill(~mask[..., None], -torch.inf).amax(dim=1)
        for states, mask in ((hypothetical, present), (factual, factual_present))
    )
    # Batches are drawn at random, so a neighbour's factual question is a random one.
    own, other = (functional.cosine_similarity(anchor, rival) for rival in (positive, positive.roll(1, dims=0)))
    return functional.softplus(other - own).mean()


def _mean(tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    return (tokens * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True).clamp(min=1)
