"""Lays out cells that span several rows or columns."""

from collections.abc import Iterator

from hf_l2i.hybrid_qa.document.cells import CellValue


def places(cell: CellValue, rows: range, columns: range, is_label: bool) -> Iterator[tuple[int, int]]:
    """Where a spanning cell's text belongs: an amount counts once, a label names each row, a header each column."""
    if cell.is_amount:
        yield rows[0], columns[0]
    elif is_label:
        yield from ((row, columns[0]) for row in rows)
    else:
        yield from ((rows[-1], column) for column in columns)
