"""Cuts a stream of text into sentences or lines, which keep their offsets. Where the chunks end changes nothing."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from .boundaries import AHEAD, BEHIND, CANDIDATE, ends_sentence

MAX_SENTENCE = 100_000
MAX_LINE = 1_000_000
# Python's csv module writes two carriage returns on Windows, unless told not to.
_LINE_END = re.compile(r"\r{0,2}\n|\r")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int


def split_sentences(chunks: Iterable[str]) -> Iterator[list[Sentence]]:
    """For each chunk, and once more at the end, the sentences that it completes."""
    held, origin, start = "", 0, 0
    for chunk in chain(chunks, [None]):
        held += chunk or ""
        sentences = []
        for end in _ends(held, start, origin, complete=chunk is None):
            if text := held[start:end].strip():
                sentences.append(Sentence(text, origin + held.index(text[0], start)))
            start = end
        yield sentences
        dropped = max(start - BEHIND, 0)
        held, origin, start = held[dropped:], origin + dropped, start - dropped


def split_lines(chunks: Iterable[str]) -> Iterator[list[Sentence]]:
    """For each chunk, and once more at the end, the lines that it completes, blank ones too."""
    held, origin, count = "", 0, 0
    for chunk in chain(chunks, [None]):
        held += chunk or ""
        lines, start = [], 0
        # The last carriage returns may yet be followed by their line feed.
        waiting = 0 if chunk is None else held.endswith("\r") + held.endswith("\r\r")
        for match in _LINE_END.finditer(held, 0, len(held) - waiting):
            lines.append(Sentence(held[start : match.start()], origin + start))
            start = match.end()
        held, origin = held[start:], origin + start
        for number, line in enumerate([*(line.text for line in lines), held.rstrip("\r")], count + 1):
            if len(line) > MAX_LINE:
                raise ValueError(f"Line {number} is past the limit of {MAX_LINE:,} characters.")
        count += len(lines)
        yield [*lines, Sentence(held, origin)] if chunk is None and held else lines


def _ends(text: str, start: int, origin: int, complete: bool) -> Iterator[int]:
    """The ends of the sentences from `start` on, as far as more text could not change them."""
    settled = len(text) if complete else len(text) - AHEAD
    for candidate in chain(CANDIDATE.finditer(text, start), [None]):
        while min(candidate.start("gap") if candidate else settled, settled) - start > MAX_SENTENCE:
            start = _forced_end(text, start, origin)
            yield start
        if candidate is None:
            break
        # Whitespace that is still growing is let go once it has passed the limit.
        if candidate.end() > settled and len(candidate["gap"]) <= MAX_SENTENCE:
            return
        if len(candidate["gap"]) > MAX_SENTENCE or ends_sentence(text, start, candidate):
            start = candidate.end()
            yield start
    if complete:
        yield len(text)


def _forced_end(text: str, start: int, origin: int) -> int:
    limit = start + MAX_SENTENCE
    end = text.rfind(" ", start + MAX_SENTENCE // 2, limit) + 1 or limit
    if not text[start:limit].isspace():
        logger.warning(
            "Warning: %d characters pass with no sentence end, so one is made at %d.", MAX_SENTENCE, origin + end
        )
    return end
