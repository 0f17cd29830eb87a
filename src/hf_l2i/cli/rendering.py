"""Results and scores as plain text for a terminal."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from hf_l2i.hybrid_qa.answering.display import printable, working

# Underlined and bold as in the paper, and yellow and cyan.
_SPAN_STYLES = {"antecedent": ("[", "]", "4;33"), "consequent": ("{", "}", "1;36")}


def render_result(result: Mapping[str, Any]) -> str:
    """The answer and its working. Warnings are left to the caller, who sends them to stderr."""
    return "\n".join(f"{name + ':' * bool(name):<10}{printable(text)}" for name, text in working(result))


def render_sentence(result: Mapping[str, Any], colour: bool) -> str:
    """One line: the verdict, the score, and the sentence with its [antecedent] and {consequent}."""
    pieces = []
    for text, names in sentence_pieces(result):
        for name in names:
            opening, closing, code = _SPAN_STYLES[name]
            text = f"\x1b[{code}m{opening}{text}{closing}\x1b[0m" if colour else f"{opening}{text}{closing}"
        pieces.append(text)
    return f"{'yes' if result['counterfactual'] else 'no':<5}{result['score']:.2f}  {''.join(pieces)}".rstrip()


def section_of(result: Mapping[str, Any]) -> str:
    """The headings above a sentence of a page, as in "Item 7A. Market Risk > Interest Rates"."""
    return " > ".join(dict.fromkeys(filter(None, (result.get("item"), result.get("heading")))))


def sentence_pieces(result: Mapping[str, Any]) -> list[tuple[str, list[str]]]:
    spans = {
        name: (result[name]["start"] - result["start"], result[name]["end"] - result["start"])
        for name in _SPAN_STYLES
        if result[name]
    }
    return span_pieces(result["text"], spans)


def span_pieces(text: str, spans: Mapping[str, tuple[int, int]]) -> list[tuple[str, list[str]]]:
    """The text as one printable line, cut where spans start and end, each piece with the names of the spans over it."""
    cuts = sorted({0, len(text), *(offset for span in spans.values() for offset in span)})
    return [
        (printable(re.sub(r"\s+", " ", text[start:end])), [name for name, (a, b) in spans.items() if a <= start < b])
        for start, end in pairwise(cuts)
    ]


def render_scores(scores: Mapping[str, Any]) -> str:
    rows = [("all", scores)]
    rows += [(f"type: {name}", group) for name, group in scores.get("by_answer_type", {}).items()]
    rows += [(f"source: {name}", group) for name, group in scores.get("by_answer_source", {}).items()]
    rows += [(f"operator: {name}", group) for name, group in scores.get("by_deriving_operator", {}).items()]
    width = max(20, *(len(name) for name, _ in rows))
    metrics = ("exact_match", "execution_accuracy", "precision", "recall", "f1")
    columns = {metric: max(12, len(metric) + 1) for metric in metrics if metric in scores}
    lines = [f"{'':<{width}}" + "".join(f"{metric:>{size}}" for metric, size in columns.items()) + f"{'count':>12}"]
    for name, row in rows:
        figures = "".join(f"{row[metric]:>{size}.2f}" for metric, size in columns.items())
        lines.append(f"{printable(name):<{width}}{figures}{row['count']:>12}")
    return "\n".join(lines)
