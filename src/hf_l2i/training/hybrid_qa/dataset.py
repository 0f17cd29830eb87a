"""Labelled questions for the stock `Trainer`."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.utils.data import Dataset
from transformers import EvalPrediction

from hf_l2i.hybrid_qa.inference import batcher_of
from hf_l2i.hybrid_qa.modeling_l2i import L2IForHybridQA
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.metrics import score_answers
from hf_l2i.portable.conventions import IGNORED
from hf_l2i.records import Record
from hf_l2i.submissions.prediction import predict_records

from ..labelled_rows import Rows, are_own
from ..processes import shared_out
from .labels import build_labels
from .outline.rows import outline_examples, outline_targets
from .outline.targets import OutlineTargets
from .outline.targets import collate as collate_outlines
from .own_rows import read_records
from .supervision import Targets, collate, supervise

logger = logging.getLogger(__name__)


class QuestionDataset(Dataset[Targets | OutlineTargets]):
    """The questions for which a program was found. A warning counts the others.

    Args:
        rows: A JSON Lines file or dicts, such as a split of `tat_qa` or `tat_hqa`. docs/training.md has the fields.
        model: The model to be trained.
        processor: Its processor.

    Attributes:
        skipped: The text of each question that teaches nothing, with the reason.
    """

    def __init__(self, rows: Rows, model: L2IForHybridQA, processor: L2IProcessor) -> None:
        processor.check_fits(model.config)
        self._model, self._processor = model, processor
        self._records = read_records(rows)
        has_outline = model.config.has_outline
        examples, skipped = (outline_examples if has_outline else _examples)(self._records)
        targets: Any = outline_targets if has_outline else supervise
        self.skipped = [(record["question"], reason) for record, reason in skipped]
        self._examples: list[Any] = []
        for example in examples:
            try:
                self._examples.append(targets(example, processor, model.config))
            except ValueError as error:
                reason = f"its program {error}" if isinstance(error, Unreachable) else "it is too long"
                self.skipped.append((example.question, reason))
        reasons = "; ".join(f"{n}: {why}" for why, n in Counter(why for _, why in self.skipped).most_common())
        if not self._examples:
            raise ValueError(f"No question could be labelled with a program ({reasons}).")
        if self.skipped:
            logger.warning(
                "Warning: %d of %d questions teach nothing (%s).", len(self.skipped), len(self._records), reasons
            )

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: int) -> Targets | OutlineTargets:
        return self._examples[index]

    def collate(self, examples: Sequence[Any]) -> dict[str, torch.Tensor]:
        """`Trainer`'s `data_collator`."""
        if self._model.config.has_outline:
            return collate_outlines(examples, batcher_of(self._model, self._processor))
        return collate(examples, self._processor)

    def compute_metrics(self, prediction: EvalPrediction) -> dict[str, float]:
        """`Trainer`'s, when this is its `eval_dataset`.

        `exact_match` and `f1` are the official scores of the model's answers to all `count` questions, the skipped ones
        too. `program_accuracy` is the share of the labelled ones whose every step the network ranks first; the
        TAGOP reasoner has none.
        """
        labels, actions = prediction.label_ids[0], prediction.predictions[-1]
        if not are_own((labels != IGNORED).sum(axis=1).tolist(), [len(example.actions) for example in self._examples]):
            return {}
        answers = shared_out(lambda rows: predict_records(self._model, self._processor, rows, False), self._records)
        scores: Mapping[str, Any] = score_answers(
            [{"answer": a, "scale": scale} for a, scale in answers], self._records
        )
        metrics = {name: scores[name] for name in ("exact_match", "f1", "count")}
        if self._model.config.reasoner == "program":
            metrics["program_accuracy"] = 100 * float(((actions == labels) | (labels == IGNORED)).all(axis=1).mean())
        return metrics


def _examples(records: Sequence[Record]) -> tuple[list[Any], list[tuple[Record, str]]]:
    labels = build_labels(records)
    return [example for _, example in labels.examples], labels.skipped
