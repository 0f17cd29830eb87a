"""Keeps a chat model's programs as training rows."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from hf_l2i.hybrid_qa.answering.calculating import calculate
from hf_l2i.hybrid_qa.calculator.spreadsheet import with_formulas
from hf_l2i.hybrid_qa.document.documents import Document

from .exchanges import Exchange


def save_row(path: Path, exchange: Exchange) -> None:
    """Adds an answered question to the file, or else a warning to its result."""
    result = exchange.result
    if not result or result["answer"] is None:
        return
    if exchange.options.get("changes") is not None or not exchange.options.get("recompute", True):
        result["warnings"].append("No training row was saved, as the program has more than the question says.")
        return
    if not (row := _with_table(exchange, result) or _with_file(exchange)):
        result["warnings"].append("No training row was saved, as the document has no file that the row could name.")
        return
    line = json.dumps(row | {"program": result["program"]}).encode() + b"\n"
    try:
        # One write for each row, so that an interruption or a second process leaves whole lines.
        with path.open("ab+", buffering=0) as file:
            if file.seekable() and file.tell():
                file.seek(-1, 2)
                line = line if file.read(1) == b"\n" else b"\n" + line
            file.write(line)
    except OSError as error:
        result["warnings"].append(f"No training row was saved to {path}: {error.strerror}.")


def _with_table(exchange: Exchange, result: dict[str, Any]) -> dict[str, Any] | None:
    """Only if the cells alone give the same answer. They may lack a unit that a title or a tag had."""
    document = exchange.source.document
    if isinstance(document, Document) and not with_formulas(document):
        table, text = [list(row) for row in document.grid], list(document.paragraphs)
        with suppress(ValueError):
            again = calculate(table, result["program"], text=text)
            if (again["answer"], again["scale"]) == (result["answer"], result["scale"]):
                return {"table": table, "text": text, "question": exchange.question}
    return None


def _with_file(exchange: Exchange) -> dict[str, Any] | None:
    origin = exchange.source.origin
    return {"file": origin["file"], "text": [], **origin, "question": exchange.as_asked} if origin else None
