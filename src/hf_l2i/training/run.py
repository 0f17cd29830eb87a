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
from .counterfactual.distilling import JUDGEMENTS, write_judgements
from .counterfactual.job import CounterfactualJob
from .counterfactual.sources import for_teacher, gather
from .hybrid_qa.job import QAJob
from .job import Job
from .processes import align_statistics
from .recipe import QARecipe, Recipe
from .recipe_files import AnyRecipe, descriptions, first_stage, load_recipe
from .resuming import last_whole_checkpoint
from .trainer import RecipeTrainer, training_arguments

_FIRST_STAGE, _TEACHER = "first_stage", "teacher"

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
            _job(recipe, data_dir, training_arguments(recipe, output), None)
            logger.info("The first stage takes %d steps; first_stage.steps or start_from changes that.", first.steps)
            _run(first, first.start_from, folder, data_dir)
        start_from = str(folder)
    report = _run(recipe, start_from, output, data_dir)
    PartialState().destroy_process_group()
    return report


def _job(recipe: AnyRecipe, data_dir: Path | None, arguments: TrainingArguments, judgements: Path | None) -> Job:
    if not arguments.should_save:
        logging.getLogger("hf_l2i").setLevel(logging.WARNING)
    set_seed(recipe.seed)
    length = recipe.steps * recipe.batch_size * recipe.accumulation * _devices(arguments)
    if isinstance(recipe, QARecipe):
        job: Job = QAJob(recipe, data_dir, length)
    else:
        job = CounterfactualJob(recipe, data_dir, length, judgements)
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
    judgements = _teach(recipe, output / _TEACHER, data_dir, arguments)
    job = _job(replace(recipe, start_from=start_from), data_dir, arguments, judgements)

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


def _teach(recipe: AnyRecipe, folder: Path, data_dir: Path | None, arguments: TrainingArguments) -> Path | None:
    """The file of the teacher's judgements, if the recipe has one. A teacher that is a recipe is trained first."""
    if isinstance(recipe, QARecipe) or not (teacher := recipe.teacher):
        return None
    if teacher in descriptions() or Path(teacher).is_file():
        own, teacher = load_recipe(teacher), str(folder)
        if isinstance(own, QARecipe) or own.teacher or own.first_stage:
            raise ValueError("A teacher's recipe must be a detector's, with no teacher or first stage of its own.")
        _check_output(folder, own)
        if not (folder / "report.json").is_file():
            _run(own, own.start_from, folder, data_dir)
    if arguments.should_save:
        write_judgements(teacher, for_teacher(gather(recipe, data_dir), recipe), folder / JUDGEMENTS, arguments)
    arguments.distributed_state.wait_for_everyone()
    return folder / JUDGEMENTS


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
        output.is_dir() and all(path.name in (_FIRST_STAGE, _TEACHER) or is_staging(path) for path in output.iterdir())
    ):
        raise ValueError(f"{output} already exists and is not a training run; give a new or empty folder.")
