"""Results and scores as plain text for a terminal."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from typing import Any

from .hybrid_qa.quantities import plain

_EVIDENCE_SHOWN, _CHANGES_SHOWN = 8, 12
# Underlined and bold as in the paper, and yellow and cyan.
_SPAN_STYLES = {"antecedent": ("[", "]", "4;33"), "consequent": ("{", "}", "1;36")}


def printable(text: str) -> str:
    """Control characters and lone surrogates spelled out, so that a cell cannot drive the terminal."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def render_result(result: Mapping[str, Any]) -> str:
    """The answer and its working. Warnings are left to the caller, who sends them to stderr."""
    if result["answer"] is None:
        return "Answer:   none"
    lines = [("Answer", _answer(result["answer"], result["scale"]))]
    if result["changes"] and result["baseline"] is not None:
        lines.append(("Without", f"{_answer(result['baseline'], result['scale'])} (as reported)"))
    read = {item["id"] for item in result["evidence"]}
    shown = [c for n, c in enumerate(result["changes"]) if n < _CHANGES_SHOWN or c["id"] in read][: 2 * _CHANGES_SHOWN]
    lines += map(_change, shown)
    if len(shown) < len(result["changes"]):
        lines.append(("Changed", f"and {len(result['changes']) - len(shown)} more"))
    changed = {change["id"] for change in result["changes"]}
    used = [item for item in result["evidence"] if item["value"] is not None and item["id"] not in changed]
    lines += [("Used", f"{_place(item)}: {_number(item['value'])}") for item in used[:_EVIDENCE_SHOWN]]
    if len(used) > _EVIDENCE_SHOWN:
        lines.append(("Used", f"and {len(used) - _EVIDENCE_SHOWN} more"))
    if result["formula"]:
        lines.append(("Formula", result["formula"]))
    return "\n".join(f"{name + ':':<10}{printable(text)}" for name, text in lines)


def render_sentence(result: Mapping[str, Any], colour: bool) -> str:
    """One line: the verdict, the score, and the sentence with its [antecedent] and {consequent}."""
    spans = {
        name: (result[name]["start"] - result["start"], result[name]["end"] - result["start"])
        for name in _SPAN_STYLES
        if result[name]
    }
    pieces = []
    for text, names in span_pieces(result["text"], spans):
        for name in names:
            opening, closing, code = _SPAN_STYLES[name]
            text = f"\x1b[{code}m{opening}{text}{closing}\x1b[0m" if colour else f"{opening}{text}{closing}"
        pieces.append(text)
    return f"{'yes' if result['counterfactual'] else 'no':<5}{result['score']:.2f}  {''.join(pieces)}".rstrip()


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
    metrics = [metric for metric in ("exact_match", "precision", "recall", "f1") if metric in scores]
    lines = [f"{'':<20}" + "".join(f"{heading:>12}" for heading in (*metrics, "count"))]
    for name, row in rows:
        figures = "".join(f"{row[metric]:>12.2f}" for metric in metrics)
        lines.append(f"{printable(name):<20}{figures}{row['count']:>12}")
    return "\n".join(lines)


def _answer(answer: float | list[str], scale: str) -> str:
    if isinstance(answer, list):
        return "; ".join(answer) + (f" ({scale})" if scale else "") if answer else "none of them"
    return _number(answer) + {"": "", "percent": "%"}.get(scale, f" {scale}")


def _change(change: Mapping[str, Any]) -> tuple[str, str]:
    old = f"{_place(change)}: {_number(change['old'])}"
    if change["old"] == change["new"]:
        return "Held", old
    new = round(change["new"], 4) if abs(change["new"]) >= 1 else float(f"{change['new']:.4g}")
    return "Follows" if change["cause"] == "recomputed" else "Changed", f"{old} -> {_number(new)}"


def _number(value: float) -> str:
    return f"{Decimal(plain(Decimal(f'{value:.15g}'))):,f}"


def _place(item: Mapping[str, Any]) -> str:
    if item["source"] != "table":
        return f'"{item["text"]}" in the {item["source"]}'
    return ", ".join(filter(None, (item["row"] or "(unlabelled row)", item["column"])))
