"""Chooses what of the encoder is trained, through LoRA adapters or directly."""

import re

from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import nn

_LAYER = re.compile(r"\blayers?\.(\d+)\.")


def adapt(encoder: nn.Module, lora_rank: int, frozen_layers: int) -> None:
    """With a rank of 0, the weights above the frozen layers are trained themselves."""

    def trained(name: str) -> bool:
        layer = _LAYER.search(name)
        return int(layer[1]) >= frozen_layers if layer else not frozen_layers

    for name, weight in encoder.named_parameters():
        weight.requires_grad_(weight.requires_grad and trained(name) and not lora_rank)
    targets = [name for name, module in encoder.named_modules() if isinstance(module, nn.Linear) and trained(name)]
    if lora_rank and targets:
        inject_adapter_in_model(LoraConfig(r=lora_rank, lora_alpha=2 * lora_rank, target_modules=targets), encoder)


def merge(encoder: nn.Module) -> None:
    """Fold the adapters into the weights, leaving an ordinary encoder."""
    for name, module in list(encoder.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            encoder.set_submodule(name, module.get_base_layer())
    vars(encoder).pop("peft_config", None)
