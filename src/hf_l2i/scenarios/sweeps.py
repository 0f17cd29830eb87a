"""Reads a sweep: one change with several values, as in "[Revenue, 2024] += -10% to 10% by 5%"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS
from hf_l2i.hybrid_qa.language.expressions import Number
from hf_l2i.hybrid_qa.language.parsing import parse_program
from hf_l2i.hybrid_qa.language.printing import print_expression
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.language.scanning import Token, scan
from hf_l2i.hybrid_qa.language.vocabulary import ASSIGNMENTS

MAX_CASES = 10_000
_FORMS = 'write it as "[Revenue, 2024] += -10% to 10% by 5%" or "[Revenue, 2024] = 900, 1,000, 1,250"'


@dataclass(frozen=True)
class Step:
    """One value of a sweep. `number` is None if it is more than a number, as "[Revenue, 2023]" is."""

    text: str
    number: Number | None


@dataclass(frozen=True)
class Sweep:
    target: str
    operator: str
    steps: tuple[Step, ...]

    @property
    def name(self) -> str:
        return f"{self.target} {self.operator}"

    def change(self, step: Step) -> str:
        return f"{self.name} {step.text}"


def check_count(cases: int) -> None:
    if cases > MAX_CASES:
        raise ValueError(f"That makes {cases:,} cases, past the limit of {MAX_CASES:,}.")


def has_values(text: str) -> bool:
    return any(map(_assigns, scan(text)))


def read_sweep(text: str) -> Sweep:
    try:
        return _sweep(text)
    except ProgramError as error:
        raise ValueError(f'In "{text}": {error}.') from None


def number_in(text: str) -> Number | None:
    try:
        program = parse_program(text)
    except ProgramError:
        return None
    return program.answer if isinstance(program.answer, Number) and not (program.unit or program.changes) else None


def _sweep(text: str) -> Sweep:
    tokens = list(scan(text))
    operators = [index for index, token in enumerate(tokens) if _assigns(token)]
    if len(operators) != 1 or any((token.kind, token.text) == ("sign", ";") for token in tokens):
        raise ProgramError(f"one change is expected; {_FORMS}")
    operator, *rest = tokens[operators[0] :]
    cuts = [operator, *_separators(rest), tokens[-1]]
    values = [text[before.offset + len(before.text) : after.offset].strip() for before, after in pairwise(cuts)]
    separators = [token.text for token in cuts[1:-1]]
    if separators == ["to", "by"]:
        steps = _range(*values)
    elif set(separators) == {","} and all(values):
        steps = tuple(Step(value, number_in(value)) for value in values)
    else:
        raise ProgramError(f"a range, or several values with a space after each comma, is expected; {_FORMS}")
    return Sweep(text[: operator.offset].strip(), operator.text, steps)


def _assigns(token: Token) -> bool:
    return token.kind == "sign" and token.text in ASSIGNMENTS


def _separators(tokens: Sequence[Token]) -> list[Token]:
    """The commas and the words of a range, outside any function's parentheses."""
    found, depth = [], 0
    for token in tokens:
        if token.kind not in ("sign", "word"):
            continue
        depth += {"(": 1, ")": -1}.get(token.text, 0)
        if not depth and token.text in (",", "to", "by"):
            found.append(token)
    return found


def _range(*texts: str) -> tuple[Step, ...]:
    numbers = [number for text in texts if (number := number_in(text))]
    if len(numbers) < len(texts):
        raise ProgramError("a range's start, end and step must be numbers")
    start, end, step = _in_one_unit(numbers)
    if not step.value or start.value == end.value:
        raise ProgramError("a range needs two different ends, and a step that is not zero")
    count = abs((end.value - start.value) / step.value)
    check_count(int(count) + 1)
    if count != int(count):
        raise ProgramError(f"steps of {texts[2]} from {texts[0]} do not arrive at {texts[1]}")
    stride = step.value.copy_sign(end.value - start.value)
    values = (start.value + index * stride for index in range(int(count) + 1))
    has_plus = start.has_plus or end.has_plus
    points = (replace(start, value=value, has_plus=has_plus and value > 0) for value in values)
    return tuple(Step(print_expression(number), number) for number in points)


def _in_one_unit(numbers: list[Number]) -> list[Number]:
    """Zero needs no unit. Any other number without one could be in the table's unit or in that of its neighbours."""
    start, end, step = numbers
    # "40% to 44% by 1 point" says what "by 1%" does.
    ends = [number for number in (start, end) if number.value] or [step]
    scales = {number.scale for number in numbers if number.value}
    if (len(scales) > 1 and scales & {"", "percent"}) or len({number.in_points for number in ends}) > 1:
        raise ProgramError("give a range's start, end and step the same unit")
    if len(scales) == 1:
        return [replace(ends[0], value=number.value, has_plus=number.has_plus) for number in numbers]
    unit = MULTIPLIERS[ends[0].scale]
    return [replace(ends[0], value=n.value * MULTIPLIERS[n.scale] / unit, has_plus=n.has_plus) for n in numbers]
