"""The classes that a saved checkpoint names."""

from .configuration_l2i import L2IConfig
from .modeling_l2i import L2IForHybridQA
from .pipeline_l2i import HypotheticalQAPipeline
from .processing_l2i import L2IProcessor

__all__ = ["HypotheticalQAPipeline", "L2IConfig", "L2IForHybridQA", "L2IProcessor"]
