"""`Trainer`, with a learning rate for the heads and an evaluation that scores as the official scorers do."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import parse_flag_from_env
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from transformers import IntervalStrategy, Trainer, TrainingArguments

from .averaging import WeightAverage
from .job import Job
from .processes import align_statistics
from .recipe import Recipe


class _FloatAttention(TorchFunctionMode):
    """Keeps attention in float32. On a CPU, its backward pass in bf16 takes as long as all the rest of a step."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is not functional.scaled_dot_product_attention:
            return func(*args, **(kwargs or {}))

        def widened(value: Any) -> Any:
            return value.float() if isinstance(value, torch.Tensor) and value.is_floating_point() else value

        with torch.autocast("cpu", enabled=False):
            return func(*map(widened, args), **{name: widened(value) for name, value in (kwargs or {}).items()})


class RecipeTrainer(Trainer):
    """The job's validation scores are logged as eval_SET_METRIC."""

    def __init__(self, job: Job, recipe: Recipe, arguments: TrainingArguments) -> None:
        if not job.validation:
            arguments.eval_strategy = IntervalStrategy.NO
        super().__init__(
            model=job.model,
            args=arguments,
            data_collator=job.collate,
            train_dataset=job.stream,
            eval_dataset=job.validation or None,
            processing_class=job.preprocessor,
            optimizers=(_optimizer(job.model, recipe), None),
        )
        self.job = job
        if averaged := round(recipe.averaged_share * recipe.steps):
            self.add_callback(WeightAverage(job.model, averaged))

    def compute_loss(self, *args: Any, **kwargs: Any) -> Any:
        with _FloatAttention() if self.args.use_cpu and self.args.bf16 else nullcontext():
            return super().compute_loss(*args, **kwargs)

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        align_statistics(self.job.model)
        # After the last step, the job scores the model as it is saved.
        scores = self.job.validate() if self.state.global_step < self.state.max_steps else {}
        metrics = {f"eval_{name}": score for name, score in scores.items()}
        if metrics:
            self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


def training_arguments(recipe: Recipe, output: Path) -> TrainingArguments:
    """Making these joins the other processes, if there are any."""
    on_cpu = not torch.accelerator.is_available() or parse_flag_from_env("ACCELERATE_USE_CPU")
    precision = recipe.precision
    if precision == "auto":
        # `accelerate launch` states its own choice.
        precision = os.environ.get("ACCELERATE_MIXED_PRECISION") or ("bf16" if _has_fast_bf16(on_cpu) else "fp32")
    if precision == "fp16" and on_cpu:
        raise ValueError("The precision fp16 needs a GPU; use bf16 or fp32.")
    arguments = TrainingArguments(
        output_dir=str(output),
        max_steps=recipe.steps,
        per_device_train_batch_size=recipe.batch_size,
        gradient_accumulation_steps=recipe.accumulation,
        learning_rate=recipe.encoder_learning_rate,
        warmup_steps=round(recipe.warmup * recipe.steps),
        bf16=precision == "bf16",
        fp16=precision == "fp16",
        use_cpu=on_cpu,
        train_sampling_strategy="sequential",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        eval_strategy="steps",
        eval_steps=recipe.checkpoint_steps,
        save_steps=recipe.checkpoint_steps,
        save_total_limit=2,
        logging_steps=min(50, recipe.checkpoint_steps),
        report_to="none",
        seed=recipe.seed,
    )
    if precision == "fp32":
        # Otherwise the launcher's choice would win over the recipe's.
        arguments.mixed_precision = "no"
    return arguments


def _has_fast_bf16(on_cpu: bool) -> bool:
    """Without native instructions, bf16 is many times slower than float32."""
    if not on_cpu:
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def _optimizer(model: torch.nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    trained = [
        (name.startswith("encoder."), weight) for name, weight in model.named_parameters() if weight.requires_grad
    ]
    groups = [
        {
            "params": [weight for inside, weight in trained if (inside, weight.ndim > 1) == (in_encoder, decays)],
            "lr": recipe.encoder_learning_rate if in_encoder else recipe.head_learning_rate,
            "weight_decay": recipe.weight_decay * decays,
        }
        for in_encoder in (True, False)
        for decays in (True, False)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
