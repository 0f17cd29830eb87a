"""The configuration of `L2IForHybridQA`."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

FORMAT_VERSION = 1


class L2IConfig(PreTrainedConfig):
    """
    Args:
        encoder_config: Any BERT-like encoder's configuration, or its dict. BERT-base by default.
        head_size: The width of the matching block and the decoder.
        head_attention_heads: The attention heads of both.
        head_dropout: The dropout of the decoder and the fact vectors.
        matching_layers: How many times the matching block is applied. The paper has 3; 0 leaves it out.
        share_matching_layers: Whether those applications share their parameters, as in the paper.
        matching_self_attention: Whether self-attention follows each cross-attention, as in the paper.
        decoder_layers: The decoder's attention layers.
        max_changes: The most facts that one assumption may change. The paper has 1.
        nested_changes: Whether a change may take several steps and refer to other facts. The paper's may not.
        format_version: The version of the saved format.
    """

    model_type = "l2i"
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}

    def __init__(
        self,
        encoder_config: PreTrainedConfig | dict[str, Any] | None = None,
        head_size: int = 192,
        head_attention_heads: int = 4,
        head_dropout: float = 0.1,
        matching_layers: int = 3,
        share_matching_layers: bool = True,
        matching_self_attention: bool = True,
        decoder_layers: int = 2,
        max_changes: int = 4,
        nested_changes: bool = True,
        format_version: int = FORMAT_VERSION,
        **kwargs: Any,
    ) -> None:
        if format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {format_version}, but this hf_l2i reads only up to "
                f"{FORMAT_VERSION}; upgrade hf_l2i."
            )
        if not isinstance(encoder_config, PreTrainedConfig):
            encoder_config = AutoConfig.for_model(**(encoder_config or {"model_type": "bert"}))
        self.encoder_config = encoder_config
        self.head_size = head_size
        self.head_attention_heads = head_attention_heads
        self.head_dropout = head_dropout
        self.matching_layers = matching_layers
        self.share_matching_layers = share_matching_layers
        self.matching_self_attention = matching_self_attention
        self.decoder_layers = decoder_layers
        self.max_changes = max_changes
        self.nested_changes = nested_changes
        self.format_version = format_version
        super().__init__(**kwargs)
