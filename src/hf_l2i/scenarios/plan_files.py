"""Reads a plan from a YAML file."""

from pathlib import Path
from typing import Any

import yaml

from hf_l2i.readers.decoding import read_text

from .plans import KEYS, Plan, read_plan

_QUOTE = "a program that starts with [ or holds a colon must be in quotes"


def plan_from(path: str | Path | None, **given: Any) -> Plan:
    """The file's plan, if there is a file. Whatever is `given` takes its key's place."""
    saved = _load(Path(path)) if path else {}
    return read_plan(saved | {key: value for key, value in given.items() if value is not None})


def _load(path: Path) -> dict[str, Any]:
    """Every value stays text, so that a case may be named 2025 or No."""
    try:
        root = yaml.compose(read_text(path), yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise ValueError(f"{_place(path, mark)} is not valid YAML; {_QUOTE}.") from None
    if not isinstance(root, yaml.MappingNode):
        raise ValueError(f"{path} must have keys, such as outputs and cases.")
    plan: dict[str, Any] = {}
    for key, node in _entries(root, path).items():
        if key not in KEYS:
            raise ValueError(f'{path} has the unknown key "{key}"; a plan takes {", ".join(KEYS)}.')
        if isinstance(node, yaml.MappingNode) and key in ("outputs", "cases"):
            read = _texts if key == "cases" else _text
            plan[key] = {name: read(value, path) for name, value in _entries(node, path).items()}
        else:
            plan[key] = _texts(node, path)
    return plan | {"rank": True} if plan.get("rank") in ("true", "True", "yes") else plan


def _entries(node: yaml.MappingNode, path: Path) -> dict[str, yaml.Node]:
    """YAML itself would silently keep the last of two cases with one name."""
    entries = {}
    for key, value in node.value:
        if (name := _text(key, path)) in entries:
            raise ValueError(f'{_place(path, key.start_mark)} gives "{name}" a second time.')
        entries[name] = value
    return entries


def _texts(node: yaml.Node, path: Path) -> str | list[str]:
    # YAML reads [Revenue, 2024] without quotes as a list of two words.
    if isinstance(node, yaml.SequenceNode) and not (node.flow_style and any(_is_bare(item) for item in node.value)):
        return [_text(item, path) for item in node.value]
    return _text(node, path)


def _is_bare(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _text(node: yaml.Node, path: Path) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError(f"{_place(path, node.start_mark)} should be text; {_QUOTE}.")
    return str(node.value)


def _place(path: Path, mark: Any) -> str:
    return f"Line {mark.line + 1} of {path}" if mark else str(path)
