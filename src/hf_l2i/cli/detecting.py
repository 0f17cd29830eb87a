"""`detect` and `attention`."""

import json
import logging
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from hf_l2i.files import check_output, write_text
from hf_l2i.hybrid_qa.answering.display import printable
from hf_l2i.portable.conventions import check_threshold
from hf_l2i.readers.decoding import open_stream, read_text
from hf_l2i.readers.texts import read_column

from .detector_input import Source, is_page, read_page
from .libraries import start_transformers
from .marked_text import marked_page
from .rendering import render_sentence, section_of

_POOL_ROWS = 256

logger = logging.getLogger(__name__)


def detect(arguments: Namespace) -> None:
    if arguments.threshold is not None:
        check_threshold(arguments.threshold)
    path = arguments.file or Path("-")
    if arguments.html:
        check_output(arguments.html, path)
    options = {"lines": arguments.lines, "threshold": arguments.threshold}
    if arguments.column is not None:
        rows = read_column(path, arguments.column)
        _report(_detect_rows(_detector(arguments), rows, options), "", arguments)
    elif (is_prose := is_page(path) and not arguments.lines) or arguments.html:
        source = read_page(path) if is_prose else Source(read_text(path))
        _report(source.detect(_detector(arguments), **options), source.text, arguments)
    else:
        with open_stream(path) as stream:
            _report(_detector(arguments).stream(stream, **options), "", arguments)


def _detector(arguments: Namespace) -> Any:
    start_transformers()
    from hf_l2i.loading import pipeline

    return pipeline("counterfactual-detection", arguments.model, backend=arguments.backend)


def _report(results: Iterable[dict[str, Any]], text: str, arguments: Namespace) -> None:
    """Prints each result as it comes. They are kept only for --html, which shows them in their `text`."""
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    found, sentences, section, kept = 0, 0, "", []
    for result in results:
        found, sentences = found + result["counterfactual"], sentences + 1
        if arguments.html:
            kept.append(result)
        if arguments.json:
            print(json.dumps(result), flush=True)
        elif arguments.lines or result["counterfactual"]:
            if section_of(result) != section:
                section = section_of(result)
                print(f"# {printable(section)}")
            place = f"row {result['row']:<5}" if "row" in result else ""
            print(place + render_sentence(result, colour), flush=True)
    if sentences and not arguments.json:
        logger.info("Counterfactual sentences: %d of %d.", found, sentences)
    if arguments.html:
        write_text(arguments.html, marked_page(text, kept, arguments.file.name if arguments.file else "Standard input"))
        logger.info("Wrote %s.", arguments.html)


def _detect_rows(detector: Any, rows: list[tuple[int, str]], options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for start in range(0, len(rows), _POOL_ROWS):
        numbers, texts = zip(*rows[start : start + _POOL_ROWS], strict=True)
        # With --lines a cell is one sentence, whatever line breaks it has.
        texts = tuple(re.sub(r"[\r\n]", " ", text) + "\n" for text in texts) if options["lines"] else texts
        for number, results in zip(numbers, detector(texts, **options), strict=True):
            yield from ({"row": number} | result for result in results)


def attention(arguments: Namespace) -> None:
    if not arguments.sentence.strip():
        raise ValueError("The sentence is empty.")
    check_output(arguments.output)

    start_transformers()
    from hf_l2i.attention.page import render_page
    from hf_l2i.attention.weights import word_attention
    from hf_l2i.loading import load_model

    model, tokenizer = load_model("counterfactual-detection", arguments.model, arguments.backend)
    write_text(arguments.output, render_page(word_attention(model, tokenizer, arguments.sentence)))
    logger.info("Wrote %s.", arguments.output)
