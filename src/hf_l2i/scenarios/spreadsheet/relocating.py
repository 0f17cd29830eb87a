"""Rewrites one of a workbook's own formulas over the cells of the exported sheet."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from openpyxl.formula.tokenizer import Token, Tokenizer

from hf_l2i.hybrid_qa.calculator.sheet_cells import TextCell, display_factor, saved_cell
from hf_l2i.hybrid_qa.calculator.spreadsheet import Formula
from hf_l2i.hybrid_qa.document.addresses import parse_range
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import plain
from hf_l2i.hybrid_qa.document.reports import AnyDocument

from ..dependencies import filled_cells, own_formula
from .cells import stored
from .formulas import NotLive

# These take a list of cells in place of a range. Neither they nor the others depend on where a cell stands.
_OVER_LISTS = {"SUM", "AVERAGE", "MIN", "MAX", "PRODUCT", "NPV"}
_FUNCTIONS = {
    *_OVER_LISTS,
    *("ABS", "AND", "CHOOSE", "EXP", "FV", "IF", "IFERROR", "INT", "IPMT", "LN", "MOD", "NOT", "OR", "PMT", "POWER"),
    *("PPMT", "PV", "ROUND", "ROUNDDOWN", "ROUNDUP", "SQRT"),
}
_MOST_ARGUMENTS = 255
_DATE_OR_TRUTH = re.compile(r"\d{4}-\d\d-\d\d.*|\d+:\d\d.*|true|false|#.*", re.IGNORECASE)


def is_plain_text(fact: Fact, document: AnyDocument) -> bool:
    """A label or a switch. The calculator also takes dates and truth values as texts, which a formula does not."""
    return isinstance(fact, TextCell) and not (own_formula(fact, document) or _DATE_OR_TRUTH.fullmatch(fact.text))


def relocated(
    fact: Fact, formula: Formula, cells: Mapping[Fact, str], assumed: Collection[Fact], document: AnyDocument
) -> str:
    """`cells` has the new address of each fact. An `assumed` one may be an empty cell. Raises `NotLive`."""
    assert fact.address
    if formula.doubt or formula.reads_others:
        raise NotLive
    tokens = [token for token in Tokenizer(f"={formula.text.lstrip('=')}").items if token.type != Token.WSPACE]
    functions = {_name(token) for token in tokens if (token.type, token.subtype) == (Token.FUNC, Token.OPEN)}
    if not functions <= _FUNCTIONS or any(token.type == Token.ARRAY for token in tokens):
        raise NotLive
    # To most functions, and beside a text, an empty cell is not the same as a zero.
    takes_empty = functions <= {"SUM"} and all(token.subtype != Token.TEXT for token in tokens)
    texts, opened = [], []
    for index, token in enumerate(tokens):
        if token.subtype == Token.OPEN:
            opened.append(_name(token))
        elif token.subtype == Token.CLOSE:
            opened.pop()
        if token.subtype != Token.RANGE:
            texts.append(token.value)
            continue
        if not (area := parse_range(token.value, fact.address.sheet)):
            raise NotLive
        read = {*filled_cells(area, document), *(own for own in assumed if own.address and area.holds(own.address))}
        if area.first != area.last:
            neighbours = {own.type for own in tokens[max(0, index - 1) : index + 2]} - {Token.OPERAND}
            if not (opened and opened[-1] in _OVER_LISTS and neighbours <= {Token.FUNC, Token.SEP}):
                raise NotLive
            read = {own for own in read if not is_plain_text(own, document)}
        if not (read or takes_empty):
            raise NotLive
        in_rows = sorted(read, key=lambda own: own.address or ())
        texts.append(",".join(_read(own, cells, document) for own in in_rows) or "0")
    if (text := "".join(texts)).count(",") >= _MOST_ARGUMENTS:
        raise NotLive
    factor = _factor(fact, document)
    return text if factor == 1 else f"({text})*{plain(factor)}"


def _name(token: Token) -> str:
    return str(token.value).rstrip("(").upper()


def _read(fact: Fact, cells: Mapping[Fact, str], document: AnyDocument) -> str:
    if fact not in cells:
        raise NotLive
    factor = 1 if isinstance(fact, TextCell) else _factor(fact, document)
    return cells[fact] if factor == 1 else f"({cells[fact]}/{plain(Decimal(factor))})"


def _factor(fact: Fact, document: AnyDocument) -> Decimal:
    """What the workbook's number is multiplied by to give the exported one, as when its format shows thousands."""
    assert fact.address
    if isinstance(saved_cell(fact.address, document).value, str):
        raise NotLive
    return stored(display_factor(fact, document), fact.scale)
