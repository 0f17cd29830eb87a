"""Questions as the data sets give them, and as the model learns from them."""

from dataclasses import dataclass
from decimal import Decimal

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.parsers.sketches import Sketch
from hf_l2i.hybrid_qa.parsers.translating import run_sketch
from hf_l2i.metrics import score_answer
from hf_l2i.records import Record
from hf_l2i.submissions.tat_qa import submitted


@dataclass(frozen=True)
class Example:
    """A question with its program. `assumption` has the character ranges that state the program's changes."""

    document: Document
    question: str
    sketch: Sketch
    assumption: tuple[tuple[int, int], ...] = ()
    # The data set's question that a hypothetical one was made from.
    made_from: str = ""

    @property
    def factual(self) -> str:
        """The question without its assumption."""
        kept = (c for i, c in enumerate(self.question) if not any(start <= i < end for start, end in self.assumption))
        return self.made_from or "".join(kept)


class Skipped(Exception):
    """No program was found for a question. The message says why."""


def reproduces(sketch: Sketch, document: Document, record: Record, recompute: bool = False) -> bool:
    """Whether executing a program gives a record's answer."""
    try:
        outcome = run_sketch(sketch, document, recompute)
    except (ZeroDivisionError, ProgramError):
        return False
    if record["answer_type"] == "arithmetic":
        gold = Decimal(record["answer"][0])
        # Annotators round to 2 decimals, now and then to 1, and not always to the nearest.
        tolerance = Decimal("0.0101") if gold != round(gold, 1) or abs(gold) < 1 else Decimal("0.05")
        return isinstance(outcome.answer, Decimal) and abs(outcome.answer - gold) <= tolerance
    answer, scale = submitted(outcome)
    # A scale on a year, or on an amount that spells out its own, is an annotator's slip and no reason to skip.
    scales = {record["scale"], scale if record["answer_type"] != "count" else ""} | {""}
    return any(score_answer(answer, scale, record["answer"], gold, record["answer_type"])[0] for gold in scales)
