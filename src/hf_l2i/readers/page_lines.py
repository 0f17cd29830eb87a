"""The lines of text above a place in an HTML page. Only as many are read as are asked for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .lines import PAGE_END, Line
from .page_text import BLOCK, INVISIBLE, RAISED, look_of, one_line

_END_OF_BLOCK = Line("\n")


class LinesAbove:
    """The nearest first, back to the page's start or to one of `stops`, which gives the lines that end it.

    `own` are the lines inside the element that come before its table.
    """

    def __init__(self, element: Any, stops: Mapping[Any, list[Line]], own: Iterable[Line] = ()) -> None:
        self._unread = _lines(_pieces_before(element, stops))
        self._read = list(own)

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


def _pieces_before(start: Any, stops: Mapping[Any, list[Line]]) -> Iterator[Line]:
    """Walks the page backwards: runs of text, and the edges of blocks and of printed pages."""
    element = start
    while (parent := element.getparent()) is not None:
        look = look_of(element.tag, element.get(b"style"))
        if look.display == BLOCK:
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
                    yield PAGE_END if look_of(node.tag, node.get(b"style")).breaks_after else _END_OF_BLOCK
                    for line in stops[node]:
                        yield from (line, _END_OF_BLOCK)
                    return
                waiting += _content(node, is_emphasised)
        if parent.text:
            yield Line(parent.text)
        element = parent
    yield _END_OF_BLOCK


def _content(element: Any, is_emphasised: bool) -> list[Any]:
    """In the order of the page: its pieces, and its children with whether they inherit emphasis."""
    look = look_of(element.tag, element.get(b"style"))
    if look.display >= INVISIBLE or element.get(b"hidden") is not None:
        return []
    is_emphasised = is_emphasised or look.is_emphasised
    content: list[Any] = [Line(text, is_emphasised)] if (text := element.text) else []
    content += [(child, is_emphasised) for child in element]
    if look.display == BLOCK or look.breaks_before or look.breaks_after:
        return [
            PAGE_END if look.breaks_before else _END_OF_BLOCK,
            *content,
            PAGE_END if look.breaks_after else _END_OF_BLOCK,
        ]
    return [Line(" "), *content] if look.display == RAISED or element.tag in ("td", "th") else content
