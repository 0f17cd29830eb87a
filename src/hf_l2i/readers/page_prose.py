"""The prose of an HTML page, such as a filing, without its tables, hidden text, and running heads and feet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from lxml import etree, html

from hf_l2i.portable.boundaries import BEHIND
from hf_l2i.portable.sentences import split_sentences

from .page_blocks import BULLETS, LONGEST_FURNITURE, MARKER, Block, read_blocks

# A running head or foot is within a few blocks of a page's edge, and at the same edge of several pages nearby.
_EDGE_BLOCKS, _LEAST_PAGES, _NEARBY_PAGES = 5, 3, 4
_FURNITURE = re.compile(
    r"(?:page )?[-– ]*(?:(?:[a-z]-)?\d{1,3}|[ivx]{1,5})[-–. ]*(?:of \d+)?|(?:back to )?(?:table of contents|index)"
    r"|.*\(continued\)",
    re.IGNORECASE,
)
_ITEM = re.compile(r"(?i:items?) \d{1,2}[A-C]?\b[.:]?\s*[-–—]?\s*(?:[A-Z\[]|$)")
_PART = re.compile(r"part [ivx]+\b", re.IGNORECASE)
_STOP = re.compile(r"""[.!?]["'”’)]*$""")
_LONGEST_HEADING, _LONGEST_UNMARKED_HEADING = 160, 80
# A line that is cut in mid-sentence has filled the page's width.
_SHORTEST_FULL_LINE = 60


@dataclass(frozen=True)
class Paragraph:
    """`heading` is the nearest one above. In a filing, `item` is that of the form's item, as "Item 2. Properties"."""

    text: str
    heading: str = ""
    item: str = ""


def read_prose(text: str) -> list[Paragraph]:
    try:
        return page_prose(html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True)))
    except etree.ParserError:  # The page is empty.
        return []


def page_prose(root: Any) -> list[Paragraph]:
    """The paragraphs of a parsed page in order, without the headings. The tree is left as it is."""
    paragraphs, heading, item = [], "", ""
    for block in _rejoined(map(_with_markers, _without_furniture(read_blocks(root)))):
        if block.is_table or not any(map(str.isalpha, block.text)):
            continue
        if not _is_heading(block):
            paragraphs.append(Paragraph(block.text, heading, item))
            continue
        heading = block.text
        if _ITEM.match(heading):
            item = heading
        elif _PART.match(heading):
            item = ""
    return paragraphs


def _without_furniture(pages: list[list[Block]]) -> list[list[Block]]:
    if len(pages) == 1:
        return pages
    heads = _count_furniture([page[:_EDGE_BLOCKS] for page in pages])
    feet = _count_furniture([page[::-1][:_EDGE_BLOCKS] for page in pages])
    return [page[head : len(page) - foot] for page, head, foot in zip(pages, heads, feet, strict=True)]


def _count_furniture(edges: list[list[Block]]) -> Iterator[int]:
    """For each page, how many of the blocks from one edge inwards are furniture."""
    patterns = [set(map(_pattern, edge)) for edge in edges]
    for number, edge in enumerate(edges):
        nearby = patterns[max(number - _NEARBY_PAGES, 0) : number + _NEARBY_PAGES + 1]
        count = 0
        for block in edge:
            pattern = _pattern(block)
            is_repeated = sum(pattern in page for page in nearby) >= _LEAST_PAGES and not MARKER.fullmatch(block.text)
            if not (0 < len(block.text) <= LONGEST_FURNITURE and (is_repeated or _FURNITURE.fullmatch(block.text))):
                break
            count += 1
        yield count


def _pattern(block: Block) -> str:
    """What a running head has in common from page to page: all but a page number, at its start or its end."""
    return re.sub(r"^\d+|\d+$", "", block.text) if len(block.text) <= LONGEST_FURNITURE else ""


def _with_markers(page: list[Block]) -> list[Block]:
    """A bullet is dropped, and a number that has a cell or a box to itself joins its text."""
    blocks, marker = [], None
    for block in page:
        if not block.is_table and (match := MARKER.fullmatch(block.text)) and not _PART.match(block.text):
            marker = match
            continue
        if block.text[:1] in BULLETS or (marker and marker["bullet"]):
            block = replace(block, text=block.text.lstrip(BULLETS + " "), is_listed=True)
        elif marker:
            block = replace(block, text=f"{marker[0]} {block.text}")
        blocks.append(block)
        marker = None
    return blocks


def _rejoined(pages: Iterable[list[Block]]) -> list[Block]:
    """Puts together again the paragraphs that were cut by the end of a page, or of a line."""
    blocks: list[Block] = []
    for page in pages:
        for index, block in enumerate(page):
            is_cut = _is_cut_line if index else _is_cut_page
            if blocks and is_cut(blocks[-1], block):
                last = blocks.pop()
                space = "" if re.fullmatch(r"\w-", last.text[-2:]) else " "
                block = Block(
                    last.text + space + block.text, last.is_emphasised and block.is_emphasised, last.is_listed
                )
            blocks.append(block)
    return blocks


def _is_cut_line(last: Block, next_: Block) -> bool:
    if not next_.text[:1].islower() or next_.is_listed or next_.is_table or _is_numbered(next_):
        return False
    is_plain = not (last.is_table or last.is_listed or last.is_emphasised)
    return is_plain and len(last.text) >= _SHORTEST_FULL_LINE and last.text[-1].isalpha()


def _is_cut_page(last: Block, first: Block) -> bool:
    """Whether a page's first block finishes the sentence that the page before it ended in."""
    if last.is_table or first.is_table or first.is_listed:
        return False
    if _is_numbered(first) and _is_numbered(last):
        return False
    if first.text[:1].islower():
        return True
    if _is_heading(last) or _is_heading(first) or last.is_emphasised != first.is_emphasised:
        return False
    end = last.text[-BEHIND:]
    if _STOP.search(end):  # It may be that of "U.S."
        sentences = chain.from_iterable(split_sentences([f"{end} {first.text[:BEHIND]}"]))
        return all(sentence.start != len(end) + 1 for sentence in sentences)
    # A list's items need no stops, so one that is whole may look cut.
    if last.is_listed and not _STOP.search(first.text):
        return False
    return len(last.text) >= _SHORTEST_FULL_LINE and not end.endswith(":")


def _is_numbered(block: Block) -> bool:
    return bool(MARKER.fullmatch(block.text.partition(" ")[0]))


def _is_heading(block: Block) -> bool:
    text = block.text
    if block.is_listed or len(text) > _LONGEST_HEADING or text.startswith("(") or text[:1].islower():
        return False
    if _ITEM.match(text):
        return block.is_emphasised or not _STOP.search(text) or _is_in_title_case(text)
    if _STOP.search(text):  # A whole sentence in bold, as over a risk factor, is prose.
        return block.is_emphasised and _is_in_title_case(text)
    if block.is_emphasised:
        return True
    return len(text) <= _LONGEST_UNMARKED_HEADING and text[-1] not in ":;," and _is_in_title_case(text)


def _is_in_title_case(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{4,}", text)
    return bool(words) and all(word[0].isupper() or word in ("from", "with", "about", "that") for word in words)
