"""Cuts a program's text into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..document.addresses import ADDRESS
from .programs import ProgramError
from .vocabulary import CURRENCIES

_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]{{1,3}}(?:,[0-9]{{3}})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)
    |(?P<place>(?:t[0-9]+)?r[0-9]+c[0-9]+(?::[0-9]+)?\b|p[0-9]+(?::[0-9]+)?\b)
    |(?P<word>per\s+cent\b|[^\W\d]+)
    |(?P<currency>[{CURRENCIES}])
    |(?P<sign>[-+*/=!<>]=|<>|\*\*|[-+*/=(),;%^<>≠≤≥])""",
    re.VERBOSE | re.IGNORECASE,
)
_SPACE = re.compile(r"\s*")
# Word processors and chat windows put these in place of the plain signs.
_TYPOGRAPHY = str.maketrans("−–×÷", "--*/")
_CLOSING_MARKS = {"[": "]", '"': '"', "“": "”", "'": "'"}


class Token(NamedTuple):
    """`kind` is "number", "place", "word", "currency", "sign", "reference", "quotation" or "end"."""

    kind: str
    text: str
    offset: int


def scan(text: str) -> Iterator[Token]:
    """Words come in lower case, "per cent" as one, and references and quotations without marks and backslashes."""
    plain, position = text.translate(_TYPOGRAPHY), 0
    while (position := _skip_space(text, position)) < len(text):
        if match := ADDRESS.match(text, position):
            yield Token("reference", match[0], position)
            end = match.end()
        elif text[position] in _CLOSING_MARKS:
            content, end = _enclosed(text, position)
            yield Token("reference" if text[position] == "[" else "quotation", content, position)
        elif match := _TOKEN.match(plain, position):
            yield Token(str(match.lastgroup), "".join(match[0].lower().split()), position)
            end = match.end()
        else:
            raise ProgramError(f"{text[position]!r} has no meaning here", position)
        position = end
    yield Token("end", "", len(text))


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _enclosed(text: str, start: int) -> tuple[str, int]:
    """The text up to the closing mark, and the place after it. A label may hold brackets in pairs, as in "Cost [1]"."""
    opening, closing = text[start], _CLOSING_MARKS[text[start]]
    content: list[str] = []
    depth, position = 1, start + 1
    while position < len(text):
        character = text[position]
        if character == "\\" and position + 1 < len(text):
            position += 1
            character = "\n" if text[position] == "n" else text[position]
        elif character == closing and (depth := depth - 1) == 0:
            return "".join(content), position + 1
        elif character == opening:
            depth += 1
        content.append(character)
        position += 1
    raise ProgramError(f"this {opening} is never closed with {closing}", start)
