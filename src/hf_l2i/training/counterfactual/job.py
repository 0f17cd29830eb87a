"""Prepares a run of a `counterfactual-detection` recipe."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from hf_l2i.checkpoints.encoders import fetching, load_tokenizer
from hf_l2i.counterfactual.finding import Finding, find
from hf_l2i.counterfactual.modeling_attn_cnn import AttnCNNForCounterfactual
from hf_l2i.data import load_splits
from hf_l2i.metrics import score_detection, score_spans
from hf_l2i.submissions.semeval import official_offsets

from ..calibration import platt
from ..job import Job
from ..processes import shared_out
from ..recipe import CounterfactualRecipe
from ..transfer import transfer
from .adapters import adapt, merge
from .collator import SentenceCollator
from .examples import EVERYDAY, from_records, read_marked
from .stream import SentenceStream

logger = logging.getLogger(__name__)


class CounterfactualJob(Job):
    """Trains on the subtasks that the model has heads for."""

    SETS: ClassVar = {name: ("semeval2020_task5", f"SemEval-2020 Task 5, {name}") for name in ("detection", "spans")}
    LIMITS = (
        "For finding counterfactual statements in English text, and for research. It reads one sentence at a time, "
        "marks one antecedent and one consequent, and learns mostly from news, so expect less on other text."
    )

    def __init__(self, recipe: CounterfactualRecipe, data_dir: Path | None, length: int) -> None:
        self.recipe = recipe
        self.model, self.preprocessor = _start(recipe)
        config = self.model.config
        if recipe.frozen_layers > (layers := config.encoder_config.num_hidden_layers):
            raise ValueError(f"The recipe freezes {recipe.frozen_layers} layers, but the encoder has only {layers}.")
        self.model.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
        adapt(self.model.encoder, recipe.lora_rank, recipe.frozen_layers)

        training, self.validation = {}, {}
        for number, name, wanted in ((1, "detection", config.detection_head), (2, "spans", config.span_head != "none")):
            splits = load_splits("semeval2020_task5", data_dir, name) if wanted else {}
            if wanted and "train" not in splits:
                raise FileNotFoundError(f"{data_dir} has no subtask{number}_train.csv with sentences to train on.")
            training[name] = splits.get("train", [])
            self.validation |= {name: splits["validation"]} if "validation" in splits else {}
        examples = from_records(training["detection"], training["spans"])
        everyday = read_marked(EVERYDAY) if recipe.everyday_sentences else []
        everyday = [example for example in everyday if config.detection_head or example.counterfactual]

        self.collate = collator = SentenceCollator(self.preprocessor, config)
        self.counts = {name: len(rows) for name, rows in training.items()}
        self.counts |= {"everyday": len(everyday), "unreachable": collator.count_unreachable(examples)}
        logger.info("Sentences: %s.", ", ".join(f"{count} {name}" for name, count in self.counts.items()))
        self.sources = [
            f"{len(rows):,} sentences of SemEval-2020 Task 5, {name} (Yang et al., 2020; no licence is stated)"
            for name, rows in training.items()
            if rows
        ]
        self.sources += [f"{len(everyday)} model-written and model-labelled sentences (Apache-2.0)"] * bool(everyday)
        self.sources += ["The weights of an earlier run"] * bool(recipe.start_from)
        self.sources += ["The validation set, for the two numbers of the score's calibration"] * recipe.calibrate
        self.stream = SentenceStream(examples, everyday, recipe, length, self._count_tokens)

    def validate(self) -> dict[str, float]:
        return self._scores(self._findings())

    def finish(self) -> dict[str, float]:
        merge(self.model.encoder)
        findings = self._findings()
        if self.recipe.calibrate and (found := findings.get("detection")):
            labels = [row["label"] for row in self.validation["detection"]]
            # Training sees far more positives than real text has, which leaves the scores too high.
            slope, shift = platt([finding.logit for finding in found], labels)
            self.model.detection_head.weight.detach().mul_(slope)
            self.model.detection_head.bias.detach().mul_(slope).add_(shift)
            findings["detection"] = [replace(finding, logit=slope * finding.logit + shift) for finding in found]
        return self._scores(findings)

    def report(self) -> dict[str, Any]:
        return {"sentences": self.counts}

    def _count_tokens(self, sentence: str) -> int:
        return len(self.preprocessor.tokenize(sentence, verbose=False))

    def _findings(self) -> dict[str, list[Finding]]:
        return {
            name: shared_out(partial(find, self.model, self.preprocessor), [row["sentence"] for row in rows])
            for name, rows in self.validation.items()
        }

    def _scores(self, findings: dict[str, list[Finding]]) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for name, found in findings.items():
            rows = self.validation[name]
            if name == "detection":
                guesses = [finding.passes(self.model.config.threshold) for finding in found]
                scores = score_detection(guesses, [row["label"] for row in rows])
            else:
                scores = score_spans([official_offsets(finding.spans) for finding in found], rows)
            metrics |= {f"{name}_{metric}": score for metric, score in scores.items() if metric != "count"}
        return metrics


def _start(recipe: CounterfactualRecipe) -> tuple[AttnCNNForCounterfactual, Any]:
    with fetching(recipe.encoder):
        model = AttnCNNForCounterfactual.from_encoder(recipe.encoder, recipe.encoder_options, **recipe.model)
        tokenizer = load_tokenizer(recipe.encoder)
    if recipe.start_from:
        tokenizer = transfer(model, recipe.start_from)
    return model, tokenizer
