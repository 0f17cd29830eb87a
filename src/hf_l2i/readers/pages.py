"""The tables and the prose of an HTML page, such as a filing."""

import re
from itertools import islice
from typing import Any

from lxml import etree

from hf_l2i.hybrid_qa.document.cells import Grid, has_amounts, text_cell
from hf_l2i.hybrid_qa.document.quantities import stated_scale

from .assembling import Found, assemble, is_page_foot
from .fixed_width import find_tables
from .lines import LONGEST_LINE, Kind, Line, kind_of
from .numbering import NumberedTables, is_counted
from .page_grids import GridReader
from .page_lines import LinesAbove
from .page_text import INVISIBLE, LINE_BREAK, NONE, Shown, all_text, look_of, one_line
from .titles import plain_heading
from .unit_lines import may_state_unit, unit_in
from .xbrl import TagReader

# A unit line is looked for in this many blocks with text, among this many in all.
_BLOCKS_ABOVE, _MOST_BLOCKS = 4, 50


class Page:
    """Without `tags`, inline XBRL is ignored."""

    def __init__(self, text: str, tags: bool = True) -> None:
        parser = etree.HTMLParser(
            encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
        )
        root = etree.fromstring(text.encode(), parser) if text else None
        self._root = etree.Element("html") if root is None else root
        self._grids = GridReader(TagReader(self._root) if tags else None)

    def tables(self) -> NumberedTables:
        """Tables without numbers only lay out a page, and are left out if there are others."""
        elements = [element for element in self._root.iter("table", "pre") if _is_candidate(element)]
        typed = {element: self._read_typed(element) for element in elements if _is_preformatted(element)}
        read = {element: self._read(element) for element in elements if element.tag == "table"}
        early = {table for table, (_, is_early) in read.items() if is_early}
        late = {table for table, (rows, _) in read.items() if table not in early and any(map(has_amounts, rows))}
        if not early and (late or not any(tables for tables, _ in typed.values())):
            early = set(read)
        # Where the text above a table ends: at another table, with any lines that follow that in the same <pre>.
        stops: dict[Any, list[Line]] = {element: after for element, (tables, after) in typed.items() if tables}
        stops |= {table: [] for table in early | late if read[table][0] and not is_page_foot(read[table][0])}
        found = []
        for element in elements:
            if element in early or element in late:
                found.append(_found(element, read[element][0], LinesAbove(element, stops), element not in early))
            elif element in stops:
                tables = typed[element][0]
                tables[0].above = LinesAbove(element, stops, tables[0].above)
                found += tables
        return assemble(found)

    def paragraphs(self) -> list[str]:
        from .page_prose import page_prose

        return [paragraph.text for paragraph in page_prose(self._root)]

    def _read(self, table: Any) -> tuple[Grid, bool]:
        """Its rows, and whether it is among the first to be numbered. A concealed table keeps its number."""
        shown = Shown()
        rows = [] if _is_concealed(table, shown) else self._grids.read(table, shown)
        return rows, is_counted(self._grids.read(table, Shown(conceals=False)) if shown.has_concealed else rows)

    def _read_typed(self, element: Any) -> tuple[list[Found], list[Line]]:
        shown = Shown()
        if _is_concealed(element, shown):
            return [], []
        return find_tables(shown.text(element).replace(2 * LINE_BREAK, "\n").replace(LINE_BREAK, "\n"))


def _found(table: Any, rows: Grid, above: LinesAbove, is_late: bool) -> Found:
    if not rows:
        return Found(rows, is_late=is_late)
    captions = [text for caption in table.iter("caption") if (text := one_line(Shown().text(caption)))]
    title = next((plain_heading(text) for text in captions if kind_of(Line(text, True)) is Kind.HEADING), "")
    unit = _unit_line(table)
    return Found([[text_cell(text)] for text in captions] + rows, above, [unit] if unit else [], title, is_late)


def _is_preformatted(element: Any) -> bool:
    """Filings in plain text mark a fixed-width table as a <table> without rows."""
    if element.tag == "table" and next(element.iter("tr"), None) is not None:
        return False
    return next(element.iterancestors("pre"), None) is None


def _is_concealed(element: Any, shown: Shown) -> bool:
    return any(shown.display(outer) >= INVISIBLE for outer in (element, *element.iterancestors()))


def _is_candidate(element: Any) -> bool:
    """An outer table only lays out the page."""
    is_outer = element.tag == "table" and any(map(_is_displayed, element.iterdescendants("table")))
    return not is_outer and _is_displayed(element)


def _is_displayed(element: Any) -> bool:
    looks = (look_of(outer.tag, outer.get(b"style")) for outer in (element, *element.iterancestors()))
    return all(look.display != NONE for look in looks)


def _unit_line(table: Any) -> str:
    """A unit line in the few blocks above a table, which becomes its first row."""
    shown = Shown()
    above = (block for level in (table, *table.iterancestors()) for block in level.itersiblings(preceding=True))
    blocks = (block for block in islice(above, _MOST_BLOCKS) if shown.display(block) < INVISIBLE)
    for block in islice((block for block in blocks if any(map(str.strip, block.itertext()))), _BLOCKS_ABOVE):
        if next(block.iter("table"), None) is not None:
            break
        if not may_state_unit(all_text(block)):
            continue
        text = " ".join(shown.text(block).split())
        for line in (text, *re.findall(r"\([^()]*\)", text[-LONGEST_LINE:]))[::-1]:
            if len(line) <= LONGEST_LINE and stated_scale(line):
                return unit_in(text) or line
    return ""
