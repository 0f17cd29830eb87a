"""Words that financial statements use for one thing, so that "sales" finds a row of revenue."""

import re
from functools import lru_cache

from .words import stems

_GROUPS = (
    "revenue sales turnover",
    "income earnings profit loss",
    "expense cost spending",
    "operating operations",
    "stockholders shareholders shareowners",
    "share stock",
    "taxes tax taxation",
)
_USUAL = {stem: min(stems(group.split()[0])) for group in _GROUPS for stem in stems(group)}
# They mark a row as a sum, or as the whole company's, and say nothing of its subject.
_GENERAL = stems("total subtotal consolidated")
_SHORT_FORMS = {
    "eps": "earnings per share",
    "capex": "purchases of property and equipment",
    "cogs": "cost of goods sales",
}
_MOVEMENTS = re.compile(r"\b(?:changes?|movements?|increase|decrease)\)? in\b|\bfrom changes\b", re.IGNORECASE)
# The other sign of a line takes its slash with it, as in "Profit/(loss)" and "(Loss)/profit".
_OTHER_SIGN = r"\((?:loss(?:es)?|profit|income|expenses?|charge|credit|benefit|deficit|used in)\)"
_ASIDE = re.compile(rf"/\s*{_OTHER_SIGN}|{_OTHER_SIGN}\s*/|\([^()]*\)|,? net of\b.*", re.IGNORECASE)


def usual_term(stem: str) -> str:
    return _USUAL.get(stem, stem)


def names_movements(section: str) -> bool:
    """Whether the rows under a heading are changes in what their labels name."""
    return _MOVEMENTS.search(section) is not None


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """A text's stems, with short forms spelled out and synonyms made the same."""
    spelled = (stems(_SHORT_FORMS[stem]) if stem in _SHORT_FORMS else (stem,) for stem in stems(text))
    return frozenset(usual_term(stem) for own in spelled for stem in own)


@lru_cache(maxsize=8192)
def label_terms(label: str) -> frozenset[str]:
    """Those that name a row, without asides such as "(loss)" and "net of allowances"."""
    return terms(without_asides(label)) - _GENERAL


def without_asides(label: str) -> str:
    return _ASIDE.sub("", label)
