"""Are the primary statements read rightly without their tags, and do their subtotals and EPS follow a change?

Each filing is read twice. The reading without tags is the one that is judged; the truth comes from the other's tags
and labels, and never from the package's own statements, units, periods or relations.

The statements are the tables from the first to the last in which each of `ANCHORS` is first tagged, and the
statements of equity next to them.

Cells. Every tagged cell counts, also one that tidying loses. It is right if
- its value times its scale is the tag's amount, and its kind is that of the tag's unit;
- it is negative just where the page shows a bracket or a minus, and has the tag's sign if its concept is `SIGNED`
  (other concepts may be shown reversed, and a filing does not say where);
- its period has the tag's length and last day. A balance inside a flow, such as opening cash, may have its column's
  span if the tag is at either end of that. An opening balance may be dated the day after its tag. Where
  only a year was read, it must be the tag's.

Subtotals and EPS. Lines are changed one at a time, through the calculator, in their statement alone. A subtotal is a
cell whose concept is in `TOTALS`, the closing cash, or a "Total" by its label. It is right if it moves by the whole
amount when the nearest line item above it does, and as `EFFECTS` has it for each other line, which includes standing
still. EPS is right if, when tax changes, it moves by that amount over the share count that is tagged anywhere in the
filing, to within a cent and 3%, and no share count moves when tax or EPS does. Statements of equity are left out here.
"""

import gzip
import re
from datetime import timedelta
from decimal import Decimal
from itertools import pairwise

from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS
from hf_l2i.hybrid_qa.document.sources import check_source
from hf_l2i.hybrid_qa.language.expressions import Number, Op
from hf_l2i.hybrid_qa.language.programs import Change, Program
from hf_l2i.readers.documents import parse_document
from hf_l2i.readers.pages import Page

EPS = "EarningsPerShare(?:Basic|Diluted)|IncomeLossFromContinuingOperationsPer(?:Basic|Diluted)Share"
ANCHORS = (
    EPS,
    "ComprehensiveIncomeNetOfTax.*",
    "Assets",
    "LiabilitiesAndStockholdersEquity",
    "NetCashProvidedByUsedInOperatingActivities.*",
    "NetCashProvidedByUsedInFinancingActivities.*",
)
NET_INCOME = (
    "NetIncomeLoss|ProfitLoss|NetIncomeLossAvailableToCommonStockholdersBasic|IncomeLossFromContinuingOperations"
)
PRETAX = "IncomeLossFromContinuingOperationsBeforeIncomeTaxes.*"
EQUITY = "StockholdersEquity(?:IncludingPortionAttributableToNoncontrollingInterest)?"
CASH_CHANGE = "Cash.*PeriodIncreaseDecrease.*"
CASH = "CashCashEquivalentsRestrictedCash.*(?<!Effect)|CashAndCashEquivalentsAtCarryingValue"
TAX = "IncomeTaxExpenseBenefit"
SIGNED = f"{EPS}|{NET_INCOME}|{PRETAX}|{CASH_CHANGE}|OperatingIncomeLoss|NetCashProvidedByUsedIn\\w{9}Activities"
# For a line, how each subtotal of its statement moves with it.
EFFECTS = {
    "CostOfRevenue|CostOfGoodsAndServicesSold": {f"GrossProfit|OperatingIncomeLoss|{PRETAX}|{NET_INCOME}": -1},
    "ResearchAndDevelopmentExpense.*|(?:Selling)?GeneralAndAdministrativeExpense": {
        "OperatingExpenses|CostsAndExpenses": 1,
        f"OperatingIncomeLoss|{PRETAX}|{NET_INCOME}": -1,
        "GrossProfit": 0,
    },
    TAX: {NET_INCOME: -1, f"OperatingIncomeLoss|{PRETAX}": 0},
    "CashAndCashEquivalentsAtCarryingValue": {"AssetsCurrent|Assets": 1, "LiabilitiesCurrent|Liabilities": 0},
    "Goodwill": {"Assets": 1, "AssetsCurrent": 0},
    "AccountsPayable.*Current": {"LiabilitiesCurrent|Liabilities|LiabilitiesAndStockholdersEquity": 1, EQUITY: 0},
    "RetainedEarningsAccumulatedDeficit": {f"{EQUITY}|LiabilitiesAndStockholdersEquity": 1, "Liabilities": 0},
    "ShareBasedCompensation": {
        f"NetCashProvidedByUsedInOperatingActivities|{CASH_CHANGE}|{CASH}": 1,
        "NetCashProvidedByUsedIn(?:Investing|Financing)Activities": 0,
    },
    "PaymentsToAcquire(?:PropertyPlantAndEquipment|ProductiveAssets)": {
        f"NetCashProvidedByUsedInInvestingActivities|{CASH_CHANGE}|{CASH}": -1,
        "NetCashProvidedByUsedIn(?:Operating|Financing)Activities": 0,
    },
}
TOTALS = (
    f"{NET_INCOME}|{PRETAX}|{EQUITY}|{CASH_CHANGE}|GrossProfit|OperatingExpenses|CostsAndExpenses|OperatingIncomeLoss"
    "|(?:Assets|Liabilities)(?:Current)?|LiabilitiesAndStockholdersEquity|NetCashProvidedByUsedIn\\w{9}Activities.*"
    "|ComprehensiveIncomeNetOfTax(?:Including.*)?|OtherComprehensiveIncomeLossNetOfTax(?:PortionAttributableToParent)?"
)
KINDS = {"USD": "money", "USD/shares": "per share", "shares": "shares", "pure": "rate"}


def measure(data_dir, companies=None):
    """Yields (measure, outcomes). `companies` are the tickers to keep."""
    cells, follows = [], []
    for path in sorted((data_dir / "filings").glob("*.html.gz")):
        if companies is None or path.name.split("-")[0] in companies:
            read, followed = check_filing(gzip.decompress(path.read_bytes()).decode())
            cells += [not fault for _, fault in read]
            follows += [not fault for _, fault in followed]
    yield "Cells of the primary statements with the right value, sign, unit and period, with the tags stripped", cells
    yield "Their subtotals and EPS that follow a change", follows


def check_filing(text):
    """For the cells, and for the subtotals and EPS: each one's place and its fault, which is "" if it is right."""
    tagged = list({table.number: table for table in Page(text).tables() if table.rows}.values())
    report = parse_document(text.encode(), "filing.html", tags=False).document
    counts = {
        ("Dilut" in tag.concept, tag.start, tag.end): tag.value
        for table in tagged
        for tag in tags_of(table)
        if has(tag, "WeightedAverageNumberOf(?:SharesOutstandingBasic|DilutedSharesOutstanding)") and not tag.dimensions
    }
    cells, follows = [], []
    for index in statements(tagged):
        grid = check_source(tagged[index], None).table.rows
        places = {id(cell.tag): (r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell.tag}
        table = report.by_number[tagged[index].number]
        facts = {(fact.row_index, fact.column): fact for fact in table.cells}
        for tag, is_negative in shown_figures(tagged[index]):
            fact = facts.get(places.get(id(tag)))
            place = f"table {table.number}, {fact.place if fact else tag.concept}"
            cells.append((place, cell_fault(fact, tag, is_negative)))
        if not is_equity(tagged[index]):
            follows += follow_faults(table, grid, counts)
    return cells, follows


def has(tag, concepts):
    return re.fullmatch(concepts, tag.concept.partition(":")[2]) is not None


def tags_of(table):
    return [cell.tag for row in table.rows for cell in row if cell.tag]


def is_equity(table):
    balances = [tag for tag in tags_of(table) if has(tag, EQUITY)]
    return len({tag.dimensions for tag in balances}) > 2 and any(
        "RetainedEarnings" in str(t.dimensions) for t in balances
    )


def statements(tables):
    tagged = [index for index, table in enumerate(tables) if tags_of(table)]
    firsts = (
        next((n for n, index in enumerate(tagged) if any(has(tag, anchor) for tag in tags_of(tables[index]))), None)
        for anchor in ANCHORS
    )
    if not (found := [n for n in firsts if n is not None]):
        return []
    last = max(found)
    while last + 1 < len(tagged) and is_equity(tables[tagged[last + 1]]):
        last += 1
    return tagged[min(found) : last + 1]


def shown_figures(table):
    """Each tag, and whether the page shows its figure as negative."""
    figures = {}
    for row in table.rows:
        for before, cell in pairwise(row):
            if cell.tag:
                is_negative = re.search(r"[(−-][$\s]*[\d.]", before.text[-1:].strip("-") + cell.text) is not None
                figures.setdefault(id(cell.tag), (cell.tag, is_negative))
    return figures.values()


def cell_fault(fact, tag, is_negative):
    if fact is None:
        return "not read"
    amount = fact.value * (Decimal("0.01") if fact.scale == "percent" else MULTIPLIERS[fact.scale])
    if abs(amount) != abs(tag.value) or fact.kind != KINDS.get(tag.unit, "count"):
        return f"{fact.value} {fact.scale} ({fact.kind}), not {tag.value:f} {tag.unit}"
    if amount and ((amount < 0) != is_negative or (has(tag, SIGNED) and amount != tag.value)):
        return f"the sign of {fact.text}"
    return "" if is_same_period(fact.dates, tag) else f"{fact.dates}, not {tag.start} to {tag.end}"


def is_same_period(period, tag):
    if period is None:
        return False
    if period.end is None:
        return is_same_year(period, tag)
    if tag.start:
        return period.end == tag.end and is_about(tag.end - tag.start, period.months)
    if period.months:
        return period.end == tag.end or is_about(period.end - tag.end, period.months)
    return period.end in (tag.end, tag.end + timedelta(days=1))


def is_same_year(period, tag):
    """For a column that is headed by only a year. A year of 53 weeks may end early in the next."""
    closed = (tag.end - timedelta(days=7)).year
    if period.number is not None or period.months not in (0, 12):
        return False
    if tag.start:
        return period.months == 12 and is_about(tag.end - tag.start, 12) and period.named_year == closed
    # Only a statement of flows has balances under a whole year.
    return (
        period.named_year in (closed, closed + 1) and has(tag, CASH) if period.months else period.named_year == closed
    )


def is_about(span, months):
    """Years and quarters that are counted in weeks differ from the calendar's by up to a week."""
    return abs(span.days - months * 365 / 12) <= 8


def follow_faults(document, grid, counts):
    facts = {(fact.row_index, fact.column): fact for fact in document.cells}
    for column in range(1, max(map(len, grid))):
        lines = [
            (facts[r, column], row[column].tag)
            for r, row in enumerate(grid)
            if column < len(row) and row[column].tag and (r, column) in facts
        ]
        amounts = [(fact, tag) for fact, tag in lines if tag.unit == "USD" and tag.value]
        for n, (fact, tag) in enumerate(amounts):
            if is_total(fact, tag) and (fault := total_fault(document, fact, tag, amounts[:n])) is not None:
                yield fact.place, fault
        shares = [fact for fact, tag in lines if tag.unit == "shares"]
        for fact, tag in lines:
            if has(tag, EPS):
                yield fact.place, eps_fault(document, fact, tag, amounts, shares, counts)


def is_total(fact, tag):
    is_closing_cash = has(tag, CASH) and re.search(r"(?i)\bend", fact.row_label) is not None
    return is_closing_cash or fact.row_label.lower().startswith("total") or (has(tag, TOTALS) and not tag.dimensions)


def total_fault(document, total, total_tag, above):
    """None if there is no line above it to change, as for the net income that opens a statement of cash flows."""
    items = [(fact, tag) for fact, tag in above if not is_total(fact, tag) and (tag.start or not total_tag.start)]
    if not items:
        return None
    moved = moves(document, items[-1][0])
    if abs(moved.get(total, 0)) != abs(moved[items[-1][0]]):
        return f"does not follow {items[-1][0].row_label}"
    for fact, tag in items:
        effects = (effects for line, effects in EFFECTS.items() if has(tag, line))
        # The cash of a balance sheet, or of the reconciliation under the cash flows, is not their closing cash.
        if has(total_tag, CASH) and total.row_label.lower().startswith("total"):
            break
        for effect in (effect for own in effects for concepts, effect in own.items() if has(total_tag, concepts)):
            moved = moves(document, fact)
            if moved.get(total, 0) * total_tag.value / total.value != effect * moved[fact] * tag.value / fact.value:
                return f"follows {fact.row_label} wrongly"
    return ""


def eps_fault(document, eps, eps_tag, amounts, shares, counts):
    tax, tax_tag = next((fact, tag) for fact, tag in amounts if has(tag, TAX))
    earnings = next(tag.value for _, tag in reversed(amounts) if has(tag, NET_INCOME))
    count = counts.get(("Dilut" in eps_tag.concept, eps_tag.start, eps_tag.end), earnings / eps_tag.value)
    # Enough to move EPS by about a dollar.
    moved = moves(document, tax, round(count * abs(tax.value / tax_tag.value)))
    expected = -moved[tax] * tax_tag.value / tax.value / count
    if abs(moved.get(eps, 0) - expected) > Decimal("0.01") + abs(expected) * Decimal("0.03"):
        return f"moves by {moved.get(eps, 0):.2f}, not {expected:.2f}"
    return "a share count moves" if any(moved.get(f) or moves(document, eps).get(f) for f in shares) else ""


def moves(document, fact, amount=37):
    """How far each cell moves when one is changed by `amount`."""
    program = Program(fact, changes=(Change(fact, Op.ADD, Number(Decimal(amount), fact.scale)),))
    return {change.fact: change.new - change.fact.value for change in execute(program, document).changes}
