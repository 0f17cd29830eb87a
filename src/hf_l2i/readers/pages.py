"""The tables of an HTML page, such as a filing."""

import re
from itertools import islice
from typing import Any

from lxml import etree, html

from hf_l2i.hybrid_qa.document.cells import EMPTY, CellValue, RawTable, text_cell
from hf_l2i.hybrid_qa.document.quantities import stated_scale
from hf_l2i.hybrid_qa.document.shapes import MAX_CELLS, check_size

from .spans import places

_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|position\s*:\s*relative\s*;\s*top\s*:\s*-", re.IGNORECASE)
_MARK = re.compile(r"\(?(\w{1,2})\)?|(\W{1,2})")
# A unit line is looked for in this many blocks above a table, and is no longer than this.
_BLOCKS_ABOVE, _LONGEST_UNIT_LINE = 4, 200
# Filings spend several empty columns on each real one, so the limit on cells is applied in full only after tidying.
_MOST_PLACES = 10 * MAX_CELLS


def read_page(text: str) -> list[RawTable]:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        page = html.document_fromstring(text.encode(), parser)
    except etree.ParserError:
        return []
    _make_plain(page)
    # An outer table only lays out the page.
    return [_table(table) for table in page.iter("table") if table.find(".//table") is None]


def _make_plain(page: Any) -> None:
    for element in list(page.body.iterdescendants() if page.find("body") is not None else ()):
        style = element.get("style", "")
        if element.tag in ("script", "style") or _HIDDEN.search(style):
            element.drop_tree()
        elif element.tag in ("br", "p", "div", "li"):
            element.tail = f" {element.tail or ''}"
        # Run into the text, a raised 1 would add a digit to its number.
        elif (element.tag == "sup" or _RAISED.search(style)) and (mark := _MARK.fullmatch(_text(element))):
            # Alone in its cell, "(1)" would be minus one.
            if any(_text(cell) == mark[0] for cell in islice(element.iterancestors("td", "th"), 1)):
                element.drop_tree()
            elif mark[1] and mark[1] not in ("st", "nd", "rd", "th"):
                element.clear(keep_tail=True)
                element.text = f" ({mark[1]})"
        elif element.tag == "sup" and re.fullmatch(r"[\d,() ]+", _text(element)):
            element.drop_tree()


def _table(table: Any) -> RawTable:
    cells: dict[tuple[int, int], CellValue] = {}
    covered: set[tuple[int, int]] = set()
    # A footer may be written before the body.
    rows = sorted(table.iter("tr"), key=lambda row: row.getparent().tag == "tfoot")
    for top, row in enumerate(rows):
        left = 0
        for cell in row.iter("td", "th"):
            while (top, left) in covered:
                left += 1
            down = range(top, min(top + _span(cell, "rowspan"), len(rows)))
            across = range(left, left + _span(cell, "colspan"))
            if len(rows) * across.stop > _MOST_PLACES:
                check_size(len(rows) * across.stop, exact=False)
            covered.update((r, c) for r in down for c in across)
            if text := _text(cell):
                value = text_cell(text)
                cells |= dict.fromkeys(places(value, down, across, is_label=not left), value)
    width = max((column + 1 for _, column in cells), default=0)
    grid = [[cells.get((row, column), EMPTY) for column in range(width)] for row in range(len(rows))]
    titles = (_unit_line(table), *map(_text, table.iter("caption")))
    return RawTable([[text_cell(title)] for title in titles if title] + grid)


def _unit_line(table: Any) -> str:
    above = (block for level in (table, *table.iterancestors()) for block in level.itersiblings(preceding=True))
    for block in islice((block for block in above if _text(block)), _BLOCKS_ABOVE):
        if block.tag == "table" or block.find(".//table") is not None:
            break
        text = _text(block)
        for line in (text, *re.findall(r"\([^()]*\)", text[-_LONGEST_UNIT_LINE:]))[::-1]:
            if len(line) <= _LONGEST_UNIT_LINE and stated_scale(line):
                return line
    return ""


def _span(cell: Any, name: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", cell.get(name, ""))
    return max(1, int(digits[1])) if digits else 1


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())
