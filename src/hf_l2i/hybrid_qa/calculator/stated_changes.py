"""Changes that the user states exactly, in place of an assumption in words."""

import difflib
import numbers
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS, parse_cell
from ..document.reports import AnyDocument, Report, fact_with_id
from ..document.sources import Source
from ..document.words import years
from ..language.expressions import Op
from ..language.programs import Change, ProgramError
from ..relations.peers import row_of
from .conversions import FAR_LARGER, exactly
from .references import candidates, look_up

_KEYS = ("row", "column", "id", "new")
_LARGEST = Decimal("1e21")


def read_changes(given: Any, source: Source) -> tuple[Change, ...]:
    if not isinstance(given, Sequence) or not all(isinstance(change, Mapping) for change in given):
        raise TypeError('The changes must be a list of dicts, such as [{"row": "Rent", "column": "2024", "new": 90}].')
    changes: dict[Fact, Change] = {}
    for change in given:
        if unknown := [key for key in change if key not in _KEYS]:
            raise TypeError(f"A change has no key {unknown[0]!r}; it takes row and column, or id, and new.")
        if "new" not in change or not {"row", "id"} & set(change):
            raise TypeError("A change needs its row or id, and its new value.")
        fact = _fact(change, source.document)
        if fact in changes:
            raise ValueError(f"Two changes name {fact.name}.")
        new = source.notation.rewrite(change["new"])[0] if isinstance(change["new"], str) else change["new"]
        _check_unit(new, fact, source.document)
        changes[fact] = Change(fact, Op.SWAP, exactly(_value(new, fact), fact, source.document))
    return tuple(changes.values())


def _fact(change: Mapping[str, Any], document: AnyDocument) -> Fact:
    if isinstance(document, Report) and "id" not in change:
        return _in_report(", ".join(str(change[key]) for key in ("row", "column") if change.get(key)), document)
    found = list(document.cells)
    if "id" in change and not (found := list(filter(None, [fact_with_id(document, str(change["id"]))]))):
        raise ValueError(f"The document has no number with the id {change['id']!r}.")
    if (row := change.get("row")) is not None:
        found = _named(found, "row", row, [(fact.row_label, f"{fact.section} {fact.row_label}") for fact in found])
    if (column := change.get("column")) is not None:
        found = _named(found, "column", column, list(map(_column_names, found)))
    if len(found) != 1:
        options = ", ".join(f"{fact.id} for {fact.name}" for fact in found[:4])
        raise ValueError(f"A change matches {len(found)} cells; give its column, or an id such as {options}.")
    return found[0]


def _in_report(reference: str, report: Report) -> Fact:
    try:
        facts = look_up(reference, report).facts
    except ProgramError as error:
        raise ValueError(f"A change names [{reference}], but {error}.") from None
    if len(facts) > 1:
        raise ValueError(f"A change matches {len(facts)} cells: {candidates(facts, report)}.")
    return facts[0]


def _column_names(fact: Fact) -> tuple[str, ...]:
    return fact.column_label, *(cell.text for cell in fact.header_path), *map(str, years(fact.column_label))


def _named(facts: list[Fact], kind: str, name: Any, names: Sequence[tuple[str, ...]]) -> list[Fact]:
    """A fact's first name is its label, which wins over the others."""
    wanted = _folded(str(name))
    for count in (1, None):
        if found := [fact for fact, own in zip(facts, names, strict=True) if wanted in map(_folded, own[:count])]:
            return found
    nearest = difflib.get_close_matches(str(name), {own[0] for own in names}, 1, cutoff=0)
    hint = f'; the nearest is "{nearest[0]}"' if nearest else ""
    raise ValueError(f'A change names the {kind} "{name}", where the table has no number{hint}.')


def _folded(name: str) -> str:
    return " ".join(name.replace(":", " ").casefold().split())


def _check_unit(new: Any, fact: Fact, document: AnyDocument) -> None:
    """In a table of thousands, "$1,200,000" could be meant in either unit."""
    quantity = parse_cell(new) if isinstance(new, str) else None
    if quantity and quantity.currency and not quantity.scale and fact.scale not in ("", "percent"):
        typical = max(abs(other.value) for other in (row_of(fact, document.part_of(fact)) if fact.row else [fact]))
        if abs(quantity.value) > FAR_LARGER * typical > 0:
            raise ValueError(
                f'{fact.name} is in {fact.scale}s, so "{new}" is ambiguous; give a scale, as in "$1.2m", or the '
                "number as the table would, with no currency sign."
            )


def _value(new: Any, fact: Fact) -> Decimal:
    """A number is in the cell's own unit. Text is read as a cell would be, and may name another unit."""
    if isinstance(new, numbers.Real | Decimal) and not isinstance(new, bool):
        if (value := Decimal(str(new))).is_finite() and abs(value) < _LARGEST:
            return value
    elif isinstance(new, str) and (quantity := parse_cell(new)):
        if quantity.scale in ("", fact.scale):
            return quantity.value
        if fact.scale and "percent" not in (fact.scale, quantity.scale):
            return quantity.value * MULTIPLIERS[quantity.scale] / MULTIPLIERS[fact.scale]
        raise ValueError(f'"{new}" cannot be put in the unit of {fact.name}; give the number as the table would.')
    raise ValueError(f'The new value of {fact.name} must be a number, such as 1200 or "$1.2m", not {new!r}.')
