"""From a span head's outputs to the antecedent and the consequent, as character offsets."""

import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from .windows import Span, Window

# Both were chosen on SemEval's validation split.
_INSIDE_WEIGHT = 0.2
_TEMPERATURE = 2
# A token such as ")." may end a span, but the data never marks the stop as part of it.
_LEFT_OUT = ".,;:"
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|(?:USD|EUR|GBP|CHF|JPY|RMB))\s?"
_NUMBER = r"(?:\d+(?:[.,]\d+)*|(?<!\w)\.\d+)"
_UNIT = r"""(?:\s?[%‰¢€£](?!\d) | [\s-]?(?i:
    thousand|million|billion|trillion|[mb]l?n|[kmbx]|per\s?cent|pct|bps|cents?|dollars?|euros?|pounds?
    |(?:(?:percentage|basis)[\s-])?points?
)\b)"""
_AMOUNT = rf"(?:(?<!\w)[-−+])?(?:{_CURRENCY})?[-−]?{_NUMBER}(?:[-–/](?:{_CURRENCY})?{_NUMBER})?{_UNIT}{{0,3}}"
# A number with its sign, currency and units, and with the brackets that accountants put around a negative one.
_QUANTITY = re.compile(rf"(?:{_CURRENCY})?\({_AMOUNT}\){_UNIT}{{0,3}} | {_AMOUNT}", re.VERBOSE)
# A window of a long sentence may itself start or end within one.
_LONGEST_QUANTITY = 40


@dataclass(frozen=True)
class Spans:
    """`log_probability` ranks the windows of one sentence. No other choice comes within `margin` of it."""

    antecedent: Span | None = None
    consequent: Span | None = None
    log_probability: float = -np.inf
    margin: float = np.inf


def from_pointers(window: Window, logits: np.ndarray, no_consequent_logit: float) -> Spans:
    """The likeliest pair of spans that neither overlap nor cut a word or a quantity. `logits` is [tokens, 6]."""
    starts, ends = _boundaries(window)
    scores = logits[: len(starts)].astype(np.float64) / _TEMPERATURE
    allowed = (starts[:, None] >= 0) & (starts[:, None] < ends) & np.triu(np.ones((len(starts),) * 2, dtype=bool))
    if not allowed.any():
        return Spans()
    antecedents, consequents = (_span_scores(scores[:, columns], allowed) for columns in ([0, 1, 4], [2, 3, 5]))
    absent, present = -np.logaddexp(0, np.array([-1, 1]) * no_consequent_logit / _TEMPERATURE)

    def span(first: int, last: int) -> Span:
        return int(starts[first]), int(ends[last])

    def in_order(earlier: np.ndarray, later: np.ndarray) -> tuple[Span, Span, float]:
        # Where the earlier span ends and the later one starts settles the best of each.
        pairs = np.where(ends[:, None] <= starts, earlier.max(axis=0)[:, None] + later.max(axis=1), -np.inf)
        last, first = _best(pairs)
        return span(int(earlier[:, last].argmax()), last), span(first, int(later[first].argmax())), pairs[last, first]

    leading, trailing = in_order(antecedents, consequents), in_order(consequents, antecedents)
    choices = [
        Spans(span(*_best(antecedents)), None, antecedents.max() + absent),
        Spans(leading[0], leading[1], leading[2] + present),
        Spans(trailing[1], trailing[0], trailing[2] + present),
    ]
    best, second, _ = sorted(choices, key=lambda choice: -choice.log_probability)
    margins = [best.log_probability - second.log_probability]
    for chosen, rivals in (best.antecedent, antecedents), (best.consequent, consequents):
        if chosen:
            same = (starts == chosen[0])[:, None] & (ends == chosen[1])
            margins.append(rivals[same].max() - rivals[~same].max(initial=-np.inf))
    return replace(best, margin=float(min(margins)))


def from_fractions(window: Window, fractions: np.ndarray) -> Spans:
    """The paper's algorithm 1: each output times the length. The ends that it predicts are inclusive."""
    start, end = window.extent
    offsets = [min(start + round(float(fraction) * (end - start)), end - 1) for fraction in fractions]
    antecedent, consequent = ((a, b + 1) if a < b else None for a, b in (offsets[:2], offsets[2:]))
    # A regression seldom gives exactly the (0, 0) of no consequent.
    return Spans(antecedent, consequent if " " in window.sentence[start : offsets[3]] else None)


def _span_scores(logits: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Each span's log-probability, by its first and last token. Pointers alone may pair the ends of two clauses."""
    start, end, inside = logits.T
    through = _INSIDE_WEIGHT * inside.cumsum()
    before = through - _INSIDE_WEIGHT * inside
    scores = np.where(allowed, (start - before)[:, None] + (end + through), -np.inf)
    return scores - np.logaddexp.reduce(scores[allowed])


def _best(scores: np.ndarray) -> tuple[int, int]:
    return divmod(int(scores.argmax()), scores.shape[1])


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
    left, right = window.extent
    # Moved outwards and not forbidden, so that a pointer at "68.9" still counts for "68.9%".
    for quantity in _QUANTITY.finditer(sentence, max(left - _LONGEST_QUANTITY, 0), right + _LONGEST_QUANTITY):
        first, last = quantity.span()
        starts[(first < starts) & (starts < last)] = -1 if _joined(sentence, first) else first
        ends[(first < ends) & (ends < last)] = -1 if _joined(sentence, last) else last
    return starts, ends


def _joined(text: str, offset: int) -> bool:
    """Whether an offset lies inside a word, or inside what is drawn as one character."""
    if not 0 < offset < len(text):
        return False
    before, after = text[offset - 1], text[offset]
    modifies = unicodedata.category(after).startswith("M") or "\U0001f3fb" <= after <= "\U0001f3ff"
    in_word = after.isalnum() and (before.isalnum() or unicodedata.category(before).startswith("M"))
    return modifies or in_word or "\u200d" in (before, after)
