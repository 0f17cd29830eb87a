"""The lines of text between a document's tables, and what each of them is. Any format can give them."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hf_l2i.hybrid_qa.document.quantities import MONTH, stated_scale

LONGEST_LINE = 200
CONTINUED = re.compile(
    r"[-–—,]? ?[(\[]?\b(?:continued|cont['’]?d|concluded|cont\.)(?: (?:on|from|overleaf)\b.*)?\W*$", re.I
)

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:[a-z]{1,2} ?[-–] ?)?\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–—\]). ]*"
    r"|(?:.{0,100}\b(?:page|seite)|p\.) ?(?:[a-z]-)?\d{1,4}\b[^:]{0,80}|.{0,100}[|•·] ?\d{1,3}|\d{1,3} ?[|•·].{0,100}"
    r"|\d{1,3} .{0,60}\b(?:report|form \d\d?-?[a-z])\b.{0,30}|.{0,80}\b(?:report|form \d\d?-?[a-z])\b.{0,30} \d{1,3}",
    re.IGNORECASE,
)
_FURNITURE = re.compile(
    r"(?:(?:back|return) to )?(?:the )?(?:table of )?(?:contents|index(?: to .{0,50})?)"
    r"|\(?(?:see|refer to|the) (?:the )?(?:accompanying )?(?:\w+ ){0,2}notes\b.*|\W*",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r"(?!.*\b(?:statements?|sheets?|of the|attributable|investments? in)\b)(?:.*[ ,]"
    r"(?:inc|incorporated|corp|corporation|company|co|ltd|limited|llc|l\.?l?\.?p|plc|n\.v|s\.a|ag|se|gmbh)\.?"
    r"|.* (?:and|&) (?:its )?(?:consolidated )?(?:subsidiar(?:y|ies)(?: companies)?|affiliates))",
    re.IGNORECASE,
)
_DATE_WORDS = (
    r"for|the|each|of|in|as|at|and|to|through|fiscal|financial|years?|quarters?|months?|weeks?|periods?|ended|ending"
    rf"|one|two|three|six|nine|twelve|unaudited|audited|{MONTH}|\d+(?:st|nd|rd|th)?"
)
_DATES = re.compile(rf"(?:(?:{_DATE_WORDS})\b\W*)+", re.IGNORECASE)
_UNIT_START = re.compile(r"\W*(?:all |in |amounts|dollars|figures|expressed|stated|thousands|millions|US ?\$)|\W", re.I)
_SENTENCE_END = re.compile(r"""[.:;]["'”’)]*$""")
_INTRODUCES = re.compile(r"\b(?:following|follows?|below|were|was|are|is|consist\w*|compris\w*|includ\w+)\b", re.I)
_LONGEST_HEADING, _LONGEST_PLAIN_HEADING = 160, 80


class Line(NamedTuple):
    """A paragraph or a heading. One without text is the end of a printed page."""

    text: str
    is_emphasised: bool = False


PAGE_END = Line("")


class Kind(Enum):
    PAGE_END = auto()
    PAGE_NUMBER = auto()
    FURNITURE = auto()  # What any page may carry: a link to the contents, "See accompanying notes".
    COMPANY = auto()
    DETAIL = auto()  # What stands under a title: a unit, dates, "(Unaudited)".
    HEADING = auto()
    PROSE = auto()


@lru_cache(maxsize=4096)
def _kind_of_short(line: Line) -> Kind:
    text = line.text
    if _PAGE_NUMBER.fullmatch(text) and not (len(text) > _LONGEST_PLAIN_HEADING and _SENTENCE_END.search(text)):
        return Kind.PAGE_NUMBER
    if _FURNITURE.fullmatch(text):
        return Kind.FURNITURE
    if _DATES.fullmatch(text) or (text[0] in "([" and text[-1] in ")]") or not CONTINUED.sub("", text):
        return Kind.DETAIL
    if _UNIT_START.match(text) and stated_scale(text) and not _SENTENCE_END.search(text.rstrip(".")):
        return Kind.DETAIL
    if len(text) <= _LONGEST_PLAIN_HEADING and _COMPANY.fullmatch(text):
        return Kind.COMPANY
    return Kind.HEADING if _is_heading(line) else Kind.PROSE


def kind_of(line: Line) -> Kind:
    if not line.text:
        return Kind.PAGE_END
    return _kind_of_short(line) if len(line.text) <= LONGEST_LINE else Kind.PROSE


def _is_heading(line: Line) -> bool:
    text = line.text
    if len(text) > _LONGEST_HEADING or text[0].islower() or text[0] in "•◦▪●*†(":
        return False
    if _SENTENCE_END.search(text):
        return (line.is_emphasised or text.isupper()) and not _INTRODUCES.search(text)
    return line.is_emphasised or len(text) <= _LONGEST_PLAIN_HEADING or text.isupper() or text.istitle()
