"""Gathers the sentences that a detector's recipe asks for."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hf_l2i.counterfactual.gate import gate_logit
from hf_l2i.data import load_splits
from hf_l2i.records import Record

from ..recipe import CounterfactualRecipe
from .examples import EVERYDAY, Example, from_records, read_marked
from .filings import DISCLOSURES, EARNINGS_CALLS, read_filing_sentences, unlabelled_sentences
from .gating import fit_gate, presumed_factual
from .negatives import hardest_first

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sources:
    """
    Attributes:
        records: SemEval's training rows, by subtask.
        own: The model-labelled sentences, by the name of their source.
        unlabelled: Sentences of the training companies' filings, for a teacher to judge.
        factual: Those of the same filings' sentences that the gate is fitted to as negatives.
    """

    records: dict[str, Sequence[Record]]
    own: dict[str, list[Example]]
    unlabelled: list[str]
    factual: list[Example]
    validation: dict[str, Sequence[Record]]

    @property
    def semeval(self) -> list[Example]:
        return from_records(self.records["detection"], self.records["spans"])

    @property
    def model_labelled(self) -> list[Example]:
        return [example for examples in self.own.values() for example in examples]


def gather(recipe: CounterfactualRecipe, data_dir: Path | None) -> Sources:
    """Only for the subtasks that the model has heads for."""
    detects = recipe.model.get("detection_head", True)
    records: dict[str, Sequence[Record]] = {}
    validation: dict[str, Sequence[Record]] = {}
    for number, name, wanted in ((1, "detection", detects), (2, "spans", recipe.model.get("span_head") != "none")):
        splits = load_splits("semeval2020_task5", data_dir, name) if wanted else {}
        if wanted and "train" not in splits:
            raise FileNotFoundError(f"{data_dir} has no subtask{number}_train.csv with sentences to train on.")
        records[name] = splits.get("train", [])
        validation |= {name: splits["validation"]} if "validation" in splits else {}
    own = {"everyday": read_marked(EVERYDAY) if recipe.everyday_sentences else []}
    if recipe.financial_sentences:
        own["earnings_calls"] = read_marked(EARNINGS_CALLS)
        own["disclosures"] = read_marked(DISCLOSURES)
    labelled, unlabelled = _from_filings(recipe, data_dir)
    if labelled and recipe.financial_sentences:
        own["filings"] = labelled["train"]
        rows = [{"sentence": one.sentence, "label": int(one.counterfactual)} for one in labelled["validation"]]
        validation |= {"filings": rows} if detects else {}
    own = {name: [one for one in examples if detects or one.counterfactual] for name, examples in own.items()}
    sources = Sources(records, own, [], [], validation)
    if recipe.financial_sentences and recipe.gate_recall:
        sources.factual.extend(presumed_factual(unlabelled))
    if unlabelled and recipe.unlabelled_sentences:
        # A teacher is slow, so it reads only those that look most counterfactual.
        odds = fit_gate([*sources.semeval, *sources.model_labelled])
        ranked = sorted(unlabelled, key=lambda sentence: -gate_logit(odds, sentence))
        sources.unlabelled.extend(ranked[: recipe.unlabelled_sentences])
    return sources


def for_teacher(sources: Sources, recipe: CounterfactualRecipe) -> list[str]:
    """The sentences of every epoch. The easy negatives would only be found negative."""
    examples = sources.semeval
    negatives = hardest_first(examples)
    hard = negatives[: round(recipe.hard_negatives * len(negatives))]
    labelled = [*(example for example in examples if example.counterfactual), *hard, *sources.model_labelled]
    return [*(example.sentence for example in labelled), *sources.unlabelled]


def _from_filings(recipe: CounterfactualRecipe, data_dir: Path | None) -> tuple[dict[str, list[Example]], list[str]]:
    """The labelled sentences by split, and the unlabelled ones. Each is read only if the recipe has a use for it."""
    if not (recipe.financial_sentences or recipe.unlabelled_sentences):
        return {}, []
    if not data_dir or not (folder := data_dir / "filings").is_dir():
        logger.warning("Warning: there is no folder filings under --data-dir, so their sentences are left out.")
        return {}, []
    labelled = read_filing_sentences(folder)
    if not (recipe.gate_recall or recipe.unlabelled_sentences):
        return labelled, []
    return labelled, unlabelled_sentences(folder, [*labelled["train"], *labelled["validation"]])
