"""Runs the network over sentences, in batches of one length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from tqdm import tqdm
from transformers import PreTrainedTokenizerBase

from ..portable.batching import by_length
from ..portable.portable_model import evaluating
from .gate import gate_cut, gate_logit
from .spans import Spans, from_fractions, from_pointers
from .windows import Window, encode, pad

BATCH_SIZE = 32
_TOKENS_A_SENTENCE = 48
# In nats: about three times the usual error of int8.
_CLOSE = 0.4


@dataclass(frozen=True)
class Finding:
    """`logit` is the log-odds of being counterfactual, or 0 from a model without a detection head."""

    logit: float
    spans: Spans
    windows: int = 1

    @property
    def score(self) -> float:
        return round(float(np.exp(-np.logaddexp(0, -self.logit))), 6)

    def passes(self, threshold: float) -> bool:
        """A blank sentence never does."""
        return self.logit > -math.inf and self.score >= threshold

    def is_close(self, threshold: float) -> bool:
        """Whether int8's errors could have changed the verdict, or the spans that go with it."""
        lower, higher = (replace(self, logit=self.logit + sign * _CLOSE).passes(threshold) for sign in (-1, 1))
        return higher and (not lower or self.spans.margin < _CLOSE)


def find(
    model: Any,
    tokenizer: PreTrainedTokenizerBase,
    sentences: Sequence[str],
    batch_size: int = BATCH_SIZE,
    progress: bool = False,
    threshold: float | None = None,
) -> list[Finding]:
    """One finding a sentence. A long sentence takes its most counterfactual window's.

    `threshold` is the one that the caller will apply: by default the model's own, and 0 if every sentence's spans
    count. A sentence that the gate puts far under it gets the gate's score and no spans. A network with int8 weights
    has an `exact` one beside it, which reads the close calls again.
    """
    config = model.config
    if threshold is None:
        threshold = config.threshold if config.detection_head else 0.0
    findings = cleared(config, sentences, threshold)

    def read(network: Any, indices: list[int], shown: bool) -> None:
        found = _find(network, tokenizer, [sentences[index] for index in indices], batch_size, shown)
        findings.update(zip(indices, found, strict=True))

    waiting = [index for index in range(len(sentences)) if index not in findings]
    read(model, waiting, progress)
    if hasattr(model, "exact"):
        read(model.exact, [index for index in waiting if findings[index].is_close(threshold)], False)
    return [findings[index] for index in range(len(sentences))]


def cleared(config: Any, sentences: Sequence[str], threshold: float) -> dict[int, Finding]:
    """The gate's findings for the sentences that it clears, by their place."""
    if not (cut := gate_cut(config, threshold)):
        return {}
    found = ((i, Finding(gate_logit(config.gate, own), Spans())) for i, own in enumerate(sentences) if own.strip())
    return {index: finding for index, finding in found if finding.score < cut}


def _find(
    model: Any, tokenizer: PreTrainedTokenizerBase, sentences: Sequence[str], batch_size: int, progress: bool
) -> list[Finding]:
    windows = [
        (index, window)
        for index, group in enumerate(encode(tokenizer, sentences, model.config.max_tokens))
        for window in group
        if any(window.spans)
    ]
    found: list[list[Finding]] = [[] for _ in sentences]
    batch_size = min(batch_size, getattr(model, "largest_batch", batch_size))
    lengths = [len(window.input_ids) for _, window in windows]
    batches = [[windows[place] for place in batch] for batch in by_length(lengths, batch_size, _TOKENS_A_SENTENCE)]
    for batch in tqdm(batches, unit="batch", disable=None if progress else True):
        outputs = _run(model, pad([window for _, window in batch], tokenizer.pad_token_id or 0))
        for row, (index, window) in enumerate(batch):
            found[index].append(read_outputs(window, {name: values[row] for name, values in outputs.items()}))
    blank = Finding(-math.inf, Spans())
    best = [max(group, key=lambda f: (f.logit, f.spans.log_probability), default=blank) for group in found]
    return [replace(finding, windows=len(group)) for finding, group in zip(best, found, strict=True)]


def _run(model: Any, inputs: dict[str, torch.Tensor]) -> dict[str, np.ndarray]:
    """The only caller of the network."""
    with evaluating(model):
        outputs = model(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    return {name: tensor.float().cpu().numpy() for name, tensor in outputs.items()}


def read_outputs(window: Window, outputs: dict[str, np.ndarray]) -> Finding:
    """From one window's row of each of the network's outputs."""
    spans = Spans()
    if "span_logits" in outputs:
        spans = from_pointers(window, outputs["span_logits"], float(outputs["no_consequent_logits"]))
    elif "span_fractions" in outputs:
        spans = from_fractions(window, outputs["span_fractions"])
    return Finding(float(outputs.get("logits", 0.0)), spans)
