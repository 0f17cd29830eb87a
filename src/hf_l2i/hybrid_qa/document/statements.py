"""Tells a report's primary statements from its other tables, by their titles and labels."""

import re
from collections.abc import Sequence
from typing import Literal

from .periods import parse_period
from .tables import Table

Statement = Literal["income", "balance sheet", "cash flow", "comprehensive income", "equity", ""]

# The patterns read text in lower case. The first title that fits is taken.
_OWNERS = r"(?:(?:share|stock)(?:holder|owner)s?['’]?|partners['’]?|members['’]?|owners?['’]?s?)"
_TITLES: dict[Statement, str] = {
    "income": (
        r"statements? of (?:consolidated )?(?:\(loss\) |net )?(?:income|earnings|operations|loss|profit (?:or|and) loss"
        r"|activities)|(?:income|earnings|operating) statements?"
        r"|profit (?:and|&|or) loss(?: account| statement)?|p ?& ?l"
    ),
    "comprehensive income": (
        r"statements? of (?:consolidated |other |total )*comprehensive\b|comprehensive (?:income|loss) statements?"
    ),
    "balance sheet": (
        r"balance sheets?"
        r"|statements? of (?:consolidated )?(?:(?:financial )?(?:position|condition)|assets and liabilities)"
    ),
    "cash flow": r"statements? of (?:consolidated )?cash ?flows?|cash ?flows? statements?",
    "equity": (
        rf"statements? of (?:[\w,'’()-]+ ){{0,8}}?\(?(?:equity|deficit|{_OWNERS} (?:capital|investment))"
        r"|(?:equity|changes in equity) statements?"
    ),
}
# A company's name may come before a statement's, but a sentence about the statement is not its title.
_TITLE = {kind: re.compile(rf"\b(?:{title})\b") for kind, title in _TITLES.items()}
_SENTENCE_BEFORE = re.compile(r"\b(?:in|on|to|from|with|within|our|supplemental|selected|summar\w+|parent)\b")
_NOT_WHOLE = re.compile(
    r"\b(?:data|information|highlights|reconciliation|details?|items|components|analysis|parenthetical|parent|pro forma"
    r"|consolidating|location|classification|effects?|percent\w*|is|are|was|were|arrangements)\b|off-balance"
)
_NET_INCOME = (
    r"^(?:consolidated )?net\W+(?:income|earnings|loss|profit)|^\W?(?:profit|loss)\b.*\b(?:year|period|after tax)"
)
# The lines that each statement has.
_LINES: dict[Statement, tuple[str, ...]] = {
    "cash flow": (r"operating activities|from operations", r"investing activities", r"financing activities"),
    "balance sheet": (
        r"^total assets|^net assets|^total (?:non-?)?current assets",
        r"^total (?:[\w-]+ )?liabilities|^(?:total )?(?:[\w'’]+ )?equity",
        r"\bcash\b|retained|accumulated deficit|payable|creditors",
    ),
    "equity": (r"^(?:(?:opening |closing )?balances?|equity|at|as (?:at|of))\b.*\d", _NET_INCOME + "|comprehensive"),
    "income": (r"revenue|sales|turnover|interest income", r"\btax|expenses|costs?\b", _NET_INCOME),
    "comprehensive income": (r"other comprehensive", r"^(?:total )?comprehensive", _NET_INCOME),
}
_LINE_PATTERNS = {kind: [re.compile(line, re.MULTILINE) for line in lines] for kind, lines in _LINES.items()}
_FEWEST_ROWS = 3
# The statements stand together, with at most this many other tables between two of them.
_GAP = 2


def primary_statements(tables: Sequence[tuple[Table, str]]) -> list[Statement]:
    """Which statement each of a report's tables is, given in order with their titles; "" for the other tables.

    Notes and commentary repeat statements in part, often under the same titles. So the fullest run of titled
    statements is taken, with the tables that continue them under no title or only a date. Other tables count only
    for a kind that it lacks.
    """
    titled = [_titled_kind(table, title) for table, title in tables]
    before: Statement = ""
    for index, (table, title) in enumerate(tables):
        if before and not titled[index] and (not title or parse_period(title)) and _lines_found(table, before):
            titled[index] = before
        # A page's footer may be a table too.
        before = titled[index] if len(table.rows) >= _FEWEST_ROWS else before
    runs: list[list[int]] = []
    for index in (index for index, kind in enumerate(titled) if kind):
        if runs and index - runs[-1][-1] <= _GAP + 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    runs.sort(key=lambda run: (-len({titled[i] for i in run}), -sum(len(tables[i][0].rows) for i in run)))
    kinds: list[Statement] = ["" for _ in tables]
    for run in runs:
        taken = set(kinds)
        for index in run:
            kinds[index] = "" if titled[index] in taken else titled[index]
    taken = set(kinds)
    if taken >= {"income", "balance sheet", "cash flow"}:
        return kinds
    labelled = (kind or _labelled_kind(table) for kind, (table, _) in zip(kinds, tables, strict=True))
    return [kind or ("" if other in taken else other) for kind, other in zip(kinds, labelled, strict=True)]


def statement_kind(table: Table, title: str = "") -> Statement:
    """For a table on its own. A summary of a statement passes too; `primary_statements` tells them apart."""
    return _titled_kind(table, title) or _labelled_kind(table)


def named_statement(title: str) -> Statement:
    """The statement that a text is the title of."""
    title = title.lower()
    for kind, pattern in _TITLE.items():
        if match := pattern.search(title):
            return "" if _SENTENCE_BEFORE.search(title[: match.start()]) or _NOT_WHOLE.search(title) else kind
    return ""


def _titled_kind(table: Table, title: str) -> Statement:
    # What follows a statement's name in its unit line is no part of the title.
    names = (
        re.split(r"\((?!loss|deficit)| - (?=[A-Z]{3} )", text)[0] for text in (title, *(n.text for n in table.notes))
    )
    kind: Statement = next(filter(None, map(named_statement, names)), "")
    if not kind or len(table.rows) < _FEWEST_ROWS or "parenthetical" in title.lower():
        return ""
    # Under IFRS, one statement of comprehensive income may begin with the revenue.
    if kind == "comprehensive income" and re.match(r"(?:\w+ )?(?:revenue|sales|turnover)", table.rows[0].label, re.I):
        return "income"
    return kind


def _labelled_kind(table: Table) -> Statement:
    if len(table.rows) < _FEWEST_ROWS:
        return ""
    return next((kind for kind, lines in _LINES.items() if _lines_found(table, kind) == len(lines)), "")


def _lines_found(table: Table, kind: Statement) -> int:
    labels = "\n".join(cell.text for row in table.rows for cell in (row.cells[0], *row.sections)).lower()
    return sum(pattern.search(labels) is not None for pattern in _LINE_PATTERNS[kind])
