"""Turns files and standard input into text."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import cast

MAX_BYTES = 50_000_000
_FIRST_BYTES = 8192


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.start + 1].decode("cp1252"), error.start + 1


codecs.register_error("hf_l2i.cp1252", _as_windows)


class TextStream:
    """Decodes UTF-8, Windows-1252, or UTF-16 with a byte-order mark, as it arrives. Line endings are left alone."""

    def __init__(self, file: io.BufferedIOBase, name: str) -> None:
        self._file, self._name = file, name
        first = file.read1(_FIRST_BYTES)
        first += file.read(1) if first in (b"\xff", b"\xfe") else b""
        utf16 = first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self._decoder = codecs.getincrementaldecoder("utf-16" if utf16 else "utf-8-sig")(
            "strict" if utf16 else "hf_l2i.cp1252"
        )
        if first.startswith(b"%PDF-"):
            raise ValueError(f"{name} is a PDF, not a text file; save it as plain text.")
        # Decoded now, so that a binary file is refused before any slow work.
        self._unread, self._ended = self._decode(first), not first

    def read(self, size: int, /) -> str:
        """Whatever has arrived, up to about `size` characters; empty only at the end."""
        text, self._unread = self._unread, ""
        while not text and not self._ended:
            content = self._file.read1(size)
            text, self._ended = self._decode(content), not content
        return text

    def _decode(self, content: bytes) -> str:
        try:
            if "\0" not in (text := self._decoder.decode(content, final=not content)):
                return text
        except UnicodeDecodeError:
            if b"\0" not in content:
                raise ValueError(f"{self._name} is in an unknown encoding; save it as UTF-8.") from None
        raise ValueError(f"{self._name} is not a text file, as it has NUL bytes; save it as UTF-8 text.")


@contextmanager
def open_stream(path: Path | None) -> Iterator[TextStream]:
    """A file of any size, or standard input. A file is checked to its end first, so that a bad one gives no results."""
    if path is None or str(path) == "-":
        yield TextStream(_stdin(), "Standard input")
        return
    with _open(path) as file:
        if path.is_file():
            rehearsal = TextStream(file, str(path))
            while rehearsal.read(2**20):
                pass
            file.seek(0)
        yield TextStream(file, str(path))


def read_bytes(path: Path) -> bytes:
    """A file, or standard input for "-"."""
    with nullcontext(_stdin()) if str(path) == "-" else _open(path) as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"{name_of(path)} is past the limit of {MAX_BYTES // 10**6} MB.")
    return content


def decode(content: bytes, name: str) -> str:
    return "".join(iter(partial(TextStream(io.BytesIO(content), name).read, MAX_BYTES), ""))


def read_text(path: Path) -> str:
    return decode(read_bytes(path), name_of(path))


def name_of(path: Path) -> str:
    return "Standard input" if str(path) == "-" else str(path)


def _stdin() -> io.BufferedIOBase:
    if sys.stdin is None:
        raise ValueError("Standard input is closed; give a file.")
    return cast(io.BufferedIOBase, sys.stdin.buffer)


def _open(path: Path) -> io.BufferedReader:
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder, not a file.")
    return path.open("rb")
