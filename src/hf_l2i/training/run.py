"""One training run, from a recipe and the data to a saved model."""

import json
import logging
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml
from transformers import set_seed

from hf_l2i.files import write_text
from hf_l2i.portable.cards import stamped

from .card import run_card
from .counterfactual.job import CounterfactualJob
from .hybrid_qa.job import QAJob
from .processes import align_statistics
from .recipe import CounterfactualRecipe, QARecipe, Recipe, load_recipe
from .trainer import RecipeTrainer, training_arguments


def train(recipe: QARecipe | CounterfactualRecipe, output: Path, data_dir: Path | None = None) -> dict[str, Any] | None:
    """Train into `output`, resuming from its last checkpoint. The main process returns the report that it saves."""
    _check_output(output, recipe)
    checkpoint = _last_checkpoint(output)
    # The default of 1,024 is too few to keep the compiled bf16 kernels of every batch shape.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "4096")
    arguments = training_arguments(recipe, output)
    if not arguments.should_save:
        logging.getLogger("hf_l2i").setLevel(logging.WARNING)
    set_seed(recipe.seed)
    length = recipe.steps * recipe.batch_size * arguments.world_size
    job = (
        QAJob(recipe, data_dir, length) if isinstance(recipe, QARecipe) else CounterfactualJob(recipe, data_dir, length)
    )

    # No process may write before all have looked at the folder.
    arguments.distributed_state.wait_for_everyone()
    if arguments.should_save:
        output.mkdir(parents=True, exist_ok=True)
        write_text(output / "recipe.yaml", yaml.safe_dump(asdict(recipe), sort_keys=False))
    trainer = RecipeTrainer(job, recipe, arguments)
    trainer.train(resume_from_checkpoint=checkpoint)
    # The final scores and the calibration are those of float32, in which the saved model runs.
    trainer.accelerator.unwrap_model(job.model, keep_fp32_wrapper=False)
    align_statistics(job.model)
    scores = job.finish()
    trainer.save_model()
    run = {
        "processes": arguments.world_size,
        "precision": trainer.accelerator.mixed_precision.replace("no", "fp32"),
        "downloaded": data_dir is None,
    }
    report = None
    if arguments.should_save:
        # A pickle, which `recipe.yaml` makes needless.
        (output / "training_args.bin").unlink(missing_ok=True)
        write_text(output / "README.md", stamped(run_card(job, recipe, output.resolve().name, scores, run), job.model))
        sizes = {name: len(records) for name, records in job.validation.items()}
        report = run | job.report() | {"validation_sizes": sizes, "validation": scores}
        write_text(output / "report.json", json.dumps(report, indent=2) + "\n")
    trainer.accelerator.wait_for_everyone()
    trainer.accelerator.end_training()
    return report


def _check_output(output: Path, recipe: Recipe) -> None:
    if (output / "recipe.yaml").is_file():
        if load_recipe(output / "recipe.yaml") != recipe:
            raise ValueError(
                f"{output} holds a run with other settings; give the same ones to resume, or a new folder."
            )
    elif output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise ValueError(f"{output} already exists and is not a training run; give a new or empty folder.")


def _last_checkpoint(output: Path) -> str | None:
    # The state file is written last, so a checkpoint without one was cut short.
    whole = [path.parent for path in output.glob("checkpoint-*/trainer_state.json") if path.stat().st_size]
    return str(max(whole, key=lambda path: int(path.name.split("-")[1]))) if whole else None
