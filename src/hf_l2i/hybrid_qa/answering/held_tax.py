"""Says so when a change passes through a tax line that stays as reported, and gives the answer at the reported rate."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ..calculator.arithmetic import evaluate
from ..calculator.executor import execute
from ..calculator.naming import program_text, shown_name
from ..calculator.new_lines import is_unfilled
from ..calculator.outcomes import Outcome
from ..calculator.rounding import rounded
from ..calculator.signs import weight_in
from ..document.facts import Fact
from ..document.listing import listed
from ..document.reports import AnyDocument
from ..document.synonyms import without_asides
from ..language.expressions import Node, Op, call, constant
from ..language.programs import Change, Program, ProgramError
from ..relations.flow import flow_of
from ..relations.relation import Relation, sum_relation
from ..relations.repeats import repeats_of
from .display import answer_text

_TAX = re.compile(r"\btax(?:es|ation)?\b", re.IGNORECASE)
_OTHER_THAN_INCOME_TAX = re.compile(
    r"\b(?:before|after|net of|pre|post|deferred|payroll|property|sales|excise|payable|paid|other than|rate|and)\b"
    r"(?! income tax)|\b(?:before|after|net of|deferred|other than) income tax",
    re.IGNORECASE,
)
_AFTER_TAX = re.compile(r"\b(?:net|profit|earnings|income|loss|result|surplus|nopat|pat)\b(?!.*\bcash\b)", re.I)


class _Base(NamedTuple):
    """What a tax is worked out on, and whether the tax is a charge and not a credit."""

    formula: Node
    is_charged: bool


def tax_warnings(program: Program, outcome: Outcome, document: AnyDocument) -> list[str]:
    rates: dict[Fact, _Base] = {}
    # A note may repeat the income statement's tax, which comes first.
    for tax, base in _held_taxes(outcome, document):
        if not any(repeats_of(document).are_one(tax, other) for other in rates):
            rates[tax] = base
    if not rates:
        return []
    holds = tuple(Change(call(Op.RATIO, tax, base.formula), Op.HOLD) for tax, base in rates.items())
    with suppress(ZeroDivisionError, ProgramError):
        other = execute(replace(program, changes=(*program.changes, *holds)), document)
        if other.answer != outcome.answer:
            added = program_text(Program(constant(0), None, holds), document).partition(" if ")[2]
            return [_warning(rates, other, added, document)]
    return []


def _warning(rates: dict[Fact, _Base], other: Outcome, holds: str, document: AnyDocument) -> str:
    names = [f'"{shown_name(tax, document)}"' for tax in rates]
    held = f"{listed(names)} {'stay' if len(rates) > 1 else 'stays'} as reported."
    shares = [abs(tax.value) / evaluate(base) if charged else Decimal(0) for tax, (base, charged) in rates.items()]
    if not all(0 < share < 1 for share in shares):
        return f"{held} The reported rate is no guide to what it would be."
    rate = "rates" if shares[1:] else f"rate of {rounded(100 * shares[0], []):f}%"
    answer = float(other.answer) if isinstance(other.answer, Decimal) else list(other.answer)
    return f"{held} At the reported {rate} the answer would be {answer_text(answer, other.scale)}; add `{holds}`."


def _held_taxes(outcome: Outcome, document: AnyDocument) -> Iterator[tuple[Fact, _Base]]:
    """Each tax that did not follow its base, with that base: the lines above it in the profit that it is taken from."""
    new = {change.fact: change.new for change in outcome.changes}
    for change in outcome.changes:
        profit = change.fact
        if change.cause != "recomputed" or not profit.row or not _AFTER_TAX.search(profit.row_label):
            continue
        for relation in flow_of(document.part_of(profit)).relations.get(profit, ()):
            taxes = [part for part in relation.operands if _is_tax(part)]
            if relation.form == "sum" and not relation.across and taxes and taxes[0] not in new:
                base = _base(relation, taxes[0])
                if base and evaluate(base, lambda cell: new.get(cell, cell.value)) != evaluate(base):
                    for tax in (tax for tax in taxes if tax.value and tax not in new):
                        yield tax, _Base(base, weight_in(relation, tax) * tax.value < 0)


def _is_tax(cell: Fact) -> bool:
    label = without_asides(cell.row_label)
    return bool(_TAX.search(label)) and not _OTHER_THAN_INCOME_TAX.search(label)


def _base(relation: Relation, tax: Fact) -> Node | None:
    # An added line has the last index, wherever it stands.
    above = [part for part in relation.operands if (part.row_index or 0) < (tax.row_index or 0) or is_unfilled(part)]
    if not above:
        return None
    # A program converts units by itself, so only the signs are kept.
    parts = [(Decimal(1).copy_sign(weight_in(relation, part)), part) for part in above]
    before_tax = replace(tax, value=sum((weight * part.value for weight, part in parts), Decimal(0)))
    return sum_relation(before_tax, parts, across=False).formula
