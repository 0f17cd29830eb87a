"""`predict` and `score`, which read and write the official files of each task."""

import json
import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_l2i.dataset_scripts.finqa_files import read_finqa
from hf_l2i.dataset_scripts.semeval_files import read_sentences
from hf_l2i.dataset_scripts.tat_files import read_records
from hf_l2i.files import check_output, write_text
from hf_l2i.hybrid_qa.answering.ranking import calibrated
from hf_l2i.metrics import score_answers
from hf_l2i.records import Record
from hf_l2i.submissions import semeval
from hf_l2i.submissions.finqa import finqa_answer, score_finqa_submission
from hf_l2i.submissions.tat_qa import Submitted, Writer, read_submission, submitted

from .chatting import chat_parser, check_requests
from .libraries import start_transformers
from .rendering import render_scores

if TYPE_CHECKING:
    from hf_l2i.chat_parser.parser import ChatParser

_SEMEVAL = ("semeval_detection", "semeval_spans")
TASKS = ("tat_hqa", "tat_qa", "finqa", *_SEMEVAL)

logger = logging.getLogger(__name__)


def predict(arguments: Namespace) -> None:
    check_output(arguments.output, arguments.input)
    # A local model is run here on the whole file at once, so the chat parser is given only what that leaves.
    flags = Namespace(**vars(arguments) | {"llm_always": True}) if arguments.llm else arguments
    chat = chat_parser(flags, arguments.input, arguments.output)
    if arguments.task in _SEMEVAL:
        if arguments.no_recompute or chat:
            raise ValueError(f"{'--llm' if chat else '--no-recompute'} goes with tat_hqa, tat_qa and finqa.")
        text, count = _predict_sentences(arguments.task, arguments.input, arguments.model, arguments.backend)
    else:
        text, count = _predict_answers(arguments, chat)
    if not arguments.llm_show:
        write_text(arguments.output, text)
        logger.info("Wrote %d predictions to %s.", count, arguments.output)
    check_requests(chat)


def score(arguments: Namespace) -> None:
    if arguments.task == "finqa":
        scores = score_finqa_submission(arguments.gold, arguments.predictions)
    else:
        scorer = semeval.score_submission if arguments.task in _SEMEVAL else _score_answers
        scores = scorer(arguments.task, arguments.gold, arguments.predictions)
    print(json.dumps(scores) if arguments.json else render_scores(scores))


def _predict_answers(arguments: Namespace, chat: "ChatParser | None") -> tuple[str, int]:
    path, recompute = arguments.input, not arguments.no_recompute
    read, write = (read_finqa, finqa_answer) if arguments.task == "finqa" else (read_records, submitted)
    records = read(path, with_answers=False)
    if not records:
        raise ValueError(f"{path} has no questions.")
    if repeated := [uid for uid, count in Counter(record["uid"] for record in records).items() if count > 1]:
        logger.warning("Warning: %d uids are repeated; a submission keeps the last answer for each.", len(repeated))

    if arguments.llm_always or arguments.llm_show:
        answers, scores = [write(None)] * len(records), [0.0] * len(records)
    else:
        answers, scores = _local_answers(records, arguments, recompute, write)
    if chat:
        from hf_l2i.submissions.chat_prediction import with_chat_answers

        answers = with_chat_answers(chat, records, answers, scores, recompute, write)
    submission = {record["uid"]: answer for record, answer in zip(records, answers, strict=True)}
    return json.dumps(submission, indent=1) + "\n", len(submission)


def _local_answers(
    records: Sequence[Record], arguments: Namespace, recompute: bool, write: Writer
) -> tuple[list[Submitted], list[float]]:
    """With their scores."""
    start_transformers()
    from hf_l2i.loading import load_model
    from hf_l2i.submissions.prediction import predict_with_odds

    network, processor = load_model("hypothetical-qa", arguments.model, arguments.backend)
    found = predict_with_odds(network, processor, records, recompute=recompute, write=write)
    return [answer for answer, _ in found], [calibrated(odds, network.config) for _, odds in found]


def _predict_sentences(task: str, path: Path, name: str | None, backend: str) -> tuple[str, int]:
    rows = read_sentences(path)
    if not rows:
        raise ValueError(f"{path} has no sentences.")

    start_transformers()
    from hf_l2i.counterfactual.finding import find
    from hf_l2i.loading import load_model

    model, tokenizer = load_model("counterfactual-detection", name, backend)
    spans = task == "semeval_spans"
    if model.config.span_head == "none" if spans else not model.config.detection_head:
        raise ValueError(f"{name} has no {'span' if spans else 'detection'} head.")
    predictions = [
        semeval.official_offsets(finding.spans) if spans else [int(finding.passes(model.config.threshold))]
        for finding in find(
            model, tokenizer, [row["sentence"] for row in rows], progress=True, threshold=0 if spans else None
        )
    ]
    return semeval.submission(task, [row["sentenceID"] for row in rows], predictions), len(rows)


def _score_answers(task: str, gold: Path, predictions: Path) -> dict[str, Any]:
    hypothetical = task == "tat_hqa"
    everything = read_records(gold)
    records = [record for record in everything if record["hypothetical"] == hypothetical]
    if not records:
        raise ValueError(f"{gold} has no {'hypothetical' if hypothetical else 'factual'} questions.")
    submission = read_submission(predictions)
    answers = [submission.get(record["uid"], {"answer": None, "scale": ""}) for record in records]
    scores = score_answers(answers, records)
    if hypothetical:
        # The label builder loads numpy, which `calc` does without.
        from hf_l2i.training.hybrid_qa.operator_groups import gold_changes, operator_group

        changes = gold_changes(everything)
        grouped = [record | {"answer_from": operator_group(changes.get(record["uid"]))} for record in records]
        scores["by_deriving_operator"] = score_answers(answers, grouped)["by_answer_source"]
    if missing := sum(record["uid"] not in submission for record in records):
        logger.warning("Warning: %d of %d questions have no prediction, and score 0.", missing, len(records))
    return scores
