"""The cascade's first stage, which clears the plainly factual sentences.

Each cue in a sentence adds to its odds of being counterfactual. No cue takes away, so a long sentence's other words
cannot hide one, as they do from a logistic regression.
"""

import math
import re
from collections.abc import Mapping
from itertools import combinations

from .configuration_attn_cnn import AttnCNNConfig
from .windows import plain_text

# An apostrophe after a letter starts a word, as in "we'd". Any other is a quotation mark.
_WORD = re.compile(r"\w+|(?<=\w)'\w+|\S")
# Contractions, with or without their apostrophe: "shouldn't", "wouldve", "could of".
_NOT = re.compile(r"\b(would|should|could|might|had|was|were)n'?t")
_HAVE = re.compile(r"'ve\b|(?:(?<=ould)|(?<=might))(?:ve| of)\b")
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")
# Any two of these also make a cue, however far apart they stand. Saved gates depend on the list.
_PAIRED = frozenset(
    "if had were was would 'd could should might have been without wish even not instead only".split()  # noqa: SIM905
)
_LEAST_ODDS = 1e-6


def cues(sentence: str) -> set[str]:
    """Its runs of one to three words, and its pairs. Every sentence has the empty cue."""
    text = _HAVE.sub(" have", _NOT.sub(r"\1 not", plain_text(sentence)[0].lower()))
    words = ["^", *_WORD.findall(_NUMBER.sub("0", text))]
    runs = {" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words))} - {"^"}
    return {"", *runs, *map(" ... ".join, combinations(sorted(runs & _PAIRED), 2))}


def gate_logit(odds: Mapping[str, float], sentence: str) -> float:
    # An exact sum does not depend on the set's order.
    return math.log(max(math.fsum(odds.get(cue, 0.0) for cue in cues(sentence)), _LEAST_ODDS))


def gate_cut(config: AttnCNNConfig, threshold: float) -> float:
    """The score under which a sentence is cleared. It falls with the threshold, so that a lower one finds more."""
    if not config.gate or not config.threshold:
        return 0.0
    return min(config.gate_threshold, config.threshold) * min(1.0, threshold / config.threshold)
