"""The `ask` command."""

import json
import logging
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from hf_l2i.files import check_output, write_text
from hf_l2i.hybrid_qa.answering.display import printable
from hf_l2i.hybrid_qa.answering.picture import page, picture
from hf_l2i.hybrid_qa.calculator.stated_changes import read_changes
from hf_l2i.hybrid_qa.document.inputs import check_question
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.portable.conventions import check_threshold
from hf_l2i.readers.decoding import read_text
from hf_l2i.readers.tables import read_table
from hf_l2i.readers.texts import read_questions

from .libraries import start_transformers
from .rendering import render_result

# Enough questions at a time to fill batches of one length.
_POOL = 64

logger = logging.getLogger(__name__)


def ask(arguments: Namespace) -> None:
    if (arguments.question is None) == (arguments.questions is None):
        raise ValueError("Give the table's file, and then either a question or --questions FILE.")
    files = [path for path in (arguments.table, arguments.questions, arguments.text) if path]
    if sum(str(path) == "-" for path in files) > 1:
        raise ValueError("Only one of the inputs can be standard input.")
    if arguments.html:
        check_output(arguments.html, *files)
    lines = read_questions(arguments.questions) if arguments.questions else [(0, check_question(arguments.question))]
    options = _options(arguments)

    start_transformers()
    from hf_l2i.loading import pipeline

    qa = pipeline("hypothetical-qa", arguments.model, backend=arguments.backend)
    results = (
        _answer_all(qa, [question for _, question in lines], options)
        if arguments.questions
        else [qa(question=lines[0][1], **options)]
    )
    pictures = []
    for (number, question), result in zip(lines, results, strict=True):
        if arguments.json:
            print(json.dumps(result), flush=True)
        else:
            heading = f"Question: {printable(question)}\n" * bool(number)
            print(heading + render_result(result) + "\n" * bool(number), flush=True)
        for warning in result["warnings"]:
            logger.warning("Warning%s: %s", f" (line {number})" * bool(number), printable(warning))
        if arguments.html:
            pictures.append(picture(result, question, options["table"].document))
    if arguments.html:
        write_text(arguments.html, page(pictures))
        logger.info("Wrote %s.", arguments.html)


def _options(arguments: Namespace) -> dict[str, Any]:
    """The table is read once, and whatever can be refused is refused before the model loads."""
    table = read_table(arguments.table, sheet=arguments.sheet, table=arguments.which_table)
    source = read_source(table, read_text(arguments.text) if arguments.text else None, arguments.decimal)
    options: dict[str, Any] = {"table": source} | ({"recompute": False} if arguments.no_recompute else {})
    if arguments.threshold is not None:
        options["threshold"] = check_threshold(arguments.threshold)
    if arguments.change:
        options["changes"] = [{"row": row, "column": column, "new": new} for row, column, new in arguments.change]
        read_changes(options["changes"], source)
    return options


def _answer_all(qa: Any, questions: list[str], options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for start in range(0, len(questions), _POOL):
        pool = questions[start : start + _POOL]
        yield from _answer(qa, pool, options)
        logger.info("Questions done: %d of %d.", start + len(pool), len(questions))


def _answer(qa: Any, questions: list[str], options: dict[str, Any]) -> list[dict[str, Any]]:
    """A question that is refused gets no answer, in its place."""
    from hf_l2i.hybrid_qa.answering.results import no_answer

    try:
        return qa([{"question": question} for question in questions], **options)
    except ValueError as error:
        if len(questions) == 1:
            return [no_answer([str(error)]) | {"error": str(error)}]
    half = len(questions) // 2
    return _answer(qa, questions[:half], options) + _answer(qa, questions[half:], options)
