"""What both pipelines share: they save and upload all that is needed to run them."""

from typing import Any

from transformers import Pipeline

from .uploads import pop_upload, push

# Encoders round their number of embeddings up, but by less than this.
_MOST_SPARE_EMBEDDINGS = 1024


def has_vocabulary(tokenizer: Any) -> bool:
    """Without its vocabulary file, transformers makes an empty tokenizer rather than fail."""
    return tokenizer is not None and len(tokenizer) > len(tokenizer.all_special_tokens)


def check_tokenizer(preprocessor: Any, config: Any) -> None:
    """Refuse a tokenizer, or a processor's, that is not the encoder's: it would crash, or give wrong answers."""
    tokens = len(getattr(preprocessor, "tokenizer", preprocessor))
    embeddings = getattr(config.encoder_config, "vocab_size", tokens)
    if not 0 <= embeddings - tokens <= _MOST_SPARE_EMBEDDINGS:
        raise ValueError(
            f"The tokenizer does not fit the model: it has {tokens:,} tokens, and the encoder has {embeddings:,}. "
            "Use the tokenizer that the model was trained with."
        )


class PortablePipeline(Pipeline):
    _load_tokenizer: Any = False
    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False
    model: Any
    tokenizer: Any
    processor: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        tokenizer = getattr(self.processor, "tokenizer", None) if self._load_processor else self.tokenizer
        if not has_vocabulary(tokenizer):
            raise OSError("The model has no usable tokenizer; save the encoder's beside it.")
        check_tokenizer(tokenizer, self.model.config)

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        upload = pop_upload(save_directory, kwargs)
        self.model.save_pretrained(save_directory, **kwargs)
        (self.processor if self._load_processor else self.tokenizer).save_pretrained(str(save_directory))
        if upload:
            self.push_to_hub(**upload)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        """Upload the weights, the code, the processor or tokenizer, and a card, in one commit."""
        return push(self, repo_id, **kwargs)
