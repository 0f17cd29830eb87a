"""Reads the CSV files of SemEval-2020 Task 5: its data and its submissions."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# Ends are inclusive, and -1, -1 is "no consequent".
OFFSETS = ("antecedent_startid", "antecedent_endid", "consequent_startid", "consequent_endid")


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


def read_columns(path: str | Path, columns: Sequence[str | tuple[str, ...]]) -> list[dict[str, Any]]:
    """`sentenceID` and the named columns, as strings. A tuple gives one column's several names, the usual one first."""
    reader = csv.reader(io.StringIO(_text(Path(path)), newline=""), strict=True)
    try:
        header = [name.strip() for name in next(filter(None, reader), [])]
        places = dict(_place(path, header, names) for names in ("sentenceID", *columns))
        rows = []
        for row in filter(None, reader):
            if len(row) != len(header):
                raise ValueError(f"Line {reader.line_num} of {path} has {len(row)} fields, not {len(header)}.")
            rows.append({name: row[place] for name, place in places.items()})
            rows[-1]["sentenceID"] = rows[-1]["sentenceID"].strip()
    except csv.Error as error:
        raise ValueError(f"{path} is not valid CSV at line {reader.line_num}: {error}.") from None
    return rows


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


def _place(path: str | Path, header: list[str], names: str | tuple[str, ...]) -> tuple[str, int]:
    names = (names,) if isinstance(names, str) else names
    for name in names:
        if name in header:
            return names[0], header.index(name)
    raise ValueError(f"{path} has no column {names[0]}; its first line should name the columns, with commas between.")


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        raise FileNotFoundError(f"{path} does not exist.") from None
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text (byte {error.start}); save it as UTF-8.") from None
