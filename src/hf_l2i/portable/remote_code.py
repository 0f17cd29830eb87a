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
        if (copy := Path(folder, path.name)) in sources:
            continue
        # A full disk leaves an empty file.
        found = copy.read_text(encoding="utf-8", errors="replace") if copy.exists() else ""
        if found and not found.startswith(_HEADER):
            raise FileExistsError(f"The model's code would overwrite {copy}; save it in a folder of its own.")
        sources[copy] = path.read_text(encoding="utf-8").removeprefix(_HEADER)
        for _, dots, packages, module in _IMPORT.findall(sources[copy]):
            waiting.append(path.parents[len(dots) - 1].joinpath(*packages.split("."), f"{module}.py"))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for copy, source in sources.items():
        copy.write_text(_HEADER + _IMPORT.sub(r"\1.\4", source), encoding="utf-8")
