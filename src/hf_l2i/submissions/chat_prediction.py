"""Has a chat model answer a data set's questions, in the official submission's form."""

import logging
from collections.abc import Iterator, Sequence

from hf_l2i.chat_parser.defaults import SURE
from hf_l2i.chat_parser.parser import ChatParser
from hf_l2i.hybrid_qa.calculator.binding import bind
from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.document.inputs import check_question
from hf_l2i.hybrid_qa.document.notation import Notation
from hf_l2i.hybrid_qa.document.sources import Source
from hf_l2i.hybrid_qa.language.parsing import parse_program
from hf_l2i.records import Record, with_documents

from .tat_qa import Submitted, Writer

# How many questions go between two lines of progress.
_POOL = 64

logger = logging.getLogger(__name__)


def with_chat_answers(
    chat: ChatParser,
    records: Sequence[Record],
    answers: Sequence[Submitted],
    scores: Sequence[float],
    recompute: bool,
    write: Writer,
) -> list[Submitted]:
    """`answers` and `scores` are the local model's. Its guess stays where the chat model has no answer."""
    merged, unsure = list(answers), [index for index, score in enumerate(scores) if score < SURE]
    for start in range(0, len(unsure), _POOL):
        pool = unsure[start : start + _POOL]
        for index, answer in zip(
            pool, _answers(chat, [records[index] for index in pool], recompute, write), strict=True
        ):
            merged[index] = answer or answers[index]
        logger.info("Questions for the chat model done: %d of %d.", start + len(pool), len(unsure))
    return merged


def _answers(chat: ChatParser, records: Sequence[Record], recompute: bool, write: Writer) -> Iterator[Submitted | None]:
    """One a record, in order; None where the chat model gives no answer."""
    requests = {}
    for index, (record, document) in enumerate(with_documents(records)):
        try:
            question = check_question(record["question"])
        except ValueError as error:
            logger.warning("Question %s is not sent. %s", record["uid"], error)
            continue
        requests[index] = {"table": Source(document, Notation(), ()), "question": question}
    results = dict(zip(requests, chat(list(requests.values()), recompute=recompute), strict=True))
    for index in range(len(records)):
        if index not in results or (result := results[index])["answer"] is None:
            yield None
        else:
            # A submission needs the unrounded number, and a looked-up one as the document writes it.
            yield write(execute(bind(parse_program(result["program"]), result.document)[0], result.document))
