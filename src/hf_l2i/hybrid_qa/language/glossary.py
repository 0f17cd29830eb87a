"""Named measures, as formulas in the language, and the other names that a line goes by."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from .built_in_terms import ANNUAL, LINES, MEASURES
from .expressions import Op, is_call
from .parsing import explain, parse_program
from .programs import Program, ProgramError, Unit

_SECTIONS = ("measures", "synonyms")


@dataclass(frozen=True)
class Term:
    """A line, a measure, or both. The fields are those of `built_in_terms.Line`, and `formulas`.

    Attributes:
        own_names: Those that the user gave, which come before all others.
        is_own: Whether the formula is the user's.
    """

    names: tuple[str, ...]
    formulas: tuple[Program, ...] = ()
    labels: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()
    statement: str = ""
    is_cost: bool = False
    is_annual: bool = False
    own_names: tuple[str, ...] = ()
    is_own: bool = False


@dataclass(frozen=True, eq=False)
class Glossary:
    terms: Mapping[str, Term] = field(default_factory=dict)

    def get(self, name: str) -> Term | None:
        return self.terms.get(_key(name))

    @cached_property
    def own_names(self) -> list[str]:
        """Those that the user has given a meaning, longest first."""
        names = {name for term in self.terms.values() for name in (term.names if term.is_own else term.own_names)}
        return sorted(names, key=lambda name: (-len(name), name))

    def extended(self, entries: Any) -> "Glossary":
        """With a user's `measures` (name: formula) and `synonyms` (name: other names). Raises `ValueError`."""
        if not isinstance(entries, Mapping) or not all(isinstance(own or {}, Mapping) for own in entries.values()):
            raise ValueError('A glossary has "measures", each with its formula, and "synonyms", each with a list.')
        if unknown := [name for name in entries if name not in _SECTIONS]:
            raise ValueError(f'A glossary has no section "{unknown[0]}"; it takes "measures" and "synonyms".')
        terms = dict(self.terms)
        for name, text in (entries.get("measures") or {}).items():
            old = terms.get(_key(_checked_name(name)), Term((name,)))
            # The user's formula also wins over the labels and tags that the built-in line is known by.
            _enter(terms, Term(old.names, (_formula(name, text),), own_names=old.own_names, is_own=True))
        for name, others in (entries.get("synonyms") or {}).items():
            names = tuple(map(_checked_name, [name, *(others if isinstance(others, list) else [others])]))
            known = list({id(term): term for own in names if (term := terms.get(_key(own)))}.values())
            if known[1:]:
                meanings = f'"{known[0].names[0]}" and "{known[1].names[0]}"'
                raise ValueError(f'The synonyms of "{name}" would make one thing of {meanings}.')
            old = known[0] if known else Term(())
            new = tuple(own for own in names if _key(own) not in terms)
            _enter(terms, replace(old, names=(*old.names, *new), own_names=(*old.own_names, *new)))
        return Glossary(terms)


@cache
def built_in_glossary() -> Glossary:
    terms: dict[str, Term] = {}
    for line in LINES:
        names, labels, concepts = (tuple(filter(None, text.split("|"))) for text in line[1:4])
        _enter(terms, Term(names, (), labels, concepts, line.statement, line.is_cost))
    for joined, formulas in MEASURES.items():
        names = tuple(joined.split("|"))
        old = terms.get(_key(names[0]), Term(names))
        _enter(terms, replace(old, formulas=tuple(map(parse_program, formulas)), is_annual=names[0] in ANNUAL))
    return Glossary(terms)


def _key(name: str) -> str:
    """A hyphen or a space makes no difference, and nor does the "%" of "gross margin %"."""
    return re.sub(r"[\s'’‐–-]|\(?%\)?\s*$", "", name.casefold())


def _enter(terms: dict[str, Term], term: Term) -> None:
    terms.update({_key(name): term for name in term.names})


def _checked_name(name: Any) -> str:
    if not isinstance(name, str) or not _key(name):
        raise ValueError(f"A name in a glossary must be text, not {name!r}; put it in quotes.")
    return name


def _formula(name: str, text: Any) -> Program:
    if isinstance(text, bool) or not isinstance(text, str | int | float):
        raise ValueError(f'The formula of "{name}" must be in quotes, as in "[Sales] - [Costs]".')
    try:
        formula = parse_program(str(text))
    except ProgramError as error:
        raise ValueError(f'The formula of "{name}" has a mistake. {explain(error, str(text))}') from None
    if formula.changes or formula.unit not in (None, Unit("percent")) or is_call(formula.answer, Op.SOLVE):
        raise ValueError(f'The formula of "{name}" must be an expression, with at most "in %" after it.')
    return formula
