"""`train`."""

import gc
import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout

from hf_l2i.training.recipe_files import descriptions, load_recipe

from .libraries import start_datasets, start_transformers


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
