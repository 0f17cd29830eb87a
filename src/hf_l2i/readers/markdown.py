"""The tables of a Markdown document."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hf_l2i.hybrid_qa.document.cells import has_amounts, text_cell
from hf_l2i.hybrid_qa.document.quantities import stated_scale
from hf_l2i.hybrid_qa.document.shapes import check_size

from .assembling import Found, assemble
from .lines import LONGEST_LINE, PAGE_END, Line
from .numbering import NumberedTables, is_counted
from .plain_text import with_few_blank_lines

_FOOTNOTES_AND_BREAKS = re.compile(r"<sup>[^<]{0,8}</sup>|\[\^\w+]|<br ?/?>", re.IGNORECASE)
# How converters and typesetters mark the end of a page.
_PAGE_END = re.compile(r"<[^<>]{0,80}\bpage[^<>]{0,80}>(?:</\w+>)?|\\(?:newpage|pagebreak)", re.IGNORECASE)
_ROWS = re.compile(r"(?: *\|.*\| *(?:\n|$))++")


def read_markdown(text: str) -> NumberedTables:
    text = with_few_blank_lines(text)
    # The parser is slow, and each cell takes a bar.
    check_size(text.count("|") - 2 * text.count("\n"), exact=False)
    found: list[Found] = []
    above: list[Line] = []
    inside = is_heading = False
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for token in parser.parse(text.replace("\n\f", "\n\n***\n\n")):
        if token.type == "table_open":
            texts = [line.text for line in above if line.text][-2:]
            units = [line for line in texts if len(line) <= LONGEST_LINE and stated_scale(line)]
            found.append(Found([], above[::-1], units))
            inside, above = True, []
        elif token.type == "table_close":
            inside = False
        elif token.type == "tr_open":
            found[-1].rows.append([])
        elif token.type == "inline" and inside:
            found[-1].rows[-1].append(text_cell(_plain(token)))
        elif token.type == "inline" and found and _ROWS.fullmatch(token.content):
            # After a page break, a converter may go on with rows that have no rule.
            rows = [line.strip()[1:-1].split("|") for line in token.content.split("\n")]
            cells = [[text_cell(_plain(parser.parseInline(cell)[0])) for cell in row] for row in rows]
            found.append(Found(cells, above[::-1], is_late=True))
            above = []
        elif token.type == "inline":
            above.append(_line(token, is_heading))
        elif token.type == "hr":
            above.append(PAGE_END)
        is_heading = token.type == "heading_open"
    return assemble(_numbered(found))


def _numbered(found: list[Found]) -> list[Found]:
    """Tables without numbers are left out if there are others. They still part the tables around them."""
    counted = [not one.is_late and is_counted(one.rows) for one in found]
    if not any(counted):
        return found
    kept, is_parted = [], False
    for one, is_early in zip(found, counted, strict=True):
        if is_early or any(map(has_amounts, one.rows)):
            one.is_late = not is_early
            one.is_parted = is_parted
            kept.append(one)
        is_parted = not kept or kept[-1] is not one
    return kept


def _line(inline: Token, is_heading: bool) -> Line:
    text = " ".join(_plain(inline).split())
    if _PAGE_END.fullmatch(text):
        return PAGE_END
    return Line(text, is_heading or inline.content[:1] + inline.content[-1:] in ("**", "__"))


def _plain(inline: Token) -> str:
    text = "".join(" " if part.type.endswith("break") else part.content for part in inline.children or ())
    return _FOOTNOTES_AND_BREAKS.sub(" ", text).strip()
