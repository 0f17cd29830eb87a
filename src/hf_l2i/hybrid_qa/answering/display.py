"""A result's working as lines of plain text, which the terminal and the picture share."""

import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ..document.quantities import plain

_EVIDENCE_SHOWN, _CHANGES_SHOWN, _LONGEST_FORMULA = 8, 12, 400
# Beside control characters and lone surrogates, the marks that reverse the direction of what follows.
_REORDERING = frozenset("\u202a\u202b\u202d\u202e\u2066\u2067\u2068")


def printable(text: str) -> str:
    """Control characters spelled out, so that a cell cannot drive the terminal."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") or c in _REORDERING else c for c in text)


def working(result: Mapping[str, Any], changes: bool = True) -> list[tuple[str, str]]:
    """Each line's name and its text. Without `changes`, the cells are left to a picture of the table."""
    if result["answer"] is None:
        return [("Answer", "none")]
    lines = [("Answer", _answer(result["answer"], result["scale"]))]
    if result["changes"] and result["baseline"] is not None:
        lines.append(("Without", f"{_answer(result['baseline'], result['scale'])} (as reported)"))
    if changes:
        lines += _changes(result) + _compared(result) * (not result["formula"])
    if result["formula"]:
        lines += [("Formula", _cut(result["named_formula"])), ("", f"= {_cut(result['formula'])}")]
    return lines


def number(value: float, short: bool = False) -> str:
    if short:
        value = (
            round(value, 2) if abs(value) >= 1 and len(repr(value).partition(".")[2]) > 6 else float(f"{value:.12g}")
        )
        value = float(f"{value:.4g}") if abs(value) < 1 and len(repr(value)) > 9 else value
    return f"{Decimal(plain(Decimal(f'{value:.15g}'))):,f}"


def _changes(result: Mapping[str, Any]) -> list[tuple[str, str]]:
    read, changes = {item["id"] for item in result["evidence"]}, result["changes"]
    shown = [c for index, c in enumerate(changes) if index < _CHANGES_SHOWN or c["id"] in read][: 2 * _CHANGES_SHOWN]
    return [*map(_change, shown), *[("Changed", f"and {len(changes) - len(shown)} more")] * (len(shown) < len(changes))]


def _change(change: Mapping[str, Any]) -> tuple[str, str]:
    unit = "%" * (change["scale"] == "percent")
    old = f"{_place(change)}: {number(change['old'], short=True)}{unit}"
    if change["old"] == change["new"]:
        return "Held", old
    return "Follows" if change["cause"] == "recomputed" else "Changed", f"{old} -> {number(change['new'], True)}{unit}"


def _compared(result: Mapping[str, Any]) -> list[tuple[str, str]]:
    changed = {change["id"] for change in result["changes"]}
    used = [item for item in result["evidence"] if item["value"] is not None and item["id"] not in changed]
    lines = [("Used", f"{_place(item)}: {number(item['value'], short=True)}") for item in used[:_EVIDENCE_SHOWN]]
    return lines + [("Used", f"and {len(used) - _EVIDENCE_SHOWN} more")] * (len(used) > _EVIDENCE_SHOWN)


def _answer(answer: float | list[str], scale: str) -> str:
    if isinstance(answer, list):
        return "; ".join(answer) + (f" ({scale})" if scale else "") if answer else "none of them"
    return number(answer) + {"": "", "percent": "%"}.get(scale, f" {scale}")


def _place(item: Mapping[str, Any]) -> str:
    if item["source"] != "table":
        return f'"{item["text"]}" in the {item["source"]}'
    return ", ".join(filter(None, (item["row"] or "(unlabelled row)", item["column"])))


def _cut(formula: str) -> str:
    half = _LONGEST_FORMULA // 2
    if len(formula) <= _LONGEST_FORMULA:
        return formula
    return f"{formula[:half].rpartition(' + ')[0] or formula[:half]} + ... + {formula[-half:].split(' + ', 1)[-1]}"
