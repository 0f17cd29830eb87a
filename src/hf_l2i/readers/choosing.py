"""Chooses one of a file's tables, as --table and --sheet do."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from hf_l2i.hybrid_qa.document.cells import RawTable, filled_texts, has_amounts

if TYPE_CHECKING:
    from .workbooks import Sheet

_LISTED = 6


def choose_table(tables: Sequence[RawTable], name: str, wanted: int | str | None) -> RawTable:
    numbered = list(enumerate(tables, 1))
    if not numbered:
        raise ValueError(f"{name} has no table.")
    found = numbered
    if str(wanted).isdecimal():
        found = [(number, table) for number, table in numbered if number == int(str(wanted))]
    elif wanted is not None:
        found = [(number, table) for number, table in numbered if _has_text(table, str(wanted).casefold())]
    if len(found) == 1:
        return found[0][1]
    if not found:
        problem = f'no table "{wanted}"'
    else:
        problem = f"{len(found)} tables" if wanted is None else f'{len(found)} tables with "{wanted}"'
    options = "; ".join(f"{number}: {_gist(table)}" for number, table in (found or numbered)[:_LISTED])
    more = "; and more" if len(found or numbered) > _LISTED else ""
    raise ValueError(f"{name} has {problem}; give --table a number, or text from the table ({options}{more}).")


def choose_sheet(sheets: Sequence["Sheet"], name: str, wanted: str | None) -> "Sheet":
    """Without `wanted`, the one visible sheet that has numbers."""
    if wanted is not None:
        found = [sheet for sheet in sheets if sheet.title.strip().casefold() == str(wanted).strip().casefold()]
        problem = f'has no sheet "{wanted}"'
    else:
        sheets = [sheet for sheet in sheets if sheet.is_visible]
        found = [sheet for sheet in sheets if sheet.has_amounts()] or sheets[:1]
        problem = f"has {len(found)} sheets with numbers"
    if len(found) != 1:
        titles = ", ".join(f'"{sheet.title}"' for sheet in found or sheets)
        raise ValueError(f"{name} {problem}; give --sheet one of {titles}.")
    return found[0]


def _has_text(table: RawTable, text: str) -> bool:
    return any(text in cell.text.casefold() for row in table.rows for cell in row)


def _gist(table: RawTable) -> str:
    labels = (filled_texts(row)[0][:30] for row in table.rows if has_amounts(row))
    return ", ".join(islice(labels, 2))
