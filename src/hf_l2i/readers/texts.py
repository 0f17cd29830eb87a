"""Files of questions, and a CSV file's column of texts."""

from pathlib import Path

from hf_l2i.dataset_scripts.semeval_files import named_columns

from .decoding import name_of, read_text


def read_questions(path: Path) -> list[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    questions = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if not questions:
        raise ValueError(f"{name_of(path)} has no questions.")
    return questions


def read_column(path: Path, column: str) -> list[tuple[int, str]]:
    """Each row's number, as a spreadsheet shows it, and its text."""
    return [(number, row[column]) for number, row in named_columns(read_text(path), name_of(path), [column])]
