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
# "labelled" is TAT-HQA's own questions, and "written" is questions generated from the tables.
FACTUAL_KINDS = ("arithmetic", "comparison", "lookup", "span", "written")
KINDS = (*FACTUAL_KINDS, *(f"imagined_{kind}" for kind in FACTUAL_KINDS if kind != "span"), "labelled")


@dataclass(frozen=True)
class Recipe:
    """docs/training.md describes each setting."""

    encoder: str
    steps: int
    mix: dict[str, float]
    description: str = ""
    encoder_options: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    batch_size: int = 12
    encoder_learning_rate: float = 5e-5
    head_learning_rate: float = 5e-4
    warmup: float = 0.04
    weight_decay: float = 0.01
    freeze_embeddings: bool = True
    narrowed_share: float = 0.0
    precision: str = "auto"
    checkpoint_steps: int = 500
    seed: int = 0
    format_version: int = _FORMAT_VERSION

    def __post_init__(self) -> None:
        for name in ("steps", "batch_size", "checkpoint_steps"):
            if getattr(self, name) < 1:
                raise ValueError(f"The recipe's {name} must be at least 1.")
        for name in ("warmup", "narrowed_share"):
            if not 0 <= getattr(self, name) <= 1:
                raise ValueError(f"The recipe's {name} must be between 0 and 1.")
        for name in ("encoder_learning_rate", "head_learning_rate", "weight_decay", "seed"):
            if not 0 <= getattr(self, name) < 2**32:
                raise ValueError(f"The recipe's {name} must be a finite number of 0 or more.")
        if self.precision not in ("auto", "fp32", "bf16"):
            raise ValueError("The recipe's precision must be auto, fp32 or bf16.")
        _check_keys(self.mix, KINDS, "mix.")
        if not all(isinstance(weight, int | float) and 0 <= weight < math.inf for weight in self.mix.values()):
            raise ValueError("The recipe's mix must give each kind a weight of 0 or more.")
        if self.model:
            from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig

            parameters = inspect.signature(L2IConfig.__init__).parameters.values()
            kinds = {p.name: p.annotation for p in parameters if p.annotation in (int, float, bool)}
            _check_keys(self.model, list(kinds), "model.")
            self.model.update({name: _typed(f"model.{name}", value, kinds[name]) for name, value in self.model.items()})


def bundled_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUNDLED.glob("*.yaml"))}


def load_recipe(name_or_path: str | Path, overrides: Iterable[str] = ()) -> Recipe:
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
    _check_keys(settings, [setting.name for setting in fields(Recipe)], "")
    for setting in fields(Recipe):
        if setting.name in settings:
            settings[setting.name] = _typed(
                setting.name, settings[setting.name], get_origin(setting.type) or setting.type
            )
        elif setting.default is MISSING and setting.default_factory is MISSING:
            raise ValueError(f"{path} lacks the setting {setting.name}.")
    return Recipe(**settings)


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
