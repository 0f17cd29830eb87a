"""What both pipelines share: they save and upload all that is needed to run them."""

from pathlib import Path
from typing import Any

from transformers import Pipeline

from .uploads import uploading


class PortablePipeline(Pipeline):
    _load_tokenizer: Any = False
    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False
    model: Any
    tokenizer: Any
    processor: Any

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        if Path(save_directory).is_file():
            raise NotADirectoryError(f"{save_directory} is a file; give a folder.")
        self.model.save_pretrained(save_directory, **kwargs)
        upload = {name: kwargs[name] for name in ("push_to_hub", "repo_id", "token") if name in kwargs}
        (self.processor if self._load_processor else self.tokenizer).save_pretrained(str(save_directory), **upload)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        """Upload the weights, the code, the processor or tokenizer, and a card, in one commit."""
        with uploading(repo_id, kwargs.get("token")):
            return super().push_to_hub(repo_id, **kwargs)

    def _upload_modified_files(self, *args: Any, **kwargs: Any) -> Any:
        return self.model._upload_modified_files(*args, **kwargs)
