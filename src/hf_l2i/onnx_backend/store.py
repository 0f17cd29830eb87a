"""Where converted graphs are kept: beside a checkpoint, or in the cache. Only a whole conversion is ever used."""

import errno
import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import cached_assets_path
from transformers.utils import cached_file

from hf_l2i.files import replacing

from .pruning import prune

SUBFOLDER = "onnx"
# It names the model that the graphs came from, and has their checksums.
STAMP = "conversion.json"

Load = Callable[[], tuple[Any, Any]]

logger = logging.getLogger(__name__)


def cached(source: str, origin: Path, load: Load) -> Path:
    """The folder of a model's graphs.

    `source` is its fingerprint, and `origin` the folder of its weights. `load` is called only if it must be converted.
    """
    try:
        folder = cached_assets_path("hf_l2i", SUBFOLDER, "graphs") / f"{source[:32]}-packed"
        # A cache that cannot be written to can still be read.
        with suppress(OSError):
            prune(folder, origin)
        if not holds(folder, source):
            with FileLock(folder.with_suffix(".lock")):
                if not holds(folder, source):
                    for abandoned in folder.parent.glob(f".{folder.name}.*"):
                        shutil.rmtree(abandoned, ignore_errors=True)
                    write(folder, source, *load(), packed=True)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EROFS, errno.ENOSPC):
            raise
        raise OSError(
            f"The converted model cannot be cached ({error}); set HF_ASSETS_CACHE to another folder."
        ) from error
    return folder


def exported(name: str | Path, source: str) -> Path | None:
    """The graphs that came with a checkpoint, in a folder or on the Hub, unless its weights have changed since."""
    try:
        stamp = Path(cached_file(name, STAMP, subfolder=SUBFOLDER) or "")
        for file in files(stamp.parent):
            cached_file(name, file, subfolder=SUBFOLDER)
    except OSError:
        return None
    if holds(stamp.parent, source):
        return stamp.parent
    logger.warning("Warning: the ONNX graphs in %s are damaged or do not match its model, and are not used.", name)
    return None


def write(folder: Path, source: str, model: Any, preprocessor: Any, packed: bool = False) -> None:
    # The exporter is slow to import.
    from .conversion import write_graphs

    logger.info("Converting the model to ONNX, which is done once and takes up to a minute.")
    with replacing(folder) as draft:
        draft.mkdir()
        write_graphs(model, preprocessor, draft, packed)
        sums = {path.name: _checksum(path) for path in sorted(draft.iterdir())}
        (draft / STAMP).write_text(json.dumps({"source": source, "files": sums}, indent=2) + "\n")


def holds(folder: Path, source: str) -> bool:
    stamped, sums = _stamp(folder)
    return stamped == source and all((folder / f).is_file() and _checksum(folder / f) == sums[f] for f in sums)


def files(folder: Path) -> list[str]:
    """The names of what a conversion wrote there."""
    stamped, sums = _stamp(folder)
    return [*sums, STAMP] if stamped else []


def _stamp(folder: Path) -> tuple[str | None, dict[str, str]]:
    try:
        stamp = json.loads((folder / STAMP).read_bytes())
        return stamp["source"], dict(stamp["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return None, {}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
