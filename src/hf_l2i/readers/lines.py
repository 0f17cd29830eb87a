"""The lines of text between a document's tables, and what each of them is. Any format can give them."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hf_l2i.hybrid_qa.document.quantities import MONTH, stated_scale

LONGEST_LINE = 200
CONTINUED = re.compile(r"\b(?:continued|cont['’]?d|concluded|cont\.)(?: (?:on|from|overleaf)\b.*)?\W*$", re.IGNORECASE)
STATEMENT = re.compile(r"\b(?:statements? of|balance sheets?|(?:income|flows?) statements?)\b", re.IGNORECASE)
INTRODUCES = re.compile(r"\b(?:following|follows|below|tables?)\b|:$", re.IGNORECASE)
PERIOD_WORD = (
    r"for|the|each|of|in|as|at|and|to|through|fiscal|financial|years?|quarters?|months?|weeks?|periods?|ended|ending"
    rf"|first|second|third|fourth|one|two|three|six|nine|twelve|unaudited|audited|{MONTH}|\d+(?:st|nd|rd|th)?"
)

_REPORT = r"\b(?:(?:annual|quarterly|interim|financial) report|form \d\d?-?[a-z])\b"
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:[a-z]{1,2} ?[-–] ?)?\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–—\]). ]*"
    r"|(?:.*\bpage|(?:.* )?p\.) ?(?:[a-z]-)?\d{1,4}(?: ?(?:of|/) ?\d+)?\W*|page \d{1,4}\b[^:]*"
    r"|.*(?:[|•·] ?|\D [-–—] )\d{1,3}"
    rf"|\d{{1,3}} ?[|•·].*|\d{{1,3}} .*{_REPORT}.*|.*{_REPORT}.* \d{{1,3}}",
    re.IGNORECASE,
)
_FURNITURE = re.compile(
    r"(?:(?:back|return) to )?(?:the )?(?:table of )?(?:contents|index)|part [ivx]+|\W*|_+"
    r"|\(?(?:see|refer to|the) (?:the )?(?:accompanying )?(?:\w+ ){0,2}notes\b.*|notes to .*(?:statements|accounts)\b.*"
    rf"|.{{0,50}}{_REPORT}.{{0,25}}(?<![.:])|(?:©|copyright\b).*",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r"(?!.*\b(?:statements?|sheets?|of the|attributable|investments? in|parent)\b)(?:.*[ ,]"
    r"(?:inc|incorporated|corp|corporation|company|co|ltd|limited|llc|l\.?l?\.?p|plc|n\.v|s\.a|ag|se|gmbh)\.?"
    r"|(?:.* )?(?:and|&) (?:its )?(?:consolidated )?(?:subsidiar(?:y|ies)(?: companies)?|affiliates))",
    re.IGNORECASE,
)
_DATES = re.compile(rf"(?:(?:{PERIOD_WORD})\b\W*)+", re.IGNORECASE)
_UNIT_START = re.compile(
    r"\W|(?:all|in|amounts|dollars|figures|expressed|stated|shares|thousands|millions|billions|US|USD|EUR|GBP)\b",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"\(\w{1,2}\)|\[\w{1,2}]|[*†‡]|\d [A-Z]\w* [a-z]|(?i:note|source|n/?m) ?[:=-]")
_SENTENCE_END = re.compile(r"""[.:;]["'”’)]*$""")
_VERB = re.compile(r"\b(?:following|follows?|below|were|was|are|is|consist\w*|compris\w*|includ\w+)\b", re.IGNORECASE)
_LONGEST_HEADING, _LONGEST_PLAIN_HEADING = 160, 80
# A running head or foot is within a few lines of a page's edge, on several pages.
_EDGE_LINES, _LEAST_PAGES = 4, 3


class Line(NamedTuple):
    """A paragraph or a heading. One without text is the end of a printed page."""

    text: str
    is_emphasised: bool = False


PAGE_END = Line("")


class Kind(Enum):
    PAGE_END = auto()
    PAGE_NUMBER = auto()
    FURNITURE = auto()  # What any page may carry: the company's name, "Table of Contents", "See accompanying notes".
    DETAIL = auto()  # What stands under a title: a unit, dates, "(Unaudited)".
    FOOTNOTE = auto()
    HEADING = auto()
    PROSE = auto()


def kind_of(line: Line) -> Kind:
    if not line.text:
        return Kind.PAGE_END
    if len(line.text) <= LONGEST_LINE:
        return _kind_of_short(line)
    return Kind.FOOTNOTE if _FOOTNOTE.match(line.text) else Kind.PROSE


def without_continued(text: str) -> str:
    mark = CONTINUED.search(text)
    return text[: mark.start()].rstrip(" ([,-–—") if mark else text


def with_kinds(gaps: list[list[Line]]) -> list[list[tuple[Line, Kind]]]:
    """A line that recurs at the edges of pages is furniture, unless it names a statement or a unit."""
    edges = [_at_page_edges(gap) for gap in gaps]
    pages = Counter(pattern for edge in edges for pattern in set(map(_pattern, edge)))

    def kind(line: Line, edge: set[Line]) -> Kind:
        is_running = line in edge and pages[_pattern(line)] >= _LEAST_PAGES and not STATEMENT.search(line.text)
        return Kind.FURNITURE if is_running else kind_of(line)

    return [[(line, kind(line, edge)) for line in gap] for gap, edge in zip(gaps, edges, strict=True)]


def _at_page_edges(gap: list[Line]) -> set[Line]:
    ends = [index for index, line in enumerate(gap) if not line.text]
    near: Iterable[Line] = (line for end in ends for line in gap[max(end - _EDGE_LINES, 0) : end + _EDGE_LINES])
    return {line for line in near if kind_of(line) is Kind.HEADING}


def _pattern(line: Line) -> str:
    """All but a page number."""
    return re.sub(r"^\d{1,3} | \d{1,3}$", "", line.text)


@lru_cache(maxsize=4096)
def _kind_of_short(line: Line) -> Kind:
    text = line.text
    is_short = len(text) <= _LONGEST_PLAIN_HEADING
    if is_short and _PAGE_NUMBER.fullmatch(text):
        return Kind.PAGE_NUMBER
    if _FURNITURE.fullmatch(text):
        return Kind.FURNITURE
    if _FOOTNOTE.match(text):
        return Kind.FOOTNOTE
    if _DATES.fullmatch(text) or (text[0] in "([" and text[-1] in ")]") or CONTINUED.match(text):
        return Kind.DETAIL
    if _UNIT_START.match(text) and not INTRODUCES.search(text) and stated_scale(text):
        return Kind.DETAIL
    if is_short and _COMPANY.fullmatch(text):
        return Kind.FURNITURE
    return Kind.HEADING if _is_heading(line) else Kind.PROSE


def _is_heading(line: Line) -> bool:
    text = line.text
    if len(text) > _LONGEST_HEADING or text[:2].islower() or text[0] in "•◦▪●(":
        return False
    if _SENTENCE_END.search(text) and not CONTINUED.search(text):
        return (line.is_emphasised or text.isupper()) and not _VERB.search(text)
    return line.is_emphasised or len(text) <= _LONGEST_PLAIN_HEADING or text.isupper() or text.istitle()
