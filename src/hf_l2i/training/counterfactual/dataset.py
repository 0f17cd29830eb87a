"""Labelled sentences for the stock `Trainer`."""

import logging
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import torch
from torch.utils.data import Dataset
from transformers import EvalPrediction, PreTrainedTokenizerBase

from hf_l2i.counterfactual.finding import Finding, find, read_outputs
from hf_l2i.counterfactual.modeling_attn_cnn import AttnCNNForCounterfactual
from hf_l2i.counterfactual.windows import Span, encode
from hf_l2i.dataset_scripts.semeval_files import OFFSETS
from hf_l2i.metrics import score_detection, score_spans
from hf_l2i.submissions.semeval import official_offsets

from ..labelled_rows import Rows, are_own, check_fields, parse_rows
from .collator import SentenceCollator
from .examples import Example

_HEAD_OUTPUTS = {"pointer": ["span_logits", "no_consequent_logits"], "regression": ["span_fractions"], "none": []}

logger = logging.getLogger(__name__)


class SentenceDataset(Dataset[Example]):
    """
    Args:
        rows: A JSON Lines file or dicts, such as a split of `semeval2020_task5`. docs/training.md has the fields.
        model: The model to be trained.
        tokenizer: Its tokenizer.
    """

    def __init__(self, rows: Rows, model: AttnCNNForCounterfactual, tokenizer: PreTrainedTokenizerBase) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._collator = SentenceCollator(tokenizer, model.config)
        self._examples = parse_rows(rows, _example)
        if unreachable := self._collator.count_unreachable(self._examples):
            logger.warning(
                "Warning: %d counterfactuals teach nothing, as they are long and no window is known to hold them.",
                unreachable,
            )

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: int) -> Example:
        return self._examples[index]

    def collate(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        """`Trainer`'s `data_collator`."""
        return self._collator(examples)

    def compute_metrics(self, prediction: EvalPrediction) -> dict[str, float]:
        """`Trainer`'s, when this is its `eval_dataset`: the official scores as `detection_f1`, `spans_f1` and so on."""
        if not are_own([labels.tolist() for labels in prediction.label_ids], self._labels):
            return {}
        config, pairs = self._model.config, list(zip(self._examples, self._findings(prediction), strict=True))
        scores = {}
        if config.detection_head:
            guesses = [finding.passes(config.threshold) for _, finding in pairs]
            scores["detection"] = score_detection(guesses, [example.counterfactual for example, _ in pairs])
        if config.span_head != "none" and (marked := [pair for pair in pairs if pair[0].antecedent]):
            guessed = [official_offsets(finding.spans) for _, finding in marked]
            scores["spans"] = score_spans(guessed, [example.reference for example, _ in marked])
        return {f"{task}_{name}": value for task in scores for name, value in scores[task].items()}

    @cached_property
    def _labels(self) -> list[Any]:
        batch = self.collate(self._examples)
        return [batch["labels"].tolist(), batch["span_labels"].tolist()]

    def _findings(self, prediction: EvalPrediction) -> list[Finding]:
        config, arrays = self._model.config, prediction.predictions
        names = ["logits"] * config.detection_head + _HEAD_OUTPUTS[config.span_head]
        outputs = dict(zip(names, arrays if isinstance(arrays, tuple) else (arrays,), strict=True))
        sentences = [example.sentence for example in self._examples]
        return [
            read_outputs(windows[0], {name: values[row] for name, values in outputs.items()})
            if len(windows) == 1
            # The batch held only one window of a long sentence, and its labels chose it.
            else find(self._model, self._tokenizer, [sentences[row]], threshold=0)[0]
            for row, windows in enumerate(encode(self._tokenizer, sentences, config.max_tokens))
        ]


def _example(row: Mapping[str, Any]) -> Example:
    check_fields(row, ("sentence", "label", "antecedent", "consequent", *OFFSETS))
    sentence = row["sentence"]
    if not isinstance(sentence, str) or not sentence.strip():
        raise ValueError("The sentence must be text, and not empty.")
    antecedent, consequent = _span(row, "antecedent"), _span(row, "consequent")
    label = row.get("label", 1) if antecedent or consequent else row["label"]
    if label not in (0, 1):
        raise ValueError(f"The label must be 0 or 1, not {label!r}.")
    if consequent and not antecedent:
        raise ValueError("A consequent needs its antecedent.")
    if (
        antecedent
        and consequent
        and max(antecedent[0], consequent[0]) < min(antecedent[1], consequent[1])
        and "antecedent_startid" not in row
    ):
        raise ValueError("The antecedent and the consequent overlap.")
    if antecedent and not label:
        raise ValueError("Only a counterfactual sentence, with the label 1, has spans.")
    return Example(sentence, bool(label), antecedent, consequent)


def _span(row: Mapping[str, Any], name: str) -> Span | None:
    sentence, text = row["sentence"], row.get(name, "")
    if not isinstance(text, str):
        raise TypeError(f"The {name} must be text.")
    if f"{name}_startid" in row:
        start, last = int(row[f"{name}_startid"]), int(row[f"{name}_endid"])
        if (start, last, text) == (-1, -1, ""):
            return None
        if not 0 <= start <= last < len(sentence) or text not in ("", sentence[start : last + 1]):
            raise ValueError(f"The offsets of the {name} do not give its text; the end is inclusive.")
        return start, last + 1
    if not (text := text.strip()):
        return None
    if (start := sentence.find(text)) < 0:
        raise ValueError(f"The {name} is not in the sentence.")
    if start != sentence.rfind(text):
        raise ValueError(f"The {name} is in the sentence twice; add {name}_startid and {name}_endid.")
    return start, start + len(text)
