"""From a span head's outputs to the antecedent and the consequent, as character offsets."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from .windows import Span, Window

_CANDIDATES = 12
# A token such as ")." may end a span, but the data never marks the stop as part of it.
_LEFT_OUT = ".,;:"


@dataclass(frozen=True)
class Spans:
    """`log_probability` ranks the windows of one sentence."""

    antecedent: Span | None = None
    consequent: Span | None = None
    log_probability: float = -np.inf


def from_pointers(window: Window, logits: np.ndarray, no_consequent_logit: float) -> Spans:
    """The likeliest pair of spans that neither overlap nor cut a word. `logits` is [tokens, 6]."""
    starts, ends = _boundaries(window)
    scores = logits[: len(starts), :4].astype(np.float64)
    scores -= np.logaddexp.reduce(scores, axis=0)
    allowed = (starts[:, None] >= 0) & (starts[:, None] < ends) & np.triu(np.ones((len(starts),) * 2, dtype=bool))
    antecedents, consequents = (
        [((int(starts[i]), int(ends[j])), score) for i, j, score in _best(scores[:, k], scores[:, k + 1], allowed)]
        for k in (0, 2)
    )
    absent, present = -np.logaddexp(0, [-no_consequent_logit, no_consequent_logit])
    pairs = [Spans(antecedent, None, score + absent) for antecedent, score in antecedents]
    pairs += [
        Spans(antecedent, consequent, first + second + present)
        for antecedent, first in antecedents
        for consequent, second in consequents
        if antecedent[1] <= consequent[0] or consequent[1] <= antecedent[0]
    ]
    return max(pairs, key=lambda pair: pair.log_probability, default=Spans())


def from_fractions(window: Window, fractions: np.ndarray) -> Spans:
    """The paper's algorithm 1: each output times the length. The ends that it predicts are inclusive."""
    start, end = window.extent
    offsets = [min(start + round(float(fraction) * (end - start)), end - 1) for fraction in fractions]
    antecedent, consequent = ((a, b + 1) if a < b else None for a, b in (offsets[:2], offsets[2:]))
    return Spans(antecedent, consequent)


def _best(start_scores: np.ndarray, end_scores: np.ndarray, allowed: np.ndarray) -> list[tuple[int, int, float]]:
    firsts, lasts = np.nonzero(allowed)
    scores = start_scores[firsts] + end_scores[lasts]
    return [(firsts[k], lasts[k], float(scores[k])) for k in np.argsort(-scores, kind="stable")[:_CANDIDATES]]


def _boundaries(window: Window) -> tuple[np.ndarray, np.ndarray]:
    """For each token, the offset at which a span would start with it and end with it; -1 where none may."""
    sentence = window.sentence
    starts, ends = np.full((2, len(window.spans)), -1)
    for index, span in enumerate(window.spans):
        text = sentence[slice(*span)] if span else ""
        if span and text.strip():
            start = span[1] - len(text.lstrip())
            end = span[0] + len(kept := text.rstrip().rstrip(_LEFT_OUT).rstrip())
            starts[index] = -1 if _joined(sentence, start) else start
            ends[index] = -1 if not kept or _joined(sentence, end) else end
    return starts, ends


def _joined(text: str, offset: int) -> bool:
    """Whether an offset lies inside a word, or inside what is drawn as one character."""
    if not 0 < offset < len(text):
        return False
    before, after = text[offset - 1], text[offset]
    modifies = unicodedata.category(after).startswith("M") or "\U0001f3fb" <= after <= "\U0001f3ff"
    in_word = after.isalnum() and (before.isalnum() or unicodedata.category(before).startswith("M"))
    return modifies or in_word or "\u200d" in (before, after)
