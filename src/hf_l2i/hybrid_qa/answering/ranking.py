"""Runs the network and the search, and picks the answer that most of the probability agrees on."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from ...portable.batching import by_length
from ...portable.portable_model import evaluating
from ..calculator.executor import Outcome
from ..configuration_l2i import L2IConfig
from ..document.facts import Fact
from ..language.programs import Change, Node, Program, ProgramError, Span
from ..modeling_l2i import L2IForHybridQA
from ..parsers.encoding.tokens import Encoding
from ..parsers.neural.beam import Candidate, search
from ..parsers.neural.grammar import Grammar
from ..parsers.tagop.tagop_decoding import decode
from ..parsers.tagop.tagop_heads import Reading
from ..processing_l2i import L2IProcessor
from .hindsight import plausibility, run

BATCH_SIZE = 16
_TOKENS_A_QUESTION = 96
_BEAM_WIDTH = 5
# Keeps the log-odds finite.
_LEAST = 1e-5


@dataclass(frozen=True)
class Query:
    """
    Attributes:
        changes: The user's own, which take the place of any assumption in the question.
        recompute: Whether totals follow a changed fact.
        insists: Whether the network must answer even if it thinks that the document cannot.
    """

    encoding: Encoding
    changes: tuple[Change, ...] | None = None
    recompute: bool = True
    insists: bool = False


@dataclass(frozen=True)
class Prediction:
    """The best program that runs, if any. `objection` says why it should not be given as the answer."""

    query: Query
    # The positions of the tokens that the tagger marked.
    assumption: frozenset[int]
    program: Program | None = None
    outcome: Outcome | None = None
    probability: float = 0.0
    objection: str | None = None
    # True for a model that can answer under an assumption only by reading its numbers in place of the document's.
    implicit: bool = False
    # For a quotation, the probability of all that overlap it.
    passage: float = 0.0

    @property
    def log_odds(self) -> float:
        return _log_odds(self.probability)

    def score(self, config: L2IConfig) -> float:
        """The calibrated chance that the answer is right, wherever exactly a quotation should start and stop."""
        return calibrated(_log_odds(max(self.probability, self.passage)), config)


def calibrated(log_odds: float, config: L2IConfig) -> float:
    return (1 + math.tanh((config.score_slope * log_odds + config.score_shift) / 2)) / 2


def predict(
    model: L2IForHybridQA,
    processor: L2IProcessor,
    queries: Sequence[Query],
    batch_size: int = BATCH_SIZE,
    progress: bool = False,
) -> list[Prediction]:
    """One prediction a query, in order."""
    lengths = [len(query.encoding.tokens) for query in queries]
    found: dict[int, Prediction] = {}
    bar = tqdm(desc="Answering", total=len(queries), unit="question", disable=None if progress else True)
    answer = _tag_batch if model.config.reasoner == "tagop" else _search_batch
    with bar, evaluating(model):
        for batch in by_length(lengths, batch_size, _TOKENS_A_QUESTION):
            found.update(zip(batch, answer(model, processor, [queries[i] for i in batch]), strict=True))
            bar.update(len(batch))
    return [found[index] for index in range(len(queries))]


def _tag_batch(model: L2IForHybridQA, processor: L2IProcessor, queries: Sequence[Query]) -> list[Prediction]:
    processor.check_fits(model.config)
    inputs = processor.pad_roles([query.encoding for query in queries])
    reading = model.tag(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    predictions = []
    for index, query in enumerate(queries):
        own = Reading._make(None if tensor is None else tensor[index] for tensor in reading)
        implicit = not model.config.max_changes and query.changes is None
        predictions.append(choose(query, *decode(query.encoding, own, model.tagop.order), implicit=implicit))
    return predictions


def _search_batch(model: L2IForHybridQA, processor: L2IProcessor, queries: Sequence[Query]) -> list[Prediction]:
    inputs = processor.pad([query.encoding for query in queries])
    memory = model.encode(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    found = search(model.decoder, memory, [_grammar(query, model.config) for query in queries], _BEAM_WIDTH)
    return [
        choose(query, candidates, frozenset(position for position in query.encoding.positions("q") if tagged[position]))
        for query, candidates, tagged in zip(queries, found, (memory.assumption_logits > 0).tolist(), strict=True)
    ]


def _grammar(query: Query, config: L2IConfig) -> Grammar:
    most = config.max_changes if query.changes is None else 0
    return Grammar(query.encoding, most, config.nested_changes, config.abstains and not query.insists)


def choose(query: Query, candidates: list[Candidate], assumption: frozenset[int], implicit: bool = False) -> Prediction:
    objection = None
    agreeing: dict[object, list[tuple[Candidate, Outcome]]] = defaultdict(list)
    for candidate in candidates:
        if query.changes is not None:
            candidate = replace(candidate, program=replace(candidate.program, changes=query.changes))
        try:
            program, outcome = run(candidate.program, query.encoding, query.recompute)
        except ZeroDivisionError as error:
            # The next best program would answer some other question.
            if not agreeing and not objection:
                objection = f"The answer is undefined, as it divides by zero: {error}."
            continue
        except ProgramError:
            continue
        if implicit or any(not isinstance(item, Fact) or item.source != "question" for item in outcome.evidence):
            agreeing[outcome.answer, outcome.scale].append((Candidate(program, candidate.probability), outcome))
    best = max(agreeing.values(), key=lambda group: sum(c.probability * plausibility(o) for c, o in group), default=[])
    probability = min(1.0, sum(candidate.probability for candidate, _ in best))
    lacking = [(absent, candidate.probability) for candidate in candidates if (absent := candidate.program.absent)]
    if sum(chance for _, chance in lacking) > probability:
        objection = f'The question names "{lacking[0][0].text}", which was not found in the document.'
    if not best:
        return Prediction(query, assumption, objection=objection or "No way to answer from the document was found.")
    program, outcome = best[0][0].program, best[0][1]
    passage = sum(c.probability for c in candidates if _overlap(c.program.answer, program.answer))
    return Prediction(query, assumption, program, outcome, probability, objection, implicit, passage)


def _overlap(one: Node, other: Node) -> bool:
    if not isinstance(one, Span) or not isinstance(other, Span):
        return False
    return one.source == other.source and one.start < other.end and other.start < one.end


def _log_odds(probability: float) -> float:
    probability = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(probability / (1 - probability))
