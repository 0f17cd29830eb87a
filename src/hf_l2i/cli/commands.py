"""One function a command. Each imports the heavy libraries only once its input has been checked."""

import json
import logging
import sys
from argparse import Namespace
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

from hf_l2i.dataset_scripts.tat_files import read_records
from hf_l2i.files import check_output, write_text
from hf_l2i.hybrid_qa.inputs import check_question, check_source
from hf_l2i.metrics import score_answers
from hf_l2i.readers import read_csv, read_questions, read_text
from hf_l2i.rendering import printable, render_result, render_scores
from hf_l2i.submissions import read_submission
from hf_l2i.training.recipe import bundled_recipes, load_recipe

logger = logging.getLogger(__name__)


def ask(arguments: Namespace) -> None:
    if (arguments.question is None) == (arguments.questions is None):
        raise ValueError("Give either a question or --questions FILE.")
    questions = read_questions(arguments.questions) if arguments.questions else [arguments.question]
    requests = [{"question": check_question(question)} for question in questions]
    table = read_csv(arguments.table)
    text = read_text(arguments.text) if arguments.text else None
    check_source(table, text)

    from hf_l2i.loading import pipeline

    _quiet_libraries()
    results = pipeline("hypothetical-qa", arguments.model)(requests, table=table, text=text)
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


def predict(arguments: Namespace) -> None:
    records = read_records(arguments.input, with_answers=False)
    check_output(arguments.output, arguments.input)
    if not records:
        raise ValueError(f"{arguments.input} has no questions.")
    if repeated := [uid for uid, count in Counter(record["uid"] for record in records).items() if count > 1]:
        logger.warning("Warning: %d uids are repeated; a submission keeps the last answer for each.", len(repeated))

    from hf_l2i.loading import load_model
    from hf_l2i.prediction import predict_records

    _quiet_libraries()
    answers = predict_records(*load_model(arguments.model), records)
    submission = {record["uid"]: answer for record, answer in zip(records, answers, strict=True)}
    write_text(arguments.output, json.dumps(submission, indent=1) + "\n")
    logger.info("Wrote %d answers to %s.", len(submission), arguments.output)


def score(arguments: Namespace) -> None:
    records = read_records(arguments.gold)
    hypothetical = arguments.task == "tat_hqa"
    records = [record for record in records if record["hypothetical"] == hypothetical]
    if not records:
        raise ValueError(f"{arguments.gold} has no {'hypothetical' if hypothetical else 'factual'} questions.")
    submission = read_submission(arguments.predictions)
    scores = score_answers(
        [submission.get(record["uid"], {"answer": None, "scale": ""}) for record in records], records
    )
    if missing := sum(record["uid"] not in submission for record in records):
        logger.warning("Warning: %d of %d questions have no prediction, and score 0.", missing, len(records))
    print(json.dumps(scores) if arguments.json else render_scores(scores))


def data(arguments: Namespace) -> None:
    from hf_l2i.data import write_folder

    _quiet_datasets()
    output = arguments.output or Path(arguments.name)
    for config, splits in write_folder(arguments.name, arguments.data_dir, output).items():
        print(f"{config}: " + ", ".join(f"{split} {rows:,}" for split, rows in splits.items()))
    logger.info("Wrote %s; open it with datasets.load_dataset(%r).", output, str(output))


def train(arguments: Namespace) -> None:
    if arguments.list:
        for name in bundled_recipes():
            print(f"{name}: {load_recipe(name).description}")
        return
    if not arguments.recipe or not arguments.output:
        raise ValueError("Give a recipe and --output DIR, or --list to see the bundled recipes.")
    recipe = load_recipe(arguments.recipe, arguments.set)

    from hf_l2i.training.run import train as run

    _quiet_libraries()
    _quiet_datasets()
    # Trainer prints its progress to stdout, which is for results.
    with redirect_stdout(sys.stderr):
        report = run(recipe, arguments.output, arguments.data_dir)
    print(json.dumps(report, indent=2))


def _quiet_libraries() -> None:
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()


def _quiet_datasets() -> None:
    import datasets

    datasets.disable_progress_bars()
