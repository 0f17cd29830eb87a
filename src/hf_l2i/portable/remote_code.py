"""Copies a model's code beside its weights."""

import re
from os import PathLike
from pathlib import Path

_HEADER = "# Part of hf_l2i (Apache-2.0), saved with a checkpoint.\n"
_IMPORT = re.compile(r"^(\s*from )(\.+)((?:\w+\.)*)(\w+)(?= import)", re.MULTILINE)


def copy_code(entry: Path, folder: str | PathLike[str]) -> None:
    """Write a module and all that it imports from the package as siblings, the only kind that transformers follows."""
    waiting, sources = [entry], {}
    while waiting:
        path = waiting.pop()
        if (copy := Path(folder, f"{_flat_name(path, entry)}.py")) in sources:
            continue
        # A full disk leaves an empty file.
        found = copy.read_text(encoding="utf-8", errors="replace") if copy.exists() else ""
        if found and not found.startswith(_HEADER):
            raise FileExistsError(f"The model's code would overwrite {copy}; save it in a folder of its own.")
        sources[copy], imported = _flattened(path, entry)
        waiting += imported
    Path(folder).mkdir(parents=True, exist_ok=True)
    for copy, source in sources.items():
        copy.write_text(_HEADER + source, encoding="utf-8")


def _flattened(path: Path, entry: Path) -> tuple[str, list[Path]]:
    """A module's text with its imports rewritten, and the modules that it imports."""
    imported = []

    def sibling(match: re.Match[str]) -> str:
        start, dots, packages, module = match.groups()
        imported.append(path.parents[len(dots) - 1].joinpath(*packages.split("."), f"{module}.py"))
        return f"{start}.{_flat_name(imported[-1], entry)}"

    return _IMPORT.sub(sibling, path.read_text(encoding="utf-8").removeprefix(_HEADER)), imported


def _flat_name(path: Path, entry: Path) -> str:
    """A module two folders down takes its folder's name, since each parser has its own `grammar` and `features`."""
    return f"{path.parent.name}_{path.stem}" if entry.parent in path.parents[2:] else path.stem
