"""The configuration of `AttnCNNForCounterfactual`."""

from pathlib import Path
from typing import ClassVar

from ..portable.conventions import check_threshold
from ..portable.portable_config import PortableConfig

SPAN_HEADS = ("pointer", "regression", "none")


class AttnCNNConfig(PortableConfig):
    """
    Args:
        encoder_config: A BERT, RoBERTa, DistilBERT or XLNet configuration, or its dict. BERT-base by default.
        detection_head: Whether the model says if a sentence is counterfactual.
        span_head: "pointer" for start and end pointers, "regression" for the paper's scaled offsets, or "none".
        attention_cnn: Whether a CNN over the attention weights adds to the pooled hidden states, as in the paper.
        last_layers: How many of the encoder's last layers both read. The paper has 3.
        cnn_blocks: The number of convolutional blocks.
        cnn_channels: The channels of each.
        attention_embedding_size: The width of the CNN's result.
        head_size: The width of the heads.
        head_dropout: The dropout of the linear and convolutional blocks.
        max_tokens: The most tokens read at once, special ones included. A longer sentence is read in windows.
        threshold: The score from which a sentence is called counterfactual.
        gate: The odds that each cue, such as "had we", adds. This tiny model reads a sentence before the network does.
            Training the network removes it, as it would still clear what the network had learned to find.
        gate_threshold: The gate's score under which a sentence is cleared without the network.
        format_version: The version of the saved format.
    """

    model_type = "attn_cnn"
    entry = Path(__file__).with_name("remote_attn_cnn.py")
    entry_classes: ClassVar = {
        "AutoConfig": "AttnCNNConfig",
        "AutoModel": "AttnCNNForCounterfactual",
        "pipeline": "CounterfactualDetectionPipeline",
    }
    pipeline_task = "counterfactual-detection"
    hub_task = "text-classification"
    keyword_only = ("gate", "gate_threshold")

    detection_head: bool = True
    span_head: str = "pointer"
    attention_cnn: bool = True
    last_layers: int = 3
    cnn_blocks: int = 2
    cnn_channels: int = 24
    attention_embedding_size: int = 128
    head_size: int = 256
    head_dropout: float = 0.1
    max_tokens: int = 192
    threshold: float = 0.5
    gate: dict[str, float] | None = None
    gate_threshold: float = 0.0

    def check(self) -> None:
        """The model calls this, since `from_pretrained` changes settings after the constructor has run."""
        if self.span_head not in SPAN_HEADS:
            raise ValueError(f"The span_head must be pointer, regression or none, not {self.span_head!r}.")
        if not self.detection_head and self.span_head == "none":
            raise ValueError("The model needs a detection_head, a span_head or both.")
        if not 1 <= self.last_layers <= (layers := self.encoder_config.num_hidden_layers):
            raise ValueError(f"last_layers must be between 1 and the encoder's {layers}, not {self.last_layers}.")
        check_threshold(self.threshold)
        for name in ("cnn_blocks", "cnn_channels", "attention_embedding_size", "head_size"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1.")
        if not 8 <= self.max_tokens <= self.encoder_positions:
            raise ValueError(f"max_tokens must be at least 8 and within the encoder's limit, not {self.max_tokens}.")
