"""Copies a model's code beside its weights."""

import re
from os import PathLike
from pathlib import Path

_IMPORT = re.compile(r"^(\s*from )(\.|\.\.portable\.)(\w+)(?= import)", re.MULTILINE)


def copy_code(entry: Path, folder: str | PathLike[str]) -> None:
    """Write a module and all that it imports from the package as siblings, the only kind that transformers follows."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    waiting, copied = [entry], set()
    while waiting:
        if (path := waiting.pop()) in copied:
            continue
        copied.add(path)
        source = path.read_text(encoding="utf-8")
        for _, package, module in _IMPORT.findall(source):
            waiting.append((path.parent if package == "." else path.parent.parent / "portable") / f"{module}.py")
        (Path(folder) / path.name).write_text(_IMPORT.sub(r"\1.\3", source), encoding="utf-8")
