"""The shapes of a grammar's arrays. They need no torch, so the label builder loads without it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Columns:
    """The names along an array's last axis. `columns["name"]` is a place, or a slice for a group of names."""

    def __init__(self, *names: str | tuple[str, Iterable[str]]) -> None:
        self.names: list[str] = []
        self._places: dict[str, int | slice] = {}
        for entry in names:
            own = [entry] if isinstance(entry, str) else [f"{entry[0]}.{member}" for member in entry[1]]
            start = len(self.names)
            if not isinstance(entry, str):
                self._places[entry[0]] = slice(start, start + len(own))
            self._places |= {name: start + index for index, name in enumerate(own)}
            self.names += own

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, name: str) -> int | slice:
        return self._places[name]


class Sizes(NamedTuple):
    """What a grammar gives the decoder. The last `deriving_operators` of its symbols are the deriving head's."""

    symbols: int
    deriving_operators: int
    slots: int
    clues: int
    match_kinds: int
    step_features: Columns
