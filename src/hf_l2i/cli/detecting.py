"""`detect` and `attention`."""

import json
import logging
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from hf_l2i.files import check_output, write_text
from hf_l2i.portable.conventions import check_threshold
from hf_l2i.readers.decoding import open_stream
from hf_l2i.readers.texts import read_column

from .libraries import start_transformers
from .rendering import render_sentence

_POOL_ROWS = 256

logger = logging.getLogger(__name__)


def detect(arguments: Namespace) -> None:
    if arguments.threshold is not None:
        check_threshold(arguments.threshold)
    rows = None if arguments.column is None else read_column(arguments.file or Path("-"), arguments.column)
    with open_stream(arguments.file) if rows is None else nullcontext() as source:
        start_transformers()
        from hf_l2i.loading import pipeline

        detector = pipeline("counterfactual-detection", arguments.model, backend=arguments.backend)
        options = {"lines": arguments.lines, "threshold": arguments.threshold}
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        found = sentences = 0
        for result in detector.stream(source, **options) if rows is None else _detect_rows(detector, rows, options):
            found, sentences = found + result["counterfactual"], sentences + 1
            if arguments.json:
                print(json.dumps(result), flush=True)
            elif arguments.lines or result["counterfactual"]:
                place = f"row {result['row']:<5}" if "row" in result else ""
                print(place + render_sentence(result, colour), flush=True)
    if sentences and not arguments.json:
        logger.info("Counterfactual sentences: %d of %d.", found, sentences)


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
