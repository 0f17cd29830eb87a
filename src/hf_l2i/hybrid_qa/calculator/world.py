"""The document as an assumption leaves it, and the value of an expression there."""

import re
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Context, Decimal

from ..document.documents import Document
from ..document.facts import Fact
from ..document.quantities import MULTIPLIERS, parse_cell
from ..language.programs import Call, Node, Op, ProgramError, Span
from ..relations.peers import row_of
from .changes import AppliedChange
from .dimensions import Dimension, dimension
from .formulas import Term, total
from .groups import members, operands
from .premises import unit_factor

HUNDRED = Term.of(100)
TEXTUAL = (Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW, Op.SPANS)
_MOST_PLACES = 6
_FISCAL_YEAR = re.compile(r"FY ?'?\d+", re.IGNORECASE)


@dataclass
class World:
    """The document as the assumption leaves it: the paper's counterfactual context."""

    document: Document
    imagined: dict[Fact, Term] = field(default_factory=dict)
    # Ratios that the assumption makes a division by zero, with their formulas.
    undefined: dict[Fact, str] = field(default_factory=dict)
    magnitudes: bool = False
    # The fact whose unit the amounts of the present expression are converted to.
    reference: Fact | None = None
    # For a fact with no stated unit, the one that the question's wording puts it in.
    implied_scales: dict[Fact, str] = field(default_factory=dict)
    evidence: dict[Fact | Span, None] = field(default_factory=dict)
    warnings: dict[str, None] = field(default_factory=dict)
    name_ending: str = ""

    def warn(self, warning: str | None) -> None:
        if warning:
            self.warnings[warning] = None

    def current(self, fact: Fact) -> Term:
        return self.imagined.get(fact) or Term.of(fact.value)

    def number(self, node: Node) -> Term:
        if isinstance(node, Decimal):
            return Term.of(node)
        if isinstance(node, Fact):
            return self.read(node)
        if isinstance(node, Span):
            raise ProgramError("a span is not a number")
        if node.op == Op.REPORTED:
            return replace(self, imagined={}, undefined={}, name_ending=", as reported").number(node.arguments[0])
        if node.op == Op.COUNT:
            return total([Term.of(1).named(f"1 for {label}") for label in self.texts(node.arguments[0])])
        parts = [member for part in node.arguments for member in members(part, self.document)]
        kinds = [dimension(part) for part in parts]
        terms = [self.factor(part) if node.op == Op.TIMES else self.number(part) for part in parts]
        if node.op not in (Op.TIMES, Op.RATIO) and Dimension.RATE in kinds:
            # Beside a percentage, a quotient is one too, and so is the 1 of "1 - 20%".
            terms = [
                term * HUNDRED if kind == Dimension.FRACTION or part == Decimal(1) else term
                for term, kind, part in zip(terms, kinds, parts, strict=True)
            ]
        match node.op, terms:
            case Op.SUM, _:
                return total(terms)
            case Op.AVERAGE, _:
                return total(terms) / Term.of(len(terms))
            case Op.MAX | Op.MIN, _:
                return (max if node.op == Op.MAX else min)(terms, key=lambda term: term.value)
            case Op.NEGATE, [term]:
                return -term
            case Op.DIFFERENCE, [left, right]:
                return left - right
            case Op.TIMES, [left, right]:
                applies_rate = Dimension.RATE in kinds and (Dimension.AMOUNT in kinds or kinds[0] == kinds[1])
                return left * right / HUNDRED if applies_rate else left * right
            case Op.RATIO, [left, right]:
                return left / (right / HUNDRED) if kinds == [Dimension.AMOUNT, Dimension.RATE] else left / right
            case Op.CHANGE_RATIO, [new, old]:
                return (new - old) / old
        raise ProgramError(f"{node.op} does not give a number")

    def texts(self, node: Node) -> list[str]:
        if isinstance(node, Span):
            self.evidence[node] = None
            return [node.text]
        if isinstance(node, Fact):
            self.evidence[node] = None
            as_written = node.value and node not in self.imagined
            return [node.text if as_written else f"{rounded(self.current(node).value, [node], ()):,f}"]
        if not isinstance(node, Call) or node.op not in TEXTUAL:
            raise ProgramError("a number is not text")
        if node.op == Op.SPANS:
            return [text for argument in node.arguments for text in self.texts(argument)]
        compared = node.arguments[1:] if node.op in (Op.ABOVE, Op.BELOW) else node.arguments
        facts = list(dict.fromkeys(fact for part in compared for fact in operands(part, self.document)))
        if not facts:
            raise ProgramError(f"{node.op} has nothing to compare")
        self.reference = facts[0]
        values = [self.number(fact).value for fact in facts]
        if node.op in (Op.LARGEST, Op.SMALLEST):
            best = max(values) if node.op == Op.LARGEST else min(values)
            chosen = [value == best for value in values]
        else:
            limit = self.number(node.arguments[0]).value
            chosen = [value > limit if node.op == Op.ABOVE else value < limit for value in values]
        return [label for label, keep in zip(_labels(facts), chosen, strict=True) if keep]

    def scale_of(self, answer: Node, predicted: str, facts: list[Fact]) -> str:
        """An amount's scale is the document's, or failing that the question's, rather than the model's."""
        if isinstance(answer, Call) and answer.op == Op.COUNT:
            return ""
        if dimension(answer) != Dimension.AMOUNT:
            if predicted not in ("", "percent"):
                self.warn(f'The scale "{predicted}" is doubtful, as the answer looks like a share or a rate.')
            return predicted
        stated = self.reference.scale if self.reference else ""
        if not stated and (implied := [self.implied_scales[fact] for fact in facts if fact in self.implied_scales]):
            return implied[0]
        # Counts of people or shares sit in tables of thousands, and percentages go unmarked, so those are left be.
        if not predicted or (predicted == "percent" and not stated):
            return predicted
        if stated and predicted != "percent":
            return stated
        self.warn(f'The scale "{predicted}" is the model\'s guess; the document does not give it for these numbers.')
        return predicted

    def read(self, fact: Fact, is_step: bool = False) -> Term:
        """A fact's imagined value, in the reference's unit."""
        term, reference = self._as_written(fact), self.reference
        if (
            reference is None
            or fact.scale == reference.scale
            or (fact.scale == "percent" and fact.source != "question")
        ):
            return term
        if fact.row and reference.row and not all((fact.scale, reference.scale)) and not _spell_units(fact, reference):
            return term  # A per-share row beside one in thousands is as it should be.
        line = row_of(reference, self.document) if reference.row else [reference]
        typical = max(abs(other.value) for other in line if other.scale == reference.scale)
        factor, warning = unit_factor(fact, reference, typical, is_step)
        self.warn(warning)
        if fact.source == "question" and fact.value and fact.scale not in ("", "percent") and not reference.scale:
            unit = MULTIPLIERS[fact.scale] / factor
            self.implied_scales[reference] = next(scale for scale, size in MULTIPLIERS.items() if size == unit)
        return term.converted(factor)

    def factor(self, node: Node) -> Term:
        """An operand of a product, where a number with no scale of its own is a price, a count or a rate."""
        return self._as_written(node) if isinstance(node, Fact) and node.scale in ("", "percent") else self.number(node)

    def _as_written(self, fact: Fact) -> Term:
        if fact in self.undefined:
            raise ZeroDivisionError(self.undefined[fact])
        self.evidence[fact] = None
        term = (
            self.current(fact)
            if fact.source == "question"
            else self.current(fact).named(_name(fact) + self.name_ending)
        )
        return abs(term) if self.magnitudes else term


def _name(fact: Fact) -> str:
    return fact.place if fact.row else f"{fact.text} in the text"


def _spell_units(*cells: Fact) -> bool:
    """Whether any of the cells carries its own scale, as "$1.2m" does."""
    return any((quantity := parse_cell(cell.text)) and quantity.scale not in ("", "percent") for cell in cells)


def _labels(facts: list[Fact]) -> list[str]:
    """Name each fact by what tells it from the others: its year, its row or its column."""
    periods = [_period(fact) for fact in facts if fact.period]
    rows = [fact.row_label for fact in facts]
    innermost = [fact.header_path[-1].text if fact.header_path else "" for fact in facts]
    columns = [fact.column_label for fact in facts]
    sections = [fact.section for fact in facts]
    for names in (periods, rows, innermost, columns, sections):
        if len(set(names)) == len(facts) and all(names):
            return names
    one_row = len({fact.row_index for fact in facts}) == 1
    return [(column if one_row else row) or fact.text for fact, row, column in zip(facts, rows, columns, strict=True)]


def _period(fact: Fact) -> str:
    written = (*(cell.text for cell in fact.header_path), fact.row_label)
    return next(filter(_FISCAL_YEAR.fullmatch, written), str(fact.period))


def rounded(value: Decimal, facts: list[Fact], changes: tuple[AppliedChange, ...]) -> Decimal:
    """Round to 2 decimals, or to more where the inputs have more or the result is below one."""
    inputs = [fact.value for fact in facts] + [
        c.new.value.normalize() for c in changes if c.new == Term.of(c.new.value)
    ]
    # A long tail comes from a spreadsheet's own division, and is no statement of precision.
    places = max(own for own in (2, *(-int(number.as_tuple().exponent) for number in inputs)) if own <= _MOST_PLACES)
    if value and abs(value) < 1:
        places = max(places, 3 - value.adjusted())
    digits = Context(prec=max(1, value.adjusted() + places + 2), rounding=ROUND_HALF_UP)
    return digits.quantize(value, Decimal(1).scaleb(-places)).normalize(digits) + 0
