"""Matches the short forms in a question to a document's words: "R&D" by its initials, "maint" by its start."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .words import Word, content_words, stems

_LETTERS = re.compile(r"[^\W\d_]+")
_SHORT_FORM = re.compile(r"(?<![\w'’])[A-Za-z](?:[&/.]?[A-Za-z]){1,5}\b")
_LONGEST_RUN = 6
# Words too common to be taken for initials or for the start of another word.
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """add all am an and any are as at avg be big but by can cut did do due end far few for fy get go got had has
        hit how if in is it its let low me my net new nil no not now of off on one or our out over per put say set so
        sum ten the then to too top two under up us use vs was we who why you""",
    )
)


class Vocabulary:
    """The words of a document's labels and sentences."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._stems: set[str] = set()
        self._initials = {text: f"{_content_initials(_words(text))} {_all_initials(text)}" for text in texts}
        self._by_initials: dict[str, set[str]] = {}
        self._by_start: dict[str, set[str]] = defaultdict(set)
        self._short_forms: dict[str, frozenset[str]] = {}
        for text in self._initials:
            self._stems |= stems(text)
            for match in _SHORT_FORM.finditer(text):
                if match[0].isupper() and stems(match[0]):
                    self._short_forms[_folded(match[0])] = stems(match[0])
        for stem in filter(str.isalpha, self._stems):
            self._by_start[stem[:3]].add(stem)

    def read(self, question: str) -> tuple[Word, ...]:
        """A question's content words, each short form followed by the document's words that it may stand for."""
        words = list(content_words(question))
        found = [
            Word(stem, *match.span())
            for match in _SHORT_FORM.finditer(question)
            if match[0].lower() not in _COMMON and not ({match[0].lower(), *stems(match[0])} <= self._stems)
            for stem in self._spelt_by(_folded(match[0]))
        ]
        for initials, run in _runs(question) if self._short_forms else ():
            found += [Word(stem, run[0].start, run[-1].end) for stem in self._short_forms.get(initials, ())]
        for word in words:
            if word.stem not in self._stems and question[word.start : word.end].lower() not in _COMMON:
                alike = (stem for stem in self._by_start.get(word.stem[:3], ()) if _start_alike(word.stem, stem))
                found += [Word(stem, word.start, word.end) for stem in alike]
        return tuple(sorted({*words, *found}, key=lambda word: (word.start, word.end, word.stem)))

    def _spelt_by(self, initials: str) -> set[str]:
        """The words of every run that has these initials."""
        if initials not in self._by_initials:
            self._by_initials[initials] = {
                word.stem
                for text, own in self._initials.items()
                if initials in own
                for found, run in _runs(text)
                # Two letters fit too many pairs of words in a sentence.
                if found == initials and (len(initials) > 2 or run[0].start < 12 or "&" in initials)
                for word in run
            }
        return self._by_initials[initials]


def _runs(text: str) -> Iterator[tuple[str, tuple[Word, ...]]]:
    """Each run of words by its initials, with and without the small words."""
    words = _words(text)
    for first in range(len(words)):
        for last in range(first + 1, min(first + _LONGEST_RUN, len(words))):
            run, every = words[first : last + 1], _all_initials(text[words[first].start : words[last].end])
            if len(every) > _LONGEST_RUN:
                break
            yield _content_initials(run), run
            yield every, run


def _words(text: str) -> tuple[Word, ...]:
    return tuple(word for word in content_words(text) if word.stem.isalpha())


def _content_initials(words: Iterable[Word]) -> str:
    return "".join(word.stem[0] for word in words)


def _all_initials(text: str) -> str:
    return "".join("&" if word == "and" else word[0] for word in _LETTERS.findall(text.lower().replace("&", " and ")))


def _folded(short_form: str) -> str:
    return re.sub(r"[./]", "", short_form.lower())


def _start_alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) >= 3 and (long.startswith(short) or (len(short) > 5 and short[:6] == long[:6]))
