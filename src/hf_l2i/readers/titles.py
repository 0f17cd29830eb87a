"""Names a table by the text above it."""

import re
from collections.abc import Container, Iterable
from textwrap import shorten

from hf_l2i.hybrid_qa.document.cells import Grid, filled_texts, has_amounts
from hf_l2i.hybrid_qa.document.quantities import stated_scale

from .lines import CONTINUED, Kind, Line, kind_of

_LONGEST_TITLE = 120
_ASIDE = re.compile(r" ?\([^()]*\)")
_SENTENCE_START = re.compile(r"(?<=[a-z\d)%][.!?]) (?=[A-Z])")
_OPENING = re.compile(
    r"^(?:the )?(?:following tables?|tables? below) (?:sets? forth|\w+s|present|show|summari[sz]e|provide) (?:the )?",
    re.IGNORECASE,
)
_CLOSING = re.compile(r",? (?:(?:is|are|was|were) )?(?:as follows|(?:consist|compris)\w* (?:of )?the following)\b.*")
_STATEMENT = re.compile(r"\b(?:statements? of|balance sheets?|(?:income|flows?) statements?)\b", re.IGNORECASE)


def title_of(grid: Grid, above: Iterable[Line], running_heads: Container[str] = ()) -> str:
    """The heading just above a table or its introduction, or else that introduction. `above` has the nearest first."""
    if (own := own_title(grid)) and _STATEMENT.search(own):
        return own
    headings: list[str] = []
    introduction = ""
    for line in above:
        kind = kind_of(line)
        if kind is Kind.HEADING and line.text.casefold() not in running_heads:
            headings.append(_without_asides(line.text))
            if introduction:
                break
        elif kind is Kind.PROSE or (kind is Kind.PAGE_END and headings):
            if headings or introduction:
                break
            introduction = line.text
    if headings:
        # A statement's name may stand above a subheading such as "ASSETS", or a company's name without its "Inc.".
        return next(filter(_STATEMENT.search, headings[:3]), headings[0])
    if own and not introduction.endswith(":"):
        return own
    sentence = _without_asides(_SENTENCE_START.split(introduction[-2000:])[-1])
    sentence = _CLOSING.sub("", _OPENING.sub("", sentence)) or sentence
    return shorten(sentence[:1].upper() + sentence[1:], _LONGEST_TITLE, placeholder="…")


def own_title(grid: Grid) -> str:
    """A heading in the table's first rows, above its header."""
    for row in grid:
        texts = filled_texts(row)
        if not texts:
            continue
        text = texts[0]
        is_alone = len(set(texts)) == 1
        if has_amounts(row) or not (is_alone or _STATEMENT.search(text)):
            break
        if kind_of(Line(text, True)) is Kind.HEADING and (row[0].text or _STATEMENT.search(text)):
            return _without_asides(text)
    return ""


def _without_asides(text: str) -> str:
    """Without its unit, "(Unaudited)" and "(continued)"."""

    def kept(aside: re.Match[str]) -> str:
        return "" if stated_scale(aside[0]) or re.fullmatch(r"\W*(?:(?i:unaudited)|\d)\W*", aside[0]) else aside[0]

    return CONTINUED.sub("", _ASIDE.sub(kept, text)).strip(" :.-–—") or text
