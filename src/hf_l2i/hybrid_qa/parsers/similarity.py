"""How alike two words' embeddings are, which reaches synonyms that training never showed."""

import torch
from torch.nn import functional

# The cosine between two word embeddings at which they begin to count as similar, and at which they count in full.
_UNRELATED, _ALIKE = 0.28, 0.65


def directions(vectors: torch.Tensor) -> torch.Tensor:
    # In half precision, a padding embedding of zeros would be normalised to NaN.
    return functional.normalize(vectors.float(), dim=-1)


def likeness(cosines: torch.Tensor) -> torch.Tensor:
    """From 0 to 1."""
    return ((cosines - _UNRELATED) / (_ALIKE - _UNRELATED)).clamp(0, 1)
