"""The model card of a training run, from what that run used and measured."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData

from hf_l2i.portable.cards import usage

from .job import Job
from .recipe import Recipe


def run_card(job: Job, recipe: Recipe, name: str, scores: Mapping[str, float], run: Mapping[str, Any]) -> str:
    config = job.model.config
    results = [
        EvalResult(
            task_type=config.hub_task,
            dataset_type=job.SETS[split][0],
            dataset_name=f"{job.SETS[split][1]} ({len(rows):,} examples)",
            dataset_split="validation",
            metric_type=key.removeprefix(f"{split}_"),
            metric_value=round(score, 2),
        )
        for split, rows in job.validation.items()
        for key, score in scores.items()
        if key.startswith(f"{split}_")
    ]
    # A card may be published, so it names no folder.
    encoder = None if Path(recipe.encoder).exists() else recipe.encoder
    metadata = ModelCardData(
        language="en",
        library_name="transformers",
        pipeline_tag=config.hub_task,
        base_model=encoder,
        tags=["counterfactual-reasoning"],
        model_name=name,
        eval_results=results or None,
    )
    rows = [f"| {result.dataset_name} | {result.metric_type} | {result.metric_value} |" for result in results]
    table = "\n".join(["| Validation set | Official metric | Final score (%) |", "|---|---|---|", *rows])
    batch = recipe.batch_size * recipe.accumulation * run["devices"]
    sources = "\n".join(f"- {source}" for source in job.sources)
    origin = "were downloaded and checked" if run["downloaded"] else "came from a local folder, and were not checked"
    return f"""---
{metadata.to_yaml()}
---

# {config.entry_classes["AutoModel"]}

A model for the `{config.pipeline_task}` pipeline of `hf_l2i`, with {job.model.num_parameters():,} parameters, on \
{f"the encoder `{encoder}`" if encoder else "a local encoder"}.

{usage(config)}
## Intended use and limits

{job.LIMITS}

## Training

`hf-l2i train` ran {recipe.steps:,} steps of {batch} examples in {run["precision"]}. \
The data sets' files {origin}.

{sources}

## Evaluation

{table if rows else "The run had no validation data."}
"""
