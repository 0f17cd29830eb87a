"""Prepares a run of a `hypothetical-qa` recipe."""

import logging
from pathlib import Path
from typing import Any

from hf_l2i.data import load_splits
from hf_l2i.encoders import fetching, load_tokenizer
from hf_l2i.hybrid_qa.modeling_l2i import L2IForHybridQA
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.metrics import score_answers
from hf_l2i.prediction import predict_records
from hf_l2i.records import Record

from ..job import Job
from ..recipe import QARecipe
from .labels import build_labels
from .stream import TrainingStream

logger = logging.getLogger(__name__)


class QAJob(Job):
    stream: TrainingStream

    def __init__(self, recipe: QARecipe, data_dir: Path | None, length: int) -> None:
        training, self.validation = _records(data_dir)
        with fetching(recipe.encoder):
            self.preprocessor = L2IProcessor(load_tokenizer(recipe.encoder))
            self.model = L2IForHybridQA.from_encoder(recipe.encoder, recipe.encoder_options, **recipe.model)
        self.model.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
        self.collate = self.preprocessor.collate

        logger.info("Finding programs for %d questions.", len(training))
        self.labels = build_labels(training)
        for kind, counts in self.labels.report().items():
            logger.info("%s: %d of %d labelled.", kind, counts["labelled"], counts["questions"])
            for reason, count in counts["skipped"].items():
                logger.info("  %d skipped: %s.", count, reason)
        self.stream = TrainingStream(
            [example for _, example in self.labels.examples],
            self.preprocessor,
            self.model.config,
            recipe.mix,
            length,
            recipe.batch_size,
            recipe.narrowed_share,
            recipe.seed,
        )

    def validate(self) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for name, records in self.validation.items():
            answers = predict_records(self.model.eval(), self.preprocessor, records, progress=False)
            scores = score_answers([{"answer": answer, "scale": scale} for answer, scale in answers], records)
            metrics |= {f"{name}_{metric}": scores[metric] for metric in ("exact_match", "f1")}
        return metrics

    def report(self) -> dict[str, Any]:
        return {"labels": self.labels.report(), "dropped_draws": dict(self.stream.dropped)}


def _records(data_dir: Path | None) -> tuple[list[Record], dict[str, list[Record]]]:
    """The training questions, and the validation sets by name. TAT-HQA's files include TAT-QA's questions."""
    factual = load_splits("tat_qa", data_dir)
    both = load_splits("tat_hqa", data_dir, "all")
    training = both.get("train") or factual.get("train")
    if not training:
        raise FileNotFoundError(
            f"{data_dir} has neither tatqa_dataset_train.json nor tatqa_and_hqa_dataset_train.json."
        )
    validation = {
        "tat_hqa": [record for record in both.get("validation", []) if record["hypothetical"]],
        "tat_qa": factual.get("validation", []),
    }
    return training, {name: records for name, records in validation.items() if records}
