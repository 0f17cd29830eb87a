"""What both models share: loading that never leaves a weight at random, and saving with a card."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import nn
from transformers import PreTrainedModel
from transformers.utils import cached_file
from transformers.utils import logging as transformers_logging

from .cards import Card, card_to_write
from .portable_config import PortableConfig
from .uploads import pop_upload, push

_WHERE = ("cache_dir", "local_files_only", "revision", "subfolder", "token")

logger = logging.getLogger(__name__)


class PortableModel(PreTrainedModel):
    config: PortableConfig
    encoder: Any
    accepts_loss_kwargs = False
    supports_gradient_checkpointing = True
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
            if name is not None and (text := _fetch_card(name, kwargs)):
                model._card = Card.of(model, text)
        return (model, report) if kwargs.get("output_loading_info") else model

    def save_pretrained(self, save_directory: Any, is_main_process: bool = True, *args: Any, **kwargs: Any) -> None:
        upload = pop_upload(save_directory, kwargs)
        super().save_pretrained(str(save_directory), is_main_process, *args, **kwargs)
        if is_main_process:
            self._write_card(Path(save_directory, "README.md"))
            if upload:
                self.push_to_hub(**upload)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        """Upload the weights, the code and a card. The pipeline's `push_to_hub` adds the processor or tokenizer."""
        return push(self, repo_id, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Nothing to do, as the code is always saved."""

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.get_input_embeddings()

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        return self.encoder.resize_token_embeddings(*args, **kwargs)

    def _replicate_for_data_parallel(self) -> Any:
        # transformers adds the hooks that collect layers' outputs at a model's first call. `nn.DataParallel`'s copies
        # share their hooks, so each copy would add them again, and every layer would be collected several times.
        from transformers.utils.output_capturing import maybe_install_capturing_hooks

        if self.encoder.can_record_outputs:
            maybe_install_capturing_hooks(self.encoder)
        return super()._replicate_for_data_parallel()

    def _write_card(self, readme: Path) -> None:
        found = readme.read_text(encoding="utf-8", errors="replace") if readme.exists() else None
        if card := card_to_write(self, self.config, self._card, found):
            readme.write_text(card, encoding="utf-8")


@contextmanager
def evaluating(model: nn.Module) -> Iterator[None]:
    """`Trainer` leaves a model in training mode, where dropout would change its answers."""
    was_training = model.training
    try:
        if was_training:
            model.eval()
        with torch.inference_mode():
            yield
    finally:
        if was_training:
            model.train()


@contextmanager
def quietly() -> Iterator[None]:
    """Without transformers' table of the tensors that it did not load."""
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)


def _fetch_card(name: Any, options: dict[str, Any]) -> str | None:
    try:
        path = cached_file(name, "README.md", **{key: options[key] for key in _WHERE if key in options})
    except OSError:
        return None
    return path and Path(path).read_text(encoding="utf-8", errors="replace")


def _check(name: Any, report: dict[str, Any]) -> None:
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"{name} lacks {len(missing)} of the model's tensors, such as {missing[0]}.")
    if misfits := sorted(key for key, *_ in report["mismatched_keys"]):
        raise ValueError(f"{len(misfits)} of the tensors in {name} do not fit its configuration, such as {misfits[0]}.")
    if unused := sorted(report["unexpected_keys"]):
        logger.warning("Warning: %d of the tensors in %s are not used, such as %s.", len(unused), name, unused[0])
