"""Reads a program's text into its tree. Nothing here looks at a document, and nothing is ever passed to `eval`.

program    = ("solve" target "for" sum "=" sum | expression) [("in" | "labelled") unit] ["if" change {";" change}]
change     = target ("=" | "+=" | "-=" | "*=" | "/=") sum | "hold" ("the rest" | target) | "exclude" target
           | "project" period | "add" reference "like" reference
target     = sum ["where" condition]
expression = (sum | condition) ["where" condition]
condition  = comparison {("and" | "or") comparison}
comparison = sum ("=" | "!=" | "<" | "<=" | ">" | ">=") sum
sum        = product {("+" | "-") product}
product    = power {("*" | "/") power}
power      = factor ["^" factor]
factor     = number | "-" factor | reference | quotation ["at" place] | "(" expression ")"
           | name "(" expression {"," expression} ")"

A reference is in square brackets, or is a workbook's address such as Assumptions!B3.
"""

from .expression_parsing import MAX_NESTING, ExpressionParser
from .expressions import Call, Node, Number, Op, Reference
from .programs import Change, Program, ProgramError, Unit
from .vocabulary import ASSIGNMENTS, NO_SCALE_WORDS, SCALE_WORDS

__all__ = ["MAX_LENGTH", "MAX_NESTING", "explain", "parse_program"]

MAX_LENGTH = 1_000_000
_EXCERPT = 30
_UNIT_WORDS = {"in": True, "as": True, "labelled": False, "labeled": False}


def parse_program(text: str) -> Program:
    """Raises `ProgramError`, with the offset of the mistake."""
    if len(text) > MAX_LENGTH:
        raise ProgramError(f"the program has {len(text):,} characters, past the limit of {MAX_LENGTH:,}")
    if not text.strip():
        raise ProgramError("the program is empty")
    try:
        return _Parser(text).program()
    except RecursionError:
        raise ProgramError(f"operations are nested more than {MAX_NESTING} deep") from None


def explain(error: ProgramError, text: str) -> str:
    """The error as one sentence that points at its place in the program."""
    message = str(error)
    if error.offset is None:
        return f"{message[0].upper()}{message[1:]}."
    if not (rest := " ".join(text[error.offset : error.offset + 4 * _EXCERPT].split())):
        return f"At the end of the program: {message}."
    excerpt = rest if len(rest) <= _EXCERPT else f"{rest[:_EXCERPT]}..."
    return f"At character {error.offset + 1} of the program, `{excerpt}`: {message}."


class _Parser(ExpressionParser):
    def program(self) -> Program:
        answer, unit = self._answer(), self._unit()
        changes, recompute = [], True
        more = self._take("if")
        while more:
            if self._take("hold", "the", "rest"):
                recompute = False
            else:
                changes.append(self._change())
            more = (self._take(";") and self._next.kind != "end") or self._take("and")
        if self._next.kind != "end":
            if changes and self._symbol() in _UNIT_WORDS:
                self._fail('the answer\'s unit goes before "if"')
            self._expected('";" and another change' if changes else 'an operator, or "if" and a change')
        return Program(answer, unit, tuple(changes), recompute)

    def _answer(self) -> Node:
        offset = self._next.offset
        if self._take("solve"):
            return self._goal_seek(offset)
        answer = self._whole(self._expression)
        # Someone who types [Rent, 2024] = 90 has more likely left out the question than asked one.
        is_like_change = isinstance(answer, Call) and answer.op == Op.EQUAL and isinstance(answer.arguments[1], Number)
        if is_like_change and not any(token.text == "==" for token in self._tokens[: self._position]):
            raise ProgramError('a change goes after what is asked and "if"; to ask if they are equal, write ==', offset)
        return answer

    def _goal_seek(self, offset: int) -> Node:
        unknown = self._whole(self._target)
        if not self._take("for"):
            self._expected('"for" and a goal, as in solve [Rent, 2024] for [Profit, 2024] = 0')
        figure = self._whole(self._sum)
        if not (self._take("=") or self._take("==")):
            self._expected('"=" and the value to reach')
        return Call(Op.SOLVE, (unknown, figure, self._whole(self._sum)), offset)

    def _unit(self) -> Unit | None:
        if self._symbol() not in _UNIT_WORDS:
            return None
        converts = _UNIT_WORDS[self._advance().text]
        if self._symbol() not in (*SCALE_WORDS, *NO_SCALE_WORDS):
            self._expected("a unit: %, units, thousands, millions or billions")
        return Unit(SCALE_WORDS.get(self._advance().text, ""), converts)

    def _change(self) -> Change:
        offset = self._next.offset
        if self._take("hold"):
            return Change(self._whole(self._target), Op.HOLD, None, offset)
        if self._take("exclude") or self._take("remove"):
            return Change(self._whole(self._target), Op.EXCLUDE, None, offset)
        if self._take("project"):
            return Change(self._period(), Op.PROJECT, None, offset)
        if self._take("add"):
            return self._new_line(offset)
        target = self._whole(self._target)
        if self._symbol() not in ASSIGNMENTS:
            self._expected("one of =, +=, -=, *= and /=")
        return Change(target, ASSIGNMENTS[self._advance().text], self._whole(self._sum), offset)

    def _period(self) -> Reference:
        """In brackets or quotes, or else as it is typed, up to the next change."""
        start = self._next.offset
        if self._next.kind in ("reference", "quotation"):
            return Reference(self._advance().text, start)
        while self._next.kind != "end" and self._symbol() not in (";", "and"):
            self._advance()
        if self._next.offset == start:
            self._expected("a period, as in project 2025")
        return Reference(self._text[start : self._next.offset].strip(), start)

    def _new_line(self, offset: int) -> Change:
        names: list[Reference] = []
        while len(names) < 2:
            if (names and not self._take("like")) or self._next.kind not in ("reference", "quotation"):
                self._expected("a new line and one like it, as in add [Fees] like [Rent]; [Fees, 2024] = 30")
            token = self._advance()
            names.append(Reference(token.text, token.offset))
        return Change(names[0], Op.INSERT, names[1], offset)
