"""Steps through a program's tokens, and reads its numbers."""

from dataclasses import replace
from decimal import Decimal
from typing import NoReturn

from .expressions import Number
from .programs import ProgramError
from .scanning import Token, scan
from .vocabulary import BASIS_POINT_WORDS, POINT_WORDS, SCALE_WORDS, SUMS

MAX_DIGITS = 60


class TokenReader:
    def __init__(self, text: str) -> None:
        self._text, self._tokens, self._position = text, list(scan(text)), 0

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
