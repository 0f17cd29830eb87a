"""Reads an expression. `parsing` has the grammar."""

import difflib
from collections.abc import Callable

from .expressions import CONDITIONS, Call, Node, Number, Op, Quotation, Reference, is_call
from .programs import ProgramError
from .scanning import Token
from .token_reader import TokenReader
from .vocabulary import COMPARISON_SIGNS, FUNCTION_SYNONYMS, FUNCTIONS, KEYWORDS, POWERS, PRODUCTS, SUMS

MAX_NESTING = 100
_LONGEST_NAME = 30


class ExpressionParser(TokenReader):
    _open_factors = 0

    def _whole(self, read: Callable[[], Node]) -> Node:
        """A whole expression, with its depth checked, since a long chain of operators nests without brackets."""
        offset, level = self._next.offset, [node := read()]
        for _ in range(MAX_NESTING + 1):
            if not (level := [part for outer in level if isinstance(outer, Call) for part in outer.arguments]):
                return node
        raise ProgramError(f"operations are nested more than {MAX_NESTING} deep", offset)

    def _expression(self) -> Node:
        return self._filtered(offset := self._next.offset, self._joined(Op.OR, offset, self._sum()))

    def _target(self) -> Node:
        """It has no comparison of its own, so that an "=" after it is a change."""
        return self._filtered(self._next.offset, self._sum())

    def _filtered(self, offset: int, group: Node) -> Node:
        if not self._take("where"):
            return group
        condition = self._joined(Op.OR, self._next.offset, self._sum())
        return Call(Op.WHERE, (group, self._checked_condition(condition)), offset)

    def _joined(self, op: Op, offset: int, first: Node) -> Node:
        """Its `first` sum is already read, so that brackets within brackets take few frames of the call stack."""

        def part(start: int, left: Node) -> Node:
            return self._joined(Op.AND, start, left) if op == Op.OR else self._comparison(start, left)

        parts = [part(offset, first)]
        while is_call(parts[0], *CONDITIONS) and self._take(op.lower()):
            parts.append(self._checked_condition(part(self._next.offset, self._sum())))
        return Call(op, tuple(parts), offset) if parts[1:] else parts[0]

    def _checked_condition(self, node: Node) -> Node:
        if not is_call(node, *CONDITIONS):
            self._expected('a comparison, as in [Status] = "Paid" or [Amount] > 100')
        return node

    def _comparison(self, offset: int, left: Node) -> Node:
        if self._symbol() not in COMPARISON_SIGNS:
            return left
        return Call(COMPARISON_SIGNS[self._advance().text], (left, self._sum()), offset)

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
        offset, node = self._next.offset, self._power()
        while self._symbol() in PRODUCTS:
            node = Call(PRODUCTS[self._advance().text], (node, self._power()), offset)
        return node

    def _power(self) -> Node:
        first, node = self._next, self._factor()
        if self._symbol() not in POWERS:
            return node
        if first.kind == "sign" and first.text == "-":
            self._fail("the minus sign may or may not be raised too; add parentheses")
        self._advance()
        return Call(Op.POWER, (node, self._factor()), first.offset)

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
        if token.kind != "word" or token.text in KEYWORDS:
            self._expected("a number, or a cell such as [Sales, 2024]")
        return self._function()

    def _bracketed(self) -> Node:
        is_negated = self._position > 0 and self._symbol(-1) == "-" and not self._ends_operand(-2)
        opening = self._advance()
        first, node = self._next, self._expression()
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
            self._fail('a cell is named in square brackets, as in [Sales, 2024], and a text in "quotes"')
        if (function := FUNCTIONS.get(FUNCTION_SYNONYMS.get(name.text, name.text))) is None:
            nearest = difflib.get_close_matches(name.text[:_LONGEST_NAME], FUNCTIONS, 1, cutoff=0)[0]
            self._fail(f"there is no such function; the nearest is {nearest}")
        self._advance()
        opening, arguments = self._advance(), [self._expression()]
        while self._take(","):
            arguments.append(self._expression())
        self._close(opening)
        if not function.fewest <= len(arguments) <= (function.most or len(arguments)):
            most = f" to {function.most}" if function.most and function.most > function.fewest else ""
            wanted = f"{'' if function.most else 'at least '}{function.fewest}{most}"
            problem = f"{name.text} takes {wanted} argument{'s' if function.fewest > 1 or most else ''}"
            raise ProgramError(f"{problem}, as in {function.example}", name.offset)
        op = Op.SUM if function.op == Op.TOTAL and len(arguments) == 1 else function.op
        return Call(op, tuple(arguments), name.offset)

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
        return token.text in ")%" if token.kind == "sign" else token.text not in KEYWORDS


def _added(terms: list[Node], offset: int) -> Node:
    return terms[0] if len(terms) == 1 else Call(Op.SUM, tuple(terms), offset)
