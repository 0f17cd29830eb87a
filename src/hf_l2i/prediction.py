"""Answers every question of a data set, in the official submission's form."""

from collections.abc import Sequence

from tqdm import tqdm

from .hybrid_qa.answering import by_length, predict
from .hybrid_qa.modeling_l2i import L2IForHybridQA
from .hybrid_qa.processing_l2i import L2IProcessor
from .records import Record, with_documents
from .submissions import Submitted, submitted

_BATCH_SIZE = 16


def predict_records(
    model: L2IForHybridQA, processor: L2IProcessor, records: Sequence[Record], progress: bool = True
) -> list[Submitted]:
    """One answer a record, in order. Only the table, the paragraphs and the question are read."""
    encodings = []
    for record, document in with_documents(records):
        try:
            encodings.append(processor.encode(document, record["question"]))
        except ValueError as error:
            raise ValueError(f"Question {record['uid']}: {error}") from None
    answers: dict[int, Submitted] = {}
    for batch in tqdm(by_length(encodings, _BATCH_SIZE), "Answering", unit="batch", disable=None if progress else True):
        predictions = predict(model, processor, [encodings[index] for index in batch])
        answers |= {index: submitted(prediction.outcome) for index, prediction in zip(batch, predictions, strict=True)}
    return [answers[index] for index in range(len(records))]
