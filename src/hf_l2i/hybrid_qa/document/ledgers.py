"""Amounts marked "DR" and "CR". In a ledger these are debits and credits, but in an Indian report "Cr" is crore."""

import re
from itertools import chain

from .cells import CellValue, Grid, filled_texts, left_out, retexted
from .notation import CURRENCY

_MARKED = re.compile(rf"(?P<amount>[-(]?(?:{CURRENCY})? ?-?\d[\d.,' ]*?\)?) ?(?P<mark>(?i:[dc]r))\.?")
_MARK = re.compile(r"r(?<=[dc]r)\b")
_LEDGER = re.compile(r"\b(?:dr|debits?)\b|\b(?:trial balance|ledger)\b", re.IGNORECASE)
_INDIAN = re.compile(r"₹|\b(?:rs|inr|rupees?|lakhs?|lacs?|crores?)\b", re.IGNORECASE)


def without_ledger_marks(grid: Grid) -> tuple[Grid, list[str]]:
    """A credit becomes negative. Gives a warning too, if that took a guess."""
    texts = filled_texts(chain.from_iterable(grid))
    if not _MARK.search("\n".join(texts).lower()):
        return grid, []
    marked = {text: match for text in texts if (match := _MARKED.fullmatch(text))}
    if not marked:
        return grid, []
    everything = " ".join(texts)
    is_ledger = _LEDGER.search(everything) or any(own["mark"].lower() == "dr" for own in marked.values())
    is_indian = not is_ledger and _INDIAN.search(everything)
    guessed = []

    def unmarked(cell: CellValue) -> CellValue:
        if not (match := marked.get(cell.text)):
            return cell
        amount, mark = match["amount"], match["mark"]
        if is_indian:
            return retexted(cell, f"{amount} crore")
        if re.search(r"[-(]", amount):
            return left_out(cell, "each has both a sign and a mark for debit or credit")
        # Crore is seldom written in capitals, and never with another country's currency.
        if not (is_ledger or re.search("[$€£]", amount)):
            if mark != "CR":
                return left_out(cell, '"Cr" may mean a credit or crore')
            guessed.append(cell.text)
        return retexted(cell, amount if mark.lower() == "dr" else f"-{amount}")

    rows = [[*row[:1], *map(unmarked, row[1:])] for row in grid]
    warning = '"{}" was read as a credit, and so as negative; if it means crore, write "crore".'
    return rows, [warning.format(text) for text in guessed[:1]]
