"""Turns files and standard input into text."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import cast

_MAX_BYTES = 50_000_000
_FIRST_BYTES = 8192


class TextStream:
    """Decodes UTF-8, or UTF-16 with a byte-order mark, as it arrives. Line endings are left as they are."""

    def __init__(self, file: io.BufferedIOBase, name: str) -> None:
        self._file, self._name, self._bytes_read = file, name, 0
        first = file.read1(_FIRST_BYTES)
        first += file.read(1) if first in (b"\xff", b"\xfe") else b""
        utf16 = first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self._decoder = codecs.getincrementaldecoder("utf-16" if utf16 else "utf-8-sig")()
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
        self._bytes_read += len(content)
        try:
            if "\0" not in (text := self._decoder.decode(content, final=not content)):
                return text
        except UnicodeDecodeError as error:
            if b"\0" not in content:
                place = self._bytes_read - len(error.object) + error.start
                raise ValueError(f"{self._name} is not UTF-8 text (byte {place}); save it as UTF-8.") from None
        raise ValueError(f"{self._name} is not a text file; save a document as plain text, or a workbook as CSV.")


@contextmanager
def open_stream(path: Path | None) -> Iterator[TextStream]:
    """A file of any size, or standard input. A file is checked to its end first, so that a bad one gives no results."""
    if path is None or str(path) == "-":
        if sys.stdin is None:
            raise ValueError("Standard input is closed; give a file.")
        yield TextStream(cast(io.BufferedIOBase, sys.stdin.buffer), "Standard input")
        return
    with _open(path) as file:
        if path.is_file():
            rehearsal = TextStream(file, str(path))
            while rehearsal.read(2**20):
                pass
            file.seek(0)
        yield TextStream(file, str(path))


def read_text(path: Path) -> str:
    with _open(path) as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise ValueError(f"{path} is past the limit of {_MAX_BYTES // 10**6} MB.")
    return "".join(iter(partial(TextStream(io.BytesIO(content), str(path)).read, _MAX_BYTES), ""))


def _open(path: Path) -> io.BufferedReader:
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder, not a file.")
    return path.open("rb")
