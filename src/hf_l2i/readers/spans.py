"""Lays out cells that span several rows or columns."""

from collections.abc import Iterator

from hf_l2i.hybrid_qa.document.grids import is_amount


def places(text: str, rows: range, columns: range, is_label: bool) -> Iterator[tuple[int, int]]:
    """Where a spanning cell's text belongs: an amount counts once, a label names each row, a header each column."""
    if is_amount(text):
        yield rows[0], columns[0]
    elif is_label:
        yield from ((row, columns[0]) for row in rows)
    else:
        yield from ((rows[-1], column) for column in columns)
