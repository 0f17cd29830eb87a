"""Reads a recipe from YAML: a bundled one or a file, what it extends, and the user's overrides."""

from collections.abc import Iterable
from dataclasses import MISSING, asdict, fields
from pathlib import Path
from typing import Any, get_origin

import yaml

from .recipe import FORMAT_VERSION, CounterfactualRecipe, QARecipe, check_keys, typed

AnyRecipe = QARecipe | CounterfactualRecipe

_BUNDLED = {path.stem: path for path in sorted(Path(__file__).with_name("recipes").glob("*.yaml"))}
_KINDS: dict[str, type[AnyRecipe]] = {kind.pipeline: kind for kind in (QARecipe, CounterfactualRecipe)}
# Laid over one another key by key. Any other setting is replaced whole.
_MERGED = ("model", "processor", "encoder_options")


def descriptions() -> dict[str, str]:
    """Of each bundled recipe."""
    return {name: _read(name)["description"] for name in _BUNDLED}


def load_recipe(name_or_path: str | Path, overrides: Iterable[str] = ()) -> AnyRecipe:
    """An override is "KEY=VALUE", with dots for nested keys."""
    settings = _read(name_or_path)
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise ValueError(f"--set needs KEY=VALUE, not {override!r}.")
        *sections, name = key.split(".")
        place = settings
        for section in sections:
            if not isinstance(place := place.setdefault(section, {}), dict):
                raise ValueError(f"The recipe's {section} has no nested settings.")
        place[name] = _parse(value, f"The value of {key}")
    recipe = _checked(settings, str(name_or_path))
    if recipe.first_stage:
        first_stage(recipe)
    return recipe


def first_stage(recipe: AnyRecipe) -> AnyRecipe:
    """The recipe's own settings, but for those under `first_stage`."""
    names = [setting.name for setting in fields(recipe) if setting.name not in ("pipeline", "first_stage")]
    check_keys(recipe.first_stage, names, "first_stage.")
    return _checked(_laid_over(asdict(recipe) | {"first_stage": {}}, recipe.first_stage), "The first stage")


def _read(name_or_path: str | Path) -> dict[str, Any]:
    path = _BUNDLED.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise FileNotFoundError(f"{name_or_path} is neither a file nor a bundled recipe ({', '.join(_BUNDLED)}).")
    settings = _parse(path.read_bytes(), str(path))
    if not isinstance(settings, dict):
        raise ValueError(f"{path} is not a recipe: it should map settings to values.")
    if (base := settings.pop("extends", None)) is None:
        return settings
    if str(base) not in _BUNDLED:
        raise ValueError(f"{path} extends {base}, which is not a bundled recipe ({', '.join(_BUNDLED)}).")
    return _laid_over(_read(base), settings)


def _laid_over(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = {name: base.get(name, {}) | own[name] for name in _MERGED if isinstance(own.get(name), dict)}
    return base | own | merged


def _checked(settings: dict[str, Any], name: str) -> AnyRecipe:
    version = settings.get("format_version", FORMAT_VERSION)
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ValueError(f"{name} has format version {version}, which is newer than this hf_l2i reads; upgrade it.")
    if (kind := _KINDS.get(str(settings.get("pipeline", QARecipe.pipeline)))) is None:
        raise ValueError(f"The recipe's pipeline must be {' or '.join(_KINDS)}.")
    check_keys(settings, [setting.name for setting in fields(kind)], "")
    for setting in fields(kind):
        if setting.name in settings:
            wanted = get_origin(setting.type) or setting.type
            settings[setting.name] = typed(setting.name, settings[setting.name], wanted)
        elif setting.default is MISSING and setting.default_factory is MISSING:
            raise ValueError(f"{name} lacks the setting {setting.name}.")
    return kind(**settings)


def _parse(text: str | bytes, name: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from None
