"""Model cards. One with figures stays with its model only while the weights are those that were measured."""

import hashlib
from dataclasses import dataclass

import torch
from torch import nn

from .portable_config import PortableConfig

_SAMPLED_WEIGHTS = 256


@dataclass(frozen=True)
class Card:
    text: str
    weights: str

    @classmethod
    def of(cls, model: nn.Module, text: str) -> "Card":
        return cls(text, _sample(model))

    def describes(self, model: nn.Module) -> bool:
        return self.weights == _sample(model)


def usage(config: PortableConfig) -> str:
    """The part of a card that holds for any weights."""
    return f"""## Use

The code is saved beside the weights, so this needs only torch and transformers. Read it before you trust it.

```
transformers.pipeline(model=FOLDER_OR_HUB_ID, trust_remote_code=True)
```

With the `hf_l2i` package, no saved code runs:

```
hf_l2i.pipeline("{config.pipeline_task}", FOLDER_OR_HUB_ID)
```
"""


def plain_card(config: PortableConfig) -> str:
    return f"""---
library_name: transformers
pipeline_tag: {config.hub_task}
tags:
  - counterfactual-reasoning
---

# {config.entry_classes["AutoModel"]}

A model for the `{config.pipeline_task}` pipeline of `hf_l2i`.
No training data or results are recorded for these weights.

{usage(config)}"""


def _sample(model: nn.Module) -> str:
    """A digest of the start of each tensor, which any training changes and which is the same on every device."""
    digest = hashlib.sha256()
    for weight in model.parameters():
        if not weight.is_meta:
            digest.update(weight.detach().flatten()[:_SAMPLED_WEIGHTS].to("cpu", torch.float32).numpy().tobytes())
    return digest.hexdigest()
