"""One training run, from a recipe and the data to a saved model."""

import json
import logging
import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import yaml
from accelerate import PartialState
from transformers import TrainingArguments, set_seed

from hf_l2i.files import is_staging, write_text
from hf_l2i.portable.cards import Card, card_to_write, stamped
from hf_l2i.portable.portable_pipeline import check_tokenizer

from .card import run_card
from .counterfactual.job import CounterfactualJob
from .hybrid_qa.job import QAJob
from .job import Job
from .processes import align_statistics
from .recipe import QARecipe, Recipe
from .recipe_files import AnyRecipe, first_stage, load_recipe
from .resuming import last_whole_checkpoint
from .trainer import RecipeTrainer, training_arguments

_FIRST_STAGE = "first_stage"

logger = logging.getLogger(__name__)


def train(recipe: AnyRecipe, output: Path, data_dir: Path | None = None) -> dict[str, Any] | None:
    """Train into `output`, resuming from its last checkpoint. The main process returns the report that it saves."""
    # The default of 1,024 is too few to keep the compiled bf16 kernels of every batch shape.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "4096")
    _check_output(output, recipe)
    start_from = recipe.start_from
    if recipe.first_stage and not start_from:
        first, folder = first_stage(recipe), output / _FIRST_STAGE
        _check_output(folder, first)
        if not (folder / "report.json").is_file():
            # A fault in the second stage's data or settings should not wait for the first to end.
            _job(recipe, data_dir, training_arguments(recipe, output))
            logger.info("The first stage takes %d steps; first_stage.steps or start_from changes that.", first.steps)
            _run(first, first.start_from, folder, data_dir)
        start_from = str(folder)
    report = _run(recipe, start_from, output, data_dir)
    PartialState().destroy_process_group()
    return report


def _job(recipe: AnyRecipe, data_dir: Path | None, arguments: TrainingArguments) -> Job:
    if not arguments.should_save:
        logging.getLogger("hf_l2i").setLevel(logging.WARNING)
    set_seed(recipe.seed)
    length = recipe.steps * recipe.batch_size * recipe.accumulation * _devices(arguments)
    job = (
        QAJob(recipe, data_dir, length) if isinstance(recipe, QARecipe) else CounterfactualJob(recipe, data_dir, length)
    )
    check_tokenizer(job.preprocessor, job.model.config)
    if recipe.freeze_encoder:
        job.model.encoder.requires_grad_(False)
    return job


def _devices(arguments: TrainingArguments) -> int:
    """Each takes a batch of its own. A lone process uses every GPU, through `nn.DataParallel`."""
    return arguments.world_size * max(arguments.n_gpu, 1)


def _run(recipe: AnyRecipe, start_from: str, output: Path, data_dir: Path | None) -> dict[str, Any] | None:
    checkpoint = last_whole_checkpoint(output)
    arguments = training_arguments(recipe, output)
    job = _job(replace(recipe, start_from=start_from), data_dir, arguments)

    # No process may write before all have looked at the folder.
    arguments.distributed_state.wait_for_everyone()
    if arguments.should_save:
        output.mkdir(parents=True, exist_ok=True)
        write_text(output / "recipe.yaml", yaml.safe_dump(asdict(recipe), sort_keys=False))
    trainer = RecipeTrainer(job, recipe, arguments)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    # The final scores and the calibration are those of float32, in which the saved model runs.
    trainer.accelerator.unwrap_model(job.model, keep_fp32_wrapper=False)
    align_statistics(job.model)
    scores = job.finish()
    trainer.save_model()
    run = {
        "processes": arguments.world_size,
        "devices": _devices(arguments),
        "precision": trainer.accelerator.mixed_precision.replace("no", "fp32"),
        "downloaded": data_dir is None,
    }
    report = None
    if arguments.should_save:
        # A pickle, which `recipe.yaml` makes needless.
        (output / "training_args.bin").unlink(missing_ok=True)
        _write_card(output / "README.md", job.model, run_card(job, recipe, output.resolve().name, scores, run))
        sizes = {name: len(records) for name, records in job.validation.items()}
        report = run | job.report() | {"validation_sizes": sizes, "validation": scores}
        write_text(output / "report.json", json.dumps(report, indent=2) + "\n")
    trainer.accelerator.wait_for_everyone()
    return report


def _write_card(readme: Path, model: Any, text: str) -> None:
    """A card that the user wrote or edited stays."""
    found = readme.read_text(encoding="utf-8", errors="replace")
    if card := card_to_write(model, model.config, Card.of(model, stamped(text, model)), found):
        write_text(readme, card)


def _check_output(output: Path, recipe: Recipe) -> None:
    if (output / "recipe.yaml").is_file():
        if load_recipe(output / "recipe.yaml") != recipe:
            raise ValueError(
                f"{output} holds a run with other settings; give the same ones to resume, or a new folder."
            )
    elif output.exists() and not (
        output.is_dir() and all(path.name == _FIRST_STAGE or is_staging(path) for path in output.iterdir())
    ):
        raise ValueError(f"{output} already exists and is not a training run; give a new or empty folder.")
