"""Reads a user's glossary, which adds to the built-in one."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..language.glossary import Glossary, built_in_glossary

GlossaryLike = str | os.PathLike[str] | Mapping[str, Any] | Glossary


def read_glossary(given: GlossaryLike) -> Glossary:
    """`given` is a YAML file's path, or a dict of the same form."""
    if isinstance(given, Glossary):
        return given
    if isinstance(given, Mapping):
        return built_in_glossary().extended(given)
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"The glossary must be a path or a dict, not {type(given).__name__}.")
    # Imported here, so that the calculator starts without it.
    import yaml

    try:
        return built_in_glossary().extended(yaml.safe_load(Path(given).read_bytes()) or {})
    except yaml.YAMLError as error:
        place = f" at line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise ValueError(f"{given} is not valid YAML{place}. A formula must be in quotes.") from None
    except ValueError as error:
        raise ValueError(f"{given}: {error}") from None
