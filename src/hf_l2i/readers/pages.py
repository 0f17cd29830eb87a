"""The tables and the prose of an HTML page, such as a filing."""

import re
from itertools import islice
from typing import Any

from lxml import etree

from hf_l2i.hybrid_qa.document.cells import Grid, RawTable, has_amounts, text_cell
from hf_l2i.hybrid_qa.document.quantities import stated_scale

from .lines import LONGEST_LINE
from .numbering import Found, is_counted, numbered
from .page_grids import GridReader
from .page_lines import LinesAbove
from .page_text import Display, Shown, look_of, one_line
from .xbrl import TagReader

_BLOCKS_ABOVE = 4


class Page:
    """Without `tags`, inline XBRL is ignored."""

    def __init__(self, text: str, tags: bool = True) -> None:
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
        root = etree.fromstring(text.encode(), parser) if text else None
        self._root = etree.Element("html") if root is None else root
        self._grids = GridReader(TagReader(self._root) if tags else None)

    def tables(self) -> list[RawTable]:
        """Tables without numbers only lay out a page, and are left out if there are others."""
        read = {table: self._read(table) for table in self._root.iter("table") if _is_candidate(table)}
        early = {table for table, (_, counts) in read.items() if counts} or set(read)
        kept = {table: rows for table, (rows, _) in read.items() if table in early or any(map(has_amounts, rows))}
        found = []
        for table, rows in kept.items():
            captions = [one_line(Shown().text(caption)) for caption in table.iter("caption")]
            heads = [[text_cell(text)] for text in (_unit_line(table), *captions) if text and rows]
            found.append(Found(heads + rows, LinesAbove(table, kept), is_late=table not in early))
        return numbered(found)

    def paragraphs(self) -> list[str]:
        from .page_prose import page_prose

        return [paragraph.text for paragraph in page_prose(self._root)]

    def _read(self, table: Any) -> tuple[Grid, bool]:
        """Its rows, and whether it is among the first to be numbered. A concealed table keeps its number."""
        shown = Shown()
        is_concealed = any(shown.display(outer) >= Display.INVISIBLE for outer in (table, *table.iterancestors()))
        rows = [] if is_concealed else self._grids.read(table, shown)
        return rows, is_counted(self._grids.read(table, Shown(conceals=False)) if shown.has_concealed else rows)


def _is_candidate(table: Any) -> bool:
    """An outer table only lays out the page."""
    return _is_displayed(table) and not any(map(_is_displayed, table.iterdescendants("table")))


def _is_displayed(element: Any) -> bool:
    looks = (look_of(outer.tag, outer.get("style")) for outer in (element, *element.iterancestors()))
    return all(look.display is not Display.NONE for look in looks)


def _unit_line(table: Any) -> str:
    """A unit line in the few blocks above a table, which becomes its first row."""
    shown = Shown()
    above = (block for level in (table, *table.iterancestors()) for block in level.itersiblings(preceding=True))
    texts = (
        (block, " ".join(shown.text(block).split())) for block in above if shown.display(block) < Display.INVISIBLE
    )
    for block, text in islice(((block, text) for block, text in texts if text), _BLOCKS_ABOVE):
        if next(block.iter("table"), None) is not None:
            break
        for line in (text, *re.findall(r"\([^()]*\)", text[-LONGEST_LINE:]))[::-1]:
            if len(line) <= LONGEST_LINE and stated_scale(line):
                return line
    return ""
