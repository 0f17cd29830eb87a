"""Runs the network over encoded questions, and hands its programs to the ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

from tqdm import tqdm

from ..portable.batching import by_length
from ..portable.portable_model import evaluating
from .answering.ranking import Prediction, Question, choose
from .configuration_l2i import L2IConfig
from .document.reports import Report
from .language.programs import Change
from .modeling_l2i import L2IForHybridQA
from .parsers.encoding.outputs import parse_of
from .parsers.encoding.tokens import Encoding
from .parsers.neural.beam import search
from .parsers.neural.grammar import Grammar
from .parsers.parses import Parse
from .parsers.tagop.tagop_decoding import decode
from .parsers.tagop.tagop_heads import Reading
from .processing_l2i import L2IProcessor

BATCH_SIZE = 16
_TOKENS_A_QUESTION = 96
_BEAM_WIDTH = 5


@dataclass(frozen=True)
class Query:
    """
    Attributes:
        changes: The user's own, which take the place of any assumption in the question.
        recompute: Whether totals follow a changed fact.
        force_answer: Whether the network must answer even if it thinks that the document cannot.
        report: The whole file, if what was encoded is an excerpt of it.
    """

    encoding: Encoding
    changes: tuple[Change, ...] | None = None
    recompute: bool = True
    force_answer: bool = False
    report: Report | None = None

    @property
    def question(self) -> Question:
        seen = self.encoding.document
        return Question(self.encoding.question, self.report or seen, self.changes, self.recompute, seen)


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
    parse = _tag_batch if model.config.reasoner == "tagop" else _search_batch
    with bar, evaluating(model):
        for batch in by_length(lengths, batch_size, _TOKENS_A_QUESTION):
            for index, own in zip(batch, parse(model, processor, [queries[i] for i in batch]), strict=True):
                found[index] = choose(queries[index].question, own)
            bar.update(len(batch))
    return [found[index] for index in range(len(queries))]


def _tag_batch(model: L2IForHybridQA, processor: L2IProcessor, queries: Sequence[Query]) -> list[Parse]:
    processor.check_fits(model.config)
    inputs = processor.pad_roles([query.encoding for query in queries])
    reading = model.tag(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    parses = []
    for index, query in enumerate(queries):
        own = Reading._make(None if tensor is None else tensor[index] for tensor in reading)
        implicit = not model.config.max_changes and query.changes is None
        parses.append(parse_of(query.encoding, *decode(query.encoding, own, model.tagop.order), implicit))
    return parses


def _search_batch(model: L2IForHybridQA, processor: L2IProcessor, queries: Sequence[Query]) -> list[Parse]:
    inputs = processor.pad([query.encoding for query in queries])
    memory = model.encode(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    found = search(model.decoder, memory, [_grammar(query, model.config) for query in queries], _BEAM_WIDTH)
    return [
        parse_of(query.encoding, sketches, (position for position in query.encoding.positions("q") if tagged[position]))
        for query, sketches, tagged in zip(queries, found, (memory.assumption_logits > 0).tolist(), strict=True)
    ]


def _grammar(query: Query, config: L2IConfig) -> Grammar:
    most = config.max_changes if query.changes is None else 0
    return Grammar(query.encoding, most, config.nested_changes, config.abstains and not query.force_answer)
