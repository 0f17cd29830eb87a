"""Opens a model, bundled or the user's own, and registers the classes with transformers."""

from functools import cache
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoProcessor, PreTrainedConfig
from transformers.pipelines import PIPELINE_REGISTRY

from .checkpoints.bundle import BUNDLED, unpack
from .checkpoints.encoders import load_tokenizer
from .counterfactual.configuration_attn_cnn import AttnCNNConfig
from .counterfactual.modeling_attn_cnn import AttnCNNForCounterfactual
from .counterfactual.pipeline_attn_cnn import CounterfactualDetectionPipeline
from .hybrid_qa.configuration_l2i import L2IConfig
from .hybrid_qa.modeling_l2i import L2IForHybridQA
from .hybrid_qa.pipeline_l2i import HypotheticalQAPipeline
from .hybrid_qa.processing_l2i import L2IProcessor
from .onnx_backend import check_backend
from .portable.cards import Card, stamped
from .portable.portable_pipeline import check_tokenizer, has_vocabulary

QA, DETECTION = L2IConfig.pipeline_task, AttnCNNConfig.pipeline_task
_CARDS = Path(__file__).parent / "model_cards"
if not _CARDS.is_dir():  # The wheel has them there, and a checkout at its top level.
    _CARDS = Path(__file__).resolve().parents[2] / "model_cards"
_MODELS: dict[str, Any] = {QA: L2IForHybridQA, DETECTION: AttnCNNForCounterfactual}


@cache
def register() -> None:
    """Make the Auto classes and `transformers.pipeline` know this package's models."""
    AutoConfig.register(L2IConfig.model_type, L2IConfig)
    AutoModel.register(L2IConfig, L2IForHybridQA)
    AutoProcessor.register(L2IConfig, L2IProcessor)
    PIPELINE_REGISTRY.register_pipeline(QA, pipeline_class=HypotheticalQAPipeline, pt_model=AutoModel)
    AutoConfig.register(AttnCNNConfig.model_type, AttnCNNConfig)
    AutoModel.register(AttnCNNConfig, AttnCNNForCounterfactual)
    PIPELINE_REGISTRY.register_pipeline(DETECTION, pipeline_class=CounterfactualDetectionPipeline, pt_model=AutoModel)


def pipeline(
    task: str, model: str | Path | None = None, *, device: str | torch.device = "cpu", backend: str = "torch"
) -> Any:
    """The pipeline for a task.

    Args:
        model: A folder or a Hub id. Without it, the bundled model is used.
        backend: "onnx" runs int8 weights on ONNX Runtime, which is faster on a CPU.
    """
    if task not in _MODELS:
        raise ValueError(f"There is no pipeline {task!r}; choose {QA!r} or {DETECTION!r}.")
    if backend == "onnx" and torch.device(device).type != "cpu":
        raise ValueError(f"The ONNX back end runs only on the CPU, not on {device}.")
    network, preprocessor = load_model(task, model, backend)
    if task == QA:
        return HypotheticalQAPipeline(model=network, processor=preprocessor, task=task, device=torch.device(device))
    return CounterfactualDetectionPipeline(
        model=network, tokenizer=preprocessor, task=task, device=torch.device(device)
    )


def load_model(task: str, name: str | Path | None, backend: str = "torch") -> tuple[Any, Any]:
    """A pipeline's model, and its processor or tokenizer."""
    check_backend(backend)
    register()
    if backend == "torch":
        return _load_torch(task, name)
    from .onnx_backend.opening import open_bundle, open_checkpoint

    if name is None:
        return open_bundle(BUNDLED / task, _MODELS[task])
    model, preprocessor = _load_torch(task, name)
    return open_checkpoint(name, model, preprocessor), preprocessor


def _load_torch(task: str, name: str | Path | None) -> tuple[Any, Any]:
    model_class = _MODELS[task]
    if name is None:
        model, preprocessor = unpack(BUNDLED / task, model_class)
        model._card = Card.of(model, stamped((_CARDS / f"{task}.md").read_text(encoding="utf-8"), model))
        return model, preprocessor
    if _model_type(name) != model_class.config_class.model_type:
        raise ValueError(f"{name} does not hold an {model_class.__name__} model.")
    model = model_class.from_pretrained(name)
    preprocessor = _load_preprocessor(task, name)
    check_tokenizer(preprocessor, model.config)
    return model, preprocessor


def _load_preprocessor(task: str, name: str | Path) -> Any:
    try:
        if task != QA:
            return load_tokenizer(str(name))
        processor = L2IProcessor.from_pretrained(name)
        if not has_vocabulary(processor.tokenizer):
            raise FileNotFoundError(f"{name} has no vocabulary.")
        return processor
    except (OSError, ValueError) as error:
        kind = "processor" if task == QA else "tokenizer"
        raise OSError(f"{name} has no usable {kind}; save it beside the model.") from error


def task_of(name: str | Path) -> str:
    """The pipeline that a saved model is for."""
    tasks = {model.config_class.model_type: task for task, model in _MODELS.items()}
    if (kind := _model_type(name)) not in tasks:
        raise ValueError(f"{name} does not hold one of this package's models.")
    return tasks[kind]


def _model_type(name: str | Path) -> Any:
    try:
        return PreTrainedConfig.get_config_dict(name)[0].get("model_type")
    except (OSError, ValueError) as error:
        raise OSError(
            f"{name} is neither a model's folder nor a model that the Hugging Face Hub could give."
        ) from error
