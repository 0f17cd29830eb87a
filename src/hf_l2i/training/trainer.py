"""`Trainer`, with a learning rate for the heads and an evaluation that searches and executes."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import Trainer, TrainingArguments

from hf_l2i.hybrid_qa.modeling_l2i import L2IForHybridQA
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.metrics import score_answers
from hf_l2i.prediction import predict_records
from hf_l2i.records import Record

from .recipe import Recipe
from .stream import TrainingStream


class L2ITrainer(Trainer):
    """`validation` maps a name to its records. Their scores are logged as eval_NAME_exact_match and eval_NAME_f1."""

    def __init__(
        self,
        model: L2IForHybridQA,
        processor: L2IProcessor,
        recipe: Recipe,
        stream: TrainingStream,
        validation: Mapping[str, Sequence[Record]],
        output: str,
    ) -> None:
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
            eval_strategy="steps" if validation else "no",
            eval_steps=recipe.checkpoint_steps,
            save_steps=recipe.checkpoint_steps,
            save_total_limit=2,
            logging_steps=min(50, recipe.checkpoint_steps),
            report_to="none",
            seed=recipe.seed,
        )
        super().__init__(
            model=model,
            args=arguments,
            data_collator=processor.collate,
            train_dataset=stream,
            eval_dataset=dict(validation) or None,
            processing_class=processor,
            optimizers=(_optimizer(model, recipe), None),
        )
        self.processor = processor
        self.validation = validation

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        model = self.accelerator.unwrap_model(self.model).eval()
        metrics: dict[str, float] = {}
        for name, records in self.validation.items():
            answers = predict_records(model, self.processor, records, progress=False)
            scores = score_answers([{"answer": answer, "scale": scale} for answer, scale in answers], records)
            metrics |= {f"eval_{name}_{metric}": scores[metric] for metric in ("exact_match", "f1")}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


def has_fast_bf16() -> bool:
    """Without native instructions, bf16 is many times slower than float32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return not torch.accelerator.is_available() and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def _optimizer(model: L2IForHybridQA, recipe: Recipe) -> torch.optim.Optimizer:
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
