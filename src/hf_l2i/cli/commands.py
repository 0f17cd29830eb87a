"""The commands, but for those of asking.py and tasks.py. Each imports the heavy libraries only after its checks."""

import gc
import json
import logging
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hf_l2i.files import check_output, write_text
from hf_l2i.hybrid_qa.inputs import check_threshold
from hf_l2i.onnx_backend import check_backend
from hf_l2i.readers.decoding import open_stream
from hf_l2i.readers.texts import read_column
from hf_l2i.rendering import render_sentence
from hf_l2i.training.recipe_files import descriptions, load_recipe

from .libraries import start_datasets, start_transformers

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


def demo(arguments: Namespace) -> None:
    if arguments.port is not None and not 0 < arguments.port < 2**16:
        raise ValueError("The port must be between 1 and 65535.")
    if find_spec("gradio") is None:
        raise ValueError('The demo needs Gradio; install it with pip install "hf-l2i[demo]".')

    start_transformers()
    from hf_l2i.demo import serve
    from hf_l2i.loading import task_of

    serve({task_of(name): name for name in arguments.model}, arguments.port, arguments.backend)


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


def data(arguments: Namespace) -> None:
    _check_upload(arguments)

    from hf_l2i.data import write_folder

    start_datasets()
    output = arguments.output or Path(arguments.name)
    sizes = write_folder(arguments.name, arguments.data_dir, output)
    for config, splits in sizes.items():
        print(f"{config}: " + ", ".join(f"{split} {rows:,}" for split, rows in splits.items()))
    logger.info("Wrote %s; open it with datasets.load_dataset(%r).", output, str(output))
    # A Parquet file's name changes with its content, so the earlier ones would pile up.
    earlier = [f"{config}-*-{'[0-9a-f]' * 12}.parquet" for config in sizes]
    _upload(arguments, output, [path.name for path in output.iterdir()], "dataset", earlier)


def export(arguments: Namespace) -> None:
    _check_upload(arguments)
    if arguments.onnx:
        check_backend("onnx")

    from hf_l2i.export import check_destination
    from hf_l2i.export import export as write

    check_destination(arguments.output)

    start_transformers()
    from hf_l2i.loading import load_model, pipeline

    names = write(pipeline(arguments.pipeline, arguments.model), arguments.output)
    if arguments.onnx:
        from hf_l2i.onnx_backend.opening import add_graphs

        names += add_graphs(arguments.output, *load_model(arguments.pipeline, arguments.output))
    logger.info("The checkpoint is in %s.", arguments.output)
    _upload(arguments, arguments.output, names, "model", [])


def train(arguments: Namespace) -> None:
    if arguments.list:
        for name, description in descriptions().items():
            print(f"{name}: {description}")
        return
    if not arguments.recipe or not arguments.output:
        raise ValueError("Give a recipe and --output DIR, or --list to see the bundled recipes.")
    recipe = load_recipe(arguments.recipe, arguments.set)

    start_transformers()
    from hf_l2i.training.run import train as run

    start_datasets()
    # Each full collection walks every labelled document, and by default they come several times a minute.
    gc.set_threshold(50_000)
    # Trainer prints its progress to stdout, which is for results.
    with redirect_stdout(sys.stderr):
        report = run(recipe, arguments.output, arguments.data_dir)
    if report is not None:
        print(json.dumps(report, indent=2))


def _check_upload(arguments: Namespace) -> None:
    if arguments.push_to_hub is not None:
        from huggingface_hub.utils import validate_repo_id

        validate_repo_id(arguments.push_to_hub)
    elif arguments.private:
        raise ValueError("--private goes with --push-to-hub.")


def _upload(arguments: Namespace, folder: Path, names: list[str], kind: str, replaced: list[str]) -> None:
    if arguments.push_to_hub:
        from hf_l2i.export import upload

        logger.info("Uploaded to %s.", upload(folder, names, arguments.push_to_hub, kind, arguments.private, replaced))
