"""Puts a table as people save it into the shape that is read: labels first, and one column for each figure."""

import re

from .cells import EMPTY, CellValue, Grid, filled_texts, has_amounts, retexted, text_cell

_BEFORE, _AFTER = re.compile(r"(?:[A-Z]{1,2})?[$€£¥₹]\s*\(?|\("), re.compile(r"\)\s*%?|%\s*\)?")
_NOTE = re.compile(r"(?:notes?|sources?)\s*\d*\s*:|\*|\(\d\) ", re.IGNORECASE)
_CODES = re.compile(r"|#|no\.?|id|index|line|ref|(?:account|gl)?\s*(?:code|no\.?|number)?|unnamed: 0", re.IGNORECASE)
_REFERENCE = re.compile(r"(?:\(?\d\d?(?:\.\d\d?)?\)?(?: ?\(?[a-z]\)?)?(?:, ?| ?& ?|$))*")
_REFERENCES = re.compile(r"notes?(?: no\.?| ref\.?)?", re.IGNORECASE)


def header_length(grid: Grid) -> int:
    """How many rows come before the first amount."""
    return next((index for index, row in enumerate(grid) if has_amounts(row)), len(grid))


def gather_notes(grid: Grid) -> Grid:
    """Export details above the table and notes below it become one cell each, whatever commas they have."""
    texts = list(map(filled_texts, grid))
    widest = max(map(len, texts), default=0)
    start = next((index for index, own in enumerate(texts) if len(own) > 2 or len(own) == widest), 0)
    gap = max((index for index in range(start) if not texts[index]), default=0)
    last = next((index for index in reversed(range(len(grid))) if has_amounts(grid[index])), len(grid))

    def is_note(index: int, row: list[CellValue]) -> bool:
        if index < start:
            return bool(row and row[0].text) and (index < gap or row[0].text.endswith(":"))
        return index > last and bool(texts[index] and _NOTE.match(texts[index][0]))

    return [[_run_together(row)] if is_note(index, row) else row for index, row in enumerate(grid)]


def tidy(grid: Grid) -> Grid:
    """Rows keep their places."""
    width = max(map(len, grid), default=0)
    padded = [row + [EMPTY] * (width - len(row)) for row in grid]
    if header_length(grid) == len(grid):
        return padded
    # A title belongs to no column.
    titles = {index: row[0] for index, row in enumerate(padded) if row[0].text and not filled_texts(row[1:])}
    rows = [[EMPTY] * width if index in titles else _joined(row) for index, row in enumerate(padded)]
    columns = _labels_first(_merged(_transposed(rows), header_length(rows)))
    tidied = _transposed(columns) or [[EMPTY] for _ in grid]
    for index, title in titles.items():
        tidied[index][0] = title
    return tidied


def _transposed(grid: Grid) -> Grid:
    return [list(line) for line in zip(*grid, strict=True)]


def _run_together(cells: list[CellValue]) -> CellValue:
    filled = [cell for cell in cells if cell.text]
    return filled[0] if len(filled) == 1 else text_cell(" ".join(cell.text for cell in filled))


def _joined(row: list[CellValue]) -> list[CellValue]:
    """Filings give "$", ")" and "%" cells of their own."""
    filled = [index for index, cell in enumerate(row) if cell.text]
    amount = None
    for before, index in zip([None, *filled], filled, strict=False):
        cell = row[index]
        if amount is not None and _AFTER.fullmatch(cell.text):
            row[amount], row[index] = retexted(row[amount], row[amount].text + cell.text), EMPTY
            continue
        signed = before is not None and bool(_BEFORE.fullmatch(row[before].text))
        amount = index if cell.is_amount or (signed and cell.text.isdigit()) else None
        if before is not None and signed and amount is not None:
            row[before], row[index] = EMPTY, retexted(cell, row[before].text + cell.text)
    return row


def _merged(columns: Grid, start: int) -> Grid:
    """Neighbouring columns that never disagree are one: spacers, indents and the leavings of `_joined`.

    `start` is the first row of the body.
    """
    merged: Grid = []
    for column in filter(filled_texts, columns):
        # A header that stands left of its numbers is no part of the labels.
        is_header = len(merged) == 1 and not filled_texts(column[start:]) and not _any_amount(merged[0])
        if merged and not is_header and all(map(_agree, merged[-1], column)):
            merged[-1] = [a if a.text else b for a, b in zip(merged[-1], column, strict=True)]
        else:
            merged.append(column)
    return merged


def _agree(a: CellValue, b: CellValue) -> bool:
    return not a.text or not b.text or (a.text == b.text and not (a.is_amount or a.tag or b.tag))


def _any_amount(cells: list[CellValue]) -> bool:
    return any(cell.is_amount for cell in cells)


def _labels_first(columns: Grid) -> Grid:
    body = [index for index, row in enumerate(_transposed(columns)) if _any_amount(row)]
    if len(columns) < 2 or not body:
        return columns

    def in_body(column: list[CellValue]) -> list[CellValue]:
        return [column[index] for index in body if column[index].text]

    def share_of_amounts(column: list[CellValue]) -> float:
        cells = in_body(column)
        return sum(cell.is_amount for cell in cells) / len(cells) if cells else 0.5

    def refers_to_notes(column: list[CellValue]) -> bool:
        headings, amounts = filled_texts(column[: body[0]]), (cell.text for cell in column[body[0] :] if cell.is_amount)
        return any(map(_REFERENCES.fullmatch, headings)) and all(map(_REFERENCE.fullmatch, amounts))

    def holds_codes(column: list[CellValue]) -> bool:
        heading = " ".join(filled_texts(column[: body[0]]))
        return bool(_CODES.fullmatch(heading)) and all(re.fullmatch(r"[\d.-]*", cell.text) for cell in in_body(column))

    columns = columns[:1] + [column for column in columns[1:] if not refers_to_notes(column)]
    texts = [column for column in columns if share_of_amounts(column) < 0.5]
    if share_of_amounts(columns[0]) > 0.5 and texts:
        # Row numbers and account codes are no figures.
        kept = columns[1:] if holds_codes(columns[0]) else columns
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
        combined.append(_run_together([group, name]))
    return combined
