"""The `ask` and `calc` commands."""

import json
import logging
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_l2i.files import check_output, write_text
from hf_l2i.hybrid_qa.answering.calculating import calculate
from hf_l2i.hybrid_qa.answering.display import printable
from hf_l2i.hybrid_qa.answering.glossary_files import read_glossary
from hf_l2i.hybrid_qa.answering.picture import page, picture
from hf_l2i.hybrid_qa.answering.results import no_answer
from hf_l2i.hybrid_qa.calculator.resolving import attach_glossary
from hf_l2i.hybrid_qa.calculator.stated_changes import read_changes
from hf_l2i.hybrid_qa.document.inputs import check_question
from hf_l2i.hybrid_qa.document.sources import Source
from hf_l2i.portable.conventions import check_threshold
from hf_l2i.readers.decoding import read_text
from hf_l2i.readers.documents import read_document
from hf_l2i.readers.texts import read_questions

from .chatting import chat_parser, check_requests
from .libraries import start_transformers
from .rendering import render_result

if TYPE_CHECKING:
    from hf_l2i.chat_parser.parser import ChatParser

# Enough questions at a time to fill batches of one length.
_POOL = 64

logger = logging.getLogger(__name__)


def ask(arguments: Namespace) -> None:
    if arguments.question is None and arguments.questions is None and _is_at_terminal(arguments):
        _converse(arguments)
        return
    lines = _lines(arguments, "a question or --questions FILE", check_question)
    # Whatever can be refused is refused before the model loads.
    chat = open_chat(arguments, arguments.questions)
    source, options = read_input(arguments)
    questions, options = [question for _, question in lines], options | _model_options(arguments, source)
    if chat and arguments.llm_show:
        chat([{"question": question} for question in questions], **options)
        return
    qa = _load(arguments, chat)
    results = _answer_all(qa, questions, options) if arguments.questions else [qa(question=questions[0], **options)]
    _report(arguments, "Question", lines, results, source)
    check_requests(chat)


def calc(arguments: Namespace) -> None:
    lines = _lines(arguments, "a program or --programs FILE", str.strip)
    source, options = read_input(arguments)

    def run(program: str) -> dict[str, Any]:
        try:
            return calculate(source, program, **options)
        except ValueError as error:
            if arguments.questions:
                return _refused(error)
            raise

    _report(arguments, "Program", lines, (run(program) for _, program in lines), source)


def _is_at_terminal(arguments: Namespace) -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and "-" not in (str(arguments.table), str(arguments.text))


def _converse(arguments: Namespace) -> None:
    from .conversation import converse

    if arguments.json or arguments.html or arguments.xlsx:
        raise ValueError("--json, --html and --xlsx need a question, or --questions FILE.")
    chat = open_chat(arguments, None)
    source, options = read_input(arguments)
    # The conversation keeps --change as its first assumption. The model loads only once a line is in words.
    asking = {name: value for name, value in options.items() if name != "changes"} | _model_options(arguments, source)
    load = cache(lambda: _load(arguments, chat))

    def answer(thread: list[str]) -> dict[str, Any]:
        from hf_l2i.hybrid_qa.parsers.outline.encoding import FOLLOW_UP

        local = chat.local_pipeline() if chat else load()
        # A model with the older grammar has never seen a follow-up.
        follows = local is None or local.model.config.has_outline
        return load()(question=FOLLOW_UP.join(thread) if follows else thread[-1], **asking)

    converse(source, options, answer)


def _model_options(arguments: Namespace, source: Source) -> dict[str, Any]:
    threshold = {} if arguments.threshold is None else {"threshold": check_threshold(arguments.threshold)}
    return {"table": source} | threshold


def open_chat(arguments: Namespace, requests: Path | None) -> "ChatParser | None":
    """`requests` is the file of questions or cases."""
    inputs = (arguments.table, requests, arguments.text, arguments.glossary)
    return chat_parser(arguments, *inputs, arguments.html, arguments.xlsx)


def _load(arguments: Namespace, chat: "ChatParser | None") -> Any:
    if chat:
        # Now, so that a model which cannot be loaded is not taken for a question that is refused.
        chat.local_pipeline()
        return chat
    start_transformers()
    from hf_l2i.loading import pipeline

    return pipeline("hypothetical-qa", arguments.model, backend=arguments.backend)


def _lines(arguments: Namespace, wanted: str, check: Callable[[str], str]) -> list[tuple[int, str]]:
    """The questions or programs, each with its line in their file, or with 0."""
    if (arguments.question is None) == (arguments.questions is None):
        raise ValueError(f"Give the table's file, and then either {wanted}.")
    check_files(arguments, arguments.questions)
    lines = read_questions(arguments.questions) if arguments.questions else [(0, check(arguments.question))]
    if arguments.xlsx:
        from hf_l2i.scenarios.spreadsheet.exporting import check_size

        check_size(sheets=len(lines))
    return lines


def check_files(arguments: Namespace, requests: Path | None) -> None:
    """`requests` is the file of questions, programs or cases."""
    files = [path for path in (arguments.table, requests, arguments.text, arguments.glossary) if path]
    if sum(str(path) == "-" for path in files) > 1:
        raise ValueError("Only one of the inputs can be standard input.")
    for output in filter(None, (arguments.html, arguments.xlsx)):
        check_output(output, *files)
    if arguments.html and arguments.xlsx and arguments.html.resolve() == arguments.xlsx.resolve():
        raise ValueError("The page and the workbook need different files.")


def read_input(arguments: Namespace) -> tuple[Source, dict[str, Any]]:
    """The document, and the options that the commands pass on."""
    text = read_text(arguments.text) if arguments.text else None
    source = read_document(
        arguments.table, sheet=arguments.sheet, table=arguments.which_table, text=text, decimal=arguments.decimal
    )
    if arguments.glossary:
        attach_glossary(source.document, read_glossary(arguments.glossary))
    options: dict[str, Any] = {"recompute": False} if arguments.no_recompute else {}
    if arguments.change:
        options["changes"] = [{"row": row, "column": col, "new": new.strip()} for row, col, new in arguments.change]
        read_changes(options["changes"], source)
    return source, options


def _report(
    arguments: Namespace, noun: str, lines: list[tuple[int, str]], results: Iterable[dict[str, Any]], source: Source
) -> None:
    pictures, exported = [], []
    for (number, line), result in zip(lines, results, strict=True):
        if arguments.json:
            print(json.dumps(result), flush=True)
        elif number:
            print(f"{noun + ':':<10}{printable(line)}\n{render_result(result)}\n", flush=True)
        else:
            print(render_result(result), flush=True)
        for warning in result["warnings"]:
            logger.warning("Warning%s: %s", f" (line {number})" if number else "", printable(warning))
        if arguments.html:
            pictures.append(picture(result, line, source.document))
        if arguments.xlsx:
            exported.append((line, result))
    if arguments.html:
        write_text(arguments.html, page(pictures))
        logger.info("Wrote %s.", arguments.html)
    if arguments.xlsx:
        from hf_l2i.scenarios.spreadsheet.exporting import write_results

        write_results(arguments.xlsx, exported, source)
        logger.info("Wrote %s.", arguments.xlsx)


def _answer_all(qa: Any, questions: list[str], options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for start in range(0, len(questions), _POOL):
        pool = questions[start : start + _POOL]
        yield from _answer(qa, pool, options)
        logger.info("Questions done: %d of %d.", start + len(pool), len(questions))


def _answer(qa: Any, questions: list[str], options: dict[str, Any]) -> list[dict[str, Any]]:
    """A question that is refused gets no answer, in its place."""
    try:
        return qa([{"question": question} for question in questions], **options)
    except ValueError as error:
        if len(questions) == 1:
            return [_refused(error)]
    half = len(questions) // 2
    return _answer(qa, questions[:half], options) + _answer(qa, questions[half:], options)


def _refused(error: ValueError) -> dict[str, Any]:
    return no_answer([str(error)]) | {"error": str(error)}
