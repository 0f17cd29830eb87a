"""Puts a table as people save it into the shape that is read: labels first, and one column for each figure."""

import re
from itertools import takewhile

from .quantities import is_year, parse_cell

MAX_CELLS = 100_000

Grid = list[list[str]]

_AMOUNT_LIKE = re.compile(r"\W{0,4}(?:[A-Z]{3} )?\d[\d\s.,'’]{0,60}\W{0,4}(?:[A-Z]{3}|kr)?")
_DATE, _UNIT = re.compile(r"\d\d?\.\d\d?\.\d{2,4}"), re.compile(r"\W*000\W*")
_BEFORE, _AFTER = re.compile(r"(?:[A-Z]{1,2})?[$€£¥₹]\s*\(?|\("), re.compile(r"\)\s*%?|%\s*\)?")
_NOTE = re.compile(r"(?:notes?|sources?)\s*\d*\s*:|\*|\(\d\) ", re.IGNORECASE)
_CODES = re.compile(r"|#|no\.?|id|index|line|ref|(?:account|gl)?\s*(?:code|no\.?|number)?|unnamed: 0", re.IGNORECASE)
_REFERENCE = re.compile(r"(?:\(?\d\d?(?:\.\d\d?)?\)?(?: ?\(?[a-z]\)?)?(?:, ?| ?& ?|$))*")
_REFERENCES = re.compile(r"notes?(?: no\.?| ref\.?)?", re.IGNORECASE)


def check_size(cells: int, exact: bool = True) -> None:
    """`cells` need not be `exact` where a reader stops counting at the limit."""
    if cells > MAX_CELLS:
        raise ValueError(
            f"The table {f'has {cells:,} cells,' if exact else 'is'} past the limit of {MAX_CELLS:,} cells."
        )


def is_amount(text: str) -> bool:
    """In any notation. A year, a date and a unit such as "$000" are not."""
    if not (_AMOUNT_LIKE.fullmatch(text) or parse_cell(text)):
        return False
    return not (is_year(text.split("(")[0].strip(" *")) or _DATE.fullmatch(text) or _UNIT.fullmatch(text))


def header_length(grid: Grid) -> int:
    """How many rows come before the first amount."""
    return len(list(takewhile(lambda row: not any(map(is_amount, row[1:])), grid)))


def gather_notes(grid: Grid) -> Grid:
    """Export details above the table and notes below it become one cell each, whatever commas they have."""
    filled = [sum(map(bool, row)) for row in grid]
    widest = max(filled, default=0)
    start = next((index for index, count in enumerate(filled) if count > 2 or count == widest), 0)
    gap = max((index for index in range(start) if not filled[index]), default=0)
    last = max((index for index, row in enumerate(grid) if any(map(is_amount, row[1:]))), default=len(grid))

    def is_note(index: int, row: list[str]) -> bool:
        if index < start:
            return bool(row and row[0]) and (index < gap or row[0].endswith(":"))
        return index > last and bool(_NOTE.match(next(filter(None, row), "")))

    return [[" ".join(filter(None, row))] if is_note(index, row) else row for index, row in enumerate(grid)]


def tidy(grid: Grid) -> Grid:
    """Rows keep their places."""
    width = max(map(len, grid), default=0)
    if header_length(grid) == len(grid):
        return [row + [""] * (width - len(row)) for row in grid]
    # A title belongs to no column.
    titles = {index: row[0] for index, row in enumerate(grid) if row and row[0] and not any(row[1:])}
    rows = [
        [""] * width if index in titles else _joined(row + [""] * (width - len(row))) for index, row in enumerate(grid)
    ]
    columns = _labels_first(_merged([list(column) for column in zip(*rows, strict=True)], header_length(rows)))
    tidied = [list(row) for row in zip(*columns, strict=True)] or [[""] for _ in grid]
    for index, title in titles.items():
        tidied[index][0] = title
    return tidied


def _joined(row: list[str]) -> list[str]:
    """Filings give "$", ")" and "%" cells of their own."""
    filled = [index for index, text in enumerate(row) if text]
    amount = None
    for before, index in zip([None, *filled], filled, strict=False):
        if amount is not None and _AFTER.fullmatch(row[index]):
            row[amount], row[index] = row[amount] + row[index], ""
            continue
        signed = before is not None and bool(_BEFORE.fullmatch(row[before]))
        amount = index if is_amount(row[index]) or (signed and row[index].isdigit()) else None
        if before is not None and signed and amount is not None:
            row[before], row[index] = "", row[before] + row[index]
    return row


def _merged(columns: Grid, start: int) -> Grid:
    """Neighbouring columns that never disagree are one: spacers, indents and the leavings of `_joined`.

    `start` is the first row of the body.
    """
    merged: Grid = []
    for column in filter(any, columns):
        pairs = list(zip(merged[-1], column, strict=True)) if merged else [("a", "b")]
        # A header that stands left of its numbers is no part of the labels.
        is_header = len(merged) == 1 and not any(column[start:]) and not any(map(is_amount, merged[0]))
        if not is_header and all(not a or not b or (a == b and not is_amount(a)) for a, b in pairs):
            merged[-1] = [a or b for a, b in pairs]
        else:
            merged.append(column)
    return merged


def _labels_first(columns: Grid) -> Grid:
    rows = [list(row) for row in zip(*columns, strict=True)]
    body = [index for index, row in enumerate(rows) if any(map(is_amount, row))]
    if len(columns) < 2 or not body:
        return columns

    def heading(column: list[str]) -> str:
        return " ".join(filter(None, column[: body[0]]))

    def share_of_amounts(column: list[str]) -> float:
        cells = [column[index] for index in body if column[index]]
        return sum(map(is_amount, cells)) / len(cells) if cells else 0.5

    def refers_to_notes(column: list[str]) -> bool:
        amounts = filter(is_amount, column[body[0] :])
        return any(map(_REFERENCES.fullmatch, column[: body[0]])) and all(map(_REFERENCE.fullmatch, amounts))

    columns = columns[:1] + [column for column in columns[1:] if not refers_to_notes(column)]
    texts = [column for column in columns if share_of_amounts(column) < 0.5]
    if share_of_amounts(columns[0]) > 0.5 and texts:
        # Row numbers and account codes are no figures.
        is_code = _CODES.fullmatch(heading(columns[0])) and all(re.fullmatch(r"[\d.-]*", columns[0][i]) for i in body)
        columns = [texts[0], *(column for column in columns[bool(is_code) :] if column is not texts[0])]
    # Where the first column only groups the rows, the second is the rest of their names.
    while len(columns) > 2 and not share_of_amounts(columns[1]) and any(map(share_of_amounts, columns[2:])):
        groups = [columns[0][index] for index in body]
        if len(set(groups) - {""}) == len(groups) or 2 * sum(bool(columns[1][index]) for index in body) < len(body):
            break
        columns = [_combined(columns[0], columns[1], body), *columns[2:]]
    return columns


def _combined(groups: list[str], names: list[str], body: list[int]) -> list[str]:
    repeats = len({names[index] for index in body} - {""}) < sum(bool(names[index]) for index in body)
    combined, group = [], ""
    for own, name in zip(groups, names, strict=True):
        group = own or (group if repeats and name else "")
        combined.append(" ".join(filter(None, (group, name))))
    return combined
