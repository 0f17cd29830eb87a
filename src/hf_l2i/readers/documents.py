"""A file as the document that questions and programs are run on."""

from collections.abc import Sequence
from pathlib import Path

from hf_l2i.hybrid_qa.document.sources import Source, read_source

from .decoding import name_of, read_bytes
from .tables import parse_table


def read_document(
    path: str | Path,
    *,
    sheet: str | None = None,
    table: int | str | None = None,
    text: str | Sequence[str] | None = None,
    decimal: str | None = None,
) -> Source:
    """A file read once, for any number of calls to the pipeline (as `table`) or to `calculate`. "-" is standard input.

    Args:
        sheet, table: As for `read_table`.
        text, decimal: As for the pipeline.
    """
    return read_source(parse_table(read_bytes(Path(path)), name_of(Path(path)), sheet, table), text, decimal)
