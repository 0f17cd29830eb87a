"""Evidence against a reading, besides the network's own probability. A model's `doubt_weights` put it in the score."""

from ..calculator.executor import Outcome
from ..language.expressions import Span
from ..parsers.parses import Candidate

DOUBTS = (
    "unused_number",
    "unused_period",
    "unused_label",
    "unused_name",
    "passed_over_row",
    "unknown_word",
    "unnamed_row",
    "idle_change",
    "absurd_value",
    "second_reading",
    "quotation",
)
# A new value this many times the old one, or as small a part of it, was most likely meant in another way.
_ABSURD = 20


def doubts_of(chosen: Candidate, outcome: Outcome, second_share: float) -> dict[str, float]:
    """Each is from 0 to 1. `second_share` is the next answer's probability over this one's."""
    assumed = [change for change in outcome.changes if change.cause == "assumed"]
    ratios = [abs(change.new / change.fact.value) for change in assumed if change.new and change.fact.value]
    found = {
        "idle_change": float(is_idle(outcome)),
        "absurd_value": float(any(ratio > _ABSURD or ratio * _ABSURD < 1 for ratio in ratios)),
        "second_reading": min(1.0, second_share),
        "quotation": float(isinstance(chosen.program.answer, Span)),
    }
    if left := chosen.leftovers:
        found |= {
            "unused_number": float(bool(left.numbers)),
            "unused_period": float(bool(left.periods)),
            "unused_label": min(len(left.labels), 2) / 2,
            "unused_name": float(bool(left.names)),
            "passed_over_row": float(bool(left.passed_over)),
            "unknown_word": min(len(left.unknown), 2) / 2,
            "unnamed_row": min(left.unnamed_rows, 2) / 2,
        }
    return found


def is_idle(outcome: Outcome) -> bool:
    """Whether there are changes, and none reaches the answer."""
    return bool(outcome.changes) and {change.fact for change in outcome.changes}.isdisjoint(outcome.evidence)
