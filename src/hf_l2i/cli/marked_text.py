"""A text as HTML, in its paragraphs, with its counterfactual sentences marked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from hf_l2i.hybrid_qa.answering import picture
from hf_l2i.hybrid_qa.answering.display import printable

from .rendering import section_of, sentence_pieces

STYLE = """
.l2i h2 { font-size: 1.05em; font-weight: 600; margin: 1.2em 0 .3em }
.l2i .counterfactual { background: #f1f3f5 }
.l2i .antecedent { background: #ffe29a; text-decoration: underline }
.l2i .consequent { background: #cfe5ff; font-weight: 600 }
"""
_LEGEND = '<span class="antecedent">antecedent</span> <span class="consequent">consequent</span>'
# In a text of more sentences than this, the findings are also listed at the top.
_LONG_TEXT = 50

Result = Mapping[str, Any]


def marked_page(source: str, results: Sequence[Result], title: str) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{escape(printable(title))}</title>'
        f"<style>body {{ max-width: 50em; margin: auto }}{picture.STYLE}{STYLE}</style></head>\n"
        f"<body>{marked_text(source, results)}</body></html>\n"
    )


def marked_text(source: str, results: Sequence[Result]) -> str:
    """`source` is what the offsets count in, and shows where lines and paragraphs end."""
    found = [(number, result) for number, result in enumerate(results) if result["counterfactual"]]
    summary = f"<p>Counterfactual sentences: {len(found)} of {len(results)}.</p>"
    if found and len(results) > _LONG_TEXT:
        links = (f'<li><a href="#sentence-{number}">{_marked(result)}</a></li>' for number, result in found)
        summary += f"<ol>{''.join(links)}</ol><hr>"
    return f'<div class="l2i">{summary}\n{"".join(_body(source, results))}<footer>{_LEGEND}</footer></div>'


def _body(source: str, results: Sequence[Result]) -> Iterator[str]:
    section, end = "", 0
    for number, result in enumerate(results):
        line_breaks = len(re.findall(r"\r*\n|\r", source[end : result["start"]]))
        heading = f"Row {result['row']}" if "row" in result else section_of(result)
        if not number or heading != section or line_breaks > 1:
            yield "</p>\n" if number else ""
            yield f"<h2>{picture.text(heading)}</h2><p>" if heading != section else "<p>"
        else:
            yield "<br>" if line_breaks else " "
        section, end = heading, result["end"]
        if result["counterfactual"]:
            attributes = f'class="counterfactual" id="sentence-{number}" title="score {result["score"]:.2f}"'
            yield f"<span {attributes}>{_marked(result)}</span>"
        else:
            yield _marked(result)
    yield "</p>" if results else ""


def _marked(result: Result) -> str:
    return "".join(
        f'<span class="{names[0]}" title="{names[0]}">{picture.text(piece)}</span>' if names else picture.text(piece)
        for piece, names in sentence_pieces(result)
    )
