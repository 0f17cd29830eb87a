"""The head view as one HTML page, with no script and nothing to fetch."""

from html import escape
from pathlib import Path

import numpy as np

from hf_l2i.cli.rendering import span_pieces
from hf_l2i.hybrid_qa.answering.display import printable

from .weights import WordAttention

# Fainter links would only blur the picture.
_LEAST_WEIGHT = 0.05
_ROW, _LEFT, _RIGHT, _WIDTH = 24, 170, 470, 640
_LABEL_CHARACTERS = 20


def render_page(view: WordAttention) -> str:
    last = max(view.layers)
    heads = range(1, len(view.layers[last]) + 1)
    rules = [f".h{head} {{ --colour: hsl({(head - 1) * 137.5:.0f} 75% 38%) }}" for head in heads]
    rules += [f"body:has(#h{head}:not(:checked)) line.h{head} {{ display: none }}" for head in heads]
    rules += [f"body:has(#l{layer}:not(:checked)) .l{layer} {{ display: none }}" for layer in view.layers]
    layer_choices = "".join(
        f'<label><input type="radio" name="layer" id="l{layer}"{" checked" * (layer == last)}> {layer}</label>'
        for layer in view.layers
    )
    head_choices = "".join(
        f'<label class="head h{head}"><input type="checkbox" id="h{head}" checked> {head}</label>' for head in heads
    )
    words = [printable(view.sentence[start:end]) for start, end in view.words]
    sections = "".join(
        f'<section class="l{layer}">{_links(words, weights)}{_table(words, weights)}</section>'
        for layer, weights in view.layers.items()
    )
    style = (Path(__file__).parent / "page.css").read_text(encoding="utf-8") + "\n".join(rules)
    return f"""<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Attention by head</title>
<style>{style}</style></head>
<body>
<h1>Attention by head</h1>
{_verdict(view)}
<fieldset><legend>Layer</legend>{layer_choices}</fieldset>
<fieldset><legend>Heads</legend>{head_choices}</fieldset>
<p>A line joins a word on the left to one that it attends to, in the head's colour and as strong as the weight. Point at
a word on the left to see only its lines.
Weights under {_LEAST_WEIGHT} and attention to special tokens are not drawn.</p>
{sections}
</body>
</html>
"""


def _verdict(view: WordAttention) -> str:
    spans = {"antecedent": view.finding.spans.antecedent, "consequent": view.finding.spans.consequent}
    shown = {name: span for name, span in spans.items() if span and view.counterfactual is not False}
    sentence = "".join(
        f'<span class="{" ".join(names)}">{escape(text)}</span>' for text, names in span_pieces(view.sentence, shown)
    )
    notes = [f'<span class="{name}">{name}</span>' for name in shown]
    if view.counterfactual is not None:
        notes.insert(
            0, f"{'Counterfactual' if view.counterfactual else 'Not counterfactual'}, score {view.finding.score:.2f}"
        )
    return f'<p class="sentence">{sentence}</p>\n<p>{" · ".join(notes)}</p>'


def _links(words: list[str], weights: np.ndarray) -> str:
    parts = []
    for source, word in enumerate(words):
        y = _ROW * source + _ROW // 2
        label = escape(word if len(word) <= _LABEL_CHARACTERS else word[: _LABEL_CHARACTERS - 1] + "…")
        lines = "".join(
            f'<line class="h{head + 1}" x1="{_LEFT}" y1="{y}" x2="{_RIGHT}" y2="{_ROW * target + _ROW // 2}" '
            f'stroke-opacity="{weights[head, source, target]:.2f}"/>'
            for head, target in np.argwhere(weights[:, source, :-1] >= _LEAST_WEIGHT)
        )
        parts.append(
            f'<g><rect y="{_ROW * source}" width="{_LEFT}" height="{_ROW}"/>'
            f'<text x="{_LEFT - 8}" y="{y}" text-anchor="end">{label}</text>{lines}</g>'
            f'<text x="{_RIGHT + 8}" y="{y}">{label}</text>\n'
        )
    size = f'width="{_WIDTH}" viewBox="0 0 {_WIDTH} {_ROW * len(words)}"'
    return f'<svg {size} role="img" aria-label="Attention from word to word">{"".join(parts)}</svg>'


def _table(words: list[str], weights: np.ndarray) -> str:
    """The paper's superscripts: the head that attends most to each word."""
    received = weights[:, :, :-1].mean(axis=1)
    header = "".join(f'<th class="head h{head + 1}">{head + 1}</th>' for head in range(len(received)))
    rows = []
    for word, shares in zip(words, received.T, strict=True):
        cells = "".join(
            f'<td class="h{head + 1}{" most" * int(head == shares.argmax())}" '
            f'style="--share: {min(share * 150, 60):.0f}%">{100 * share:.0f}</td>'
            for head, share in enumerate(shares)
        )
        rows.append(f'<tr><th scope="row">{escape(word)}</th>{cells}</tr>\n')
    caption = "The percentage of each head's attention that a word receives. Its most attentive head is boxed."
    return f"<table><tr><th>Head</th>{header}</tr>\n{''.join(rows)}<caption>{caption}</caption></table>"
