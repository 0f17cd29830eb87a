"""Finds the headers that would pass for amounts: 2023.0, 2075, 202401, and periods numbered 1, 2, 3."""

import re
from itertools import pairwise

from .cells import CellValue, Grid, has_amounts, texts_of
from .quantities import MONTH, is_year, stated_scale

_YEAR = r"(?:19|2[01])\d\d"
_MONTH_NUMBER = r"(?:0[1-9]|1[0-2])"
# With the letter of "2025B" for a budget, which would be read as billions.
_YEAR_HEADING = re.compile(rf"({_YEAR})(?:\.0+| ?[A-Z])?")
_DATE_HEADING = re.compile(
    rf"({_YEAR})\.?{_MONTH_NUMBER}(?:[0-3]\d)?(?:\.0)?|(?:0?[1-9]|1[0-2])\.({_YEAR})|{_MONTH_NUMBER}\.(\d\d)\.?"
)
_NUMBER_HEADING = re.compile(r"(\d{1,3})(?:\.0)?")
_DURATION_HEADING = re.compile(r"\d{1,3} ?(?:year|month|week|day)s?", re.IGNORECASE)
_ONLY_IN_AMOUNTS = re.compile(r"[$€£,(%—]")
_MOST_HEADER_ROWS = 6
_PERIOD_WORD = re.compile(
    r"(?:(?:fiscal|financial|calendar|forecast|project|plan|model|end of) )?"
    r"(year|quarter|month|week|day|period|time|t)s?"
    r"(?: ?(?:#|no\.?|number|index|\(\w+\)))?:?",
    re.IGNORECASE,
)
_CORNER_WORD = re.compile(
    r"(?:line )?items?|line|accounts?(?: name)?|description|particulars|category|metric|name|position|label|date|fy"
    r"|usd|eur|gbp|[$€£]",
    re.IGNORECASE,
)
_PERIOD = re.compile(
    rf"""(?:fy\ ?)?{_YEAR}(?:[-/]\d\d|[a-z]|\.0)?|fy\ ?\d\d|{_YEAR}[-/.]?{_MONTH_NUMBER}|\d\d?[./-]{_YEAR}
    |(?:{MONTH}\.?|q[1-4]|h[12]|[1-4]q|[12]h)(?:[-/ ']{{0,2}}(?:fy)?(?:\d\d|{_YEAR}))?
    |(?:fy)?{_YEAR}[- ]?(?:q[1-4]|h[12]|[mp]\d\d?|{MONTH})|(?:year|quarter|month|week|period|[ymp])\ ?\d\d?
    |{MONTH}\.?\ \d\d?,?\ {_YEAR}|\d\d?[- ]{MONTH}[- ](?:\d\d|{_YEAR})
    |{_YEAR}-\d\d-\d\d(?:\ 00:00:00)?|\d\d?[./]\d\d?[./](?:\d\d|{_YEAR})""",
    re.VERBOSE | re.IGNORECASE,
)


def is_period(text: str) -> bool:
    """Whether the whole of a cell's text is a year, a quarter, a month or a date."""
    return _PERIOD.fullmatch(text) is not None


def period_word(label: str) -> str:
    """ "Year" for a label such as "Fiscal year" or "Year no."; "" if it names no kind of period."""
    match = _PERIOD_WORD.fullmatch(label)
    return {"t": "period", "time": "period"}.get(match[1].lower(), match[1]).capitalize() if match else ""


def is_corner_word(label: str) -> bool:
    """Whether a label only says what the labels under it are."""
    return _CORNER_WORD.fullmatch(label) is not None


def with_period_headers(grid: Grid) -> Grid:
    """The cells of such headers lose their quantities. "Year, 1, 2" becomes "Year, Year 1, Year 2"."""
    rows = list(grid)
    known: set[str] = set()
    in_body = False
    for index, row in enumerate(grid[:-1]):
        if in_body and not known and any(texts_of(grid[index - 1])):
            continue
        figures = _figures(row)
        label = next((cell.text for cell in reversed(row[: min(figures, default=0)]) if cell.text), "")
        texts = [cell.text for cell in figures.values()]
        # Plain years need no help, unless a label beside them makes them look like a line of amounts.
        if not figures or not (has_amounts(row) or (index and label and not in_body)):
            is_header = False
        elif in_body:
            after_gap = not any(texts_of(grid[index - 1]))
            is_header = (len(texts) > 1 and known.issuperset(texts)) or (after_gap and _heads_again(label, texts))
        else:
            is_header = _heads_table(label, figures, rows[max(index - _MOST_HEADER_ROWS, 0) : index])
        if is_header:
            known.update(texts if has_amounts(row) else ())
            word = period_word(label)
            rows[index] = [_as_period(cell, word) if c in figures else cell for c, cell in enumerate(row)]
        in_body = in_body or has_amounts(rows[index])
    return _with_whole_years(rows)


def _figures(row: list[CellValue]) -> dict[int, CellValue]:
    """A row's amounts and years by their columns; none if one of them cannot be a period."""
    figures = {}
    for column, cell in enumerate(row):
        if column and cell.text and (cell.is_amount or is_year(cell.text)):
            if cell.tag or _ONLY_IN_AMOUNTS.search(cell.text):
                return {}
            figures[column] = cell
    return figures


def _heads_table(label: str, figures: dict[int, CellValue], above: list[list[CellValue]]) -> bool:
    """Whether the first line of figures is a header, given the lines `above` it."""
    texts = [cell.text for cell in figures.values()]
    over = [[line[c].text if c < len(line) else "" for c in figures] for line in above]
    # Lines that already tell these columns apart.
    naming = [line for line in over if all(line) and len(set(line)) == len(line)]
    is_dated = any(is_period(text) or re.search(_YEAR, text) for line in naming for text in line)
    is_corner = not label or bool(period_word(label) or is_corner_word(label) or stated_scale(label))
    if numbers := _numbers(_NUMBER_HEADING, texts):
        counts = all(b == a + 1 for a, b in pairwise(numbers)) and len(numbers) > 1
        if period_word(label):
            restarts = all(b in (a + 1, 1) for a, b in pairwise(numbers)) and len(set(numbers)) > 1
            return restarts and not is_dated
        return counts and numbers[0] <= 1 and not naming and (is_corner or len(numbers) > 3)
    if years := _numbers(_YEAR_HEADING, texts):
        if is_dated:
            return bool(label) and is_corner and _are_close(years) and not any(map(is_year, naming[-1]))
        if naming and not (label and is_corner):
            # Under "Actual" and "Budget", 2024 and 2025 are years, but 2000 and 2000 are a rent.
            return len(years) > 1 and _are_close(years) and min(years) > 2010 and any(year % 10 for year in years)
        return _are_close(years) if not is_corner else _are_close(years) or _are_ordered(years)
    if dates := _numbers(_DATE_HEADING, texts):
        is_short = max(dates) < 100
        is_likely = is_corner or (len(set(texts)) == len(texts) > 1 and not naming and not is_short)
        # "01.24" and "12.24" are months only if one of them could not be an amount.
        return is_likely and not is_dated and _are_close(dates) and (not is_short or min(texts) < "1")
    return len(texts) > 1 and is_corner and not naming and all(map(_DURATION_HEADING.fullmatch, texts))


def _heads_again(label: str, texts: list[str]) -> bool:
    """Whether a line after a blank one is the header of another table."""
    years = _numbers(_YEAR_HEADING, texts)
    if len(years) > 1 and {b - a for a, b in pairwise(years)} in ({1}, {-1}):
        return len(years) > 2 or not label or bool(period_word(label) or is_corner_word(label))
    return False


def _numbers(pattern: re.Pattern[str], texts: list[str]) -> list[int]:
    """The number that the pattern takes from each text; none unless it matches them all."""
    numbers = []
    for text in texts:
        if not (match := pattern.fullmatch(text)):
            return []
        numbers.append(int(match[match.lastindex or 0]))
    return numbers


def _are_close(years: list[int]) -> bool:
    return max(years) - min(years) <= len(set(years))


def _are_ordered(years: list[int]) -> bool:
    return years in (sorted(years), sorted(years, reverse=True))


def _as_period(cell: CellValue, word: str) -> CellValue:
    text = re.sub(r"\.0+$", "", cell.text)
    return CellValue(f"{word} {text}" if word and _NUMBER_HEADING.fullmatch(text) else text, role="period")


def _with_whole_years(grid: Grid) -> Grid:
    """Years that run down the side, written as 2023.0."""
    labels = [row[0].text for row in grid if row and row[0].is_amount]
    if not labels or not all(re.fullmatch(rf"{_YEAR}\.0", label) for label in labels):
        return grid
    return [[_as_period(row[0], ""), *row[1:]] if row and row[0].is_amount else row for row in grid]
