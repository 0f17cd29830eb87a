"""TAT-QA's submission format: a JSON object from question uid to [answer, scale]."""

from decimal import Decimal

from .hybrid_qa.executor import Outcome
from .hybrid_qa.facts import Fact
from .hybrid_qa.formulas import Term
from .hybrid_qa.quantities import parse_cell, plain

Submitted = tuple[list[str], str]


def submitted(outcome: Outcome | None) -> Submitted:
    """An outcome as the official scorer expects it: strings, with looked-up amounts as the document writes them."""
    if outcome is None:
        return [], ""
    if not isinstance(outcome.answer, Decimal):
        items = list(outcome.answer)
    elif (quoted := _quoted_fact(outcome)) is not None:
        items = [quoted.text]
    else:
        items = [plain(outcome.answer)]
    # The scorer would apply the scale a second time to "$3 million".
    spelled_out = any(item.endswith(("thousand", "illion")) and parse_cell(item) for item in items)
    return items, "" if spelled_out else outcome.scale


def _quoted_fact(outcome: Outcome) -> Fact | None:
    match outcome.evidence:
        case [Fact() as fact] if outcome.formula == Term.of(fact.value).formula:
            # Gold spans are copies, and the scorer reads "(1,234)" as positive and "£8m" as a word.
            return fact if fact.value else None
    return None
