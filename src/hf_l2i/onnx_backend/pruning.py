"""Clears the cache of graphs whose weights have been deleted or replaced."""

import json
import shutil
from pathlib import Path

from filelock import FileLock

from hf_l2i.files import write_text


def prune(entry: Path, origin: Path) -> None:
    """Note that the weights in the folder `origin` have the cache's `entry`, and delete those that no weights have."""
    index = entry.parent.with_name("origins.json")
    with FileLock(index.with_suffix(".lock")):
        noted = _read(index)
        entries = {folder: name for folder, name in noted.items() if any(Path(folder).glob("*.safetensors"))}
        entries[str(origin.absolute())] = entry.name
        if entries != noted:
            write_text(index, json.dumps(entries, indent=2) + "\n")
        for path in entry.parent.iterdir():
            # An entry's lock and its drafts have its name between dots.
            if not set(path.name.split(".")) & set(entries.values()):
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink(missing_ok=True)


def _read(index: Path) -> dict[str, str]:
    try:
        return dict(json.loads(index.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
