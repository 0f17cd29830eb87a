"""Checks the Python values that a user gives as a question, a table and a text."""

import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

from .cells import RawTable, filled_texts
from .frames import frame_rows, is_frame
from .marked_rows import from_python_rows
from .shapes import MAX_CELLS, check_size

MAX_TEXT_CHARACTERS = 1_000_000


def check_question(question: Any) -> str:
    if not isinstance(question, str):
        raise TypeError(f"The question must be a string, not {type(question).__name__}.")
    if not any(character.isalnum() for character in question):
        raise ValueError("The question is empty.")
    return question.encode(errors="replace").decode()


def check_table(table: Any) -> RawTable:
    """A reader's table, a list of rows with the header first, a dict of columns or a DataFrame."""
    if isinstance(table, RawTable):
        if sum(map(len, table.rows)) > MAX_CELLS:
            check_size(len(filled_texts(chain.from_iterable(table.rows))))
        return table
    if is_frame(table):
        check_size(table.size)
        table = frame_rows(table)
    elif isinstance(table, Mapping):
        if not all(map(_is_list, table.values())) or len({len(column) for column in table.values()}) > 1:
            raise ValueError("A table given as a dict needs lists of the same length as its columns.")
        table = [list(table), *zip(*table.values(), strict=True)]
    if not _is_list(table) or not all(map(_is_list, table)):
        raise TypeError(
            "The table must be a list of rows, a dict of columns or a DataFrame; see read_table for a file."
        )
    check_size(sum(value is not None and not (isinstance(value, str) and not value) for row in table for value in row))
    return from_python_rows(table)


def check_paragraphs(text: Any) -> list[str]:
    parts = [] if text is None else [text] if isinstance(text, str) else text
    if not _is_list(parts) or not all(isinstance(part, str) for part in parts):
        raise TypeError("The text must be a string or a list of strings.")
    if (length := sum(map(len, parts))) > MAX_TEXT_CHARACTERS:
        raise ValueError(f"The text has {length:,} characters, past the limit of {MAX_TEXT_CHARACTERS:,}.")
    paragraphs = re.split(r"\n\s*\n", re.sub(r"\r\n?", "\n", text)) if isinstance(text, str) else parts
    return [paragraph.encode(errors="replace").decode() for paragraph in paragraphs]


def _is_list(value: Any) -> bool:
    return hasattr(value, "__len__") and hasattr(value, "__getitem__") and not isinstance(value, str | bytes | Mapping)
