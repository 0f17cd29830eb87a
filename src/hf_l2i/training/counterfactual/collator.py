"""Turns labelled sentences into a batch for `AttnCNNForCounterfactual`."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from transformers import PreTrainedTokenizerBase

from hf_l2i.counterfactual.configuration_attn_cnn import AttnCNNConfig
from hf_l2i.counterfactual.heads import NO_CONSEQUENT
from hf_l2i.counterfactual.windows import Span, Window, encode, pad
from hf_l2i.portable.conventions import IGNORED

from .examples import Example


@dataclass(frozen=True)
class SentenceCollator:
    """Pads to one of a few widths: in bf16 a CPU compiles kernels for each, which takes as long as a step."""

    tokenizer: PreTrainedTokenizerBase
    config: AttnCNNConfig

    def __call__(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        windows, labels, span_labels = [], [], []
        for example, (window, reachable) in zip(examples, self._windows(examples), strict=True):
            windows.append(window)
            label = int(example.counterfactual) if example.soft_label is None else example.soft_label
            labels.append(label if reachable else IGNORED)
            span_labels.append(self._span_labels(example, window) if reachable else [IGNORED] * 4)
        kind = torch.float32 if self.config.span_head == "regression" else torch.int64
        targets = {"labels": torch.tensor(labels), "span_labels": torch.tensor(span_labels, dtype=kind)}
        longest = max(len(window.input_ids) for window in windows)
        width = min(longest + -longest % (4 if longest < 64 else 16), self.config.max_tokens)
        return pad(windows, self.tokenizer.pad_token_id or 0, width) | targets

    def count_unreachable(self, examples: Sequence[Example]) -> int:
        """How many counterfactuals teach nothing, since no one window is known to hold them."""
        return sum(not reachable for _, reachable in self._windows(examples))

    def _windows(self, examples: Sequence[Example]) -> list[tuple[Window, bool]]:
        encoded = encode(self.tokenizer, [example.sentence for example in examples], self.config.max_tokens)
        chosen = []
        for example, windows in zip(examples, encoded, strict=True):
            fitting = [w for w in windows if len(windows) == 1 or not example.counterfactual or _holds(w, example)]
            chosen.append(((fitting or windows)[0], bool(fitting)))
        return chosen

    def _span_labels(self, example: Example, window: Window) -> Sequence[float]:
        if example.antecedent is None:
            return [IGNORED] * 4
        if self.config.span_head == "regression":
            return [*_fractions(window, example.antecedent), *_fractions(window, example.consequent)]
        return [*_positions(window, example.antecedent), *_positions(window, example.consequent)]


def _holds(window: Window, example: Example) -> bool:
    start, end = window.extent
    spans = [span for span in (example.antecedent, example.consequent) if span]
    return bool(spans) and all(start <= span[0] and span[1] <= end for span in spans)


def _positions(window: Window, span: Span | None) -> tuple[int, int]:
    if span is None:
        return NO_CONSEQUENT, NO_CONSEQUENT
    inside = [i for i, token in enumerate(window.spans) if token and token[0] < span[1] and span[0] < token[1]]
    return (inside[0], inside[-1]) if inside else (IGNORED, IGNORED)


def _fractions(window: Window, span: Span | None) -> tuple[float, float]:
    start, end = window.extent
    length = max(end - start, 1)
    return ((span[0] - start) / length, (span[1] - 1 - start) / length) if span else (0.0, 0.0)
