"""Mends a question's typos before the encoder reads it, since it takes "incresed" for some other word."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from transformers import PreTrainedTokenizerBase

from ...document.reports import AnyDocument, per_document
from .items import outline_of

_WORD = re.compile(r"\b[A-Za-z][a-z]+\b")
# A shorter word is one letter away from too many others.
_SHORTEST = 5


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


@lru_cache(maxsize=8)
def ranks_of(lexicon: str) -> dict[str, int]:
    return {word: rank for rank, word in enumerate(lexicon.split())}


def mended(
    question: str, document: AnyDocument, lexicon: str, tokenizer: PreTrainedTokenizerBase
) -> tuple[str, list[str]]:
    """The question, and a warning for each word that changed. `lexicon` is the model's words, the commonest first.

    A word changes only if the lexicon, the tokenizer and the document all lack it, and it is one slip from a word of
    the labels or the lexicon.
    """
    known, warnings = ranks_of(lexicon), []

    def mend(match: re.Match[str]) -> str:
        word = match[0].lower()
        if len(word) < _SHORTEST or word in known or len(tokenizer.tokenize(f" {word}")) == 1:
            return match[0]
        labels = _label_words(document)
        if word in labels or word in _text_words(document):
            return match[0]
        near = sorted({other for other in _slips(word) if other in labels or other in known})
        # The plural of a known word is no slip.
        if not near or word.removesuffix("s") in near:
            return match[0]
        best = min(near, key=lambda other: (other not in labels, known.get(other, len(known))))
        warnings.append(f'"{match[0]}" was read as "{best}".')
        return best

    return _WORD.sub(mend, question) if known else question, list(dict.fromkeys(warnings))


def _slips(word: str) -> Iterator[str]:
    """With one letter dropped, added, replaced or swapped. People seldom get the first one wrong."""
    for place in range(1, len(word) + 1):
        head, tail = word[:place], word[place:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


@per_document
def _label_words(document: AnyDocument) -> frozenset[str]:
    return frozenset(word for item in outline_of(document).items for word in words_in(f"{item.label} {item.context}"))


@per_document
def _text_words(document: AnyDocument) -> frozenset[str]:
    return frozenset(words_in(" ".join(document.paragraphs)))
