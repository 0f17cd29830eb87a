"""FinQA's execution accuracy, for answers in place of FinQA's programs."""

import logging
import math
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from hf_l2i.dataset_scripts.finqa_files import read_finqa
from hf_l2i.hybrid_qa.calculator.executor import Outcome
from hf_l2i.hybrid_qa.document.quantities import plain

from .tat_qa import Submitted, read_submission

# FinQA rounds its answers to five decimals.
_HALF_OF_LAST_PLACE = 0.5e-5

logger = logging.getLogger(__name__)


def finqa_answer(outcome: Outcome | None) -> Submitted:
    """An outcome's strings or its unrounded number, and its scale."""
    if outcome is None:
        return [], ""
    if isinstance(outcome.answer, tuple):
        return list(outcome.answer), outcome.scale
    return [plain(Decimal(f"{outcome.unrounded:.10f}"))], outcome.scale


def score_finqa(value: Decimal | float | str | Sequence[str] | None, scale: str, exe_ans: float | str) -> bool:
    """Whether an unrounded answer is FinQA's, to five decimals. `value` may also be an answer's list of strings.

    A percentage may match as 12.5 or as 0.125, since FinQA's programs give either. No other scale is applied.
    """
    if isinstance(value, Sequence) and not isinstance(value, str):
        value = value[0] if len(value) == 1 else None
    if value is None:
        return False
    if exe_ans in ("yes", "no"):
        return str(value).lower() == exe_ans
    gold = float(exe_ans)
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return False
    readings = (number, number / 100) if scale == "percent" else (number,)
    # The slack is for binary floating point, in which FinQA's answers were worked out.
    return any(math.isclose(own, gold, rel_tol=1e-14, abs_tol=_HALF_OF_LAST_PLACE + 1e-10) for own in readings)


def score_finqa_submission(gold: Path, predictions: Path) -> dict[str, Any]:
    """Execution accuracy as a percentage of all the gold file's questions."""
    records = read_finqa(gold)
    if not records:
        raise ValueError(f"{gold} has no questions.")
    submission = read_submission(predictions)
    right = 0
    for record in records:
        if not _is_gold(record["exe_ans"]):
            raise ValueError(f"In {gold}, {record['uid']} has no `exe_ans` that is a number, yes or no.")
        if found := submission.get(record["uid"]):
            right += score_finqa(found["answer"], found["scale"], record["exe_ans"])
    if missing := sum(record["uid"] not in submission for record in records):
        logger.warning("Warning: %d of %d questions have no prediction, and score 0.", missing, len(records))
    return {"execution_accuracy": 100 * right / len(records), "count": len(records)}


def _is_gold(exe_ans: str) -> bool:
    try:
        return exe_ans in ("yes", "no") or math.isfinite(float(exe_ans))
    except ValueError:
        return False
