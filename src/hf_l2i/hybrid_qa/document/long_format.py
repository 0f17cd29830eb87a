"""Turns a table with one row for each account and period into one with a column for each period."""

import calendar
import re

from .cells import EMPTY, CellValue, Grid, filled_cells, filled_texts
from .codes import holds_codes
from .period_headers import is_period, period_word
from .tables import is_missing, names_total

# The share of the new table's cells that must be filled. A list of invoices fills far fewer.
_LEAST_FILLED = 0.6
_DAY = re.compile(r"\d{4}-\d\d-(\d\d).*|[a-z]+\.? (\d\d?),? \d{4}|(\d\d?)[-./ ](\w+)[-./ ]\d+", re.IGNORECASE)


def in_wide_format(grid: Grid) -> Grid:
    """Any other table is returned as it is. The rows above the header keep their places."""
    top = next((index for index, row in enumerate(grid) if len(filled_texts(row)) > 1), len(grid))
    headings = {c: cell for c, cell in enumerate(grid[top]) if cell.text} if top < len(grid) else {}
    if len(headings) < 3 or any(cell.is_amount or is_period(cell.text) for cell in headings.values()):
        return grid
    if len(set(filled_texts(grid[top]))) < len(headings):
        return grid
    end = max(index for index, row in enumerate(grid) if len(filled_texts(row)) > 1) + 1
    body = [row + [EMPTY] * (len(grid[top]) - len(row)) for row in grid[top + 1 : end] if filled_texts(row)]
    # A first column with no heading holds row numbers.
    if len(body) < 4 or any(cell.text for row in body for c, cell in enumerate(row) if c and c not in headings):
        return grid
    total = (
        body.pop() if names_total(filled_texts(body[-1])[0]) and not any(map(is_period, filled_texts(body[-1]))) else []
    )
    columns = {c: [row[c] for row in body] for c in headings}
    dated = {c: names for c in headings if (names := _period_names(headings[c].text, columns[c]))}
    measures = [c for c in headings if c not in dated and _holds_figures(headings[c].text, columns[c])]
    keys = [c for c in headings if c not in dated and c not in measures]
    periods = _joined_periods(list(dated.values()))
    if not (periods and keys and measures) or (
        0 not in headings and not all(row[0].is_amount or not row[0].text for row in body)
    ):
        return grid
    lines: dict[tuple[str, ...], dict[str, list[CellValue]]] = {}
    for row, period in zip(body, periods, strict=True):
        line = lines.setdefault(tuple(row[c].text for c in keys), {})
        if period in line:
            return grid
        line[period] = row
    order = list(dict.fromkeys(periods))
    if min(len(lines), len(order)) < 2 or len(body) < _LEAST_FILLED * len(lines) * len(order):
        return grid
    if total:
        order.append("Total")
        total[keys[0]] = filled_cells(total)[0]
        lines["Total",] = {"Total": total}
    places = [(period, c) for period in order for c in measures]
    corner = [headings[c] for c in keys]
    header = [corner + [CellValue(period, role="period") for period, _ in places]]
    if len(measures) > 1:
        header.append([EMPTY] * len(keys) + [headings[c] for _, c in places])
    elif re.search(r"[(%$€£]|\bin\b|000", headings[measures[0]].text):
        # It states the unit.
        header.insert(0, [EMPTY] * len(keys) + [headings[c] for _, c in places])
    rows = [
        [next(iter(line.values()))[c] for c in keys] + [line[p][c] if p in line else EMPTY for p, c in places]
        for line in lines.values()
    ]
    return [*grid[:top], *header, *rows, *grid[end:]]


def _period_names(heading: str, cells: list[CellValue]) -> list[str]:
    """What each cell of a column of periods would be called in a header; nothing for another column."""
    texts = [cell.text.removesuffix(".0").removesuffix(" 00:00:00") for cell in cells]
    distinct, word = set(texts), period_word(heading)
    if word and all(re.fullmatch(r"\d\d?", text) for text in distinct):
        return [f"{word} {int(text)}" for text in texts]
    if not all(is_period(text) and _closes_period(text) for text in distinct):
        return []
    # Amounts and codes may look like years, but they do not follow one another.
    years = [int(text) for text in distinct if re.fullmatch(r"\d{4}", text)]
    return texts if word or not years or max(years) - min(years) == len(years) - 1 > 0 else []


def _closes_period(text: str) -> bool:
    """A date stands for a period only at either end of a month."""
    match = _DAY.fullmatch(text)
    return not match or any(part and part.isdigit() and not 1 < int(part) < 28 for part in match.groups())


def _joined_periods(columns: list[list[str]]) -> list[str]:
    """A year may have a column of its own, beside the months or quarters."""
    if len(columns) != 2:
        return columns[0] if len(columns) == 1 else []
    years, parts = columns if columns[0][0].isdigit() else columns[::-1]
    if not all(map(str.isdigit, years)):
        return []
    names = {f"Month {n}": calendar.month_abbr[n] for n in range(1, 13)} | {
        f"Quarter {n}": f"Q{n}" for n in range(1, 5)
    }
    return [
        part if year in part else f"{names.get(part, part)} {year}" for year, part in zip(years, parts, strict=True)
    ]


def _holds_figures(heading: str, cells: list[CellValue]) -> bool:
    filled = [cell for cell in filled_cells(cells) if not is_missing(cell.text)]
    figures = sum(bool(cell.is_amount or cell.quantity) for cell in filled)
    return 2 * figures > len(filled) and not holds_codes(heading, filled)
