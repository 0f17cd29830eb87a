"""A result as HTML: the answer, its working, and the table with the assumed, recomputed and used cells marked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from ..document.documents import Document
from ..document.reports import AnyDocument, Report
from .cell_formats import in_cell_format
from .display import printable, working

_MOST_ROWS, _MOST_COLUMNS, _MOST_SENTENCES = 60, 30, 8
_LEGEND = {"assumed": "assumed or held", "recomputed": "recomputed", "used": "used in the answer"}
# Every colour is stated, since a notebook or a demo page may be dark.
STYLE = """
.l2i { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; padding: 1em 1.2em; border-radius: 8px }
.l2i * { color: inherit; text-align: left }
.l2i p { margin: .5em 0 }
.l2i .question { font-weight: 600 }
.l2i dl { display: grid; grid-template-columns: max-content 1fr; gap: .15em 1em; margin: .8em 0; align-items: baseline }
.l2i dt { color: #56606e; margin: 0; font-weight: 400; float: none; width: auto }
.l2i dd { margin: 0; overflow-wrap: anywhere; float: none; width: auto }
.l2i dd:first-of-type { font-size: 1.5em; font-weight: 700 }
.l2i .warning { border-left: 3px solid #b3261e; padding-left: .6em }
.l2i .scroll { overflow-x: auto }
.l2i table { border-collapse: collapse; border: 0; font-variant-numeric: tabular-nums; margin: .8em 0; width: auto }
.l2i table tr { border: 0; background: #fff }
.l2i table td { padding: .25em .8em; border: 0; border-bottom: 1px solid #dde1e6 }
.l2i table td + td { text-align: right; white-space: nowrap }
.l2i .heading { font-weight: 600 }
.l2i .assumed { background: #ffe29a }
.l2i .recomputed { background: #cfe5ff; font-style: italic }
.l2i .used { box-shadow: inset 0 0 0 2px #1c7a45 }
.l2i del { color: #56606e; font-size: .85em }
.l2i ins { text-decoration: none; font-weight: 600 }
.l2i span[class] { padding: .1em .45em }
"""


def text(content: str) -> str:
    """Dollar signs and braces are escaped too, as notebooks take them for mathematics and some pages for templates."""
    escaped = escape(printable(content)).replace("{", "&#123;").replace("}", "&#125;")
    return escaped.replace("$", "<span>&#36;</span>")


def picture(result: Mapping[str, Any], question: str, document: AnyDocument) -> str:
    """A fragment, to be shown under `STYLE`."""
    marks = {change["id"]: change["cause"] for change in result["changes"]}
    for item in result["evidence"]:
        marks[item["id"]] = f"{marks.get(item['id'], '')} used".strip()
    new = {change["id"]: change for change in result["changes"] if change["new"] != change["old"]}
    lines = "".join(f"<dt>{name}</dt><dd>{text(content)}</dd>" for name, content in working(result, changes=False))
    shown = set(" ".join(marks.values()).split())
    legend = " ".join(f'<span class="{mark}">{meaning}</span>' for mark, meaning in _LEGEND.items() if mark in shown)
    return "".join(
        [
            f'<div class="l2i tex2jax_ignore mathjax_ignore"><p class="question">{text(question)}</p><dl>{lines}</dl>',
            *(f'<p class="warning">{text(warning)}</p>' for warning in result["warnings"]),
            *_tables(document, result, marks, new),
            *_sentences(document, result["evidence"] + result["changes"], marks, new),
            f"<p>{legend}</p></div>",
        ]
    )


def page(pictures: Sequence[str]) -> str:
    """With no script and nothing to fetch."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><title>The working</title>\n'
        f"<style>body {{ max-width: 60em; margin: 1em auto }}{STYLE}</style></head>\n"
        f"<body>\n{'<hr>'.join(pictures)}\n</body></html>\n"
    )


def _tables(
    document: AnyDocument, result: Mapping[str, Any], marks: dict[str, str], new: dict[str, Any]
) -> Iterator[str]:
    """Of a report, only the tables that the result names."""
    if isinstance(document, Report):
        shown = [(document.by_number[table["number"]], f"t{table['number']}") for table in result["tables"]]
    else:
        shown = [(document, "")]
    for part, prefix in shown:
        if prefix:
            yield f'<p class="heading">{text(f"Table {part.number}: {part.title}")}</p>'
        yield f'<div class="scroll"><table>{"".join(_rows(part, prefix, marks, new))}</table></div>'


def _rows(document: Document, prefix: str, marks: dict[str, str], new: dict[str, Any]) -> Iterator[str]:
    grid, body = document.grid, {row.index for row in document.table.rows}
    # Changed cells come first in `marks`, so they are the last to be left out.
    places = (re.fullmatch(rf"{prefix}r(\d+)c(\d+)", name) for name in marks)
    marked = [(int(place[1]), int(place[2])) for place in places if place]
    headings = range(min(min(body, default=0), _MOST_ROWS // 4))
    rows = _kept(
        [index for index, row in enumerate(grid) if any(row)], [*headings, *(r for r, _ in marked)], _MOST_ROWS
    )
    columns = _kept(range(max(map(len, grid), default=0)), [0, *(column for _, column in marked)], _MOST_COLUMNS)
    for row in rows:
        cells = []
        for column in columns:
            name, inside = f"{prefix}r{row}c{column}", row is not None and column is not None
            content = text(grid[row][column]) if row is not None and column is not None else "…"
            mark = f' class="{marks[name]}" title="{marks[name]}"' if inside and name in marks else ""
            cells.append(f"<td{mark}>{_changed(content, new.get(name))}</td>")
        yield f"<tr{' class=heading' * (row is not None and row not in body)}>{''.join(cells)}</tr>\n"


def _kept(indices: Sequence[int], wanted: list[int], most: int) -> list[int | None]:
    """None stands for a stretch that is left out."""
    if len(indices) <= most:
        return list(indices)
    kept = set(list(dict.fromkeys([*wanted, *indices[:5], *indices[-2:]]))[:most])
    pairs = zip(indices, [None, *indices], strict=False)
    return [index if index in kept else None for index, before in pairs if index in kept or before in kept]


def _sentences(document: AnyDocument, items: list[Any], marks: dict[str, str], new: dict[str, Any]) -> Iterator[str]:
    for item in list({item["id"]: item for item in items if item["source"] == "text"}.values())[:_MOST_SENTENCES]:
        paragraph, start = map(int, item["id"][1:].split(":"))
        end, content = start + len(item["text"]), document.paragraphs[paragraph]
        around = [s for s in document.sentences_in(paragraph) if s.start < end and start < s.start + len(s.text)]
        before, after = content[around[0].start : start], content[end : around[-1].start + len(around[-1].text)]
        before, quoted, after = (text(re.sub(r"\s", " ", part)) for part in (before, item["text"], after))
        yield f'<p>{before}<span class="{marks[item["id"]]}">{_changed(quoted, new.get(item["id"]))}</span>{after}</p>'


def _changed(content: str, change: Mapping[str, Any] | None) -> str:
    if change is None:
        return content
    return f"<del>{content}</del> <ins>{text(in_cell_format(change))}</ins>"
