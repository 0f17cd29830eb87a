"""Prepares a run of a `counterfactual-detection` recipe."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from hf_l2i.checkpoints.encoders import fetching, load_tokenizer
from hf_l2i.counterfactual.finding import Finding, cleared, find
from hf_l2i.counterfactual.modeling_attn_cnn import AttnCNNForCounterfactual
from hf_l2i.metrics import score_detection, score_spans
from hf_l2i.submissions.semeval import official_offsets

from ..calibration import platt
from ..job import Job
from ..processes import shared_out
from ..recipe import CounterfactualRecipe
from ..transfer import transfer
from .adapters import adapt, merge
from .collator import SentenceCollator
from .distilling import taught
from .gating import fit_gate, threshold_for
from .sources import Sources, gather
from .stream import SentenceStream

logger = logging.getLogger(__name__)


class CounterfactualJob(Job):
    """Trains on the subtasks that the model has heads for."""

    SETS: ClassVar = {
        "detection": ("semeval2020_task5", "SemEval-2020 Task 5, detection"),
        "spans": ("semeval2020_task5", "SemEval-2020 Task 5, spans"),
        "filings": ("filings", "Model-labelled sentences of other companies' filings"),
    }
    LIMITS = (
        "For finding counterfactual statements in English text, and for research. It reads one sentence at a time, "
        "marks one antecedent and one consequent, and learns mostly from news, so expect less on other text."
    )

    def __init__(
        self, recipe: CounterfactualRecipe, data_dir: Path | None, length: int, judgements: Path | None
    ) -> None:
        """`judgements` is the file of the teacher's, once it is written."""
        self.recipe = recipe
        self.model, self.preprocessor = _start(recipe)
        config = self.model.config
        if recipe.frozen_layers > (layers := config.encoder_config.num_hidden_layers):
            raise ValueError(f"The recipe freezes {recipe.frozen_layers} layers, but the encoder has only {layers}.")
        self.model.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
        adapt(self.model.encoder, recipe.lora_rank, recipe.frozen_layers)

        found = gather(recipe, data_dir)
        self.validation, semeval, always = found.validation, found.semeval, found.model_labelled
        if judgements:
            semeval = taught(semeval, [], judgements, recipe.teacher_share)
            # These teach what news does not, and a teacher that learned mostly from news would water them down.
            always = taught(always, found.unlabelled, judgements, 0)
        self._gate_examples = [*semeval, *always, *found.factual]

        self.collate = collator = SentenceCollator(self.preprocessor, config)
        self.counts = {name: len(rows) for name, rows in (found.records | found.own).items()}
        self.counts |= {"unlabelled": len(found.unlabelled)} if found.unlabelled else {}
        self.counts["unreachable"] = collator.count_unreachable(semeval)
        logger.info("Sentences: %s.", ", ".join(f"{count} {name}" for name, count in self.counts.items()))
        self.sources = _described(found, recipe)
        self.stream = SentenceStream(semeval, always, recipe, length, self._count_tokens)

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
            findings = {
                name: [replace(finding, logit=slope * finding.logit + shift) for finding in own]
                for name, own in findings.items()
            }
        if self.recipe.gate_recall and "detection" in findings:
            self._add_gate()
            findings = {name: self._gated(name, own) for name, own in findings.items()}
        return self._scores(findings)

    def report(self) -> dict[str, Any]:
        return {"sentences": self.counts}

    def _add_gate(self) -> None:
        config = self.model.config
        # Every row of the spans' set is counterfactual.
        positives = {row["sentence"] for own in self.validation.values() for row in own if row.get("label", 1)}
        if positives:
            config.gate = fit_gate(self._gate_examples)
            config.gate_threshold = threshold_for(config.gate, list(positives), self.recipe.gate_recall)

    def _gated(self, name: str, findings: list[Finding]) -> list[Finding]:
        config, sentences = self.model.config, [row["sentence"] for row in self.validation[name]]
        gated = cleared(config, sentences, 0 if name == "spans" else config.threshold)
        return [gated.get(index, finding) for index, finding in enumerate(findings)]

    def _count_tokens(self, sentence: str) -> int:
        return len(self.preprocessor.tokenize(sentence, verbose=False))

    def _findings(self) -> dict[str, list[Finding]]:
        return {
            name: shared_out(
                partial(find, self.model, self.preprocessor, threshold=0), [row["sentence"] for row in rows]
            )
            for name, rows in self.validation.items()
        }

    def _scores(self, findings: dict[str, list[Finding]]) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for name, found in findings.items():
            rows = self.validation[name]
            if name != "spans":
                guesses = [finding.passes(self.model.config.threshold) for finding in found]
                scores = score_detection(guesses, [row["label"] for row in rows])
            else:
                scores = score_spans([official_offsets(finding.spans) for finding in found], rows)
            metrics |= {f"{name}_{metric}": score for metric, score in scores.items() if metric != "count"}
        return metrics


def _described(found: Sources, recipe: CounterfactualRecipe) -> list[str]:
    sources = [
        f"{len(rows):,} sentences of SemEval-2020 Task 5, {name} (Yang et al., 2020; no licence is stated)"
        for name, rows in found.records.items()
        if rows
    ]
    if written := sum(len(examples) for name, examples in found.own.items() if name != "filings"):
        sources.append(f"{written} model-written and model-labelled sentences (Apache-2.0)")
    if found.own.get("filings"):
        sources.append(f"{len(found.own['filings'])} model-labelled sentences of 10-K and 10-Q filings")
    if found.factual:
        sources.append(f"{len(found.factual):,} unlabelled sentences of those filings, as negatives for the gate")
    if recipe.teacher:
        sources.append(f"A teacher's scores and spans, also for {len(found.unlabelled):,} unlabelled sentences")
    if recipe.start_from:
        sources.append("The weights of an earlier run")
    if recipe.calibrate:
        sources.append("The validation set, for the two numbers of the score's calibration")
    if recipe.gate_recall:
        sources.append("The validation sets, for the gate's threshold")
    return sources


def _start(recipe: CounterfactualRecipe) -> tuple[AttnCNNForCounterfactual, Any]:
    with fetching(recipe.encoder):
        model = AttnCNNForCounterfactual.from_encoder(recipe.encoder, recipe.encoder_options, **recipe.model)
        tokenizer = load_tokenizer(recipe.encoder)
    if recipe.start_from:
        tokenizer = transfer(model, recipe.start_from)
    return model, tokenizer
