"""Batches of one length, which spare padding."""

from collections.abc import Iterator, Sequence


def by_length(lengths: Sequence[int], most: int, usual_length: int) -> Iterator[list[int]]:
    """Batches of indices, shortest first. Attention grows with the square of the length, so long ones go in fewer."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == most or (len(batch) + 1) * lengths[index] > most * usual_length):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
