"""The commands, but for those of tasks.py. Each imports the heavy libraries only once its input has been checked."""

import json
import logging
import os
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from hf_l2i.decoding import open_stream, read_text
from hf_l2i.files import check_output, write_text
from hf_l2i.hybrid_qa.inputs import check_question, check_source, check_threshold
from hf_l2i.readers import read_csv, read_questions
from hf_l2i.rendering import printable, render_result, render_sentence
from hf_l2i.training.recipe import bundled_recipes, load_recipe

from .quiet import quiet_datasets, quiet_transformers

logger = logging.getLogger(__name__)


def ask(arguments: Namespace) -> None:
    if (arguments.question is None) == (arguments.questions is None):
        raise ValueError("Give either a question or --questions FILE.")
    questions = read_questions(arguments.questions) if arguments.questions else [arguments.question]
    requests = [{"question": check_question(question)} for question in questions]
    table = read_csv(arguments.table)
    text = read_text(arguments.text) if arguments.text else None
    check_source(table, text)
    options: dict[str, Any] = {"table": table, "text": text, "recompute": not arguments.no_recompute}
    if arguments.threshold is not None:
        options["threshold"] = check_threshold(arguments.threshold)
    if arguments.change:
        options["changes"] = [{"row": row, "column": column, "new": new} for row, column, new in arguments.change]

    from hf_l2i.loading import pipeline

    quiet_transformers()
    results = pipeline("hypothetical-qa", arguments.model)(requests, **options)
    for number, (question, result) in enumerate(zip(questions, results, strict=True), 1):
        if arguments.json:
            print(json.dumps(result))
        elif arguments.questions:
            print(f"Question: {printable(question)}\n{render_result(result)}\n")
        else:
            print(render_result(result))
        sys.stdout.flush()
        for warning in result["warnings"]:
            logger.warning("Warning%s: %s", f" (question {number})" * bool(arguments.questions), printable(warning))


def detect(arguments: Namespace) -> None:
    if arguments.threshold is not None:
        check_threshold(arguments.threshold)
    with open_stream(arguments.file) as source:
        from hf_l2i.loading import pipeline

        quiet_transformers()
        detector = pipeline("counterfactual-detection", arguments.model)
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        found = sentences = 0
        for result in detector.stream(source, lines=arguments.lines, threshold=arguments.threshold):
            found, sentences = found + result["counterfactual"], sentences + 1
            if arguments.json:
                print(json.dumps(result), flush=True)
            elif arguments.lines or result["counterfactual"]:
                print(render_sentence(result, colour), flush=True)
    if sentences and not arguments.json:
        logger.info("Counterfactual sentences: %d of %d.", found, sentences)


def attention(arguments: Namespace) -> None:
    if not arguments.sentence.strip():
        raise ValueError("The sentence is empty.")
    check_output(arguments.output)

    from hf_l2i.attention.page import render_page
    from hf_l2i.attention.weights import word_attention
    from hf_l2i.loading import load_model

    quiet_transformers()
    model, tokenizer = load_model("counterfactual-detection", arguments.model)
    write_text(arguments.output, render_page(word_attention(model, tokenizer, arguments.sentence)))
    logger.info("Wrote %s.", arguments.output)


def data(arguments: Namespace) -> None:
    _check_upload(arguments)

    from hf_l2i.data import write_folder

    quiet_datasets()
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

    from hf_l2i.export import check_destination
    from hf_l2i.export import export as write

    check_destination(arguments.output)

    from hf_l2i.loading import pipeline

    quiet_transformers()
    names = write(pipeline(arguments.pipeline, arguments.model), arguments.output)
    logger.info("The checkpoint is in %s.", arguments.output)
    _upload(arguments, arguments.output, names, "model", [])


def train(arguments: Namespace) -> None:
    if arguments.list:
        for name in bundled_recipes():
            print(f"{name}: {load_recipe(name).description}")
        return
    if not arguments.recipe or not arguments.output:
        raise ValueError("Give a recipe and --output DIR, or --list to see the bundled recipes.")
    recipe = load_recipe(arguments.recipe, arguments.set)

    from hf_l2i.training.run import train as run

    quiet_transformers()
    quiet_datasets()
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
