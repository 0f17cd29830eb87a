"""One training run, from a recipe and the data to a saved model."""

import json
import logging
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml
from transformers import set_seed

from hf_l2i.data import load_splits
from hf_l2i.encoders import fetching, load_tokenizer
from hf_l2i.files import write_text
from hf_l2i.hybrid_qa.modeling_l2i import L2IForHybridQA
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.records import Record

from .labels import build_labels
from .recipe import Recipe, load_recipe
from .stream import TrainingStream
from .trainer import L2ITrainer

logger = logging.getLogger(__name__)


def train(recipe: Recipe, output: Path, data_dir: Path | None = None) -> dict[str, Any]:
    """Train into `output`, resuming from its last checkpoint. Returns the report that it also saves there."""
    _check_output(output, recipe)
    training, validation = _records(data_dir)
    set_seed(recipe.seed)
    with fetching(recipe.encoder):
        processor = L2IProcessor(load_tokenizer(recipe.encoder))
        model = L2IForHybridQA.from_encoder(recipe.encoder, recipe.encoder_options, **recipe.model)
    model.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)

    logger.info("Finding programs for %d questions.", len(training))
    labels = build_labels(training)
    for kind, counts in labels.report().items():
        logger.info("%s: %d of %d labelled.", kind, counts["labelled"], counts["questions"])
        for reason, count in counts["skipped"].items():
            logger.info("  %d skipped: %s.", count, reason)
    length = recipe.steps * recipe.batch_size * int(os.environ.get("WORLD_SIZE", 1))
    examples = [example for _, example in labels.examples]
    stream = TrainingStream(
        examples, processor, model.config, recipe.mix, length, recipe.batch_size, recipe.narrowed_share, recipe.seed
    )

    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "recipe.yaml", yaml.safe_dump(asdict(recipe), sort_keys=False))
    trainer = L2ITrainer(model, processor, recipe, stream, validation, str(output))
    trainer.train(resume_from_checkpoint=_last_checkpoint(output))
    trainer.save_model()
    final = [entry for entry in trainer.state.log_history if entry["step"] == recipe.steps and _scores(entry)]
    report = {
        "labels": labels.report(),
        "dropped_draws": dict(stream.dropped),
        "validation_sizes": {name: len(records) for name, records in validation.items()},
        "validation": _scores(final[-1] if final else trainer.evaluate()),
    }
    write_text(output / "report.json", json.dumps(report, indent=2) + "\n")
    return report


def _check_output(output: Path, recipe: Recipe) -> None:
    if (output / "recipe.yaml").is_file():
        if load_recipe(output / "recipe.yaml") != recipe:
            raise ValueError(
                f"{output} holds a run with other settings; give the same ones to resume, or a new folder."
            )
    elif output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise ValueError(f"{output} already exists and is not a training run; give a new or empty folder.")


def _records(data_dir: Path | None) -> tuple[list[Record], dict[str, list[Record]]]:
    """The training questions, and the validation sets by name. TAT-HQA's files include TAT-QA's questions."""
    factual = load_splits("tat_qa", data_dir)
    both = load_splits("tat_hqa", data_dir, "all")
    training = both.get("train") or factual.get("train")
    if not training:
        raise FileNotFoundError(
            f"{data_dir} has neither tatqa_dataset_train.json nor tatqa_and_hqa_dataset_train.json."
        )
    validation = {
        "tat_hqa": [record for record in both.get("validation", []) if record["hypothetical"]],
        "tat_qa": factual.get("validation", []),
    }
    return training, {name: records for name, records in validation.items() if records}


def _last_checkpoint(output: Path) -> str | None:
    # The state file is written last, so a checkpoint without one was cut short.
    whole = [path.parent for path in output.glob("checkpoint-*/trainer_state.json") if path.stat().st_size]
    return str(max(whole, key=lambda path: int(path.name.split("-")[1]))) if whole else None


def _scores(entry: dict[str, Any]) -> dict[str, float]:
    return {name.removeprefix("eval_"): value for name, value in entry.items() if name.startswith("eval_")}
