"""Runs the network and the search, and picks the answer that most of the probability agrees on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tqdm import tqdm

from ..portable.portable_model import evaluating
from .encoding import Encoding
from .executor import Outcome, execute
from .facts import Fact
from .grammar import Grammar
from .modeling_l2i import L2IForHybridQA
from .processing_l2i import L2IProcessor
from .programs import Program, ProgramError
from .search import Candidate, search

BATCH_SIZE = 16
_BEAM_WIDTH = 5


@dataclass(frozen=True)
class Prediction:
    """The best program that runs, if any. `objection` says why it should not be given as the answer."""

    encoding: Encoding
    # The positions of the tokens that the tagger marked.
    assumption: frozenset[int]
    program: Program | None = None
    outcome: Outcome | None = None
    score: float = 0.0
    objection: str | None = None


def predict(
    model: L2IForHybridQA,
    processor: L2IProcessor,
    encodings: Sequence[Encoding],
    batch_size: int = BATCH_SIZE,
    progress: bool = False,
) -> list[Prediction]:
    """One prediction an encoding, in order. They are batched by length, to spare padding."""
    order = sorted(range(len(encodings)), key=lambda index: len(encodings[index].tokens))
    found: dict[int, Prediction] = {}
    bar = tqdm(desc="Answering", total=len(order), unit="question", disable=None if progress else True)
    with bar, evaluating(model):
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            found.update(zip(batch, _predict_batch(model, processor, [encodings[i] for i in batch]), strict=True))
            bar.update(len(batch))
    return [found[index] for index in range(len(order))]


def _predict_batch(model: L2IForHybridQA, processor: L2IProcessor, encodings: Sequence[Encoding]) -> list[Prediction]:
    inputs = {name: tensor.to(model.device) for name, tensor in processor.pad(encodings).items()}
    memory = model.encode(**inputs)
    grammars = [Grammar(encoding, model.config.max_changes, model.config.nested_changes) for encoding in encodings]
    found = search(model.decoder, memory, grammars, _BEAM_WIDTH)
    return [
        choose(encoding, candidates, frozenset(position for position in encoding.positions("q") if tagged[position]))
        for encoding, candidates, tagged in zip(encodings, found, (memory.assumption_logits > 0).tolist(), strict=True)
    ]


def choose(encoding: Encoding, candidates: list[Candidate], assumption: frozenset[int]) -> Prediction:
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
        return Prediction(encoding, assumption, objection=objection or "No way to answer from the document was found.")
    best = max(agreeing.values(), key=lambda group: sum(candidate.probability for candidate, _ in group))
    score = min(1.0, sum(candidate.probability for candidate, _ in best))
    return Prediction(encoding, assumption, best[0][0].program, best[0][1], score, objection)
