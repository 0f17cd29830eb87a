"""Results and scores as plain text for a terminal."""

import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from .hybrid_qa.quantities import plain

_EVIDENCE_SHOWN = 8


def printable(text: str) -> str:
    """Control characters spelled out, so that a cell cannot drive the terminal."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def render_result(result: Mapping[str, Any]) -> str:
    """The answer and its working. Warnings are left to the caller, who sends them to stderr."""
    if result["answer"] is None:
        return "Answer:   none"
    lines = [("Answer", _answer(result["answer"], result["scale"]))]
    if result["changes"] and result["baseline"] is not None:
        lines.append(("Without", f"{_answer(result['baseline'], result['scale'])} (as reported)"))
    for change in result["changes"]:
        lines.append(("Changed", f"{_place(change)}: {_number(change['old'])} -> {_number(change['new'])}"))
    changed = {change["id"] for change in result["changes"]}
    used = [item for item in result["evidence"] if item["value"] is not None and item["id"] not in changed]
    lines += [("Used", f"{_place(item)}: {_number(item['value'])}") for item in used[:_EVIDENCE_SHOWN]]
    if len(used) > _EVIDENCE_SHOWN:
        lines.append(("Used", f"and {len(used) - _EVIDENCE_SHOWN} more"))
    if result["formula"]:
        lines.append(("Formula", result["formula"]))
    return "\n".join(f"{name + ':':<10}{printable(text)}" for name, text in lines)


def render_scores(scores: Mapping[str, Any]) -> str:
    rows = [("all", scores)]
    rows += [(f"type: {name}", group) for name, group in scores["by_answer_type"].items()]
    rows += [(f"source: {name}", group) for name, group in scores["by_answer_source"].items()]
    lines = [
        f"{printable(name):<20}{row['exact_match']:>12.2f}{row['f1']:>8.2f}{row['count']:>8}" for name, row in rows
    ]
    return "\n".join([f"{'':<20}{'exact_match':>12}{'f1':>8}{'count':>8}", *lines])


def _answer(answer: float | list[str], scale: str) -> str:
    if isinstance(answer, list):
        return "; ".join(answer) + (f" ({scale})" if scale else "") if answer else "none of them"
    return _number(answer) + {"": "", "percent": "%"}.get(scale, f" {scale}")


def _number(value: float) -> str:
    return f"{Decimal(plain(Decimal(f'{value:.15g}'))):,f}"


def _place(item: Mapping[str, Any]) -> str:
    if item["source"] != "table":
        return f'"{item["text"]}" in the {item["source"]}'
    return ", ".join(filter(None, (item["row"] or "(unlabelled row)", item["column"])))
