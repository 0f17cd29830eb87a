"""Opens a model, bundled or the user's own, and registers the classes with transformers."""

from functools import cache
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoProcessor, PreTrainedConfig
from transformers.pipelines import PIPELINE_REGISTRY

from .bundle import BUNDLED, unpack
from .hybrid_qa.configuration_l2i import L2IConfig
from .hybrid_qa.modeling_l2i import L2IForHybridQA
from .hybrid_qa.pipeline_l2i import TASK, HypotheticalQAPipeline
from .hybrid_qa.processing_l2i import L2IProcessor


@cache
def register() -> None:
    """Make the Auto classes and `transformers.pipeline` know this package's models."""
    AutoConfig.register(L2IConfig.model_type, L2IConfig)
    AutoModel.register(L2IConfig, L2IForHybridQA)
    AutoProcessor.register(L2IConfig, L2IProcessor)
    PIPELINE_REGISTRY.register_pipeline(TASK, pipeline_class=HypotheticalQAPipeline, pt_model=AutoModel)


def pipeline(
    task: str, model: str | Path | None = None, *, device: str | torch.device = "cpu"
) -> HypotheticalQAPipeline:
    """The pipeline for a task. `model` is a folder or a Hub id; without it, the bundled model is used."""
    if task != TASK:
        raise ValueError(f"There is no pipeline {task!r}; the one available is {TASK!r}.")
    network, processor = load_model(model)
    return HypotheticalQAPipeline(model=network, processor=processor, task=task, device=torch.device(device))


def load_model(name: str | Path | None) -> tuple[L2IForHybridQA, L2IProcessor]:
    register()
    if name is None:
        return unpack(BUNDLED)
    try:
        settings, _ = PreTrainedConfig.get_config_dict(name)
    except (OSError, ValueError) as error:
        raise OSError(
            f"{name} is neither a model's folder nor a model that the Hugging Face Hub could give."
        ) from error
    if settings.get("model_type") != L2IConfig.model_type:
        raise ValueError(f"{name} does not hold an L2IForHybridQA model.")
    try:
        loaded: Any = L2IForHybridQA.from_pretrained(name, output_loading_info=True, use_safetensors=True)
    except SafetensorError as error:
        raise ValueError(f"The weights file of {name} is damaged: {error}.") from None
    model, report = loaded
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"{name} lacks {len(missing)} of the model's tensors, such as {missing[0]}.")
    return model, L2IProcessor.from_pretrained(name)
