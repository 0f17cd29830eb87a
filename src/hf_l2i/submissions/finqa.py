"""FinQA's tables, as people would write them."""

import re
from collections.abc import Sequence

# The data set repeats a number in parentheses after it: "-32 ( 32 )" and "11% ( 11 % )".
_REPEATED = re.compile(r"^(\$?\s*-?[\d.,]+%?)\s*\(\s*\$?\s*[\d.,]+\s*%?\s*\)\s*%?$")


def tidy_table(table: Sequence[Sequence[str]]) -> list[list[str]]:
    return [[_REPEATED.sub(r"\1", cell.strip()).replace("$ ", "$") for cell in row] for row in table]
