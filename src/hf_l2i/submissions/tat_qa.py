"""TAT-QA's submission format: a JSON object from question uid to [answer, scale]."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

from hf_l2i.dataset_scripts.tat_files import read_json
from hf_l2i.hybrid_qa.calculator.arithmetic import formula
from hf_l2i.hybrid_qa.calculator.executor import Outcome
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import parse_cell, plain

Submitted = tuple[list[str], str]
Writer = Callable[[Outcome | None], Submitted]


def submitted(outcome: Outcome | None) -> Submitted:
    """An outcome as the official scorer expects it: strings, with looked-up amounts as the document writes them."""
    if outcome is None:
        return [], ""
    if isinstance(outcome.answer, tuple):
        items = list(outcome.answer)
    elif (quoted := _quoted_fact(outcome)) is not None:
        items = [quoted.text]
    else:
        # The scorer rounds for itself, and rounding twice can land on another cent.
        items = [plain(Decimal(f"{outcome.unrounded:.10f}"))]
    # The scorer would apply the scale a second time to "$3 million".
    spelled_out = any(item.endswith(("thousand", "illion")) and parse_cell(item) for item in items)
    return items, "" if spelled_out else outcome.scale


def _quoted_fact(outcome: Outcome) -> Fact | None:
    match outcome.evidence:
        case [Fact() as fact] if outcome.formula == formula(fact):
            # Gold spans are copies, and the scorer reads "(1,234)" as positive and "£8m" as a word.
            return fact if fact.value else None
    return None


def read_submission(path: Path) -> dict[str, dict[str, Any]]:
    """A submission file as predictions for `score_answers`, by uid."""
    content = read_json(path)
    if not isinstance(content, dict):
        raise ValueError(f"{path} is not a submission: it should map each question's uid to [answer, scale].")
    for uid, entry in content.items():
        if not (
            isinstance(entry, list) and len(entry) == 2 and _is_answer(entry[0]) and isinstance(entry[1], str | None)
        ):
            raise ValueError(f"{path} is not a submission: the entry for {uid} is not [answer, scale].")
    return {uid: {"answer": answer, "scale": scale} for uid, (answer, scale) in content.items()}


def _is_answer(answer: Any) -> bool:
    items = answer if isinstance(answer, list) else [] if answer is None else [answer]
    return all(isinstance(item, str | int | float) for item in items)
