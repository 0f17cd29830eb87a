"""Runs a program on the imagined document, in `Decimal`. The network never computes a number."""

from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal

from .changes import AppliedChange, derive
from .documents import Document
from .facts import Fact
from .formulas import Term, total
from .premises import in_unit_of
from .programs import GROUPS, Call, Change, Node, Op, Program, Span, walk
from .quantities import MULTIPLIERS

_HUNDRED = Term.of(100)


class ProgramError(ValueError):
    """A program that makes no sense on this document."""


@dataclass(frozen=True)
class Outcome:
    """What a program gave: a rounded number with its formula, or strings."""

    answer: Decimal | tuple[str, ...]
    scale: str
    formula: str | None
    changes: tuple[AppliedChange, ...]
    evidence: tuple[Fact | Span, ...]
    warnings: tuple[str, ...]


def execute(program: Program, document: Document) -> Outcome:
    """Apply the changes, then compute the answer. Raises `ZeroDivisionError` or `ProgramError`."""
    world = _World(document)
    changes = tuple(applied for change in program.changes for applied in world.apply(change))
    world.evidence.clear()
    world.magnitudes = program.magnitudes
    node = program.answer
    if isinstance(node, Span) or (isinstance(node, Call) and node.op in _TEXTUAL):
        texts = tuple(world.texts(node))
        return Outcome(texts, program.scale, None, changes, tuple(world.evidence), tuple(world.warnings))
    world.unit = _common_unit(node, program.scale)
    term = world.number(node)
    if program.scale == "percent" and _is_fraction(node):
        term *= _HUNDRED
    answer = _rounded(term.value, [item for item in world.evidence if isinstance(item, Fact)], changes)
    return Outcome(answer, program.scale, term.formula, changes, tuple(world.evidence), tuple(world.warnings))


def members(node: Node, document: Document) -> list[Node]:
    """The cells that a group names; any other node stands for itself."""
    if not isinstance(node, Call) or node.op not in GROUPS:
        return [node]
    anchor = node.arguments[0]
    if not isinstance(anchor, Fact) or anchor.source != "table":
        raise ProgramError(f"{node.op} needs a cell")
    group = {Op.ROW: document.row_of, Op.COLUMN: document.column_of, Op.SECTION: document.section_of}[node.op]
    return list(group(anchor))


def operands(node: Node, document: Document) -> list[Fact]:
    """The document's facts that a node reads, each once."""
    found = (member for part in walk(node) for member in members(part, document))
    return list(dict.fromkeys(fact for fact in found if isinstance(fact, Fact) and fact.source != "question"))


_TEXTUAL = (Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW, Op.SPANS)


@dataclass
class _World:
    """The document as the assumption leaves it: the paper's counterfactual context."""

    document: Document
    imagined: dict[Fact, Term] = field(default_factory=dict)
    magnitudes: bool = False
    # The scale that amounts are converted to, when they differ.
    unit: str = ""
    evidence: dict[Fact | Span, None] = field(default_factory=dict)
    warnings: dict[str, None] = field(default_factory=dict)

    def current(self, fact: Fact) -> Term:
        return self.imagined.get(fact) or Term.of(fact.value)

    def apply(self, change: Change) -> list[AppliedChange]:
        target = change.target
        old = new = self.current(target)
        self.unit = target.scale
        for step in change.steps:
            new = derive(step.op, new, self._premise(step, target), target)
        self.imagined[target] = new
        applied = [AppliedChange(target, old, new, "assumed")]
        for moved in (step.arguments[1] for step in change.steps if step.op == Op.SWAP_MIN_NUM):
            if not isinstance(moved, Fact) or moved == target:
                raise ProgramError("SWAP_MIN_NUM needs a second fact")
            before = self.current(moved)
            self.imagined[moved] = before - old + new
            applied.append(AppliedChange(moved, before, self.imagined[moved], "recomputed"))
        return applied

    def number(self, node: Node) -> Term:
        if isinstance(node, Decimal):
            return Term.of(node)
        if isinstance(node, Fact):
            self.evidence[node] = None
            term = abs(self.current(node)) if self.magnitudes else self.current(node)
            return term.rescaled(node.scale, self.unit) if node.scale and self.unit else term
        if isinstance(node, Span):
            raise ProgramError("a span is not a number")
        if node.op == Op.COUNT:
            return total([Term.of(1) for _ in self.texts(node.arguments[0])])
        terms = [self.number(member) for part in node.arguments for member in members(part, self.document)]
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
                return left * right / _HUNDRED if _applies_rate(node) else left * right
            case Op.RATIO, [left, right]:
                return (
                    left / (right / _HUNDRED) if _applies_rate(node) and _is_rate(node.arguments[1]) else left / right
                )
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
            return [node.text if as_written else f"{_rounded(self.current(node).value, [node], ()):,f}"]
        if not isinstance(node, Call) or node.op not in _TEXTUAL:
            raise ProgramError("a number is not text")
        if node.op == Op.SPANS:
            return [text for argument in node.arguments for text in self.texts(argument)]
        compared = node.arguments[1:] if node.op in (Op.ABOVE, Op.BELOW) else node.arguments
        facts = list(dict.fromkeys(fact for part in compared for fact in operands(part, self.document)))
        if not facts:
            raise ProgramError(f"{node.op} has nothing to compare")
        self.unit = facts[0].scale
        values = [self.number(fact).value for fact in facts]
        if node.op in (Op.LARGEST, Op.SMALLEST):
            best = max(values) if node.op == Op.LARGEST else min(values)
            chosen = [value == best for value in values]
        else:
            limit = self._amount(node.arguments[0], facts[0]).value
            chosen = [value > limit if node.op == Op.ABOVE else value < limit for value in values]
        return [label for label, keep in zip(_labels(facts), chosen, strict=True) if keep]

    def _premise(self, step: Call, target: Fact) -> Term:
        premise = step.arguments[0]
        if step.op in (Op.SWAP, Op.SWAP_MIN_NUM, Op.ADD, Op.MINUS):
            return self._amount(premise, target)
        term = self.number(premise)
        if step.op in (Op.MULTIPLY, Op.DIVISION):
            return term / _HUNDRED if _is_rate(premise) else term
        return term * _HUNDRED if _is_fraction(premise) else term

    def _amount(self, node: Node, beside: Fact) -> Term:
        if not isinstance(node, Fact) or node.source != "question":
            return self.number(node)
        line = self.document.row_of(beside) if beside.row else [beside]
        value, warning = in_unit_of(node, beside, max(abs(fact.value) for fact in line))
        if warning:
            self.warnings[warning] = None
        return Term.of(value)


def _labels(facts: list[Fact]) -> list[str]:
    """Name each fact by what tells it from the others: its year, its row or its column."""
    periods = [str(fact.period) for fact in facts if fact.period]
    rows = [fact.row_label for fact in facts]
    innermost = [fact.header_path[-1].text if fact.header_path else "" for fact in facts]
    columns = [fact.column_label for fact in facts]
    sections = [fact.section for fact in facts]
    for names in (periods, rows, innermost, columns, sections):
        if len(set(names)) == len(facts) and all(names):
            return names
    one_row = len({fact.row_index for fact in facts}) == 1
    return [(column if one_row else row) or fact.text for fact, row, column in zip(facts, rows, columns, strict=True)]


def _common_unit(node: Node, answer_scale: str) -> str:
    scales = {part.scale for part in walk(node) if isinstance(part, Fact)} - {"", "percent"}
    if len(scales) < 2:
        return ""
    return answer_scale if answer_scale in scales else min(scales, key=MULTIPLIERS.__getitem__)


def _is_rate(node: Node) -> bool:
    return isinstance(node, Fact) and node.scale == "percent"


def _applies_rate(node: Call) -> bool:
    """Whether a product or quotient joins a percentage with an amount, as in 5% of revenue."""
    left, right = node.arguments
    return _is_rate(left) != _is_rate(right) and not any(isinstance(part, Decimal) for part in node.arguments)


def _is_fraction(node: Node) -> bool:
    """Whether a value is a share of one, which is multiplied by 100 to be a percentage."""
    if not isinstance(node, Call):
        return False
    if node.op == Op.RATIO:
        numerator, denominator = node.arguments
        if isinstance(denominator, Decimal):
            return _is_fraction(numerator)
        return _is_rate(numerator) == _is_rate(denominator)
    return node.op == Op.CHANGE_RATIO or any(map(_is_fraction, node.arguments))


def _rounded(value: Decimal, facts: list[Fact], changes: tuple[AppliedChange, ...]) -> Decimal:
    """Round to 2 decimals, or to more where the inputs have more or the result is below one."""
    inputs = [fact.value for fact in facts] + [c.new.value for c in changes if c.new == Term.of(c.new.value)]
    places = max([2, *(-int(number.as_tuple().exponent) for number in inputs)])
    if value and abs(value) < 1:
        places = max(places, 3 - value.adjusted())
    digits = Context(prec=max(1, value.adjusted() + places + 2), rounding=ROUND_HALF_UP)
    return digits.quantize(value, Decimal(1).scaleb(-places)).normalize(digits) + 0
