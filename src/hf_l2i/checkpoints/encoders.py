"""Pretrained encoders, which come from the Hub when they are first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from transformers import AutoTokenizer, PreTrainedTokenizerBase
from transformers.utils import cached_file

from hf_l2i.portable.portable_model import quietly
from hf_l2i.portable.portable_pipeline import has_vocabulary

_Loaded = TypeVar("_Loaded")


@contextmanager
def fetching(name: str) -> Iterator[None]:
    """Load an encoder quietly, and turn the libraries' many ways of not finding it into one sentence."""
    # The libraries would report the checkpoint's unused task head as if it were a fault.
    try:
        with quietly():
            yield
    except OSError as error:
        raise OSError(
            f"Could not load the encoder {name}: it is not cached and could not be downloaded from the Hugging Face "
            "Hub, so check the name and the network connection."
        ) from error


def cached_first(load: Callable[..., _Loaded], name: str, **options: Any) -> _Loaded:
    """Call a `from_pretrained`, using the network only if the cache lacks the files."""
    with suppress(OSError, ValueError):
        return load(name, local_files_only=True, **options)
    return load(name, **options)


def load_tokenizer(name: str, revision: str | None = None) -> PreTrainedTokenizerBase:
    # The cache may hold a model's config but not its vocabulary.
    for load in (partial(cached_first, AutoTokenizer.from_pretrained), AutoTokenizer.from_pretrained):
        if has_vocabulary(tokenizer := load(name, revision=revision)):
            return tokenizer
    raise FileNotFoundError(f"{name} has no vocabulary.")


def commit_of(name: str) -> str | None:
    """The Hub commit that an encoder's name stands for on this machine; None for a folder."""
    if Path(name).is_dir():
        return None
    with fetching(name):
        # The cache keeps each commit's files in a folder of its name.
        return Path(str(cached_first(cached_file, name, filename="config.json"))).parent.name
