"""Reads a program's text into its tree. Nothing here looks at a document, and nothing is ever passed to `eval`.

program = sum [("in" | "labelled") unit] ["if" change {";" change}]
change  = "hold" ("the rest" | sum) | sum ("=" | "+=" | "-=" | "*=" | "/=") sum
sum     = product {("+" | "-") product}
product = factor {("*" | "/") factor}
factor  = number | "-" factor | reference | quotation ["at" place] | name "(" sum {"," sum} ")" | "(" sum ")"

A reference is in square brackets, or is a workbook's address such as Assumptions!B3.
"""

import difflib
from dataclasses import replace
from decimal import Decimal
from typing import NoReturn

from .expressions import Call, Node, Number, Op, Quotation, Reference
from .programs import Change, Program, ProgramError, Unit
from .scanning import Token, scan
from .vocabulary import (
    ASSIGNMENTS,
    BASIS_POINT_WORDS,
    FUNCTION_SYNONYMS,
    FUNCTIONS,
    NO_SCALE_WORDS,
    POINT_WORDS,
    PRODUCTS,
    SCALE_WORDS,
    SUMS,
)

MAX_LENGTH = 1_000_000
MAX_NESTING = 100
MAX_DIGITS = 60
_EXCERPT = 30
_UNIT_WORDS = {"in": True, "as": True, "labelled": False, "labeled": False}


def parse_program(text: str) -> Program:
    """Raises `ProgramError`, with the offset of the mistake."""
    if len(text) > MAX_LENGTH:
        raise ProgramError(f"the program has {len(text):,} characters, past the limit of {MAX_LENGTH:,}")
    if not text.strip():
        raise ProgramError("the program is empty")
    return _Parser(list(scan(text))).program()


def explain(error: ProgramError, text: str) -> str:
    """The error as one sentence that points at its place in the program."""
    message = str(error)
    if error.offset is None:
        return f"{message[0].upper()}{message[1:]}."
    if not (rest := " ".join(text[error.offset : error.offset + 4 * _EXCERPT].split())):
        return f"At the end of the program: {message}."
    excerpt = rest if len(rest) <= _EXCERPT else f"{rest[:_EXCERPT]}..."
    return f"At character {error.offset + 1} of the program, `{excerpt}`: {message}."


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._position, self._open_factors = tokens, 0, 0

    def program(self) -> Program:
        answer, unit = self._expression(), self._unit()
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
            return Change(self._expression(), Op.HOLD, None, offset)
        target = self._expression()
        if self._symbol() not in ASSIGNMENTS:
            self._expected("one of =, +=, -=, *= and /=")
        return Change(target, ASSIGNMENTS[self._advance().text], self._expression(), offset)

    def _expression(self) -> Node:
        """A whole expression, with its depth checked, since a long chain of operators nests without brackets."""
        offset, level = self._next.offset, [node := self._sum()]
        for _ in range(MAX_NESTING + 1):
            if not (level := [part for outer in level if isinstance(outer, Call) for part in outer.arguments]):
                return node
        raise ProgramError(f"operations are nested more than {MAX_NESTING} deep", offset)

    def _sum(self) -> Node:
        offset, terms = self._next.offset, [self._product()]
        while self._symbol() in SUMS:
            op, term = SUMS[self._advance().text], self._product()
            if op == Op.SUM:
                terms.append(term)
            else:
                terms = [Call(op, (_added(terms, offset), term), offset)]
        return _added(terms, offset)

    def _product(self) -> Node:
        offset, node = self._next.offset, self._factor()
        while self._symbol() in PRODUCTS:
            node = Call(PRODUCTS[self._advance().text], (node, self._factor()), offset)
        return node

    def _factor(self) -> Node:
        self._open_factors += 1
        if self._open_factors > MAX_NESTING + 1:
            self._fail(f"operations are nested more than {MAX_NESTING} deep")
        node = self._number() or self._other_factor()
        self._open_factors -= 1
        return node

    def _other_factor(self) -> Node:
        token = self._next
        if token.kind == "reference":
            return Reference(self._advance().text, token.offset)
        if token.kind == "quotation":
            return self._quotation()
        if self._take("-"):
            return Call(Op.NEGATE, (self._factor(),), token.offset)
        if self._symbol() == "(":
            return self._bracketed()
        if token.kind != "word" or token.text == "if":
            self._expected("a number, or a cell such as [Sales, 2024]")
        return self._function()

    def _bracketed(self) -> Node:
        is_negated = self._position > 0 and self._symbol(-1) == "-" and not self._ends_operand(-2)
        opening = self._advance()
        first, node = self._next, self._sum()
        self._close(opening)
        if isinstance(node, Number) and first.kind != "sign" and not is_negated:
            raise ProgramError("a number alone in parentheses may or may not be negative; give its sign", first.offset)
        return node

    def _quotation(self) -> Quotation:
        token = self._advance()
        if not self._take("at"):
            return Quotation(token.text, "", token.offset)
        if self._next.kind != "place":
            self._expected("a place such as r2c0 or p1:57")
        return Quotation(token.text, self._advance().text, token.offset)

    def _function(self) -> Call:
        name = self._next
        if self._symbol(1) != "(":
            self._fail("a cell is named in square brackets, as in [Sales, 2024]")
        if (function := FUNCTIONS.get(FUNCTION_SYNONYMS.get(name.text, name.text))) is None:
            nearest = difflib.get_close_matches(name.text[:_EXCERPT], FUNCTIONS, 1, cutoff=0)[0]
            self._fail(f"there is no such function; the nearest is {nearest}")
        self._advance()
        opening, arguments = self._advance(), [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        self._close(opening)
        if not function.fewest <= len(arguments) <= (function.most or len(arguments)):
            wanted = f"{'' if function.most else 'at least '}{function.fewest}"
            problem = f"{name.text} takes {wanted} argument{'s' if function.fewest > 1 else ''}"
            raise ProgramError(f"{problem}, as in {function.example}", name.offset)
        return Call(function.op, tuple(arguments), name.offset)

    def _number(self) -> Number | None:
        """A number with its sign, its currency and its scale, if one comes next."""
        start = self._position
        sign, currency = self._sign(), self._advance().text if self._next.kind == "currency" else ""
        sign = sign or (self._sign() if currency else "")
        if self._next.kind != "number":
            if currency:
                self._expected("a number")
            self._position = start
            return None
        if len(digits := self._next.text.replace(",", "")) > MAX_DIGITS:
            self._fail(f"a number has at most {MAX_DIGITS} digits")
        self._advance()
        number = Number(Decimal(sign + digits), currency=currency, has_plus=sign == "+")
        if self._take("basis", "points") or any(map(self._take, BASIS_POINT_WORDS)):
            return replace(number, value=number.value / 100, scale="percent", in_points=True)
        if self._take("percentage", "points") or self._take("percentage", "point") or any(map(self._take, POINT_WORDS)):
            return replace(number, scale="percent", in_points=True)
        return replace(number, scale=SCALE_WORDS[self._advance().text]) if self._symbol() in SCALE_WORDS else number

    def _sign(self) -> str:
        return self._advance().text if self._symbol() in SUMS else ""

    def _close(self, opening: Token) -> None:
        if self._next.kind == "end":
            raise ProgramError("this ( is never closed with )", opening.offset)
        if not self._take(")"):
            self._expected('an operator or ")"')

    def _ends_operand(self, distance: int) -> bool:
        """Whether the token at this distance ends an operand, which makes a minus sign after it a subtraction."""
        if self._position + distance < 0:
            return False
        token = self._tokens[self._position + distance]
        return token.text in ")%" if token.kind == "sign" else token.text not in ("if", "and", "hold")

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    def _symbol(self, distance: int = 0) -> str:
        """The word or the sign at this distance from the next token; "" for any other kind."""
        token = self._tokens[min(self._position + distance, len(self._tokens) - 1)]
        return token.text if token.kind in ("word", "sign") else ""

    def _advance(self) -> Token:
        self._position += 1
        return self._tokens[self._position - 1]

    def _take(self, *symbols: str) -> bool:
        found = all(self._symbol(distance) == symbol for distance, symbol in enumerate(symbols))
        if found:
            self._position += len(symbols)
        return found

    def _expected(self, what: str) -> NoReturn:
        self._fail(f"expected {what}")

    def _fail(self, message: str) -> NoReturn:
        raise ProgramError(message, self._next.offset)


def _added(terms: list[Node], offset: int) -> Node:
    return terms[0] if len(terms) == 1 else Call(Op.SUM, tuple(terms), offset)
