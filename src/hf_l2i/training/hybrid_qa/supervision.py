"""Encodes an example with the rows and sentences that its program needs."""

import random
from collections.abc import Sequence
from typing import Any

import torch

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.prose import Sentence
from hf_l2i.hybrid_qa.document.tables import Row
from hf_l2i.hybrid_qa.language.expressions import Span
from hf_l2i.hybrid_qa.parsers.encoding.layout import View
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.sketches import leaves, operands
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor

from . import program_labels, tagop_labels
from .examples import Example

Targets = program_labels.ProgramTargets | tagop_labels.TagTargets


def supervise(
    example: Example, processor: L2IProcessor, config: L2IConfig, narrowing: random.Random | None = None
) -> Targets:
    """With `narrowing`, only a few distractors stay. Raises `Unreachable`, or `ValueError` for an input too long."""
    encoding = processor.encode(example.document, example.question, _view(example, processor, narrowing))
    if len(encoding.tokens) > processor.max_length:
        raise Unreachable("needs more than the encoder's length")
    if config.reasoner == "tagop":
        return tagop_labels.tag(example, encoding, processor, config)
    return program_labels.spell(encoding, example.sketch, example.assumption, config)


def collate(examples: Sequence[Any], processor: L2IProcessor, pad_to_multiple_of: int = 1) -> dict[str, torch.Tensor]:
    labels = program_labels if isinstance(examples[0], program_labels.ProgramTargets) else tagop_labels
    return labels.collate(examples, processor, pad_to_multiple_of)


def _view(example: Example, processor: L2IProcessor, rng: random.Random | None) -> View:
    """The view that prediction would choose, plus what the program needs."""
    view = processor.view(example.document, example.question)
    rows, sentences = _needed(example)
    other_rows = [row for row in view.rows if row not in rows]
    other_sentences = [sentence for sentence in view.sentences if sentence not in sentences]
    if rng:
        # The best matches are the hardest to reject, so they stay.
        hard = rng.choice((1, 2, 2, 3)) if rows else 1
        other_rows = other_rows[:hard] + rng.sample(other_rows[hard:], min(len(other_rows[hard:]), rng.randint(0, 1)))
        other_sentences = other_sentences[: rng.random() < (0.7 if sentences else 0.2)]
    return View((*rows, *other_rows), (*sentences, *other_sentences))


def _needed(example: Example) -> tuple[list[Row], list[Sentence]]:
    document: Document = example.document
    roots = (example.sketch.answer, *(change.target for change in example.sketch.changes))
    pointed = [*leaves(example.sketch), *(fact for root in roots for fact in operands(root, document))]
    facts = {leaf for leaf in pointed if isinstance(leaf, Fact)}
    spans = [leaf for leaf in pointed if isinstance(leaf, Span)]
    rows = [row for row in document.table.rows if facts.intersection(document.cells_in_row(row.index))]
    for span in spans:
        for row in document.table.rows:
            if span.source in (cell.id for cell in row.cells_with_headings):
                rows += [row] * (row not in rows)
                break
    sentences = [
        sentence
        for sentence in document.sentences
        if facts.intersection(sentence.facts)
        or any(
            span.source == f"p{sentence.paragraph}"
            and span.start < sentence.start + len(sentence.text)
            and span.end > sentence.start
            for span in spans
        )
    ]
    return rows, sentences
