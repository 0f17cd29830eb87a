"""Text as the encoder reads it. It is never shown an amount or a year, so no answer can depend on their digits."""

import re
from functools import lru_cache
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase

from ...document.quantities import is_year

_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")


class Piece(NamedTuple):
    """A token, with its characters in the text."""

    id: int
    start: int
    end: int


@lru_cache(maxsize=200_000)
def pieces_of(tokenizer: PreTrainedTokenizerBase, text: str) -> tuple[Piece, ...]:
    """A cell that reads "[SEP]" is text like any other."""
    numbers = {match.start() + len(_stand_in(match[0])): match.end() for match in _NUMBER.finditer(text)}
    plain = _NUMBER.sub(lambda match: _stand_in(match[0]).ljust(len(match[0])), text)
    found = tokenizer(
        plain, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True, verbose=False
    )
    pairs = zip(found.input_ids, found.offset_mapping, strict=True)
    return tuple(Piece(token, start, numbers.get(end, end)) for token, (start, end) in pairs)


def _stand_in(number: str) -> str:
    """Small numbers stay, as those of "Q2" and "12 months" have a meaning."""
    return number if len(number) <= 2 else "2010" if is_year(number) else "500"
