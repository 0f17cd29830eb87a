"""Look-ups and what-ifs through `calculate` on whole filings, with the tags stripped and no table named.

A look-up names each tagged cell of the three main statements by its printed label, with its section if the label
repeats in that statement, or if it is a flow with the label of a balance. A percentage beside its amount is named
by its own column. A what-if raises a line by a tenth, and expects its subtotal to move by a tenth of the line's tagged
value. An error is neither right nor wrong.
"""

from collections import Counter
from decimal import Decimal

from truth import column, filings

from hf_l2i import calculate
from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS
from hf_l2i.hybrid_qa.language.expressions import Reference
from hf_l2i.hybrid_qa.language.printing import print_expression

NET_INCOME = "NetIncomeLoss|ProfitLoss"
COSTS = "CostOfRevenue|CostOfGoodsAndServicesSold|ResearchAndDevelopmentExpense.*|.*GeneralAndAdministrativeExpense"
# A line, a subtotal, and the direction in which the subtotal moves.
EFFECTS = [
    *((cost, total, -1) for cost in COSTS.split("|") for total in ("OperatingIncomeLoss", NET_INCOME)),
    ("Revenues|RevenueFromContractWithCustomerExcludingAssessedTax", NET_INCOME, 1),
    ("IncomeTaxExpenseBenefit", NET_INCOME, -1),
    ("Goodwill", "Assets", 1),
    ("CashAndCashEquivalentsAtCarryingValue", "AssetsCurrent", 1),
    ("AccountsPayable.*Current", "LiabilitiesCurrent", 1),
    ("ShareBasedCompensation", "NetCashProvidedByUsedInOperatingActivities", 1),
    ("IncomeTaxExpenseBenefit", "NetCashProvidedByUsedInInvestingActivities", 0),
]


def reference(cell, filing):
    has_namesake = any(
        other.row is not cell.row and other.row_label.casefold() == cell.row_label.casefold()
        for other in filing.cells
        if other.table == cell.table or (cell.tag.start and not other.tag.start)
    )
    section = f"{cell.row.sections[-1].text.rstrip(':')}: " if has_namesake and cell.row.sections else ""
    is_share = cell.scale == "percent" and any(o.row is cell.row and o.scale != "percent" for o in filing.cells)
    return print_expression(Reference(f"{section}{cell.row_label}, {cell.column_label if is_share else column(cell)}"))


def look_ups(filing):
    for cell in filing.cells:
        # An opening balance is tagged with the day before its column's period.
        if cell.row_label and cell.period == cell.tag.end.year:
            yield reference(cell, filing), abs(cell.tag.value) * (-1 if cell.value < 0 else 1), cell.scale


def what_ifs(filing):
    for line, total, direction in EFFECTS:
        if (changed := filing.latest(line)) and (result := filing.latest(total, like=changed)):
            program = f"{reference(result, filing)} if {reference(changed, filing)} *= 1.1"
            yield program, result.tag.value + direction * changed.tag.value / 10, result.scale


def verdict(filing, program, expected, scale):
    try:
        result = calculate(filing.source, program)
    except ValueError as error:
        return "refused", str(error)
    if result["answer"] is None:
        return "refused", result["warnings"][-1]
    unit = MULTIPLIERS.get(result["scale"], Decimal("0.01"))
    is_right = abs(Decimal(str(result["answer"])) * unit - expected) <= MULTIPLIERS.get(scale, unit) / 100
    return ("right" if is_right else "wrong"), f"{result['answer']} {result['scale']}, not {expected}"


def measure(data_dir, companies=None, verbose=False):
    for name, cases in (("Look-ups", look_ups), ("What-ifs", what_ifs)):
        counts = Counter()
        for filing in filings(data_dir, companies):
            for case in cases(filing):
                kind, detail = verdict(filing, *case)
                counts[kind] += 1
                if verbose and kind != "right":
                    print(f"{kind}: {filing.name}: {case[0]}: {detail}")
        for kind in ("right", "wrong"):
            yield f"{name} through calc, with no table named: {kind}", [own == kind for own in counts.elements()]
