"""Chooses one of a file's tables, as --table and --sheet do."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from hf_l2i.hybrid_qa.document.cells import RawTable, filled_texts, has_amounts
from hf_l2i.hybrid_qa.document.grids import header_length
from hf_l2i.hybrid_qa.document.tables import names_total

from .lines import STATEMENT
from .numbering import NumberedTables

if TYPE_CHECKING:
    from .workbooks import Sheet

_LISTED = 6
_LONGEST_COLUMN_HEADING = 25
_PAGES = re.compile(r"\d{1,3}(?: ?[-–,] ?\d{1,3})*\.?")
_CONTENTS = re.compile(
    r"pages?(?: (?:no\.?|numbers?|reference))?|(?:table of )?contents|index(?: to .*)?", re.IGNORECASE
)
_QUALIFIERS = re.compile(r"^(?:(?:condensed|consolidated|combined|unaudited|interim|group|note|\d+)\W+)+")
_PART = re.compile(r"(?:part|item|note) \w", re.IGNORECASE)
_SECTION = re.compile(rf"{STATEMENT.pattern}|^(?:item \d|notes to )", re.IGNORECASE)


def choose_table(tables: Sequence[RawTable], name: str, wanted: int | str | None) -> RawTable:
    """By its number, or by text in its cells or its title. Without `wanted`, the only one."""
    # The parts of a joined table are one table, and a hidden one has no rows.
    shown = [table for place, table in enumerate(tables, 1) if table.rows and table.number in (0, place)]
    if not shown and len(tables) == 1:
        return tables[0]  # An empty file, which is reported when it is read.
    if not shown:
        raise ValueError(f"{name} has no table.")
    early = tables.early if isinstance(tables, NumberedTables) else len(tables)
    if str(wanted).isdecimal():
        found = [table for place, table in enumerate(tables, 1) if str(place) == str(wanted).lstrip("0")]
        if found and not found[0].rows:
            raise ValueError(f"Table {wanted} of {name} is hidden.")
    elif wanted is None:
        found = _early_if_one(shown, early)
    else:
        found = _with_text(shown, _folded(str(wanted)), early)
        if len(found) == 1 and len(shown) > 1 and _is_surely_contents(found[0], str(wanted)):
            raise ValueError(
                f'{name} has "{wanted}" only in a list of contents (table {found[0].number}); '
                "give --table a number, or text from the table itself."
            )
    if len(found) == 1:
        return found[0]
    if not found:
        problem = f'no table "{wanted}"'
    else:
        problem = f"{len(found)} tables" if wanted is None else f'{len(found)} tables with "{wanted}"'
    options = "; ".join(f"{table.number}: {_gist(table)}" for table in (found or shown)[:_LISTED])
    more = "; and more" if len(found or shown) > _LISTED else ""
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


def _with_text(tables: list[RawTable], text: str, early: int) -> list[RawTable]:
    """The one table of data that has the text in a cell wins. After it come titles, and a whole title first."""
    in_cells = [table for table in tables if any(text in _folded(cell) for cell in _texts(table))]
    in_cells = _early_if_one(in_cells, early)
    if len(in_cells) == 1 and not _page_numbers(in_cells[0]):
        return in_cells
    in_titles = [table for table in tables if text in _folded(table.title)]
    in_titles = [table for table in in_titles if not _page_numbers(table)] or in_titles
    if in_titles:
        whole = [table for table in in_titles if _folded(table.title) == text]
        return whole or [t for t in in_titles if _QUALIFIERS.sub("", _folded(t.title)) == text] or in_titles
    return in_cells


def _early_if_one(tables: list[RawTable], early: int) -> list[RawTable]:
    """A kind of table that is numbered last does not put an earlier choice in doubt."""
    first = [table for table in tables if table.number <= early]
    return first if len(first) == 1 else tables


def _page_numbers(table: RawTable) -> list[int]:
    """The pages that a table lists, if it looks like an index: rising whole numbers under no other heading."""
    start = header_length(table.rows)
    pages = []
    for row in table.rows[start:]:
        amounts = [cell.text for cell in row[1:] if cell.is_amount]
        if amounts and not all(map(_PAGES.fullmatch, amounts)):
            return []
        pages += [int(re.split(r"\D", text)[0]) for text in amounts[-1:]]
    headings = {text for row in table.rows[:start] for text in filled_texts(row[1:])}
    if _says_contents(table):
        return pages
    is_rising = 5 * sum(a > b for a, b in pairwise(pages)) < len(pages)
    is_headed = any(len(text) < _LONGEST_COLUMN_HEADING and not _PART.match(text) for text in headings)
    has_total = any(names_total(text) for row in table.rows[-1:] for text in filled_texts(row))
    return pages if is_rising and not is_headed and not has_total else []


def _says_contents(table: RawTable) -> bool:
    top = (text for row in table.rows[: header_length(table.rows)] for text in filled_texts(row))
    return any(map(_CONTENTS.fullmatch, (table.title, *top)))


def _is_surely_contents(table: RawTable, wanted: str) -> bool:
    """And not asked for as such. A short list of small numbers may be data."""
    pages = _page_numbers(table)
    if not pages or _CONTENTS.fullmatch(wanted) or _folded(wanted) in _folded(table.title):
        return False
    return _says_contents(table) or any(map(_SECTION.search, _texts(table)))


def _texts(table: RawTable) -> set[str]:
    return {cell.text for row in table.rows for cell in row}


def _folded(text: str) -> str:
    return text.casefold().replace("’", "'")


def _gist(table: RawTable) -> str:
    labels = (filled_texts(row)[0][:30] for row in table.rows if has_amounts(row))
    return table.title[:60] or ", ".join(islice(labels, 2))
