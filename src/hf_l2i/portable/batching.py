"""Batches of one length, which spare padding."""

from collections.abc import Iterator, Sequence


def by_length(lengths: Sequence[int], most: int, usual_length: int) -> Iterator[list[int]]:
    """Batches of indices, shortest first, each with no more padding than one usual input has tokens.

    Attention grows with the square of the length, so long inputs go in smaller batches.
    """
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padding = sum(lengths[index] - lengths[other] for other in batch)
        tokens = (len(batch) + 1) * lengths[index]
        if batch and (len(batch) == most or padding > usual_length or tokens > most * usual_length):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
