"""A sentence's attention weights, gathered from tokens into words."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from transformers import PreTrainedTokenizerBase

from hf_l2i.counterfactual.finding import Finding, find
from hf_l2i.counterfactual.windows import Span, encode, pad
from hf_l2i.portable.portable_model import evaluating

_WORD = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,]\d+|[\u0300-\u036f]\w*)*|[^\w\s]+")


@dataclass(frozen=True)
class WordAttention:
    """
    Attributes:
        layers: By layer number, [heads, words, words + 1]: how each word shares out its attention. The last column is
            the special tokens, where a head rests when it has nothing to look at.
        counterfactual: None from a model without a detection head.
    """

    sentence: str
    words: list[Span]
    layers: dict[int, np.ndarray]
    finding: Finding
    counterfactual: bool | None


def word_attention(model: Any, tokenizer: PreTrainedTokenizerBase, sentence: str) -> WordAttention:
    """For the layers that the CNN reads."""
    config = model.config
    window, *others = encode(tokenizer, [sentence], config.max_tokens)[0]
    if others:
        raise ValueError(f"The sentence is past the limit of {config.max_tokens} tokens for one picture; shorten it.")
    words = [match.span() for match in _WORD.finditer(sentence)]
    # A token that straddles two words belongs to the first.
    owners = [
        next((i for i, word in enumerate(words) if span and word[0] < span[1] and span[0] < word[1]), len(words))
        for span in window.spans
    ]
    read = sorted(set(owners) - {len(words)})
    if not read:
        raise ValueError("The sentence has no words.")
    membership = (np.array(owners)[:, None] == np.array([*read, len(words)])).astype(np.float32)
    averaging = membership[:, :-1] / membership[:, :-1].sum(axis=0)
    inputs = {name: tensor.to(model.device) for name, tensor in pad([window], tokenizer.pad_token_id or 0).items()}
    with evaluating(model):
        attentions = model(**inputs, output_attentions=True).attentions
    layers = {
        number: averaging.T @ weights[0].float().cpu().numpy() @ membership
        for number, weights in list(enumerate(attentions, 1))[-config.last_layers :]
    }
    finding = find(model, tokenizer, [sentence])[0]
    verdict = finding.passes(config.threshold) if config.detection_head else None
    return WordAttention(sentence, [words[i] for i in read], layers, finding, verdict)
