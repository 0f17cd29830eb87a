"""Reading one number in the unit of another: a premise against its target, or an operand against its neighbour."""

import math
from dataclasses import replace
from decimal import Decimal

from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS, plain
from ..document.reports import AnyDocument
from ..language.expressions import Node, Number, walk
from ..language.printing import print_expression
from ..relations.peers import row_of

# A bare number this many times the size of its line is taken as whole currency units: "$750,000" against 716 thousand.
FAR_LARGER = 20

_LIKELY_UNITS = [MULTIPLIERS[scale] for scale in ("", "thousand", "million", "billion")]

Amount = Fact | Number


def leading_amount(node: Node, preferred_scale: str = "") -> Amount | None:
    """The amount whose unit an expression is worked in: a cell if it has one, else a number in the text or its own."""
    parts = list(walk(node))
    amounts: list[Amount] = [part for part in parts if isinstance(part, Fact) and part.scale != "percent"]
    amounts = amounts or [part for part in parts if isinstance(part, Number) and part.scale not in ("", "percent")]
    return max(amounts, key=lambda own: (own.scale == preferred_scale != "", is_cell(own)), default=None)


def is_cell(node: Node) -> bool:
    return isinstance(node, Fact) and node.row is not None


def as_written(amount: Amount) -> str:
    """In quotes, for messages."""
    written = amount if isinstance(amount, Fact) else amount.origin
    return f'"{written.text if written else print_expression(amount)}"'


def typical_size(amount: Amount, document: AnyDocument) -> Decimal:
    """The size of an amount's line, which settles what a number's own wording leaves open."""
    line = row_of(amount, document.part_of(amount)) if isinstance(amount, Fact) and amount.row else [amount]
    return max(abs(other.value) for other in line if other.scale == amount.scale)


def unit_factor(
    number: Amount, target: Amount, document: AnyDocument, is_step: bool = False
) -> tuple[Decimal, str | None]:
    """What to multiply a number by to put it in the target's unit, and a warning if that took a guess.

    `is_step` marks an amount that is added or taken away, which is expected to be smaller than the target's line.
    """
    size, unchanged = abs(number.value), (Decimal(1), None)

    def guess(factor: Decimal, reason: str = "") -> tuple[Decimal, str]:
        reading = f"{plain(number.value * factor)} {target.scale}".strip()
        return factor, f"{reason}{as_written(number)} was read as {reading}."

    if number.scale == target.scale or target.scale == "percent" or not size:
        return unchanged
    if number.scale not in ("", "percent") and target.scale:
        return MULTIPLIERS[number.scale] / MULTIPLIERS[target.scale], None
    typical = typical_size(target, document)
    if number.scale == "percent":
        holds_fractions = not target.scale and 0 < typical <= 1 <= size
        return guess(Decimal("0.01")) if holds_fractions else unchanged
    if not typical:
        return (MULTIPLIERS[number.scale], None) if number.scale else unchanged
    if number.scale:
        # The target states no unit, so it is in whole units or an unstated multiple of them.
        whole = MULTIPLIERS[number.scale]
        unit = min(_LIKELY_UNITS, key=lambda unit: _distance(size * whole / unit, typical))
        return (whole, None) if unit == 1 else guess(whole / unit, "The document states no unit; ")
    factor = 1 / MULTIPLIERS[target.scale]
    if is_step and size > typical and size * factor >= 1 and (number.is_money or size > 5 * typical):
        return guess(factor)
    if size > FAR_LARGER * typical and _distance(size * factor, typical) < _distance(size, typical) + 1:
        return guess(factor)
    return unchanged


def exactly(value: Decimal, target: Fact, document: AnyDocument) -> Number:
    """A value in its target's unit, written so that neither its unit nor its sign is guessed."""
    bare = Number(value, has_plus=target.negated and value > 0)
    return bare if unit_factor(bare, target, document)[0] == 1 else replace(bare, scale=target.scale)


def _distance(size: Decimal, typical: Decimal) -> float:
    """Orders of magnitude between two sizes."""
    return math.fabs((size / typical).log10())


def spell_units(*cells: Amount) -> bool:
    """Whether any of the cells carries its own scale, as "$1.2m" does."""
    quantities = (cell.row.cells[cell.column or 0].quantity for cell in cells if isinstance(cell, Fact) and cell.row)
    return any(quantity and quantity.scale not in ("", "percent") for quantity in quantities)
