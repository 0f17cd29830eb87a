"""Turns files and standard input into text."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import cast

from hf_l2i.dataset_scripts.text_encodings import Decoder

MAX_BYTES = 50_000_000
_FIRST_BYTES = 8192


class TextStream:
    """Decodes text as it arrives. Line endings are left alone."""

    def __init__(self, file: io.BufferedIOBase, name: str) -> None:
        self._file, self._name = file, name
        self._decoder = Decoder(b"", name)
        self._only_ascii, self._ended = True, False
        first = self._read_block(_FIRST_BYTES)
        _refuse_pdf(first, name)
        # Decoded now, so that a binary file is refused before any slow work.
        self._unread = self._decode(first)

    def read(self, size: int, /) -> str:
        """Whatever has arrived, up to about `size` characters; empty only at the end."""
        text, self._unread = self._unread, ""
        while not text and not self._ended:
            text = self._decode(self._read_block(size))
        return text

    def _read_block(self, size: int) -> bytes:
        block = self._file.read1(size)
        # A last byte that is not ASCII may be part of a character.
        return block if block[-1:].isascii() else block + self._file.readline(MAX_BYTES)

    def _decode(self, block: bytes) -> str:
        # ASCII says nothing about the encoding, so the first block with other bytes decides it.
        if self._only_ascii and not block.isascii():
            # A block of UTF-16 can end inside any character, but its mark is enough.
            sample = block[:2] if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else block
            self._decoder, self._only_ascii = Decoder(sample, self._name), False
        self._ended = not block
        return self._decoder.decode(block, final=self._ended)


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
    _refuse_pdf(content, name)
    return Decoder(content, name).decode(content, final=True)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), name_of(path))


def name_of(path: Path) -> str:
    return "Standard input" if str(path) == "-" else str(path)


def _refuse_pdf(start: bytes, name: str) -> None:
    if start.startswith(b"%PDF-"):
        raise ValueError(f"{name} is a PDF, not a text file; save it as plain text.")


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
