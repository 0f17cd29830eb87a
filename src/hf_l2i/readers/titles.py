"""Names a table by the text above it."""

import re

from hf_l2i.hybrid_qa.document.cells import Grid, filled_texts, has_amounts
from hf_l2i.hybrid_qa.document.quantities import stated_scale

from .lines import INTRODUCES, LONGEST_LINE, STATEMENT, Kind, Line, kind_of, without_continued
from .unit_lines import may_state_unit, unit_in

_LONGEST_TITLE, _LONGEST_INTRODUCTION = 120, 1500
_ASIDE = re.compile(r" ?\([^()]*\)")
_COMPANY_FIRST = re.compile(r".* and (?:its )?subsidiaries,? (?=\w)", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?<=[a-z\d)%][.!?]) (?=[A-Z])")
_OPENING = re.compile(
    r"^(?:\(\w\w?\) ?)?(?:the )?(?:(?:following(?: tables?)?|tables? below) "
    r"(?:sets? forth|is|are|(?:re)?presents?|shows?|summari[sz]es?|provides?|reflects?|details?|lists?),? (?:the )?)?",
    re.IGNORECASE,
)
_CLOSING = re.compile(r",? (?:(?:is|are|was|were) )?(?:as follows|(?:consist|compris)\w* (?:of )?the following)\b.*")


def title_of(rows: Grid, above: list[tuple[Line, Kind]], inherited: str = "") -> str:
    """The heading over a table or over its introduction, or else that introduction. `above` has the nearest first.

    `inherited` is the title of the table before it, if nothing parts the two.
    """
    own = _own_title(rows)
    if STATEMENT.search(own):
        return own
    headings: list[str] = []
    paragraph = ""
    for line, kind in above:
        if kind is Kind.HEADING:
            headings.append(plain_heading(line.text))
            if paragraph:
                break
        elif kind is Kind.PROSE or (kind is Kind.FOOTNOTE and line.text.endswith(":")):
            if headings or paragraph:
                break
            paragraph = line.text[-_LONGEST_INTRODUCTION:]
        elif headings and kind is Kind.PAGE_END:
            break
    if headings:
        # A statement's name may stand above a subheading such as "ASSETS", or a company's name without its "Inc.".
        return next(filter(STATEMENT.search, headings[:3]), headings[0])
    sentences = _SENTENCE_START.split(paragraph)[::-1]
    introduction = next(filter(INTRODUCES.search, sentences), "")
    return _shortened(introduction) or inherited or own or (_shortened(paragraph) if len(sentences) == 1 else "")


def plain_heading(text: str) -> str:
    """Without the company's name, the unit, "(Unaudited)" and "(continued)"."""

    def kept(aside: re.Match[str]) -> str:
        return "" if re.fullmatch(r"\W*(?:(?i:unaudited)|\d)\W*", aside[0]) or stated_scale(aside[0]) else aside[0]

    if company := _COMPANY_FIRST.match(text):
        text = text[company.end()].upper() + text[company.end() + 1 :]
    return without_continued(_ASIDE.sub(kept, text)).strip(" :.-–—") or text


def _own_title(rows: Grid) -> str:
    """A heading in the table's first rows, above its header."""
    for row in rows:
        if not (texts := filled_texts(row)):
            continue
        text = texts[0]
        if has_amounts(row) or text.endswith(":") or len(text) > LONGEST_LINE:
            break
        is_alone = len(set(texts)) == 1
        is_title = bool(STATEMENT.search(text)) if not (is_alone and row[0].text) else True
        if is_title and kind_of(Line(text, True)) is Kind.HEADING:
            return plain_heading(text)
        if not is_alone:
            break
    return ""


def _shortened(sentence: str) -> str:
    text = _CLOSING.sub("", _OPENING.sub("", plain_heading(sentence))) if sentence else ""
    if len(text) > _LONGEST_TITLE:
        text = text[:_LONGEST_TITLE].rpartition(" ")[0].rstrip(",;") + "…"
    # A title may state a table's unit, which "millions of customers" would be taken for.
    return "" if may_state_unit(text) and stated_scale(text) and not unit_in(text) else text[:1].upper() + text[1:]
