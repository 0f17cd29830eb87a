"""Makes a hypothetical question from a factual one: change facts, word the assumption, and check it by execution."""

import random
import re
from dataclasses import replace
from decimal import Decimal

from hf_l2i.hybrid_qa.executor import execute
from hf_l2i.hybrid_qa.facts import Fact, question_facts
from hf_l2i.hybrid_qa.groups import operands
from hf_l2i.hybrid_qa.programs import Change, Node, Op, ProgramError, call, substitute, walk

from . import phrasing
from .examples import Example
from .naming import column_name, line_name, near, reference, written
from .phrasing import pick

# How often each kind of assumption is drawn.
_OPERATORS = {
    Op.SWAP: 62,
    Op.ADD: 8,
    Op.MINUS: 8,
    Op.PERCENT_INC: 6,
    Op.PERCENT_DEC: 6,
    Op.MULTIPLY: 1,
    Op.DIVISION: 0.5,
}
_IMPLIED_PREMISE, _SECOND_STEP, _FROM_ANOTHER_FACT = 0.07, 0.1, 0.04
_SEVERAL_CHANGES, _UNRELATED_TARGET = 0.11, 0.07
# Private-use characters mark positions while the text is put together: the assumption's ends, then each number's start.
_OPEN, _CLOSE, _FIRST_NUMBER = "\ue000", "\ue001", 0xE002
_MARK = re.compile("[\ue000-\ue0ff]")


class _Unnameable(Exception):
    """The chosen fact cannot be told from the others in words."""


def imagine(
    example: Example, rng: random.Random, max_changes: int = 4, nested: bool = True, terse: bool = False
) -> Example | None:
    """A hypothetical version of an example, or None if this draw cannot be worded or executed.

    A `terse` question has no subject, so the assumption names its target in full, and comes first.
    """
    read = operands(example.program.answer, example.document)
    if not read or _MARK.search(example.question):
        return None
    writer = _Writer(example, read, rng, nested, terse)
    try:
        imagined = writer.example(max_changes)
        execute(imagined.program, imagined.document)
    except (_Unnameable, ZeroDivisionError, ProgramError):
        return None
    return imagined


class _Writer:
    def __init__(self, base: Example, read: list[Fact], rng: random.Random, nested: bool, terse: bool) -> None:
        self.base = base
        self.read = read
        self.rng = rng
        self.nested = nested
        self.terse = terse
        # Stand-ins for the question's numbers, until the finished text gives them their offsets.
        self.numbers: list[Fact] = []

    def example(self, max_changes: int) -> Example:
        question = self._marked_question()
        if len(self.read) > 1 and max_changes > 1 and self.rng.random() < _SEVERAL_CHANGES:
            clause, changes = self._several(max_changes)
        else:
            clause, change = self._one(self._target())
            changes = [change]
        frame = pick(phrasing.FRAMES_BEFORE if self.terse else phrasing.FRAMES_BEFORE + phrasing.FRAMES_AFTER, self.rng)
        opening = question[:1].lower() + question[1:]
        marked = frame.replace("<", _OPEN).replace(">", _CLOSE).format(a=clause, q=opening, Q=question)
        if self.rng.random() < 0.05:
            marked = marked.lower().rstrip("?")
        return self._finished(marked, changes)

    def _marked_question(self) -> str:
        question = self.base.question
        used = {node for node in walk(self.base.program.answer) if isinstance(node, Fact) and node.source == "question"}
        for fact in sorted(used, key=lambda fact: -fact.start):
            question = question[: fact.start] + self._mark(fact) + question[fact.start :]
        question = question.strip().rstrip("?. ")
        for pattern, rewrites in phrasing.CONDITIONALS if self.rng.random() < 0.7 else ():
            question = re.sub(pattern, self.rng.choice(rewrites), question, flags=re.IGNORECASE)
        return question

    def _finished(self, marked: str, changes: list[Change]) -> Example:
        offsets = {match[0]: match.start() - index for index, match in enumerate(_MARK.finditer(marked))}
        question = _MARK.sub("", marked)
        facts = question_facts(question)
        found: dict[Node, Node] = {}
        for index, number in enumerate(self.numbers):
            start = offsets.get(chr(_FIRST_NUMBER + index), -1)
            fact = next((fact for fact in facts if fact.start <= start + 1 and start < fact.end), None)
            if fact is None:
                raise _Unnameable
            found[number] = fact
        located = tuple(
            Change(change.target, tuple(call(s.op, *(substitute(a, found) for a in s.arguments)) for s in change.steps))
            for change in changes
        )
        program = replace(self.base.program, answer=substitute(self.base.program.answer, found), changes=located)
        return Example(self.base.document, question, program, ((offsets[_OPEN], offsets[_CLOSE]),))

    def _target(self) -> Fact:
        """Mostly a fact that the answer reads; sometimes a neighbour, so that the model does not count on that."""
        fact = self.rng.choice(self.read)
        if fact.row and not self.terse and self.rng.random() < _UNRELATED_TARGET:
            cells = self.base.document.cells
            return self.rng.choice([c for c in cells if c.column == fact.column or c.row_index == fact.row_index])
        return fact

    def _name(self, fact: Fact) -> str:
        name = reference(fact, [] if self.terse else self.read, self.base.document, self.base.question, self.rng)
        if name is None:
            raise _Unnameable
        return name

    def _one(self, target: Fact, name: str | None = None) -> tuple[str, Change]:
        rng = self.rng
        if name is None and target.row and self.nested and rng.random() < _FROM_ANOTHER_FACT:
            return self._from_another_fact(target)
        if name is None and not target.row and rng.random() < 0.3:
            text, premise = self._premise(Op.SWAP, target)
            return f"the {target.text} {pick('[was|were|had been]', rng)} {text}", Change(
                target, (call(Op.SWAP, premise),)
            )
        name = name or self._name(target)
        if rng.random() < _IMPLIED_PREMISE:
            (op, constant), templates = rng.choices(list(phrasing.IMPLIED.items()), (8, 2, 0.5, 6, 2))[0]
            clause, steps = pick(templates, rng).format(t=name), [call(op, Decimal(constant))]
        else:
            op = self._operator(target, list(_OPERATORS))
            text, premise = self._premise(op, target)
            template = pick(phrasing.CLAUSES[op], rng)
            what, _, when = name.rpartition(" in ")
            if what and template.endswith(("{v}", "{v} instead")) and rng.random() < 0.12:
                name, text = what, f"{text} in {when}"
            clause, steps = template.format(t=name, v=text, old=target.text), [call(op, premise)]
        odds = _SECOND_STEP * (3 if isinstance(steps[0].arguments[0], Decimal) else 0.5)
        if self.nested and steps[0].op != Op.SWAP and rng.random() < odds:
            op = self._operator(target, list(phrasing.THEN))
            text, premise = self._premise(op, target)
            clause += pick(phrasing.THEN[op], rng).format(v=text)
            steps.append(call(op, premise))
        return clause, Change(target, tuple(steps))

    def _several(self, most: int) -> tuple[str, list[Change]]:
        rng = self.rng
        count = min(most, len(self.read), rng.choice((2, 2, 2, 3, 4)))
        targets = sorted(rng.sample(self.read, count), key=self.read.index)
        style = rng.random()
        if style < 0.2 and len(targets) == len(self.read):
            everything = "[both values|both amounts|each of them]" if count == 2 else "[all the values|each amount]"
            return self._alike(targets, pick(everything, rng))
        targets = targets[::-1] if rng.random() < 0.5 else targets
        if style < 0.5 and count == 2 and all(target.row for target in targets):
            name = self._pair(*targets)
            if style < 0.35:
                return self._alike(targets, name)
            (first, one), (second, other) = (self._premise(Op.SWAP, target) for target in targets)
            changes = [Change(t, (call(Op.SWAP, p),)) for t, p in zip(targets, (one, other), strict=True)]
            return pick(phrasing.RESPECTIVELY, rng).format(t=name, v=first, w=second), changes
        clauses, changes = map(list, zip(*map(self._one, targets), strict=True))
        return ", ".join(clauses[:-1]) + pick("[ and | and | and | while |, and | but ]", rng) + clauses[-1], changes

    def _alike(self, targets: list[Fact], name: str) -> tuple[str, list[Change]]:
        clause, change = self._one(targets[0], name)
        if targets[0].text in clause:
            raise _Unnameable
        return clause, [Change(target, change.steps) for target in targets]

    def _pair(self, first: Fact, second: Fact) -> str:
        lines = [line_name(fact, self.base.document, self.rng, self.base.question) for fact in (first, second)]
        columns = [column_name(fact, [first, second], self.rng) for fact in (first, second)]
        if first.row_index == second.row_index and all(columns):
            return f"{lines[0]} in {pick('[|both ]', self.rng)}{columns[0]} and {columns[1]}"
        return f"{self._name(first)} and {self._name(second)}"

    def _from_another_fact(self, target: Fact) -> tuple[str, Change]:
        document, rng = self.base.document, self.rng
        in_row = rng.random() < 0.65
        others = [fact for fact in (document.row_of if in_row else document.column_of)(target) if fact != target]
        if not others:
            raise _Unnameable
        other = rng.choice(others)
        if in_row:
            name = pick("[in {c}|the {c} value|the amount in {c}|its {c} level]", rng)
            name = name.format(c=column_name(other, [target], rng))
        else:
            name = line_name(other, document, rng)
        names, style = {"t": self._name(target), "other": name}, rng.random()
        if style < 0.5:
            return pick(phrasing.SAME_AS, rng).format(**names), Change(target, (call(Op.SWAP, other),))
        op = Op.MULTIPLY if style < 0.65 else self._operator(target, list(phrasing.THEN))
        text, premise = self._premise(Op.PERCENT_INC if op == Op.MULTIPLY else op, target)
        template = phrasing.SHARE_OF if op == Op.MULTIPLY else phrasing.RELATIVE_TO[op in (Op.ADD, Op.PERCENT_INC)]
        return pick(template, rng).format(v=text, **names), Change(target, (call(Op.SWAP, other), call(op, premise)))

    def _operator(self, target: Fact, choices: list[Op]) -> Op:
        op = self.rng.choices(choices, [_OPERATORS[choice] for choice in choices])[0]
        # A rate that "rises by 2%" gains two points.
        return {Op.PERCENT_INC: Op.ADD, Op.PERCENT_DEC: Op.MINUS}.get(op, op) if target.scale == "percent" else op

    def _premise(self, op: Op, target: Fact) -> tuple[str, Fact]:
        rng = self.rng
        if op == Op.SWAP:
            like = rng.choice(self.read) if rng.random() < 0.3 else target
            value = near(like.value, rng.choice((0.05, 0.2, 0.2, 0.5, 1.0)), rng)
            value = Decimal(0) if rng.random() < 0.01 else value
            text = written(value if rng.random() < 0.9 else abs(value), target.scale, rng)
        elif op in (Op.ADD, Op.MINUS):
            text = written(near(abs(target.value) / rng.choice((2, 5, 10, 20)), 0.6, rng), target.scale, rng)
            if target.scale == "percent":
                text = text.split()[0].rstrip("%") + pick("[%|%| percentage points| points|pp]", rng)
        elif op in (Op.PERCENT_INC, Op.PERCENT_DEC):
            text = pick("[5|10|10|15|20|25|30|50|2|3|4|6|8|12|40|75|2.5|7.5][%|%|%|%| percent]", rng)
        else:
            text = pick("[2|3|4|5|1.5|1.2|10|three|four]", rng)
        stand_in = Fact(f"premise:{len(self.numbers)}", "question", text, Decimal(0), "")
        return self._mark(stand_in) + text, stand_in

    def _mark(self, number: Fact) -> str:
        self.numbers.append(number)
        return chr(_FIRST_NUMBER + len(self.numbers) - 1)
