"""The numbers that a case's changes state, each of which gets an input cell."""

from collections import Counter
from dataclasses import replace

from hf_l2i.hybrid_qa.calculator.naming import program_text
from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.language.expressions import Node, Number, Reference, constant, map_leaves, walk
from hf_l2i.hybrid_qa.language.programs import Change, Program

from ..program_texts import split_at_if

# A row's label and unit, and how many rows like it come before.
Key = tuple[str, str, int]


def stated_numbers(program: Program, document: AnyDocument) -> dict[Key, Number]:
    """Cases that differ only in their numbers have the same keys, and so share their rows."""
    found: dict[Key, Number] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for change in program.changes:
        numbers = [node for node in walk(change.premise) if isinstance(node, Number)] if change.premise else []
        names = [f"x{index + 1}" if len(numbers) > 1 else "x" for index in range(len(numbers))]
        text = _with_names(change, names, document) if numbers else ""
        for name, number in zip(names, numbers, strict=True):
            row = f"{name} in {text}", "points" if number.in_points else unit_name(number.scale)
            found[*row, seen[row]] = number
            seen[row] += 1
    return found


def unit_name(scale: str) -> str:
    return {"": "", "percent": "%"}.get(scale, f"{scale}s")


def _with_names(change: Change, names: list[str], document: AnyDocument) -> str:
    unused = iter(names)

    def named(leaf: Node) -> Node:
        return Reference(next(unused)) if isinstance(leaf, Number) else leaf

    masked = replace(change, premise=change.premise and map_leaves(change.premise, named))
    text = split_at_if(program_text(Program(constant(0), changes=(masked,)), document))[1]
    for name in names:
        text = text.replace(f"[{name}]", name)
    return text
