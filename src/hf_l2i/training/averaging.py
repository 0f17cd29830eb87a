"""Ends a run on the mean of its later weights, which tends to beat the last step's (Izmailov et al., 2018)."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

_FILE = "average.safetensors"


class WeightAverage(TrainerCallback):
    """Averages the trained weights and the running statistics over the last `steps` steps."""

    def __init__(self, model: torch.nn.Module, steps: int) -> None:
        self._model, self._steps = model, steps
        self._mean: dict[str, torch.Tensor] = {}

    def on_train_begin(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        if self._seen(state) > 0:
            self._mean = load_file(_path(args, state), device=str(args.device))

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        if (seen := self._seen(state)) <= 0:
            return
        for name, tensor in self._tensors().items():
            self._mean[name] = self._mean[name].lerp_(tensor, 1 / seen) if seen > 1 else tensor.clone()
        # Written before the checkpoint's state file, which marks it as whole.
        if control.should_save and args.should_save:
            _path(args, state).parent.mkdir(parents=True, exist_ok=True)
            save_file(self._mean, _path(args, state))

    def on_train_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        for name, tensor in self._tensors().items():
            tensor.copy_(self._mean[name])

    def _seen(self, state: TrainerState) -> int:
        return state.global_step - (state.max_steps - self._steps)

    def _tensors(self) -> dict[str, torch.Tensor]:
        trained = {name: weight.detach() for name, weight in self._model.named_parameters() if weight.requires_grad}
        return trained | {name: buffer for name, buffer in self._model.named_buffers() if buffer.is_floating_point()}


def _path(args: TrainingArguments, state: TrainerState) -> Path:
    return Path(str(args.output_dir), f"checkpoint-{state.global_step}", _FILE)
