"""A result's working as lines of plain text, which the terminal and the picture share."""

import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ..document.quantities import plain
from ..language.expressions import Reference
from ..language.printing import print_expression

_EVIDENCE_SHOWN, _CHANGES_SHOWN, _LONGEST_FORMULA = 8, 12, 400
# Beside control characters and lone surrogates, the marks that reverse the direction of what follows.
_REORDERING = frozenset("\u202a\u202b\u202d\u202e\u2066\u2067\u2068")


def printable(text: str) -> str:
    """Control characters spelled out, so that a cell cannot drive the terminal."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") or c in _REORDERING else c for c in text)


def working(result: Mapping[str, Any], changes: bool = True) -> list[tuple[str, str]]:
    """Each line's name and its text. Without `changes`, the cells are left to a picture of the table."""
    lines = [("Answer", "none" if result["answer"] is None else answer_text(result["answer"], result["scale"]))]
    if result["program"]:
        lines.append(("Read as", result["program"]))
    if result.get("read_by"):
        lines.append(("Read by", f"the {result['read_by']} model"))
    if result["answer"] is None:
        return lines
    lines += [("Table", f"{table['number']}: {table['title']}".rstrip(": ")) for table in result["tables"]]
    if result["changes"] and result["baseline"] is not None:
        lines.append(("Without", f"{answer_text(result['baseline'], result['scale'])} (as reported)"))
    if changes:
        lines += _changes(result) + ([] if result["formula"] else _compared(result))
    steps = _steps(result)
    lines += [("Working", _step(change)) for change in steps[-_CHANGES_SHOWN:]]
    if result["formula"] and result["named_formula"] not in (change["named_formula"] for change in steps[-1:]):
        lines += [("Formula", _cut(result["named_formula"])), ("", f"= {_cut(result['formula'])}")]
    return lines


def number(value: float, short: bool = False) -> str:
    if short:
        value = (
            round(value, 2) if abs(value) >= 1 and len(repr(value).partition(".")[2]) > 6 else float(f"{value:.12g}")
        )
        value = float(f"{value:.4g}") if abs(value) < 1 and len(repr(value)) > 9 else value
    return f"{Decimal(plain(Decimal(f'{value:.15g}'))):,f}"


def _steps(result: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """The recomputed cells that the answer rests on, each after those that it is worked out from."""
    read = {item["id"] for item in result["evidence"]}
    steps: list[Mapping[str, Any]] = []
    for change in reversed(result["changes"]):
        is_needed = change["id"] in read or any(
            _reference(change) in step["named_formula"] for step in steps[-_CHANGES_SHOWN:]
        )
        if change["cause"] == "recomputed" and is_needed:
            steps.append(change)
    return steps[::-1]


def _step(change: Mapping[str, Any]) -> str:
    return f"{_reference(change)} = {_cut(change['named_formula'])} = {_cut(change['formula'])}"


def _reference(item: Mapping[str, Any]) -> str:
    return print_expression(Reference(item["name"]))


def _changes(result: Mapping[str, Any]) -> list[tuple[str, str]]:
    read, changes = {item["id"] for item in result["evidence"]}, result["changes"]
    # In a report, repeats in the other tables and in the prose are only counted.
    tables = {table["number"] for table in result["tables"]}
    near = [c for c in changes if not tables or c["table"] in tables or c["cause"] == "assumed" or c["id"] in read]
    shown = [c for index, c in enumerate(near) if index < _CHANGES_SHOWN or c["id"] in read][: 2 * _CHANGES_SHOWN]
    return [*map(_change, shown), *_more("Follows", len(changes) - len(shown))]


def _more(name: str, count: int) -> list[tuple[str, str]]:
    return [(name, f"and {count} more")] if count > 0 else []


def _change(change: Mapping[str, Any]) -> tuple[str, str]:
    unit = "%" if change["scale"] == "percent" else ""
    old = f"{_place(change)}: {number(change['old'], short=True)}{unit}"
    if change["old"] == change["new"]:
        return "Held", old
    return "Follows" if change["cause"] == "recomputed" else "Changed", f"{old} -> {number(change['new'], True)}{unit}"


def _compared(result: Mapping[str, Any]) -> list[tuple[str, str]]:
    changed = {change["id"] for change in result["changes"]}
    used = [item for item in result["evidence"] if item["value"] is not None and item["id"] not in changed]
    lines = [("Used", f"{_place(item)}: {number(item['value'], short=True)}") for item in used[:_EVIDENCE_SHOWN]]
    return lines + _more("Used", len(used) - _EVIDENCE_SHOWN)


def answer_text(answer: float | list[str], scale: str) -> str:
    if isinstance(answer, list):
        return "; ".join(answer) + (f" ({scale})" if scale else "") if answer else "none of them"
    return number(answer) + {"": "", "percent": "%"}.get(scale, f" {scale}")


def _place(item: Mapping[str, Any]) -> str:
    if item["source"] != "table":
        return f'"{item["text"]}" in the {item["source"]}'
    return item["name"] if item["row"] else f"(unlabelled row), {item['name']}"


def _cut(formula: str) -> str:
    half = _LONGEST_FORMULA // 2
    if len(formula) <= _LONGEST_FORMULA:
        return formula
    return f"{formula[:half].rpartition(' + ')[0] or formula[:half]} + ... + {formula[-half:].split(' + ', 1)[-1]}"
