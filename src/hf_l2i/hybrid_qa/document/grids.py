"""Puts a table as people save it into the shape that is read: labels first, and one column for each figure."""

import re
from collections import defaultdict
from itertools import compress, groupby, takewhile

from .cells import EMPTY, CellValue, Grid, filled_cells, filled_texts, has_amounts, retexted, text_cell, texts_of
from .codes import holds_codes, with_codes_marked
from .quantities import is_year

_BEFORE, _AFTER = re.compile(r"(?:[A-Z]{1,2})?[$€£¥₹]\s*\(?|\("), re.compile(r"\)\s*%?|%\s*\)?")
_LONGEST_SIGN, _WIDE = 5, 8
_NOTE = re.compile(r"(?:notes?|sources?)\s*\d*\s*:|\*|\(\d\) ", re.IGNORECASE)
_REFERENCE = re.compile(r"(?:\(?\d\d?(?:\.\d\d?)?\)?(?: ?\(?[a-z]\)?)?(?:, ?| ?& ?|$))*")
_REFERENCES = re.compile(r"notes?(?: no\.?| ref\.?)?", re.IGNORECASE)

# A row's filled cells by their columns, or a column's by their rows. Most places of a filing's tables are empty.
_Sparse = dict[int, CellValue]


def header_length(grid: Grid) -> int:
    """How many rows come before the first amount."""
    return next((index for index, row in enumerate(grid) if has_amounts(row)), len(grid))


def without_spare_columns(grid: Grid) -> Grid:
    """One empty column stands for several, as filings have more of those than of any other."""
    if not grid or len(grid[0]) < _WIDE or len(set(map(len, grid))) > 1:
        return grid
    blank = (EMPTY,) * len(grid)
    columns = list(zip(*grid, strict=True))
    kept = [column for left, column in zip([(), *columns], columns, strict=False) if not column == left == blank]
    return list(map(list, zip(*kept, strict=True)))


def gather_notes(grid: Grid) -> tuple[Grid, int]:
    """Export details above the table and notes below it become one cell each, whatever commas they have.

    Inputs above the table, such as "Tax rate, 25%", stay as they are. Also gives the row after the last of them, or 0.
    """
    start = next((index for index, row in enumerate(grid) if len(filled_texts(row)) > 2), None)
    if start is None:
        counts = [len(filled_texts(row)) for row in grid]
        start = counts.index(max(counts)) if counts else 0
    gap = max((index for index in range(start) if not filled_texts(grid[index])), default=0)
    last = next((index for index in reversed(range(len(grid))) if has_amounts(grid[index])), len(grid))
    above = [i for i, row in enumerate(grid[:start]) if row and row[0].text and (i < gap or row[0].text.endswith(":"))]
    below = [i for i in range(max(last + 1, start), len(grid)) if _NOTE.match("".join(filled_texts(grid[i])[:1]))]
    inputs = [index for index in above if has_amounts(grid[index])]
    # A lone whole number is a detail of the export, such as its number of rows.
    if len(inputs) == 1 and filled_texts(grid[inputs[0]])[-1].isdigit():
        inputs = []
    end = max(inputs, default=-1) + 1
    kept = {*inputs, *(index for index in above if index < end and not grid[index][0].text.endswith(":"))}
    rows = list(grid)
    for index in (*above, *below):
        rows[index] = filled_cells(grid[index]) if index in kept else [_run_together(grid[index])]
    return rows, end


def tidy(grid: Grid) -> Grid:
    """Rows keep their places."""
    if header_length(grid) == len(grid):
        width = max(map(len, grid), default=0)
        return [row + [EMPTY] * (width - len(row)) for row in grid]
    titles: _Sparse = {}
    sparse: dict[int, _Sparse] = defaultdict(dict)
    start = len(grid)
    for index, row in enumerate(grid):
        cells = dict(compress(enumerate(row), texts_of(row)))
        # A title belongs to no column.
        if len(cells) == 1 and 0 in cells:
            titles[index] = row[0]
            continue
        for column, cell in _joined(cells).items():
            sparse[column][index] = cell
            if index < start and column and cell.is_amount:
                start = index
    merged = _merged([sparse[column] for column in sorted(sparse)], start)
    columns = _labels_first([[column.get(index, EMPTY) for index in range(len(grid))] for column in merged])
    tidied = [list(row) for row in zip(*with_codes_marked(columns, start), strict=True)] or [[EMPTY] for _ in grid]
    for index, title in titles.items():
        tidied[index][0] = title
    return _with_indented_labels(tidied)


def _run_together(cells: list[CellValue]) -> CellValue:
    filled = filled_cells(cells)
    return filled[0] if len(filled) == 1 else text_cell(" ".join(cell.text for cell in filled))


def _joined(cells: _Sparse) -> _Sparse:
    """Filings give "$", ")" and "%" cells of their own."""
    joined: _Sparse = {}
    amount = sign = None
    for column, cell in cells.items():
        # In the corner, a sign is the table's currency.
        sign = None if sign == 0 and is_year(cell.text) else sign
        if cell.is_amount or (sign is not None and cell.text.isdigit()):
            joined[column] = cell if sign is None else retexted(cell, joined.pop(sign).text + cell.text)
            amount, sign = column, None
        elif len(cell.text) > _LONGEST_SIGN:
            joined[column], amount, sign = cell, None, None
        elif amount is not None and _AFTER.fullmatch(cell.text):
            joined[amount] = retexted(joined[amount], joined[amount].text + cell.text)
        else:
            joined[column], amount, sign = cell, None, column if _BEFORE.fullmatch(cell.text) else None
    return joined


def _merged(columns: list[_Sparse], start: int) -> list[_Sparse]:
    """Neighbouring columns that never disagree are one: spacers, indents and the leavings of `_joined`.

    `start` is the first row of the body.
    """
    merged: list[_Sparse] = []
    for column in columns:
        # A header that stands left of its numbers is no part of the labels.
        is_header = len(merged) == 1 and max(column) < start and not any(c.is_amount for c in merged[0].values())
        if merged and not is_header and _agree(merged[-1], column):
            merged[-1] = column | merged[-1]
        else:
            merged.append(column)
    return merged


def _agree(left: _Sparse, right: _Sparse) -> bool:
    for index, cell in right.items():
        if (other := left.get(index)) and (other.text != cell.text or other.is_amount or other.tag or cell.tag):
            return False
    return True


def _labels_first(columns: Grid) -> Grid:
    body = [index for index, row in enumerate(zip(*columns, strict=True)) if row[0].is_amount or has_amounts(row)]
    if len(columns) < 2 or not body:
        return columns

    def in_body(column: list[CellValue]) -> list[CellValue]:
        return filled_cells([column[index] for index in body])

    def share_of_amounts(column: list[CellValue]) -> float:
        cells = in_body(column)
        return sum(cell.is_amount for cell in cells) / len(cells) if cells else 0.5

    def labels_others(first: list[CellValue], column: list[CellValue]) -> bool:
        """Whether `first` has the labels of another table, above the rows that `column` could label."""
        above = takewhile(lambda index: not column[index].text or column[index].is_amount, body)
        return sum(first[index].text[:1].isalpha() for index in above) > 1

    def refers_to_notes(column: list[CellValue]) -> bool:
        headings, amounts = filled_texts(column[: body[0]]), (cell.text for cell in column[body[0] :] if cell.is_amount)
        return any(map(_REFERENCES.fullmatch, headings)) and all(map(_REFERENCE.fullmatch, amounts))

    columns = columns[:1] + [column for column in columns[1:] if not refers_to_notes(column)]
    texts = (
        [column for column in columns if share_of_amounts(column) < 0.5] if share_of_amounts(columns[0]) > 0.5 else []
    )
    if texts and not labels_others(columns[0], texts[0]):
        # Row numbers and account codes are no figures.
        heading = " ".join(filled_texts(columns[0][: body[0]]))
        kept = columns[1:] if holds_codes(heading, in_body(columns[0]), before_labels=True) else columns
        columns = [texts[0], *(column for column in kept if column is not texts[0])]
    # Where the first column only groups the rows, the second is the rest of their names.
    while len(columns) > 2 and not share_of_amounts(columns[1]) and any(map(share_of_amounts, columns[2:])):
        groups, names = (filled_texts(in_body(column)) for column in columns[:2])
        if len(set(groups)) == len(body) or 2 * len(names) < len(body):
            break
        columns = [_combined(columns[0], columns[1], names_repeat=len(set(names)) < len(names)), *columns[2:]]
    return columns


def _combined(groups: list[CellValue], names: list[CellValue], names_repeat: bool) -> list[CellValue]:
    """Where names repeat, a group's name is carried down to tell them apart."""
    combined, group = [], EMPTY
    for own, name in zip(groups, names, strict=True):
        if own.text or not (names_repeat and name.text):
            group = own
        combined.append(_run_together([group, name])._replace(parts=(*(group.parts or [group.text]), name.text)))
    return combined


def _with_indented_labels(grid: Grid) -> Grid:
    """A table lower down in a sheet may start further right. Its labels move to the first column."""
    if all(row[0].text or not has_amounts(row) for row in grid):
        return grid
    for _, run in groupby(grid, lambda row: bool(filled_texts(row))):
        rows = list(run)
        lines = [row for row in rows if has_amounts(row)]
        if not lines or any(row[0].text for row in lines):
            continue
        column = min(next(c for c, cell in enumerate(row) if cell.text) for row in lines)
        if not any(row[column].quantity or row[column].is_amount or row[column].role for row in lines):
            for row in rows:
                if not row[0].text:
                    row[0], row[column] = row[column], EMPTY
    return grid
