"""Outputs appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def check_output(output: Path, *inputs: Path) -> None:
    """Refuse, before any work is done, an output file that cannot be written or that is one of the inputs."""
    if output.is_dir():
        raise IsADirectoryError(f"{output} is a folder; give the name of a file.")
    if not output.parent.is_dir():
        raise FileNotFoundError(f"The folder {output.parent} does not exist.")
    if output.exists() and any(source.exists() and output.samefile(source) for source in inputs):
        raise ValueError(f"{output} is also the input, and would be overwritten.")


def write_text(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():  # A pipe or a device is written to, not replaced.
        path.write_text(text, encoding="utf-8")
        return
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to make a file or a folder at, which takes the place of `path` only if the block succeeds."""
    path = path.resolve()
    staging = Path(tempfile.mkdtemp(prefix=f".{path.name}.", dir=path.parent))
    draft, old = staging / "new", staging / "old"
    try:
        yield draft
        if path.is_dir():
            path.rename(old)
        draft.replace(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(staging, ignore_errors=True)
