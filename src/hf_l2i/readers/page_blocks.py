"""An HTML page as a browser lays it out: blocks of visible text, on printed pages."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from lxml import etree

BULLETS = "•◦▪▫●○■□◆◇♦‣⁃·∙➢►✓\uf0b7\uf0a7"
# What stands before a list's item, a footnote or a heading. In symbol fonts, some letters are drawn as bullets.
MARKER = re.compile(
    rf"(?P<bullet>[{BULLETS}\-–—§Øüoln])|[*†‡]+|\(?(?:\d{{1,2}}|[a-zA-Z]|[ivx]{{2,4}})[.)]"
    r"|(?i:item|note|part)\s\w{1,4}[.:]?"
)
# No running head or foot is longer.
LONGEST_FURNITURE = 250

_UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "select", "button", "nav", "footer", "ix:header"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_EMPHASES = _HEADINGS | {"b", "strong", "i", "em", "u"}
_BLOCKS = _HEADINGS | {
    *("body", "div", "p", "pre", "blockquote", "center", "address", "hr", "ul", "ol", "li", "dl", "dt", "dd"),
    *("table", "caption", "tr", "td", "th", "main", "article", "section", "aside", "header", "figure", "figcaption"),
}
_FOOTNOTE_MARK = re.compile(r"[\d,()\[\]*†‡\s]+|\(?[a-z]\)?")
# A cell of this length is a paragraph set beside its label.
_LONG_CELL = 300


@dataclass(frozen=True)
class Block:
    """A table of data is one block, which has its text only if that is short enough for a running head."""

    text: str
    is_emphasised: bool = False
    is_listed: bool = False
    is_table: bool = False


@dataclass(frozen=True)
class _Style:
    is_hidden: bool
    is_emphasised: bool
    is_raised: bool
    is_spaced: bool
    is_margin: bool
    breaks_before: bool
    breaks_after: bool


@lru_cache(maxsize=4096)
def _style(declarations: str) -> _Style:
    plain = "".join(declarations.lower().split())

    def has(pattern: str) -> bool:
        return re.search(pattern, plain) is not None

    return _Style(
        is_hidden=has("display:none|visibility:hidden"),
        is_emphasised=has(r"font(?:-weight)?:(?:bold|[6-9]00)|font(?:-style)?:italic|text-decoration:underline"),
        is_raised=has("vertical-align:super") or (has("position:relative") and has("(?:^|;)top:-")),
        is_spaced=has(r"padding-left:[0.]*[1-9]|display:inline-block"),
        # The boxes that filing software draws for a page's head and foot.
        is_margin=has(r"^min-height:[\d.]+pt;width:100%$|^bottom:0;position:absolute"),
        breaks_before=has("break-before:(?:always|page)"),
        breaks_after=has("break-after:(?:always|page)"),
    )


def read_blocks(root: Any) -> list[list[Block]]:
    """The blocks of each printed page. The tree is left as it is."""
    layout = _Layout()
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        if event == "start":
            if not layout.enter(element):
                walk.skip_subtree()
            continue
        if event == "end":
            layout.leave(element)
        if element is not root:
            layout.write(element.tail)
    layout.end_block()
    return layout.pages


class _Layout:
    def __init__(self) -> None:
        self.pages: list[list[Block]] = [[]]
        self._pieces: list[str] = []
        self._has_plain_words = self._follows_line_break = self._is_listed = False
        # For each open element: its style, whether its text is emphasised, and whether it keeps its blank lines.
        self._open = [(_style(""), False, False)]

    def enter(self, element: Any) -> bool:
        """Says whether the element's content is to be read."""
        tag, style = element.tag, _style(element.get("style", ""))
        _, is_emphasised, is_preformatted = self._open[-1]
        is_emphasised = is_emphasised or style.is_emphasised or tag in _EMPHASES
        self._open.append((style, is_emphasised, is_preformatted or tag == "pre"))
        if style.is_hidden or tag in _UNSEEN or element.get("hidden") is not None:
            return False
        if style.breaks_before:
            self._end_page()
        if tag in _BLOCKS:
            self.end_block()
            self._is_listed = self._is_listed or tag == "li"
            if style.is_margin and len(_text(element)) <= LONGEST_FURNITURE:
                return False
            if tag == "table" and _holds_data(element):
                text = _text(element) if len(list(islice(element.iter("tr"), 4))) < 4 else ""
                self.pages[-1].append(Block(text if len(text) <= LONGEST_FURNITURE else "", is_table=True))
                return False
        elif tag == "br":
            self._break_line()
        # Run into the text, a raised 1 would add a digit to its number.
        elif (tag == "sup" or style.is_raised) and _FOOTNOTE_MARK.fullmatch(_text(element)):
            if any(map(str.strip, self._pieces)):
                return False
            self.write(f"({_text(element).strip('()')}) ")
            return False
        elif style.is_spaced:
            self._pieces.append(" ")
        self.write(element.text)
        return True

    def leave(self, element: Any) -> None:
        style, _, _ = self._open.pop()
        if element.tag in _BLOCKS and not style.is_hidden:
            self.end_block()
        if style.breaks_after:
            self._end_page()

    def write(self, text: str | None) -> None:
        if not text:
            return
        _, is_emphasised, is_preformatted = self._open[-1]
        for index, piece in enumerate(re.split(r"\n\s*\n", text) if is_preformatted else [text]):
            if index:
                self.end_block()
            self._pieces.append(piece)
            self._follows_line_break = self._follows_line_break and piece.isspace()
            if not is_emphasised and not self._has_plain_words:
                self._has_plain_words = any(map(str.isalpha, piece))

    def end_block(self) -> None:
        if not self._pieces:
            return
        if text := " ".join("".join(self._pieces).replace("\u200b", "").split()):
            self.pages[-1].append(Block(text, not self._has_plain_words, self._is_listed))
            self._is_listed = False
        self._pieces, self._has_plain_words = [], False

    def _break_line(self) -> None:
        """A blank line ends a paragraph, and one line break is enough after a title."""
        if self._follows_line_break or not (self._has_plain_words or self._open[-1][1]):
            self.end_block()
        self._pieces.append(" ")
        self._follows_line_break = True

    def _end_page(self) -> None:
        self.end_block()
        if self.pages[-1]:
            self.pages.append([])


def _holds_data(table: Any) -> bool:
    """Other tables only lay out text: the page, a list beside its bullets, or paragraphs beside their labels."""
    if next(table.iterdescendants("table"), None) is not None:
        return False
    for row in table.iter("tr"):
        filled = (text for cell in row if (len(cell) or cell.text) and (text := _text(cell)))
        match list(islice(filled, 3)):
            case [_, _, _]:
                return True
            case [label, text] if len(text) < _LONG_CELL:
                if not MARKER.fullmatch(label) or not any(map(str.isalpha, text)):
                    return True
    return False


def _text(element: Any) -> str:
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())
