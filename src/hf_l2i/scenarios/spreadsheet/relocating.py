"""Rewrites one of a workbook's own formulas over the cells of the exported sheet."""

from collections.abc import Mapping
from decimal import Decimal

from openpyxl.formula.tokenizer import Token, Tokenizer

from hf_l2i.hybrid_qa.calculator.sheet_cells import TextCell, fact_at, saved_cell
from hf_l2i.hybrid_qa.calculator.spreadsheet import Formula
from hf_l2i.hybrid_qa.document.addresses import Address, parse_range
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import plain
from hf_l2i.hybrid_qa.document.reports import AnyDocument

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


def relocated(fact: Fact, formula: Formula, cells: Mapping[Fact, str], document: AnyDocument) -> str:
    """`cells` has the new address of each fact. Raises `NotLive`."""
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
        first, last = _corners(token.value, fact.address.sheet)
        if first == last:
            texts.append(_read(first, cells, document) or _zero(takes_empty))
            continue
        neighbours = {own.type for own in tokens[max(0, index - 1) : index + 2]} - {Token.OPERAND}
        if not (opened and opened[-1] in _OVER_LISTS and neighbours <= {Token.FUNC, Token.SEP}):
            raise NotLive
        inside = sorted(cell for cell in set(formula.reads) if _is_within(cell, first, last))
        terms = [term for cell in inside if (term := _read(cell, cells, document))]
        texts.append(",".join(terms) or _zero(takes_empty))
    if (text := "".join(texts)).count(",") >= _MOST_ARGUMENTS:
        raise NotLive
    factor = _factor(fact, document)
    return text if factor == 1 else f"({text})*{plain(factor)}"


def _name(token: Token) -> str:
    return str(token.value).rstrip("(").upper()


def _corners(reference: str, sheet: str) -> tuple[Address, Address]:
    prefix = "" if "!" in reference else str(Address(sheet, 1, 1)).removesuffix("A1")
    if not (corners := parse_range(prefix + reference)):
        raise NotLive
    return corners


def _is_within(cell: Address, first: Address, last: Address) -> bool:
    is_on_sheet = cell.sheet.casefold() == first.sheet.casefold()
    return is_on_sheet and first.row <= cell.row <= last.row and first.column <= cell.column <= last.column


def _read(cell: Address, cells: Mapping[Fact, str], document: AnyDocument) -> str | None:
    """None for an empty cell."""
    fact = fact_at(cell, document)
    if fact not in cells and saved_cell(cell, document).value is None:
        return None
    if fact not in cells or isinstance(fact, TextCell):
        raise NotLive
    factor = _factor(fact, document)
    return cells[fact] if factor == 1 else f"({cells[fact]}/{plain(factor)})"


def _zero(is_allowed: bool) -> str:
    if not is_allowed:
        raise NotLive
    return "0"


def _factor(fact: Fact, document: AnyDocument) -> Decimal:
    """What the workbook's number is multiplied by to give the exported one, as when its format shows thousands."""
    assert fact.address
    saved = saved_cell(fact.address, document)
    if isinstance(saved.value, str):
        raise NotLive
    return stored(saved.display_factor, fact.scale)
