"""Work shared among the processes of `torchrun` or `accelerate launch`. With one process, these do nothing special."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from torch import distributed, nn

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def shared_out(work: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item]) -> list[_Result]:
    """Each process does its own run of the items, with none repeated to even them out, and gets every result."""
    if not _several():
        return work(items)
    rank, count = distributed.get_rank(), distributed.get_world_size()
    shares: list[list[_Result]] = [[] for _ in range(count)]
    distributed.all_gather_object(shares, work(items[len(items) * rank // count : len(items) * (rank + 1) // count]))
    return [result for share in shares for result in share]


def align_statistics(model: nn.Module) -> None:
    """Each process's batch norm has seen its own last batch; all take the first one's, which is the one saved."""
    if _several():
        for buffer in model.buffers():
            if buffer.is_floating_point():
                distributed.broadcast(buffer, 0)


def _several() -> bool:
    return distributed.is_available() and distributed.is_initialized()
