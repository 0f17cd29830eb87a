"""Labels for the tagger that finds a question's assumption, which both reasoners have."""

from collections.abc import Sequence
from typing import Any

import torch

from hf_l2i.portable.conventions import IGNORED


def assumption_labels(examples: Sequence[Any], tokens: int) -> torch.Tensor:
    """For examples with an `encoding` and an `assumption`."""
    tags = torch.full((len(examples), tokens), IGNORED)
    for index, example in enumerate(examples):
        tags[index, example.encoding.positions("q")] = 0
        for start, end in example.assumption:
            tags[index, example.encoding.positions("q", start, end)] = 1
    return tags
