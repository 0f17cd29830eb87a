"""Plainly worded questions about whole filings, with the tags stripped: is the right table chosen for the model?

The questions are templates: one for each labelled row of the three main statements, and one for each of `NAMES`, which
are an analyst's words and not the filing's. A choice is right if its tables have each figure that the question names,
by its tag's concept and period. `ask` also has the bundled model answer those of `NAMES`.
"""

from decimal import Decimal

from programs import EFFECTS, NET_INCOME
from truth import column, concept, filings

import hf_l2i
from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS
from hf_l2i.hybrid_qa.parsers.table_choice import choose_tables

NAMES = {
    "Revenues|RevenueFromContractWithCustomerExcludingAssessedTax": "revenue",
    "CostOfRevenue": "cost of revenue",
    "CostOfGoodsAndServicesSold": "cost of sales",
    "GrossProfit": "gross profit",
    "ResearchAndDevelopmentExpense.*": "R&D",
    ".*GeneralAndAdministrativeExpense": "general and administrative expenses",
    "OperatingIncomeLoss": "operating income",
    "IncomeTaxExpenseBenefit": "income tax expense",
    NET_INCOME: "net income",
    "EarningsPerShareDiluted": "diluted EPS",
    "EarningsPerShareBasic": "basic earnings per share",
    "Assets": "total assets",
    "AssetsCurrent": "current assets",
    "LiabilitiesCurrent": "current liabilities",
    "CashAndCashEquivalentsAtCarryingValue": "cash and cash equivalents",
    "Goodwill": "goodwill",
    "InventoryNet": "inventory",
    "AccountsPayable.*Current": "accounts payable",
    "StockholdersEquity": "shareholders' equity",
    "ShareBasedCompensation": "share-based compensation",
    "NetCashProvidedByUsedInOperatingActivities": "operating cash flow",
    "NetCashProvidedByUsedInInvestingActivities": "cash used in investing activities",
}


def when(cell):
    period = column(cell)
    return f"in {period}" if period.isdigit() else f"in the {period}" if "ended" in period else f"at {period}"


def by_label(filing):
    latest = {(c.table, c.row_index): c for c in sorted(filing.cells, key=lambda c: c.tag.end) if c.row_label}
    for cell in latest.values():
        is_movement = concept(cell).startswith("IncreaseDecrease")
        section = f" under {cell.section.rstrip(':').lower()}" if " " not in cell.row_label and cell.section else ""
        name = f"the change in {cell.row_label.lower()}" if is_movement else cell.row_label.lower() + section
        yield f"What was {name} {when(cell)}?", [cell], None


def by_name(filing):
    """Each question, the cells that it names, and its answer in whole units."""
    for concepts, name in NAMES.items():
        if cell := filing.latest(concepts):
            yield f"What was {name} {when(cell)}?", [cell], cell.tag.value
    for line, total, direction in EFFECTS:
        if direction and (changed := filing.latest(line)) and (result := filing.latest(total, like=changed)):
            question = f"What would {NAMES[total]} be {when(result)} if {NAMES[line]} were 10% higher?"
            yield question, [changed, result], result.tag.value + direction * changed.tag.value / 10
    if (income := filing.latest(NET_INCOME)) and (equity := filing.latest("StockholdersEquity", like=income)):
        yield f"What was net income divided by shareholders' equity {when(income)}?", [income, equity], None


def key(cell):
    return cell.tag.concept, cell.tag.start, cell.tag.end, cell.tag.dimensions


def measure(data_dir, companies=None, verbose=False):
    for name, questions in (("the filing's own labels", by_label), ("an analyst's words", by_name)):
        outcomes = []
        for filing in filings(data_dir, companies):
            for question, cells, _ in questions(filing):
                numbers = [part.number for part in choose_tables(filing.source.document, question)]
                parts = filter(None, map(filing.tagged.by_number.get, numbers))
                outcomes.append(set(map(key, cells)) <= {key(c) for part in parts for c in part.cells if c.tag})
                if verbose and not outcomes[-1]:
                    print(f"{filing.name}: {question} chose {numbers}, not {[cell.table for cell in cells]}")
        yield f"Questions in {name} whose table is chosen", outcomes


def ask(data_dir, companies=None, verbose=False):
    qa, verdicts = hf_l2i.pipeline("hypothetical-qa"), []
    for filing in filings(data_dir, companies):
        cases = [(question, answer) for question, _, answer in by_name(filing) if answer is not None]
        results = qa([{"question": question} for question, _ in cases], table=filing.source)
        for (question, expected), result in zip(cases, results, strict=True):
            answer = result["answer"]
            if isinstance(answer, float):
                # A statement may show a cost as negative, where its tag is positive.
                size = abs(Decimal(str(answer))) * MULTIPLIERS.get(result["scale"], 0)
                answer = abs(size - abs(expected)) <= abs(expected) / 10_000
            verdicts.append("declined" if answer is None else "right" if answer is True else "wrong")
            if verbose and verdicts[-1] != "right":
                print(f"{verdicts[-1]}: {filing.name}: {question} {result['program'] or result['warnings'][-1]}")
    for kind in ("right", "wrong"):
        yield f"Questions in an analyst's words through ask: {kind}", [own == kind for own in verdicts]
