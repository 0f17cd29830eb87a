"""Pretrained encoders, which come from the Hub when they are first needed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def fetching(name: str) -> Iterator[None]:
    """Turn the libraries' many ways of failing to find a model into one sentence."""
    try:
        yield
    except OSError as error:
        raise OSError(
            f"Could not load the encoder {name}: it is not cached and could not be downloaded from the Hugging Face "
            "Hub, so check the name and the network connection."
        ) from error
