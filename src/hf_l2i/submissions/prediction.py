"""Answers every question of a data set, in the official submission's form."""

import logging
import math
from collections.abc import Sequence

from hf_l2i.hybrid_qa.answering.ranking import Odds
from hf_l2i.hybrid_qa.inference import predict, query_for
from hf_l2i.hybrid_qa.modeling_l2i import L2IForHybridQA
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.records import Record, with_documents

from .finqa import finqa_answer
from .tat_qa import Submitted, Writer, submitted

logger = logging.getLogger(__name__)


def predict_records(
    model: L2IForHybridQA,
    processor: L2IProcessor,
    records: Sequence[Record],
    progress: bool = True,
    recompute: bool = True,
) -> list[Submitted]:
    """One answer a record, in order."""
    return [answer for answer, _ in predict_with_odds(model, processor, records, progress, recompute)]


def predict_finqa(
    model: L2IForHybridQA,
    processor: L2IProcessor,
    records: Sequence[Record],
    progress: bool = True,
    recompute: bool = True,
) -> list[Submitted]:
    """One answer a record, in order, for `score_finqa(*answer, record["exe_ans"])`."""
    return [answer for answer, _ in predict_with_odds(model, processor, records, progress, recompute, finqa_answer)]


def predict_with_odds(
    model: L2IForHybridQA,
    processor: L2IProcessor,
    records: Sequence[Record],
    progress: bool = True,
    recompute: bool = True,
    write: Writer = submitted,
) -> list[tuple[Submitted, Odds]]:
    """Each answer with what its score is made of. Only the table, the paragraphs and the question are read."""
    queries, recompute = {}, recompute and model.config.recompute
    for index, (record, document) in enumerate(with_documents(records)):
        try:
            queries[index] = query_for(processor, document, record["question"], recompute=recompute, force_answer=True)
        except ValueError as error:
            logger.warning("Question %s gets an empty answer. %s", record["uid"], error)
    predictions = predict(model, processor, list(queries.values()), progress=progress)
    answers = {i: (write(found.outcome), found.odds) for i, found in zip(queries, predictions, strict=True)}
    return [answers.get(index, (write(None), Odds(-math.inf, {}))) for index in range(len(records))]
