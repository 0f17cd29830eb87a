"""What both models' configurations share."""

import sys
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from .remote_code import copy_code

# Version 2 added the outline grammar, the detector's gate and two settings of TAGOP.
FORMAT_VERSION = 2


class _InstalledPipelines(dict[str, Any]):
    """`transformers.pipeline` reads the task's name here, but wants `trust_remote_code` for a task that is `in` here.

    Denying that sends it to the registry, so the installed pipeline goes with the installed model.
    """

    def __contains__(self, task: object) -> bool:
        return False


class PortableConfig(PreTrainedConfig):
    """
    Attributes:
        entry: The one module that a checkpoint names for all its classes. transformers imports each named module as a
            package of its own, and two copies of a class would not recognise each other's objects.
        entry_classes: The names in it, by Auto class and under "pipeline".
        pipeline_task: The pipeline's name.
        hub_task: The nearest of the Hub's own tasks.
        keyword_only: Settings that came after the first release, which gave `format_version` the last position.
    """

    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}
    entry: ClassVar[Path]
    entry_classes: ClassVar[dict[str, str]]
    pipeline_task: ClassVar[str]
    hub_task: ClassVar[str]
    keyword_only: ClassVar[tuple[str, ...]] = ()

    encoder_config: Any = None
    format_version: int = FORMAT_VERSION

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Let the constructor take its settings by position too, where transformers' takes only keywords."""
        has_own_constructor = "__init__" in vars(cls)
        super().__init_subclass__(**kwargs)
        if has_own_constructor:
            return
        by_keyword, shared = cls.__init__, len(fields(PortableConfig))
        own = [field.name for field in fields(cls)[shared:] if field.name not in cls.keyword_only]
        names = ["encoder_config", *own, "format_version"]

        @wraps(by_keyword)
        def by_position(self: PortableConfig, *values: Any, **settings: Any) -> None:
            by_keyword(self, **dict(zip(names[: len(values)], values, strict=True)), **settings)

        cls.__init__ = by_position  # type: ignore[method-assign]

    def __post_init__(self, **kwargs: Any) -> None:
        if (found := kwargs.get("model_type", self.model_type)) != self.model_type:
            raise ValueError(f"This checkpoint holds a {found!r} model, not an {self.entry_classes['AutoModel']}.")
        if not isinstance(self.format_version, int) or self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, but this hf_l2i reads only up to "
                f"{FORMAT_VERSION}; upgrade hf_l2i."
            )
        if not isinstance(self.encoder_config, PreTrainedConfig):
            self.encoder_config = AutoConfig.for_model(**(self.encoder_config or {"model_type": "bert"}))
        code = self.code_settings()
        if __name__.startswith("hf_l2i."):
            code["custom_pipelines"] = _InstalledPipelines(code["custom_pipelines"])
        super().__post_init__(**kwargs | code)

    @property
    def encoder_positions(self) -> int:
        """The most tokens that the encoder takes."""
        # RoBERTa keeps two positions for itself, and XLNet gives -1 for no limit.
        positions = getattr(self.encoder_config, "max_position_embeddings", -1)
        return positions - 2 * ("roberta" in self.encoder_config.model_type) if positions > 0 else sys.maxsize

    @classmethod
    def code_settings(cls) -> dict[str, Any]:
        references = {role: f"{cls.entry.stem}.{name}" for role, name in cls.entry_classes.items()}
        pipeline = {"impl": references.pop("pipeline"), "pt": ["AutoModel"]}
        return {"auto_map": references, "custom_pipelines": {cls.pipeline_task: pipeline}}

    def to_dict(self) -> dict[str, Any]:
        # `transformers.pipeline` leaves classes in place of their names.
        settings = super().to_dict() | self.code_settings()
        # It may be a private folder, and a checkpoint may be published.
        settings["encoder_config"].pop("_name_or_path", None)
        return settings

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        copy_code(self.entry, save_directory)
        super().save_pretrained(save_directory, *args, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Nothing to do, as the code is always saved."""
