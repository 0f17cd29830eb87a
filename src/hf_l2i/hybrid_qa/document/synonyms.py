"""Words that financial statements use for one thing, so that "sales" finds a row of revenue."""

import re
from functools import lru_cache

from .words import stems

_GROUPS = (
    "revenue sales turnover",
    "income earnings profit",
    "expense cost spending",
    "operating operations",
    "stockholders shareholders shareowners",
    "taxes tax taxation",
)
_USUAL = {stem: min(stems(group.split()[0])) for group in _GROUPS for stem in stems(group)}
# They mark a row as a sum, or as the whole company's, and say nothing of its subject.
_GENERAL = stems("total subtotal consolidated")
_ASIDE = re.compile(r"\([^()]*\)|,? net of\b.*", re.IGNORECASE)


def usual_term(stem: str) -> str:
    return _USUAL.get(stem, stem)


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """A text's stems, with synonyms made the same."""
    return frozenset(map(usual_term, stems(text)))


@lru_cache(maxsize=8192)
def label_terms(label: str) -> frozenset[str]:
    """Those that name a row, without asides such as "(loss)" and "net of allowances"."""
    return terms(without_asides(label)) - _GENERAL


def without_asides(label: str) -> str:
    return _ASIDE.sub("", label)
