"""The text that a browser shows of an element. The tree is left as it is, since the prose is read from it too."""

import re
from enum import IntEnum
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


class Display(IntEnum):
    INLINE = 0
    BLOCK = 1
    FIGURE = 2
    RAISED = 3
    INVISIBLE = 4  # It keeps its place.
    NONE = 5


class Look(NamedTuple):
    display: Display
    is_emphasised: bool
    is_visible_again: bool
    breaks_before: bool
    breaks_after: bool


@lru_cache(maxsize=8192)
def look_of(tag: str, style: str | None) -> Look:
    plain = "".join((style or "").lower().split())
    if tag in _UNSEEN or "display:none" in plain:
        display = Display.NONE
    elif "visibility:hidden" in plain or "visibility:collapse" in plain:
        display = Display.INVISIBLE
    elif tag.endswith(FIGURE):
        display = Display.FIGURE
    elif (tag in _BLOCKS and not re.search("display:inline(?!-)", plain)) or "display:block" in plain:
        display = Display.BLOCK
    elif tag == "sup" or "vertical-align:super" in plain or ("position:relative" in plain and ";top:-" in f";{plain}"):
        display = Display.RAISED
    else:
        display = Display.INLINE
    return Look(
        display,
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

    def display(self, element: Any) -> Display:
        display = look_of(element.tag, element.get("style")).display
        if display is Display.NONE or (display is not Display.INVISIBLE and element.get("hidden") is None):
            return display
        if not self._conceals:
            return Display.INLINE
        self.has_concealed = self.has_concealed or any(map(str.isalnum, all_text(element)))
        return Display.INVISIBLE if element.get("hidden") is None else Display.NONE

    def text(self, element: Any, is_visible: bool = True) -> str:
        """The content of an element, with `LINE_BREAK` at the edges of its blocks and its white space as written."""
        self.figures = []
        pieces: list[str] = []
        # A stack, since unclosed tags nest deeper than Python may recurse.
        waiting = _content(element) if is_visible else _visible_again(element)
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                pieces.append(node)
                continue
            display = self.display(node)
            if display is Display.BLOCK:
                pieces.append(LINE_BREAK)
                waiting.append(LINE_BREAK)
            elif display is Display.FIGURE:
                self.figures.append(node)
            elif display is Display.RAISED and (mark := _footnote_mark(node, element)) is not None:
                pieces.append(mark)
                continue
            elif display is Display.INVISIBLE:
                waiting += _visible_again(node)
                continue
            elif display is Display.NONE:
                continue
            if len(node):
                waiting += _content(node)
            elif text := node.text:
                pieces.append(text)
        return "".join(pieces)


def all_text(element: Any) -> str:
    """With whatever is hidden."""
    return str(etree.tostring(element, method="text", encoding=str, with_tail=False))


def one_line(text: str) -> str:
    return " ".join((text if text.isascii() else text.replace("\u200b", "").replace("\ufeff", "")).split())


def _content(element: Any) -> list[Any]:
    """Its texts and children, last first."""
    content = []
    for child in reversed(element):
        if tail := child.tail:
            content.append(tail)
        content.append(child)
    if text := element.text:
        content.append(text)
    return content


def _visible_again(element: Any) -> list[Any]:
    """The outermost descendants of an invisible element that ask to be seen, last first."""
    found = []
    walk = etree.iterwalk(element, events=("start",))
    for _, inner in walk:
        if inner is not element and look_of(inner.tag, inner.get("style")).is_visible_again:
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
