"""Outputs appear whole or not at all."""

import errno
import glob
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_STAGING = ".hf_l2i-"
# How safetensors, tokenizers and torch word it, none of them in an OSError.
_DISK_FULL = (os.strerror(errno.ENOSPC), "not enough space on the disk", "file write failed", "unexpected pos")


def check_output(output: Path, *inputs: Path) -> None:
    """Refuse, before any work is done, an output file that cannot be written or that is one of the inputs."""
    if output.is_dir():
        raise IsADirectoryError(f"{output} is a folder; give the name of a file.")
    if not output.parent.is_dir():
        raise FileNotFoundError(f"The folder {output.parent} does not exist.")
    if output.exists() and any(source.exists() and output.samefile(source) for source in inputs):
        raise ValueError(f"{output} is also the input, and would be overwritten.")
    if output.exists() and not os.access(output, os.W_OK):
        raise PermissionError(f"{output} is read-only.")
    if not _is_stream(output) and not os.access(folder := output.resolve().parent, os.W_OK | os.X_OK):
        raise PermissionError(f"The folder {folder} is read-only.")


def write_text(path: Path, text: str) -> None:
    if _is_stream(path):
        path.write_text(text, encoding="utf-8")
        return
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to make a file or a folder at, which takes the place of `path` only if the block succeeds."""
    path = path.resolve()
    with staging(path) as draft:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        if path.is_dir():
            path.rename(draft.with_name("old"))
        draft.replace(path)


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, after clearing away any that a killed process left for it."""
    # It is slow to import, and most commands write nothing.
    from filelock import FileLock

    prefix = f".{path.name}{_STAGING}"
    for other in path.parent.glob(f"{glob.escape(prefix)}*"):
        # A running process holds its lock, which it takes before it writes anything.
        with suppress(OSError):
            if (other / "new").exists() or (other / "old").exists():
                with FileLock(other / "lock", timeout=0):
                    pass
                _clear(other, path)
    with _exiting_on_sigterm():
        folder = Path(tempfile.mkdtemp(prefix=prefix, dir=path.parent))
        try:
            with FileLock(folder / "lock"):
                yield folder / "new"
        finally:
            _clear(folder, path)


def is_staging(path: Path) -> bool:
    return path.name.startswith(".") and _STAGING in path.name


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, ValueError):  # It may quote the user's own text.
        return False
    return any(words in str(error) for words in _DISK_FULL) or bool(error.__cause__ and is_disk_full(error.__cause__))


def _clear(folder: Path, path: Path) -> None:
    """Remove a staging folder, first putting back what was moved aside for an output that never came."""
    if (folder / "old").exists() and not path.exists():
        (folder / "old").rename(path)
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """By default `kill` ends Python without running any `finally`."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _is_stream(path: Path) -> bool:
    """A pipe or a device is written to, not replaced."""
    return path.exists() and not path.is_file()
