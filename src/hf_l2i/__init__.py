"""Reasoning about what did not happen. Importing this package does not import torch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .chat_parser.parser import ChatParser
    from .counterfactual.configuration_attn_cnn import AttnCNNConfig
    from .counterfactual.modeling_attn_cnn import AttnCNNForCounterfactual
    from .hybrid_qa.answering.calculating import calculate
    from .hybrid_qa.configuration_l2i import L2IConfig
    from .hybrid_qa.modeling_l2i import L2IForHybridQA
    from .hybrid_qa.processing_l2i import L2IProcessor
    from .loading import pipeline, register
    from .readers.documents import read_document
    from .readers.tables import read_table
    from .scenarios.comparing import compare_scenarios
    from .training.counterfactual.dataset import SentenceDataset
    from .training.hybrid_qa.dataset import QuestionDataset

__version__ = "0.1.0"
__all__ = [
    "AttnCNNConfig",
    "AttnCNNForCounterfactual",
    "ChatParser",
    "L2IConfig",
    "L2IForHybridQA",
    "L2IProcessor",
    "QuestionDataset",
    "SentenceDataset",
    "calculate",
    "compare_scenarios",
    "pipeline",
    "read_document",
    "read_table",
    "register",
]
_WITHOUT_TORCH = {
    "ChatParser": ".chat_parser.parser",
    "calculate": ".hybrid_qa.answering.calculating",
    "compare_scenarios": ".scenarios.comparing",
    "read_document": ".readers.documents",
    "read_table": ".readers.tables",
}
_TRAINING = {"QuestionDataset": ".training.hybrid_qa.dataset", "SentenceDataset": ".training.counterfactual.dataset"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in _WITHOUT_TORCH:
        return getattr(import_module(_WITHOUT_TORCH[name], __name__), name)
    loading = import_module(".loading", __name__)
    loading.register()
    return getattr(import_module(_TRAINING[name], __name__) if name in _TRAINING else loading, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
