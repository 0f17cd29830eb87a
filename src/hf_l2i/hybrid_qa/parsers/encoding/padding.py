"""Arrays of unequal size as one tensor."""

import math
from collections.abc import Sequence

import numpy as np
import torch


def rounded(size: int, multiple: int) -> int:
    return max(1, math.ceil(size / multiple)) * multiple


def stack(arrays: Sequence[np.ndarray], shape: Sequence[int], fill: int = 0) -> torch.Tensor:
    stacked = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for index, array in enumerate(arrays):
        stacked[index][tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)
