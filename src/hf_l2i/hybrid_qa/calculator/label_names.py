"""The names that a row or a column answers to, and the message for a name that nothing has."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

from ..document.listing import MOST_LISTED
from ..document.quantities import stated_scale
from ..document.statements import named_statement
from ..document.synonyms import without_asides
from ..document.tables import Cell, Row
from ..document.words import years
from ..language.programs import ProgramError

_FOOTNOTE = re.compile(r"\(\w{1,2}\)|\[\w{1,2}]|[*†‡]")
_TOTAL, _NET = re.compile(r"^total\s+(?:of\s+)?", re.IGNORECASE), re.compile(r",\s*net\s*$", re.IGNORECASE)
# As in "6110 Wages" and "Total 6100 · Payroll". A year is no code.
_ACCOUNT_CODE = re.compile(r"^(total )?(?!(?:19|20)\d\d\b)\d{4,}[\d.-]* (?:[-–·] )?(?=[^\W\d])", re.IGNORECASE)
_BULLET = re.compile(r"^[-–—−•·▪]+\s*")
# What a line of equity says of its shares, as in "Common stock, $1 par value; 900 shares issued".
_SHARE_TERMS = re.compile(
    r"(?:[,;:]\s|\s-|[–—])\s*(?=.*\b(?:par|shares|cost)\b)"
    r"(?:[$€£]?\s?\.?\d|(?:no |without )?par\b|at cost|authori[sz]ed).*",
    re.IGNORECASE,
)
_AS_SHARES = re.compile(r"common[ -]?size|%|percent|growth", re.IGNORECASE)
_SAME_CHARACTERS = str.maketrans("‘’“”‐‑–—−", "''\"\"-----", ":")


class NoSuchName(ProgramError):
    """A name that the table lacks, as opposed to one that is ambiguous or whose cell is empty."""


@lru_cache(maxsize=16384)
def folded(name: str) -> str:
    """Without letter case, spacing, colons and typographic marks, none of which a user need type."""
    return "".join(name.casefold().translate(_SAME_CHARACTERS).split())


def qualified_label(row: Row) -> str:
    """With its sections in front."""
    return ": ".join([*(cell.text.rstrip(": ") for cell in row.sections), row.label])


def column_label(path: tuple[Cell, ...]) -> str:
    named = [cell.text for cell in path if years(cell.text) or not stated_scale(cell.text)]
    return " ".join(named or [cell.text for cell in path])


def other_names(row: Row) -> set[str]:
    """It with its section, without its bullet, account code, asides and footnotes, and without "Total"."""
    forms = {row.label, _FOOTNOTE.sub("", row.label), without_asides(_FOOTNOTE.sub("", row.label))}
    forms |= {_SHARE_TERMS.sub("", _BULLET.sub("", form)) for form in forms} - {""}
    forms |= {_ACCOUNT_CODE.sub(r"\1", form) for form in forms}
    labels = {folded(form) for own in forms for form in (own, _TOTAL.sub("", own), _NET.sub("", own))}
    return {section + label for section in ("", *section_names(row)) for label in labels} - {folded(row.label)}


def section_names(row: Row) -> set[str]:
    texts = [cell.text for cell in row.sections]
    return {folded(form) for text in (*texts, " ".join(texts)) for form in (text, _short_heading(text))} - {""}


def _short_heading(text: str) -> str:
    """A heading such as "Income statement (common size)" keeps its aside, since the rest names the amounts."""
    short = without_asides(text)
    return text if _AS_SHARES.search(text) and named_statement(short) else short


@lru_cache(maxsize=4096)
def column_names(path: tuple[Cell, ...]) -> tuple[set[str], set[str]]:
    """Its whole label; and any one header, or the last few together."""
    label, texts = column_label(path), [cell.text for cell in path]
    parts = [label, *texts, *(" ".join(texts[start:]) for start in range(len(texts)))]
    others = {folded(form) for part in parts for form in (part, _FOOTNOTE.sub("", part))}
    return {folded(label)}, others


def no_such(kind: str, name: str, known: Iterable[str], where: str = "the table") -> NoSuchName:
    by_folded = {folded(label): label for label in known if label}
    wanted = folded(name)
    # A label that holds the name is the likeliest, however much longer it is.
    holding = sorted((label for label in by_folded if wanted and wanted in label), key=len)
    nearest = list(dict.fromkeys([*holding, *difflib.get_close_matches(wanted, by_folded, MOST_LISTED, cutoff=0)]))
    options = ", ".join(f'"{by_folded[label]}"' for label in nearest[:MOST_LISTED])
    hint = f"; the nearest {'are' if len(nearest) > 1 else 'is'} {options}" if nearest else ""
    return NoSuchName(f'{where} has no {kind} "{name.strip()}"{hint}')
