"""Rows of the `tat_qa`, `tat_hqa` and `finqa` data sets."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .hybrid_qa.document.documents import Document

Record = Mapping[str, Any]


def with_documents(records: Iterable[Record]) -> Iterator[tuple[Record, Document]]:
    """Pair records with their documents, reading a report once for the run of questions about it."""
    previous, document = None, None
    for record in records:
        if "document" in record:  # A row with a program has been read already.
            yield record, record["document"]
            continue
        report = (record["table"], record["paragraphs"])
        if document is None or report != previous:
            previous, document = report, Document(*report)
        yield record, document
