"""The classes that a saved checkpoint names."""

from .configuration_attn_cnn import AttnCNNConfig
from .modeling_attn_cnn import AttnCNNForCounterfactual
from .pipeline_attn_cnn import CounterfactualDetectionPipeline

__all__ = ["AttnCNNConfig", "AttnCNNForCounterfactual", "CounterfactualDetectionPipeline"]
