"""Recipes: every setting of a training run, checked."""

import difflib
import inspect
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

FORMAT_VERSION = 1
# "labelled" is TAT-HQA's own questions, "written" is questions generated from the tables, and "invented" is those
# generated from made-up reports.
FACTUAL_KINDS = ("arithmetic", "comparison", "lookup", "span", "written", "invented")
KINDS = (*FACTUAL_KINDS, *(f"imagined_{kind}" for kind in FACTUAL_KINDS if kind != "span"), "labelled")
# For the outline grammar alone. "worded" is the questions that were written one by one.
OUTLINE_KINDS = ("worded", "finqa")
# "imagined_multi_span" is the imagined comparisons whose answer has several labels.
KINDS += (*OUTLINE_KINDS, "imagined_multi_span")
OPERATORS = ("SWAP", "ADD", "MINUS", "MULTIPLY", "DIVISION", "PERCENT_INC", "PERCENT_DEC", "SWAP_MIN_NUM")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings of every recipe. docs/training.md describes each."""

    description: str = field(default="", compare=False)
    pipeline: str
    encoder: str
    steps: int
    encoder_options: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    first_stage: dict[str, Any] = field(default_factory=dict)
    start_from: str = ""
    batch_size: int = 12
    accumulation: int = 1
    encoder_learning_rate: float = 5e-5
    head_learning_rate: float = 5e-4
    warmup: float = 0.04
    weight_decay: float = 0.01
    averaged_share: float = 0.0
    freeze_embeddings: bool = True
    freeze_encoder: bool = False
    calibrate: bool = False
    precision: str = "auto"
    checkpoint_steps: int = 500
    seed: int = 0
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        self._check_range("at least 1", 1, math.inf, "steps", "batch_size", "accumulation", "checkpoint_steps")
        self._check_shares("warmup", "averaged_share")
        self._check_amounts("encoder_learning_rate", "head_learning_rate", "weight_decay", "seed")
        if self.precision not in ("auto", "fp32", "bf16", "fp16"):
            raise ValueError("The recipe's precision must be auto, fp32, bf16 or fp16.")

    def _check_range(self, wanted: str, least: float, most: float, *names: str) -> None:
        for name in names:
            if not least <= getattr(self, name) <= most:
                raise ValueError(f"The recipe's {name} must be {wanted}.")

    def _check_shares(self, *names: str) -> None:
        self._check_range("between 0 and 1", 0, 1, *names)

    def _check_amounts(self, *names: str) -> None:
        self._check_range("a finite number of 0 or more", 0, 2**32 - 1, *names)

    def _check_arguments(self, section: str, constructor: Any) -> None:
        given, parameters = getattr(self, section), inspect.signature(constructor.__init__).parameters.values()
        kinds = {p.name: p.annotation for p in parameters if p.annotation in (int, float, bool, str)}
        check_keys(given, list(kinds), f"{section}.")
        given.update({name: typed(f"{section}.{name}", value, kinds[name]) for name, value in given.items()})


@dataclass(frozen=True, kw_only=True)
class QARecipe(Recipe):
    pipeline: str = "hypothetical-qa"
    mix: dict[str, float]
    processor: dict[str, Any] = field(default_factory=dict)
    narrowed_share: float = 0.0
    unanswerable_share: float = 0.0
    vary_mentions: bool = True
    stand_in: dict[str, float] = field(default_factory=dict)
    operators: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_shares("narrowed_share", "unanswerable_share")
        for name, known in (("mix", KINDS), ("stand_in", KINDS), ("operators", OPERATORS)):
            weights = getattr(self, name)
            check_keys(weights, known, f"{name}.")
            if not all(isinstance(weight, int | float) and 0 <= weight < math.inf for weight in weights.values()):
                raise ValueError(f"The recipe's {name} must give each kind a weight of 0 or more.")
        if any(self.operators.values()) and self.model.get("nested_changes", True):
            raise ValueError("The recipe's operators are the paper's single steps; turn model.nested_changes off.")
        if self.model.get("grammar") != "outline" and any(map(self.mix.get, OUTLINE_KINDS)):
            raise ValueError(f"The kinds {' and '.join(OUTLINE_KINDS)} need model.grammar to be outline.")
        if self.model.get("contrastive_weight") and self.batch_size < 2:
            raise ValueError("The contrastive objective needs a batch_size of at least 2, to find its negatives.")
        if self.model or self.processor:
            from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
            from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor

            self._check_arguments("model", L2IConfig)
            self._check_arguments("processor", L2IProcessor)


@dataclass(frozen=True, kw_only=True)
class CounterfactualRecipe(Recipe):
    pipeline: str = "counterfactual-detection"
    lora_rank: int = 0
    frozen_layers: int = 0
    hard_negatives: float = 1.0
    other_negatives: float = 0.0
    everyday_sentences: bool = False
    casual_share: float = 0.0
    financial_sentences: bool = False
    model_labelled_repeats: int = 1
    teacher: str = ""
    teacher_share: float = 0.5
    unlabelled_sentences: int = 0
    gate_recall: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_shares("hard_negatives", "other_negatives", "casual_share", "teacher_share", "gate_recall")
        self._check_amounts("lora_rank", "frozen_layers", "model_labelled_repeats", "unlabelled_sentences")
        if self.unlabelled_sentences and not self.teacher:
            raise ValueError("The recipe's unlabelled_sentences need a teacher to judge them.")
        if (self.teacher or self.gate_recall) and not self.model.get("detection_head", True):
            raise ValueError("A teacher and a gate are for a model with a detection_head.")
        if not self.freeze_embeddings and (self.lora_rank or self.frozen_layers):
            raise ValueError("The embeddings can be trained only with lora_rank and frozen_layers at 0.")
        if self.model:
            from hf_l2i.counterfactual.configuration_attn_cnn import AttnCNNConfig

            self._check_arguments("model", AttnCNNConfig)


def check_keys(given: Iterable[str], known: Sequence[str], prefix: str) -> None:
    for key in given:
        if key not in known:
            nearest = difflib.get_close_matches(str(key), known, 1, cutoff=0)[0]
            raise ValueError(f"A recipe has no setting {prefix}{key}; the nearest is {prefix}{nearest}.")


def typed(name: str, value: Any, kind: Any) -> Any:
    if kind is float and type(value) in (int, str):  # YAML reads 1e-4 as a string.
        try:
            return float(value)
        except ValueError:
            pass
    if type(value) is not kind:
        raise ValueError(f"The recipe's {name} must be of type {kind.__name__}, not {value!r}.")
    return value
