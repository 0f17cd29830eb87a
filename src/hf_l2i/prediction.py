"""Answers every question of a data set, in the official submission's form."""

import logging
from collections.abc import Sequence

from .hybrid_qa.answering import predict
from .hybrid_qa.modeling_l2i import L2IForHybridQA
from .hybrid_qa.processing_l2i import L2IProcessor
from .records import Record, with_documents
from .submissions import Submitted, submitted

logger = logging.getLogger(__name__)


def predict_records(
    model: L2IForHybridQA, processor: L2IProcessor, records: Sequence[Record], progress: bool = True
) -> list[Submitted]:
    """One answer a record, in order. Only the table, the paragraphs and the question are read."""
    encodings = {}
    for index, (record, document) in enumerate(with_documents(records)):
        try:
            encodings[index] = processor.encode(document, record["question"])
        except ValueError as error:
            logger.warning("Question %s gets an empty answer. %s", record["uid"], error)
    predictions = predict(model, processor, list(encodings.values()), progress=progress)
    outcomes = {index: prediction.outcome for index, prediction in zip(encodings, predictions, strict=True)}
    return [submitted(outcomes.get(index)) for index in range(len(records))]
