"""Reads the CSV files of SemEval-2020 Task 5: its data and its submissions."""

import csv
import io
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .text_encodings import decode

# Ends are inclusive, and -1, -1 is "no consequent".
OFFSETS = ("antecedent_startid", "antecedent_endid", "consequent_startid", "consequent_endid")
_HEADER_WITHIN = 20

# A tuple gives one column's several names, the usual one first.
_Column = str | tuple[str, ...]


def read_sentences(path: str | Path) -> list[dict[str, Any]]:
    """Each row's `sentenceID` and `sentence`, and nothing of its labels."""
    return read_columns(path, ["sentence"])


def read_detection(path: str | Path) -> list[dict[str, Any]]:
    rows = read_columns(path, ["sentence", "gold_label"])
    return [{"label": label(path, row, "gold_label"), **_sentence(row)} for row in rows]


def read_spans(path: str | Path) -> list[dict[str, Any]]:
    """The spans' texts are cut from the sentence; `consequent` is empty where there is none."""
    records = []
    for row in read_columns(path, ["sentence", *OFFSETS]):
        sentence, (a, b, c, d) = row["sentence"], offsets(path, row)
        if not (0 <= a <= b < len(sentence) and (0 <= c <= d < len(sentence) or c == d == -1)):
            raise ValueError(f"In {path}, the offsets of sentence {row['sentenceID']} do not lie inside it.")
        texts = {"antecedent": sentence[a : b + 1], "consequent": sentence[c : d + 1] if c >= 0 else ""}
        records.append(_sentence(row) | texts | dict(zip(OFFSETS, (a, b, c, d), strict=True)))
    return records


def read_columns(path: str | Path, columns: Sequence[_Column]) -> list[dict[str, Any]]:
    """`sentenceID` and the named columns, as strings."""
    rows = named_columns(_text(Path(path)), str(path), ["sentenceID", *columns])
    return [row | {"sentenceID": row["sentenceID"].strip()} for _, row in rows]


def named_columns(text: str, name: str, columns: Sequence[_Column]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row that is not blank, with its number. The header is the first line that names the first column."""
    start, delimiter, header = _header(text, name, columns[0])
    places = dict(_place(name, header, names) for names in columns)
    # "sentence, label" is how a header shows that spaces follow its commas, and are no part of the fields.
    spaced = all(title.startswith(" ") for title in header[1:]) and len(header) > 1
    lines = itertools.islice(io.StringIO(text, newline=""), start + 1, None)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced)
    try:
        for number, row in enumerate(reader, start + 2):
            if not any(map(str.strip, row)):
                continue
            if len(row) < len(header) - (not header[-1]) or any(row[len(header) :]):
                line = start + 1 + reader.line_num
                raise ValueError(f"Line {line} of {name} has {len(row)} fields, not {len(header)}.")
            yield number, {column: row[place] for column, place in places.items()}
    except csv.Error as error:
        raise ValueError(f"{name} is not valid CSV at line {start + 1 + reader.line_num}: {error}.") from None


def label(path: str | Path, row: dict[str, Any], column: str) -> int:
    if (value := _integer(path, row, column)) not in (0, 1):
        raise ValueError(f"In {path}, the {column} of sentence {row['sentenceID']} is {value}, not 0 or 1.")
    return value


def offsets(path: str | Path, row: dict[str, Any]) -> list[int]:
    return [_integer(path, row, column) for column in OFFSETS]


def _integer(path: str | Path, row: dict[str, Any], column: str) -> int:
    try:
        return int(row[column].strip().removesuffix(".0"))
    except ValueError:
        raise ValueError(
            f"In {path}, the {column} of sentence {row['sentenceID']} is {row[column][:40]!r}, not a whole number."
        ) from None


def _sentence(row: dict[str, Any]) -> dict[str, Any]:
    return {"sentenceID": row["sentenceID"], "sentence": row["sentence"]}


def _header(text: str, name: str, column: _Column) -> tuple[int, str, list[str]]:
    lines = list(itertools.islice(io.StringIO(text, newline=""), _HEADER_WITHIN))
    for (index, line), delimiter in itertools.product(enumerate(lines), ",;\t|"):
        header = next(csv.reader([line[:10_000]], delimiter=delimiter), [])
        if not {*map(_folded, header)}.isdisjoint(map(_folded, _names(column))):
            return index, delimiter, header
    first = next((line.strip()[:120] for line in lines if line.strip()), "")
    raise ValueError(f'{name} has no column {_names(column)[0]}; its first line is "{first}".')


def _place(name: str, header: list[str], column: _Column) -> tuple[str, int]:
    titles = list(map(_folded, header))
    for wanted in map(_folded, _names(column)):
        if titles.count(wanted) > 1:
            raise ValueError(f"{name} has two columns named {wanted}.")
        if wanted in titles:
            return _names(column)[0], titles.index(wanted)
    raise ValueError(f"{name} has no column {_names(column)[0]}; it has {', '.join(header)[:120]}.")


def _names(column: _Column) -> tuple[str, ...]:
    return (column,) if isinstance(column, str) else column


def _folded(title: str) -> str:
    return title.strip(' "').casefold()


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except FileNotFoundError:
        raise FileNotFoundError(f"{path} does not exist.") from None
