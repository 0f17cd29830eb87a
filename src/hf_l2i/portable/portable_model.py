"""What both models share: loading that never leaves a weight at random, and saving with a card."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from torch import nn
from transformers import PreTrainedModel
from transformers.utils import logging as transformers_logging

from .cards import Card, plain_card
from .portable_config import PortableConfig
from .uploads import uploading

# transformers fills an empty card with this.
_UNWRITTEN = "This model card has been automatically generated"

logger = logging.getLogger(__name__)


class PortableModel(PreTrainedModel):
    config: PortableConfig
    encoder: Any
    accepts_loss_kwargs = False
    _card: Card | None = None

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """As in transformers, but a missing tensor is an error unless `ignore_mismatched_sizes` asks for new ones."""
        name, lenient = pretrained_model_name_or_path, kwargs.get("ignore_mismatched_sizes", False)
        load: Any = super().from_pretrained
        options = {"use_safetensors": True} | kwargs | {"output_loading_info": True, "ignore_mismatched_sizes": True}
        try:
            with nullcontext() if lenient else quietly():
                model, report = load(name, *args, **options)
        except SafetensorError as error:
            raise ValueError(f"The weights file of {name} is damaged: {error}.") from None
        if not lenient:
            _check(name, report)
            if name is not None and (readme := Path(name, kwargs.get("subfolder") or "", "README.md")).is_file():
                model._card = Card.of(model, readme.read_text(encoding="utf-8", errors="replace"))
        return (model, report) if kwargs.get("output_loading_info") else model

    def save_pretrained(self, save_directory: Any, is_main_process: bool = True, *args: Any, **kwargs: Any) -> None:
        with uploading(kwargs.get("repo_id", ""), kwargs.get("token")) if kwargs.get("push_to_hub") else nullcontext():
            super().save_pretrained(str(save_directory), is_main_process, *args, **kwargs)
        readme = Path(save_directory, "README.md")
        found = readme.read_text(encoding="utf-8", errors="replace") if readme.exists() else None
        # Any other card is the user's own.
        if is_main_process and found in (None, self._card and self._card.text):
            readme.write_text(self._own_card() or plain_card(self.config), encoding="utf-8")

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        """Upload the weights, the code and a card. The pipeline's `push_to_hub` adds the processor or tokenizer."""
        with uploading(repo_id, kwargs.get("token")):
            return super().push_to_hub(repo_id, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Nothing to do, as the code is always saved."""

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.get_input_embeddings()

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        return self.encoder.resize_token_embeddings(*args, **kwargs)

    def _own_card(self) -> str | None:
        current = self._card and self._card.describes(self) and self._card.text != plain_card(self.config)
        return self._card.text if self._card and current else None

    def _upload_modified_files(self, working_dir: Any, *args: Any, **kwargs: Any) -> Any:
        # By now transformers has put the repository's card here, or an empty one.
        readme = Path(working_dir, "README.md")
        found = readme.read_text(encoding="utf-8") if readme.exists() else _UNWRITTEN
        outdated = _UNWRITTEN in found or (self._card and _body(found) == _body(self._card.text))
        if card := self._own_card() or (outdated and plain_card(self.config)):
            readme.write_text(card, encoding="utf-8")
        return super()._upload_modified_files(working_dir, *args, **kwargs)


@contextmanager
def quietly() -> Iterator[None]:
    """Without transformers' table of the tensors that it did not load."""
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)


def _body(card: str) -> list[str]:
    """The words after the metadata, which transformers rewrites."""
    return card.split("\n---\n", 1)[-1].split()


def _check(name: Any, report: dict[str, Any]) -> None:
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"{name} lacks {len(missing)} of the model's tensors, such as {missing[0]}.")
    if misfits := sorted(key for key, *_ in report["mismatched_keys"]):
        raise ValueError(f"{len(misfits)} of the tensors in {name} do not fit its configuration, such as {misfits[0]}.")
    if unused := sorted(report["unexpected_keys"]):
        logger.warning("Warning: %d of the tensors in %s are not used, such as %s.", len(unused), name, unused[0])
