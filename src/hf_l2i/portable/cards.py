"""Model cards. The package stamps those that it writes, to tell later whether their weights or words have changed."""

import hashlib
import logging
import re
from dataclasses import dataclass

import torch
from torch import nn

from .portable_config import PortableConfig

_SAMPLED_WEIGHTS = 256
_STAMP = re.compile(r"\n<!-- hf_l2i: weights (\w+), words (\w+) -->\s*")
# transformers fills an empty card with this.
_UNWRITTEN = "This model card has been automatically generated"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Card:
    """A card that came with a model, and the weights that it describes."""

    text: str
    weights: str

    @classmethod
    def of(cls, model: nn.Module, text: str) -> "Card":
        stamp = _STAMP.search(text)
        return cls(text, stamp[1] if stamp else _sample(model))


def stamped(text: str, model: nn.Module) -> str:
    return f"{text}\n<!-- hf_l2i: weights {_sample(model)}, words {_words(text)} -->\n"


def card_to_write(model: nn.Module, config: PortableConfig, own: Card | None, found: str | None) -> str | None:
    """What should take the place of the card `found` at a destination; None if that should stay."""
    weights = _sample(model)
    text = own.text if own and own.weights == weights else None
    if found and _UNWRITTEN not in found:
        if (stamp := _STAMP.search(found)) is None:
            return None
        if stamp[2] != _words(found):
            if stamp[1] != weights:
                logger.warning("Warning: the edited README.md is kept, but it was written for other weights.")
            return None
        if stamp[1] == weights and _words(found) != _words(plain_card(config)):
            return None
    return text or stamped(plain_card(config), model)


def usage(config: PortableConfig) -> str:
    """The part of a card that holds for any weights."""
    if not getattr(config, "detection_head", True):
        return """## Use

This model marks spans but detects nothing, so the pipeline refuses it. With the `hf_l2i` package:

```
hf-l2i predict semeval_spans SENTENCES.csv --output SPANS.csv --model FOLDER_OR_HUB_ID
```
"""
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
    return digest.hexdigest()[:16]


def _words(card: str) -> str:
    """A digest of the text after the metadata, which transformers rewrites."""
    return hashlib.sha256(" ".join(_STAMP.sub(" ", card).split("\n---\n", 1)[-1].split()).encode()).hexdigest()[:16]
