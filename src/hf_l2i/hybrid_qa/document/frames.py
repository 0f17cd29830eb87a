"""A pandas DataFrame as rows, without importing pandas."""

from collections.abc import Sequence
from typing import Any

from .quantities import is_year


def is_frame(table: Any) -> bool:
    return hasattr(table, "itertuples")


def frame_rows(frame: Any) -> list[Sequence[Any]]:
    """The header's rows, then the body's. A missing value is None."""
    # An index that is more than row numbers holds the rows' labels.
    labelled = frame.index.name is not None or frame.index.dtype.kind not in "iu"
    labelled = labelled or all(is_year(str(label)) for label in frame.index)
    corner = [frame.index.name] + [None] * (frame.index.nlevels - 1) if labelled else []
    body = frame.astype(object).where(frame.notna(), None)
    if labelled:
        body = body.reset_index(allow_duplicates=True)
    return [*(corner + names for names in _header(frame.columns)), *body.itertuples(index=False, name=None)]


def _header(columns: Any) -> list[list[Any]]:
    # pandas makes up numbers for a header that it was not given, and names for empty header cells.
    if list(columns) == list(range(len(columns))):
        return []
    levels = (columns.get_level_values(level) for level in range(columns.nlevels))
    return [[None if str(name).startswith("Unnamed: ") else name for name in level] for level in levels]
