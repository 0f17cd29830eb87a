"""The text that a browser shows of an element. The tree is left as it is, since the prose is read from it too."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from .xbrl import FIGURE

# It stands in the text for the edge of a block, and is white space to `str.split`.
LINE_BREAK = "\x1e"

_UNSEEN = {"head", "script", "style", "template", "ix:header"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_EMPHASES = _HEADINGS | {"b", "strong", "i", "em", "u"}
_BLOCKS = _HEADINGS | {
    *("br", "div", "p", "pre", "blockquote", "center", "address", "hr", "ul", "ol", "li", "dl", "dt", "dd", "table"),
    *("caption", "tr", "main", "article", "section", "aside", "header", "footer", "figure", "figcaption", "page"),
}
_MARK = re.compile(r"\(?(\w{1,2})\)?|(\W{1,2})")
_MARKS, _BARE_MARKS = re.compile(r"[\d,() ]+"), re.compile(r"\d\d?(?:, ?\d\d?)+")


# How an element is displayed, from the most to the least. They are plain numbers, as an enum's members are slow to look
# up for each of a filing's elements. An invisible element keeps its place.
INLINE, BLOCK, TAGGED, RAISED, INVISIBLE, NONE = range(6)


class Look(NamedTuple):
    display: int
    is_emphasised: bool
    is_visible_again: bool
    breaks_before: bool
    breaks_after: bool


@lru_cache(maxsize=8192)
def display_of(tag: str, style: str | None) -> int:
    plain = "".join((style or "").lower().split())
    if tag in _UNSEEN or "display:none" in plain:
        return NONE
    if "visibility:hidden" in plain or "visibility:collapse" in plain:
        return INVISIBLE
    if tag.endswith(FIGURE):
        return TAGGED
    if (tag in _BLOCKS and not re.search("display:inline(?!-)", plain)) or "display:block" in plain:
        return BLOCK
    if tag == "sup" or "vertical-align:super" in plain or ("position:relative" in plain and ";top:-" in f";{plain}"):
        return RAISED
    return INLINE


@lru_cache(maxsize=8192)
def look_of(tag: str, style: str | None) -> Look:
    plain = "".join((style or "").lower().split())
    return Look(
        display_of(tag, style),
        is_emphasised=tag in _EMPHASES or bool(re.search(r"bold|font-weight:[6-9]00|italic|underline", plain)),
        is_visible_again="visibility:visible" in plain,
        breaks_before=tag in ("hr", "page") or "break-before:always" in plain or "break-before:page" in plain,
        breaks_after="break-after:always" in plain or "break-after:page" in plain,
    )


class Shown:
    """Reads elements' text.

    Attributes:
        figures: The tagged figures in the element that was last read.
        has_concealed: Whether `hidden` or `visibility` has concealed any word or number so far.
    """

    def __init__(self, conceals: bool = True) -> None:
        self._conceals = conceals
        self.figures: list[Any] = []
        self.has_concealed = False

    def display(self, element: Any) -> int:
        # lxml finds an attribute sooner by bytes than by a string.
        display = display_of(element.tag, element.get(b"style"))
        if display == NONE or (display != INVISIBLE and element.get(b"hidden") is None):
            return display
        if not self._conceals:
            return INLINE
        self.has_concealed = self.has_concealed or any(map(str.isalnum, all_text(element)))
        return INVISIBLE if element.get(b"hidden") is None else NONE

    def text(self, element: Any, is_visible: bool = True) -> str:
        """The content of an element, with `LINE_BREAK` at the edges of its blocks and its white space as written."""
        self.figures = figures = []
        # Most cells are a few elements one inside another, which need no stack.
        before, after, node = element.text or "", "", element
        while is_visible and (count := len(node)) < 2:
            if not count:
                return before + after
            node = node[0]
            display = display_of(node.tag, node.get(b"style"))
            if display > TAGGED or node.get(b"hidden") is not None:
                break
            if tail := node.tail:
                after = tail + after
            if display == TAGGED:
                figures.append(node)
            elif display == BLOCK:
                before, after = before + LINE_BREAK, LINE_BREAK + after
            if text := node.text:
                before += text
        return self._branched_text(element, is_visible)

    def _branched_text(self, element: Any, is_visible: bool) -> str:
        self.figures = []
        pieces: list[str] = []
        # A stack, since unclosed tags nest deeper than Python may recurse.
        waiting = _content(element) if is_visible else _visible_again(element)
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                pieces.append(node)
            elif (display := self.display(node)) >= INVISIBLE:
                waiting += _visible_again(node) if display == INVISIBLE else []
            elif display == RAISED and (mark := _footnote_mark(node, element)) is not None:
                pieces.append(mark)
            elif display == BLOCK:
                waiting += (LINE_BREAK, *_content(node), LINE_BREAK)
            else:
                if display == TAGGED:
                    self.figures.append(node)
                waiting += _content(node)
        return "".join(pieces)


def all_text(element: Any) -> str:
    """With whatever is hidden."""
    return str(etree.tostring(element, method="text", encoding=str, with_tail=False))


def one_line(text: str) -> str:
    return " ".join((text if text.isascii() else text.replace("\u200b", "").replace("\ufeff", "")).split())


def _content(element: Any) -> list[Any]:
    """Its texts and children, last first."""
    content = [element.text or ""]
    for child in element[:]:
        content += (child, tail) if (tail := child.tail) else (child,)
    return content[::-1]


def _visible_again(element: Any) -> list[Any]:
    """The outermost descendants of an invisible element that ask to be seen, last first."""
    found = []
    walk = etree.iterwalk(element, events=("start",))
    for _, inner in walk:
        if inner is not element and look_of(inner.tag, inner.get(b"style")).is_visible_again:
            found.append(inner)
            walk.skip_subtree()
    return found[::-1]


def _footnote_mark(raised: Any, cell: Any) -> str | None:
    """What to write for raised text, if not itself. Run into the text, a raised 1 would add a digit to its number."""
    text = one_line(all_text(raised))
    if mark := _MARK.fullmatch(text):
        if one_line(all_text(cell)) == text:  # Alone in its cell, "(1)" would be minus one.
            return ""
        return f" ({mark[1]})" if mark[1] and mark[1] not in ("st", "nd", "rd", "th") else None
    return "" if (_MARKS if raised.tag == "sup" else _BARE_MARKS).fullmatch(text) else None
