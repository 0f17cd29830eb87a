"""Undoes what FinQA's tokenising did to numbers and punctuation."""

import re
from collections.abc import Sequence

# The data set repeats a number in parentheses after it: "-32 ( 32 )" and "11% ( 11 % )".
_REPEATED = re.compile(r"^(\$?\s*-?[\d.,]+%?)\s*\(\s*\$?\s*[\d.,]+\s*%?\s*\)\s*%?$")
_REPEATED_IN_TEXT = re.compile(r"(?<![\d.,])([\d.,]+)% \( \1 % \)")
# "( 0.1 ) % (  % )", "-0.1 ( 0.1 ) %" and "( 26% ( 26 % ) )".
_NEGATIVE_PERCENTAGE = re.compile(
    r"(?:-[\d.,]+ )?\( ([\d.,]+) \) ?%(?: \(\s+% \))?|\( ([\d.,]+)% \( [\d.,]+ % \) \)",
)
# Dashes were replaced by their code points, U+2013 and U+2014.
_DASH = re.compile(r"\$?201[34](?: ?%(?: \(\s+% \))?)?")
_YEAR = re.compile(r"\b(?:19[89]|20[0-5])\d\b(?![.,]\d)")
_AMOUNT = re.compile(r"[-+$( ]*\.?\d[\d.,]*[ %)]*")


def tidy_table(table: Sequence[Sequence[str]]) -> list[list[str]]:
    """The table as people would write it."""
    plain = [[_REPEATED.sub(r"\1", cell.strip()).replace("$ ", "$") for cell in row] for row in table]
    tidied = [list(row) for row in plain]
    for row in range(1, len(plain)):
        for column in range(1, len(plain[row])):
            if negative := _NEGATIVE_PERCENTAGE.fullmatch(table[row][column].strip()):
                tidied[row][column] = f"-{negative[1] or negative[2]}%"
            elif _is_dash(plain, row, column):
                tidied[row][column] = "—"
    return tidied


def tidy_text(text: str) -> str:
    """A question or a sentence. The apostrophe, U+2019, would otherwise be read as a year."""
    text = re.sub(r"\\+n", " ", text)
    text = re.sub(r"(?<=[a-z.]) 2019s\b", "'s", text)
    return " ".join(_REPEATED_IN_TEXT.sub(r"\1%", text).replace("$ ", "$").split())


def _is_dash(table: list[list[str]], row: int, column: int) -> bool:
    """A bare 2013 or 2014 is a year in a line of years. An amount of just that size is lost, but is far rarer."""
    cell = table[row][column]
    if not _DASH.fullmatch(cell):
        return False
    if not cell.isdigit():
        return True
    across = table[row][1:]
    down = [cells[column] for cells in table[1:] if column < len(cells)]
    return not (_holds_years(across) or _holds_years(down) or {"2013", "2014"} == set(across))


def _holds_years(cells: list[str]) -> bool:
    others = [cell for cell in cells if not _DASH.fullmatch(cell)]
    has_amounts = any(_AMOUNT.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in others)
    return not has_amounts and any(_YEAR.search(cell) for cell in others)
