"""The lines of text above a place in an HTML page. Only as many are read as are asked for."""

from collections.abc import Container, Iterator
from typing import Any

from .lines import PAGE_END, Line
from .page_text import Display, look_of, one_line

_END_OF_BLOCK = Line("\n")


class LinesAbove:
    """The nearest first, back to one of `stops` or the page's start."""

    def __init__(self, element: Any, stops: Container[Any]) -> None:
        self._unread = _lines(_pieces_before(element, stops))
        self._read: list[Line] = []

    def __iter__(self) -> Iterator[Line]:
        index = 0
        while True:
            if index == len(self._read):
                if (line := next(self._unread, None)) is None:
                    return
                self._read.append(line)
            yield self._read[index]
            index += 1


def _lines(pieces: Iterator[Line]) -> Iterator[Line]:
    texts: list[str] = []
    is_emphasised = True
    for piece in pieces:
        if piece is not _END_OF_BLOCK and piece is not PAGE_END:
            texts.append(piece.text)
            if is_emphasised and not piece.is_emphasised:
                is_emphasised = not any(map(str.isalpha, piece.text))
            continue
        if texts and (text := one_line("".join(reversed(texts)))):
            yield Line(text, is_emphasised)
        if piece is PAGE_END:
            yield piece
        texts, is_emphasised = [], True


def _pieces_before(start: Any, stops: Container[Any]) -> Iterator[Line]:
    """Walks the page backwards: runs of text, and the edges of blocks and of printed pages."""
    element = start
    while (parent := element.getparent()) is not None:
        look = look_of(element.tag, element.get("style"))
        if look.display is Display.BLOCK:
            yield PAGE_END if look.breaks_before else _END_OF_BLOCK
        for sibling in element.itersiblings(preceding=True):
            waiting: list[Any] = [(sibling, False)]
            while waiting:
                entry = waiting.pop()
                if isinstance(entry, Line):
                    yield entry
                    continue
                node, is_emphasised = entry
                if tail := node.tail:
                    yield Line(tail, is_emphasised)
                if node in stops:
                    yield _END_OF_BLOCK
                    return
                waiting += _content(node, is_emphasised)
        if parent.text:
            yield Line(parent.text)
        element = parent
    yield _END_OF_BLOCK


def _content(element: Any, is_emphasised: bool) -> list[Any]:
    """In the order of the page: its pieces, and its children with whether they inherit emphasis."""
    look = look_of(element.tag, element.get("style"))
    if look.display >= Display.INVISIBLE or element.get("hidden") is not None:
        return []
    is_emphasised = is_emphasised or look.is_emphasised
    content: list[Any] = [Line(text, is_emphasised)] if (text := element.text) else []
    content += [(child, is_emphasised) for child in element]
    if look.display is Display.BLOCK or look.breaks_before or look.breaks_after:
        return [
            PAGE_END if look.breaks_before else _END_OF_BLOCK,
            *content,
            PAGE_END if look.breaks_after else _END_OF_BLOCK,
        ]
    return [Line(" "), *content] if look.display is Display.RAISED or element.tag in ("td", "th") else content
