"""A comparison as HTML: its charts, its tables, how its cases were read, and its warnings."""

from collections.abc import Iterator

from hf_l2i.hybrid_qa.answering import picture
from hf_l2i.hybrid_qa.answering.picture import text

from .charts import heat_map, line_chart, tornado_chart
from .tables import Fields, Table, all_figures, grouped_warnings, one_way, ranking, readings, side_by_side, two_way

STYLE = f"""{picture.STYLE}
.l2i h2 {{ font-size: 1.1em; margin: 1.2em 0 .5em }}
.l2i.scenarios dd:first-of-type {{ font: inherit }}
.l2i svg {{ display: block; font-variant-numeric: tabular-nums }}
.l2i svg text {{ pointer-events: none }}
"""


def fragment(comparison: Fields) -> str:
    """To be shown under `STYLE`."""
    parts = [f'<p class="warning">{text(warning)}</p>' for warning in grouped_warnings(comparison)]
    parts += _body(comparison)
    if lines := readings(comparison):
        entries = "".join(f"<dt>{text(name)}</dt><dd>{text(changes)}</dd>" for name, changes in lines)
        parts.append(f"<h2>Read as</h2><dl>{entries}</dl>")
    return '<div class="l2i scenarios tex2jax_ignore mathjax_ignore">' + "\n".join(parts) + "</div>"


def page(comparison: Fields) -> str:
    """With no script and nothing to fetch."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Scenarios</title>\n'
        f"<style>body {{ max-width: 90em; margin: 1em auto }}{STYLE}</style></head>\n"
        f"<body>\n{fragment(comparison)}\n</body></html>\n"
    )


def _body(comparison: Fields) -> Iterator[str]:
    outputs, sweeps = all_figures(comparison), comparison["sweeps"]
    if comparison["kind"] == "cases":
        yield _table(side_by_side(comparison, outputs))
        return
    for figures in outputs:
        yield f"<h2>{text(figures.title)}</h2>"
        if not sweeps:
            yield _scrolling(tornado_chart(comparison["rankings"][figures.name], figures))
            yield _table(ranking(comparison, figures))
        elif len(sweeps) == 1:
            yield _scrolling(line_chart(sweeps[0], figures))
        else:
            yield _scrolling(heat_map(sweeps[0], sweeps[1], figures))
            yield f"<details><summary>As a table</summary>{_table(two_way(comparison, figures))}</details>"
    if len(sweeps) == 1:
        yield _table(one_way(comparison, outputs))


def _table(table: Table) -> str:
    header, *rows = ("".join(f"<td>{text(content)}</td>" for content in row) for row in table.rows)
    return _scrolling(f'<table><tr class="heading">{header}</tr>{"".join(f"<tr>{row}</tr>" for row in rows)}</table>')


def _scrolling(content: str) -> str:
    return f'<div class="scroll">{content}</div>'
