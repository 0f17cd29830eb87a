"""Runs the network and the search, and picks the answer that most of the probability agrees on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import torch

from .encoding import Encoding
from .executor import Outcome, ProgramError, execute
from .facts import Fact
from .grammar import Grammar
from .processing_l2i import L2IProcessor
from .programs import Program
from .search import Candidate, search

if TYPE_CHECKING:
    from .modeling_l2i import L2IForHybridQA

BEAM_WIDTH = 5


@dataclass(frozen=True)
class Prediction:
    """The best program that runs, if any. `objection` says why it should not be given as the answer."""

    encoding: Encoding
    has_assumption: bool
    program: Program | None = None
    outcome: Outcome | None = None
    score: float = 0.0
    objection: str | None = None


@torch.inference_mode()
def predict(model: "L2IForHybridQA", processor: L2IProcessor, encodings: Sequence[Encoding]) -> list[Prediction]:
    """Answer one batch."""
    inputs = {
        name: tensor.to(model.device, model.dtype if tensor.is_floating_point() else None)
        for name, tensor in processor.pad(encodings).items()
    }
    memory = model.encode(**inputs)
    grammars = [Grammar(encoding, model.config.max_changes, model.config.nested_changes) for encoding in encodings]
    found = search(model.decoder, memory, grammars, BEAM_WIDTH)
    return [
        _choose(encoding, candidates, has_assumption=bool((logits[encoding.positions("q")] > 0).sum() > 1))
        for encoding, candidates, logits in zip(encodings, found, memory.assumption_logits, strict=True)
    ]


def by_length(encodings: Sequence[Encoding], batch_size: int) -> list[list[int]]:
    """Batches of indices, with little padding."""
    order = sorted(range(len(encodings)), key=lambda index: len(encodings[index].tokens))
    return [order[start : start + batch_size] for start in range(0, len(order), batch_size)]


def _choose(encoding: Encoding, candidates: list[Candidate], has_assumption: bool) -> Prediction:
    objection = None
    agreeing: dict[object, list[tuple[Candidate, Outcome]]] = defaultdict(list)
    for candidate in candidates:
        try:
            outcome = execute(candidate.program, encoding.document)
        except ZeroDivisionError as error:
            # The next best program would answer some other question.
            if not agreeing and not objection:
                objection = f"The answer is undefined, as it divides by zero: {error}."
            continue
        except ProgramError:
            continue
        if any(not isinstance(item, Fact) or item.source != "question" for item in outcome.evidence):
            agreeing[outcome.answer, outcome.scale].append((candidate, outcome))
    if not agreeing:
        return Prediction(
            encoding, has_assumption, objection=objection or "No way to answer from the document was found."
        )
    best = max(agreeing.values(), key=lambda group: sum(candidate.probability for candidate, _ in group))
    score = min(1.0, sum(candidate.probability for candidate, _ in best))
    return Prediction(encoding, has_assumption, best[0][0].program, best[0][1], score, objection)
