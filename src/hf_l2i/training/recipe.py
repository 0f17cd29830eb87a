"""Recipes: every setting of a training run, as YAML."""

import difflib
import inspect
import math
from collections.abc import Iterable, Sequence
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

import yaml

_BUNDLED = Path(__file__).parent / "recipes"
_FORMAT_VERSION = 1
# "labelled" is TAT-HQA's own questions, "written" is questions generated from the tables, and "invented" is those
# generated from made-up reports.
FACTUAL_KINDS = ("arithmetic", "comparison", "lookup", "span", "written", "invented")
KINDS = (*FACTUAL_KINDS, *(f"imagined_{kind}" for kind in FACTUAL_KINDS if kind != "span"), "labelled")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings of every recipe. docs/training.md describes each."""

    description: str = ""
    pipeline: str
    encoder: str
    steps: int
    encoder_options: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    batch_size: int = 12
    encoder_learning_rate: float = 5e-5
    head_learning_rate: float = 5e-4
    warmup: float = 0.04
    weight_decay: float = 0.01
    averaged_share: float = 0.0
    freeze_embeddings: bool = True
    calibrate: bool = False
    precision: str = "auto"
    checkpoint_steps: int = 500
    seed: int = 0
    format_version: int = _FORMAT_VERSION

    def __post_init__(self) -> None:
        self._check_range("at least 1", 1, math.inf, "steps", "batch_size", "checkpoint_steps")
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

    def _check_model(self, config_class: Any) -> None:
        parameters = inspect.signature(config_class.__init__).parameters.values()
        kinds = {p.name: p.annotation for p in parameters if p.annotation in (int, float, bool, str)}
        _check_keys(self.model, list(kinds), "model.")
        self.model.update({name: _typed(f"model.{name}", value, kinds[name]) for name, value in self.model.items()})


@dataclass(frozen=True, kw_only=True)
class QARecipe(Recipe):
    pipeline: str = "hypothetical-qa"
    mix: dict[str, float]
    narrowed_share: float = 0.0
    unanswerable_share: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_shares("narrowed_share", "unanswerable_share")
        _check_keys(self.mix, KINDS, "mix.")
        if not all(isinstance(weight, int | float) and 0 <= weight < math.inf for weight in self.mix.values()):
            raise ValueError("The recipe's mix must give each kind a weight of 0 or more.")
        if self.model:
            from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig

            self._check_model(L2IConfig)


@dataclass(frozen=True, kw_only=True)
class CounterfactualRecipe(Recipe):
    pipeline: str = "counterfactual-detection"
    start_from: str = ""
    lora_rank: int = 0
    frozen_layers: int = 0
    hard_negatives: float = 1.0
    other_negatives: float = 0.0
    everyday_sentences: bool = False
    casual_share: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_shares("hard_negatives", "other_negatives", "casual_share")
        self._check_amounts("lora_rank", "frozen_layers")
        if not self.freeze_embeddings and (self.lora_rank or self.frozen_layers):
            raise ValueError("The embeddings can be trained only with lora_rank and frozen_layers at 0.")
        if self.model:
            from hf_l2i.counterfactual.configuration_attn_cnn import AttnCNNConfig

            self._check_model(AttnCNNConfig)


_RECIPES: dict[str, type[QARecipe | CounterfactualRecipe]] = {
    kind.pipeline: kind for kind in (QARecipe, CounterfactualRecipe)
}


def bundled_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUNDLED.glob("*.yaml"))}


def load_recipe(name_or_path: str | Path, overrides: Iterable[str] = ()) -> QARecipe | CounterfactualRecipe:
    """Read a bundled recipe or a YAML file. An override is "KEY=VALUE", with dots for nested keys."""
    path = bundled_recipes().get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise FileNotFoundError(
            f"{name_or_path} is neither a file nor a bundled recipe ({', '.join(bundled_recipes())})."
        )
    settings = _parse(path.read_bytes(), str(path))
    if not isinstance(settings, dict):
        raise ValueError(f"{path} is not a recipe: it should map settings to values.")
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise ValueError(f"--set needs KEY=VALUE, not {override!r}.")
        section, dot, inner = key.partition(".")
        if dot and not isinstance(settings.setdefault(section, {}), dict):
            raise ValueError(f"The recipe's {section} has no nested settings.")
        (settings[section] if dot else settings)[inner if dot else key] = _parse(value, f"The value of {key}")
    version = settings.get("format_version", _FORMAT_VERSION)
    if isinstance(version, int) and version > _FORMAT_VERSION:
        raise ValueError(f"{path} has format version {version}, which is newer than this hf_l2i reads; upgrade it.")
    if (kind := _RECIPES.get(str(settings.get("pipeline", QARecipe.pipeline)))) is None:
        raise ValueError(f"The recipe's pipeline must be {' or '.join(_RECIPES)}.")
    _check_keys(settings, [setting.name for setting in fields(kind)], "")
    for setting in fields(kind):
        if setting.name in settings:
            settings[setting.name] = _typed(
                setting.name, settings[setting.name], get_origin(setting.type) or setting.type
            )
        elif setting.default is MISSING and setting.default_factory is MISSING:
            raise ValueError(f"{path} lacks the setting {setting.name}.")
    return kind(**settings)


def _parse(text: str | bytes, name: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from None


def _check_keys(given: Iterable[str], known: Sequence[str], prefix: str) -> None:
    for key in given:
        if key not in known:
            nearest = difflib.get_close_matches(str(key), known, 1, cutoff=0)[0]
            raise ValueError(f"A recipe has no setting {prefix}{key}; the nearest is {prefix}{nearest}.")


def _typed(name: str, value: Any, kind: Any) -> Any:
    if kind is float and type(value) in (int, str):  # YAML reads 1e-4 as a string.
        try:
            return float(value)
        except ValueError:
            pass
    if type(value) is not kind:
        raise ValueError(f"The recipe's {name} must be of type {kind.__name__}, not {value!r}.")
    return value
