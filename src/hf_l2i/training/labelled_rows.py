"""A user's labelled rows, from a JSON Lines file or from any iterable of dicts."""

import difflib
import json
import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from hf_l2i.readers.decoding import read_text

Rows = str | PathLike[str] | Iterable[Mapping[str, Any]]
_Parsed = TypeVar("_Parsed")

logger = logging.getLogger(__name__)


def parse_rows(rows: Rows, parse: Callable[[Mapping[str, Any]], _Parsed]) -> list[_Parsed]:
    """`parse` gets a row without its nulls. Its errors are given the row's place."""
    if isinstance(rows, str | PathLike):
        lines = enumerate(read_text(Path(rows)).split("\n"), 1)
        placed: Iterable[tuple[str, Any]] = ((f"Line {n} of {rows}", line) for n, line in lines if line.strip())
    elif isinstance(rows, Mapping):
        raise TypeError("Give a file or a list of rows; of a DatasetDict, give one split.")
    else:
        placed = ((f"Row {number}", row) for number, row in enumerate(rows))
    parsed = []
    for place, row in placed:
        try:
            row = json.loads(row) if isinstance(rows, str | PathLike) else row
            if not isinstance(row, Mapping):
                raise TypeError("It should be an object with named fields.")
            parsed.append(parse({name: value for name, value in row.items() if not _is_null(value)}))
        except json.JSONDecodeError as error:
            raise ValueError(f"{place} is not valid JSON ({error.msg}); write one object a line.") from None
        except KeyError as error:
            raise ValueError(f"{place} lacks the field {error}.") from None
        except (TypeError, ValueError) as error:
            raise ValueError(f"{place}: {error}") from None
    if not parsed:
        raise ValueError(f"{rows} has no rows." if isinstance(rows, str | PathLike) else "There are no rows.")
    return parsed


def _is_null(value: Any) -> bool:
    """pandas has NaN for a missing value."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def check_fields(row: Mapping[str, Any], known: Sequence[str]) -> None:
    """Other fields are welcome, but not one that looks like a slip for a field that the row lacks."""
    absent = [name for name in known if name not in row]
    for name in row:
        if name not in known and (meant := difflib.get_close_matches(str(name).lower(), absent, 1, cutoff=0.8)):
            raise ValueError(f"There is no field {name!r}; the nearest is {meant[0]!r}.")


def are_own(given: list[Any], own: list[Any]) -> bool:
    """Compares something of each example's labels, since predictions for other examples would score wrongly."""
    if given != own:
        logger.warning("Warning: these predictions are for other examples; use their own data set's compute_metrics.")
    return given == own
