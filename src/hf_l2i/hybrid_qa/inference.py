"""Runs the network over encoded questions, and hands its programs to the ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary, proxy

import torch
from tqdm import tqdm

from ..portable.batching import by_length
from ..portable.portable_model import evaluating
from .answering.ranking import Prediction, Question, choose
from .configuration_l2i import L2IConfig
from .document.reports import AnyDocument, Report
from .language.glossary import Glossary
from .language.programs import Change
from .modeling_l2i import L2IForHybridQA
from .parsers.decoding.beam import search
from .parsers.encoding.outputs import parse_of
from .parsers.neural.grammar import Grammar
from .parsers.outline.batches import Batcher
from .parsers.outline.encoding import OutlineEncoding
from .parsers.outline.grammar import OutlineGrammar
from .parsers.outline.outputs import outline_parse
from .parsers.outline.typos import mended
from .parsers.parses import Parse
from .parsers.sketches import ScoredSketch
from .parsers.table_choice import excerpt_for
from .parsers.tagop.tagop_decoding import decode
from .parsers.tagop.tagop_heads import Reading
from .processing_l2i import L2IProcessor

BATCH_SIZE = 16
_TOKENS_A_QUESTION = 96
_BEAM_WIDTH = 5
# The outline's programs have more steps. A draft a hundredth as likely as the best hardly ever changes the answer.
_OUTLINE_MARGIN = 4.5
_BATCHERS: WeakKeyDictionary[L2IForHybridQA, Batcher] = WeakKeyDictionary()


@dataclass(frozen=True)
class Query:
    """
    Attributes:
        encoding: An `Encoding` or an `OutlineEncoding`.
        changes: The user's own, which take the place of any assumption in the question.
        recompute: Whether totals follow a changed fact.
        force_answer: Whether the network must answer even if it thinks that the document cannot.
        report: The whole file, if what was encoded is an excerpt of it.
        mends: A warning for each typo that was mended.
    """

    encoding: Any
    changes: tuple[Change, ...] | None = None
    recompute: bool = True
    force_answer: bool = False
    report: Report | None = None
    mends: tuple[str, ...] = ()

    @property
    def question(self) -> Question:
        seen = self.encoding.document
        excerpt = None if isinstance(self.encoding, OutlineEncoding) else seen
        return Question(self.encoding.question, self.report or seen, self.changes, self.recompute, excerpt)


def query_for(
    processor: L2IProcessor, document: AnyDocument, question: str, glossary: Glossary | None = None, **options: Any
) -> Query:
    """`options` are `Query`'s. Only the outline layout reads the `glossary`."""
    if processor.layout == "outline":
        question, mends = mended(question, document, processor.lexicon, processor.tokenizer)
        return Query(processor.outline(document, question, glossary), mends=tuple(mends), **options)
    if isinstance(document, Report):
        return Query(processor.encode(excerpt_for(document, question), question), report=document, **options)
    return Query(processor.encode(document, question), **options)


def batcher_of(model: L2IForHybridQA, processor: L2IProcessor) -> Batcher:
    """It remembers the labels that the model has read, for as long as the model lives."""
    if model not in _BATCHERS:
        weak: Any = proxy(model)

        def read(*inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
            with evaluating(weak):
                return weak.read_texts(*(tensor.to(weak.device) for tensor in inputs))

        _BATCHERS[model] = Batcher(processor.tokenizer, read, model.config.encoder_config.hidden_size)
    return _BATCHERS[model]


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
    parse = _outline_batch if model.config.has_outline else parse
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
        decoded = decode(query.encoding, own, model.tagop.order, model.config.whole_cells)
        parses.append(parse_of(query.encoding, *decoded, implicit))
    return parses


def _search_batch(model: L2IForHybridQA, processor: L2IProcessor, queries: Sequence[Query]) -> list[Parse]:
    inputs = processor.pad([query.encoding for query in queries])
    memory = model.encode(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    found = search(model.decoder, memory, [_grammar(query, model.config) for query in queries], _BEAM_WIDTH)
    parses = []
    for query, own, tagged in zip(queries, found, (memory.assumption_logits > 0).tolist(), strict=True):
        assumption = [position for position in query.encoding.positions("q") if tagged[position]]
        parses.append(parse_of(query.encoding, [ScoredSketch(*pair) for pair in own], assumption))
    return parses


def _outline_batch(model: L2IForHybridQA, processor: L2IProcessor, queries: Sequence[Query]) -> list[Parse]:
    processor.check_fits(model.config)
    # The changes come first in this grammar, so the network writes its own even where the user's replace them.
    most = model.config.max_changes
    grammars = [OutlineGrammar(query.encoding, most, _may_abstain(query, model.config)) for query in queries]
    inputs = batcher_of(model, processor)(grammars)
    memory = model.link(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    found = search(model.decoder, memory, grammars, _BEAM_WIDTH, _OUTLINE_MARGIN)
    parses = (outline_parse(grammar, own, processor.lexicon) for grammar, own in zip(grammars, found, strict=True))
    return [replace(own, warnings=(*query.mends, *own.warnings)) for query, own in zip(queries, parses, strict=True)]


def _grammar(query: Query, config: L2IConfig) -> Grammar:
    most = config.max_changes if query.changes is None else 0
    return Grammar(query.encoding, most, config.nested_changes, _may_abstain(query, config))


def _may_abstain(query: Query, config: L2IConfig) -> bool:
    return config.abstains and not query.force_answer
