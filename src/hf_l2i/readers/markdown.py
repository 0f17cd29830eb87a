"""The tables of a Markdown document."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hf_l2i.hybrid_qa.document.cells import RawTable, text_cell
from hf_l2i.hybrid_qa.document.quantities import stated_scale
from hf_l2i.hybrid_qa.document.shapes import check_size

from .lines import Line
from .numbering import Found, is_counted, numbered

_LONGEST_UNIT_LINE = 200
_FOOTNOTES_AND_BREAKS = re.compile(r"<sup>[^<]{0,8}</sup>|\[\^\w+]|<br ?/?>", re.IGNORECASE)


def read_markdown(text: str) -> list[RawTable]:
    # The parser is slow, and each cell takes a bar.
    check_size(text.count("|") - 2 * text.count("\n"), exact=False)
    grids: list[list[list[str]]] = []
    above: list[str] = []
    gaps: list[list[Line]] = []
    inside = False
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse(text):
        if token.type == "table_open":
            grids.append([[line] for line in above[-2:] if len(line) <= _LONGEST_UNIT_LINE and stated_scale(line)])
            gaps.append([Line(line) for line in reversed(above) if line])
            inside, above = True, []
        elif token.type == "table_close":
            inside = False
        elif token.type == "tr_open":
            grids[-1].append([])
        elif token.type == "inline":
            (grids[-1][-1] if inside else above).append(_plain(token))
    found = [Found([list(map(text_cell, row)) for row in grid], gap) for grid, gap in zip(grids, gaps, strict=True)]
    return numbered([one for one in found if is_counted(one.rows)] or found)


def _plain(inline: Token) -> str:
    text = "".join(" " if part.type.endswith("break") else part.content for part in inline.children or ())
    return _FOOTNOTES_AND_BREAKS.sub(" ", text).strip()
