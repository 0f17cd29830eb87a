"""Words and years, normalised so that a question can be matched against labels and sentences."""

import re
from functools import lru_cache
from typing import NamedTuple

from .quantities import is_year

_SHORT_YEAR = r"(?:\bf(?:y\s?'?)?|(?<=\b20\d\d/))(?P<short>\d\d)(?![\d,./]\d)\b"
_WORD = re.compile(rf"{_SHORT_YEAR}|\bq[1-4]\b|\d+(?:,\d{{3}}\b|\.\d+)*|[^\W\d_]+|%", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\(\d\)")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an and are as at be been between by did do does for from fy had has have how if in instead is it its many
        much of on or our s that the their there this to was we were what when which will with would""",
    )
)
_SAME_AS = {
    **dict.fromkeys(("%", "percentage"), "percent"),
    **{month[:3]: month for month in ("january", "february", "march", "april", "june", "july", "august")},
    **{month[:3]: month for month in ("september", "october", "november", "december")},
    **{"q1": "first", "q2": "second", "q3": "third", "q4": "fourth"},
}


class Word(NamedTuple):
    stem: str
    start: int
    end: int


@lru_cache(maxsize=8192)
def content_words(text: str) -> tuple[Word, ...]:
    """The words that carry meaning, in order. "FY19" becomes "2019", and plurals become singular."""
    words = []
    for match in _WORD.finditer(_FOOTNOTE.sub("   ", text)):
        word = f"20{match['short']}" if match["short"] else match[0].lower().replace(",", "")
        if word not in _STOP_WORDS:
            words.append(Word(_stem(_SAME_AS.get(word, word)), *match.span()))
    return tuple(words)


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in content_words(text))


@lru_cache(maxsize=8192)
def phrase_of(text: str) -> str:
    """Its stems in order, padded so that one phrase is `in` another only as whole words."""
    return f" {' '.join(word.stem for word in content_words(text))} "


def year_words(text: str) -> list[Word]:
    return [word for word in content_words(text) if is_year(word.stem) and "," not in text[word.start : word.end]]


def years(text: str) -> list[int]:
    return [int(word.stem) for word in year_words(text)]


def coverage(label: str, question: frozenset[str]) -> float:
    """The share of a label's words that the question's stems include."""
    words = stems(label)
    return len(words & question) / len(words) if words else 0.0


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    word = word.replace("isation", "ization")
    if word.endswith("ies"):
        return word[:-3] + "y"
    word = word[:-1] if word.endswith("s") and not word.endswith("ss") else word
    for suffix in ("ing", "ed", "e"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word[: -len(suffix)]
    return word
