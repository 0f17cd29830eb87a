"""`Trainer`, with a learning rate for the heads and an evaluation that scores as the official scorers do."""

from collections.abc import Mapping
from typing import Any

import torch
from transformers import Trainer, TrainingArguments

from .job import Job
from .recipe import Recipe


class RecipeTrainer(Trainer):
    """The job's validation scores are logged as eval_SET_METRIC."""

    def __init__(self, job: Job, recipe: Recipe, output: str) -> None:
        arguments = TrainingArguments(
            output_dir=output,
            max_steps=recipe.steps,
            per_device_train_batch_size=recipe.batch_size,
            learning_rate=recipe.encoder_learning_rate,
            warmup_steps=round(recipe.warmup * recipe.steps),
            bf16=recipe.precision == "bf16" or (recipe.precision == "auto" and has_fast_bf16()),
            use_cpu=not torch.accelerator.is_available(),
            train_sampling_strategy="sequential",
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            eval_strategy="steps" if job.validation else "no",
            eval_steps=recipe.checkpoint_steps,
            save_steps=recipe.checkpoint_steps,
            save_total_limit=2,
            logging_steps=min(50, recipe.checkpoint_steps),
            report_to="none",
            seed=recipe.seed,
        )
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

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        # After the last step, the job scores the model as it is saved.
        scores = self.job.validate() if self.state.global_step < self.state.max_steps else {}
        metrics = {f"eval_{name}": score for name, score in scores.items()}
        if metrics:
            self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


def has_fast_bf16() -> bool:
    """Without native instructions, bf16 is many times slower than float32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return not torch.accelerator.is_available() and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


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
