"""The built-in glossary's content. It is a module, and no data file, so that it travels as remote code."""

from typing import NamedTuple


class Line(NamedTuple):
    """A line of a statement. Each field lists its options in order of preference, with "|" between them.

    Attributes:
        names: What a program may call it, and a table may label it.
        labels: Labels that stand for it where a table has none of its names, but that may also mean less.
        concepts: Its XBRL tags in US GAAP and IFRS.
        is_cost: Whether the built-in formulas take it as positive, whichever sign its table gives costs.
    """

    statement: str
    names: str
    labels: str = ""
    concepts: str = ""
    is_cost: bool = False


LINES = (
    Line(
        "income",
        "total revenue|total revenues|total net sales|total net revenue|total net revenues|total sales|revenue|revenues"
        "|net sales|net revenue|net revenues|turnover|sales|sales revenue|top line|total operating revenues"
        "|total operating revenue|operating revenues|operating revenue|revenue from operations",
        "group revenue|group sales|group turnover|consolidated revenue|consolidated net sales|net turnover"
        "|revenue from contracts with customers|total income",
        "Revenues|RevenueFromContractWithCustomerExcludingAssessedTax|RevenuesNetOfInterestExpense|Revenue",
    ),
    Line(
        "income",
        "total cost of sales|cost of sales|cost of revenue|cost of revenues|cost of goods sold|cost of products sold"
        "|COGS",
        "direct costs|costs of sales|costs of revenue|costs of revenues|costs of goods sold",
        "CostOfRevenue|CostOfGoodsAndServicesSold|CostOfSales",
        is_cost=True,
    ),
    Line("income", "gross profit|gross income", concepts="GrossProfit"),
    Line(
        "income",
        "SG&A|selling, general and administrative|selling, general and administrative expenses"
        "|selling, general and administrative expense|selling, general & administrative|SG&A expenses",
        concepts="SellingGeneralAndAdministrativeExpense",
        is_cost=True,
    ),
    Line(
        "income",
        "research and development|R&D|research and development expenses|research and development expense"
        "|research & development|R&D expenses",
        concepts="ResearchAndDevelopmentExpense|ResearchAndDevelopmentExpenseExcludingAcquiredInProcessCost",
        is_cost=True,
    ),
    Line(
        "income",
        "total operating expenses|operating expenses|opex|operating costs|overheads",
        concepts="OperatingExpenses",
        is_cost=True,
    ),
    Line(
        "income",
        "total costs|total expenses|total costs and expenses|total expenditure",
        concepts="CostsAndExpenses",
        is_cost=True,
    ),
    Line("income", "contribution"),
    Line(
        "income",
        "operating income|operating profit|income from operations|profit from operations|earnings from operations"
        "|operating earnings|operating result|EBIT",
        "operating loss|loss from operations|group operating profit|profit from operating activities"
        "|results from operating activities|profit before interest and tax|profit before interest and taxation"
        "|earnings before interest and tax|earnings before interest and taxes",
        "OperatingIncomeLoss|ProfitLossFromOperatingActivities",
    ),
    Line(
        "income",
        "interest expense|finance costs|finance expense|interest costs",
        "interest expenses|finance cost|finance expenses|finance charges|interest payable and similar charges"
        "|interest payable and similar expenses|interest payable|interest|net interest expense|interest paid",
        "InterestExpense|InterestExpenseNonoperating|InterestAndDebtExpense|FinanceCosts",
        is_cost=True,
    ),
    Line(
        "income",
        "pre-tax income|pretax income|income before taxes|income before tax|income before income taxes"
        "|profit before tax|profit before taxation|earnings before tax|earnings before income taxes|pre-tax profit"
        "|EBT|PBT",
        "loss before tax|loss before income taxes|income before provision for income taxes|profit before income tax"
        "|profit before income taxes|profit before taxes|net profit before tax|loss before taxation"
        "|loss before income tax|profit on ordinary activities before taxation|profit on ordinary activities before tax"
        "|earnings before taxes|income before income tax|income before income tax expense|pre-tax earnings",
        "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest"
        "|IncomeLossFromContinuingOperationsBeforeIncomeTaxesMinorityInterestAndIncomeLossFromEquityMethodInvestments"
        "|ProfitLossBeforeTax",
    ),
    Line(
        "income",
        "income tax|income taxes|income tax expense|provision for income taxes|income tax provision|tax expense"
        "|taxation|corporation tax|tax|taxes",
        "income tax expenses|tax expenses|tax on profit|tax on profit on ordinary activities|taxation on profit"
        "|tax charge|income tax charge|taxes on income|provision for taxes|provision for taxes on income",
        "IncomeTaxExpenseBenefit|IncomeTaxExpenseContinuingOperations",
        is_cost=True,
    ),
    Line(
        "income",
        "net income|net profit|net earnings|profit for the year|profit for the period|profit after tax|bottom line",
        "net loss|net result|loss for the year|net profit after tax|profit after taxation|profit after income tax"
        "|net income after tax|net profit for the year|net profit for the period|profit for the financial year"
        "|loss for the period|loss for the financial year|loss after tax",
        "NetIncomeLoss|ProfitLoss",
    ),
    Line("income", "diluted EPS|diluted earnings per share", concepts="EarningsPerShareDiluted"),
    Line("income", "basic EPS|basic earnings per share", concepts="EarningsPerShareBasic"),
    Line("income", "EPS|earnings per share"),
    Line(
        "income",
        "diluted shares|weighted average diluted shares",
        concepts="WeightedAverageNumberOfDilutedSharesOutstanding",
    ),
    Line(
        "cash flow",
        "depreciation and amortization|depreciation and amortisation|depreciation & amortization"
        "|depreciation & amortisation|D&A",
        "depreciation and amortization expense|depreciation and amortisation expense|amortization and depreciation"
        "|depreciation, depletion and amortization|depreciation, depletion, and amortization"
        "|depreciation, depletion and amortisation|depreciation, amortization and accretion"
        "|depreciation, amortization and impairment|depreciation, amortisation and impairment"
        "|depreciation, amortization and impairments|depreciation, amortisation and impairments"
        "|depreciation, amortization and other|depreciation, amortization, and other",
        "DepreciationDepletionAndAmortization|DepreciationAndAmortization"
        "|DepreciationAmortizationAndAccretionNet|DepreciationAndAmortisationExpense",
        is_cost=True,
    ),
    Line("cash flow", "depreciation|depreciation expense", concepts="Depreciation", is_cost=True),
    Line(
        "cash flow",
        "amortization|amortisation|amortization of intangible assets|amortization of intangibles",
        concepts="AmortizationOfIntangibleAssets",
        is_cost=True,
    ),
    Line(
        "cash flow",
        "operating cash flow|cash flow from operations|cash from operations|net cash provided by operating activities"
        "|net cash from operating activities|cash flow from operating activities|OCF|CFO",
        "net cash used in operating activities|net cash generated from operating activities"
        "|net cash generated by operating activities|net cash inflow from operating activities"
        "|net cash flows from operating activities|net cash flow from operating activities"
        "|cash provided by operating activities",
        "NetCashProvidedByUsedInOperatingActivities|CashFlowsFromUsedInOperatingActivities",
    ),
    Line(
        "cash flow",
        "capital expenditures|capital expenditure|capex|capital spending|purchases of property and equipment"
        "|purchases of property, plant and equipment|purchase of property, plant and equipment",
        "purchase of property and equipment|payments for property, plant and equipment"
        "|purchase of tangible fixed assets",
        "PaymentsToAcquirePropertyPlantAndEquipment|PaymentsToAcquireProductiveAssets",
        is_cost=True,
    ),
    Line(
        "cash flow",
        "dividends paid|dividends",
        concepts="PaymentsOfDividends|PaymentsOfDividendsCommonStock|PaymentsOfOrdinaryDividends",
        is_cost=True,
    ),
    Line(
        "balance sheet",
        "cash and cash equivalents|cash and equivalents|cash|cash at bank",
        "cash at bank and in hand",
        "CashAndCashEquivalentsAtCarryingValue|CashAndCashEquivalents",
    ),
    Line(
        "balance sheet",
        "accounts receivable|trade receivables|receivables|trade debtors|debtors",
        "trade and other receivables",
        "AccountsReceivableNetCurrent|ReceivablesNetCurrent",
    ),
    Line("balance sheet", "inventories|inventory", "stock|stocks", "InventoryNet|Inventories"),
    Line("balance sheet", "total current assets|current assets", concepts="AssetsCurrent|CurrentAssets"),
    Line("balance sheet", "total assets|assets", concepts="Assets"),
    Line(
        "balance sheet",
        "accounts payable|trade payables|payables|trade creditors",
        "trade and other payables|creditors",
        "AccountsPayableCurrent|AccountsPayableTradeCurrent",
    ),
    Line(
        "balance sheet",
        "total current liabilities|current liabilities",
        concepts="LiabilitiesCurrent|CurrentLiabilities",
    ),
    Line(
        "balance sheet",
        "short-term debt|short-term borrowings",
        concepts="DebtCurrent|ShortTermBorrowings|CommercialPaper",
    ),
    Line(
        "balance sheet",
        "current portion of long-term debt",
        concepts="LongTermDebtCurrent|LongTermDebtAndCapitalLeaseObligationsCurrent",
    ),
    Line(
        "balance sheet",
        "long-term debt|long-term borrowings",
        concepts="LongTermDebtNoncurrent|LongTermDebtAndCapitalLeaseObligations|LongTermDebt",
    ),
    Line("balance sheet", "total debt|debt|total borrowings|gross debt"),
    Line("balance sheet", "total liabilities|liabilities", concepts="Liabilities"),
    Line(
        "balance sheet",
        "total equity|equity|total stockholders' equity|total shareholders' equity|stockholders' equity"
        "|shareholders' equity|shareholders' funds|book value",
        concepts="StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest|StockholdersEquity|Equity",
    ),
    Line("", "units sold|volume", "units|quantity"),
    Line("", "average price|unit price|price per unit", "price"),
    Line("", "cost per unit|unit cost"),
)

# Each measure's names, and its formulas, of which the first that a document has the lines for is taken. A measure that
# is also a line is worked out only where the document lacks that line.
MEASURES = {
    "gross profit": ["[total revenue] - [total cost of sales]"],
    "total revenue": ["[units sold] * [average price]"],
    "total costs": ["[units sold] * [cost per unit]"],
    "total liabilities": ["[total assets] - [total equity]"],
    "depreciation and amortization": ["[depreciation] + [amortization]", "[depreciation]"],
    "total debt": [
        "[long-term debt] + [short-term debt] + [current portion of long-term debt]",
        "[long-term debt] + [short-term debt]",
        "[long-term debt] + [current portion of long-term debt]",
        "[long-term debt]",
    ],
    "gross margin|gross profit margin": ["[gross profit] / [total revenue] in %"],
    "operating margin|operating profit margin|EBIT margin": ["[operating income] / [total revenue] in %"],
    "net margin|net profit margin|profit margin": ["[net income] / [total revenue] in %"],
    "EBITDA margin": ["[EBITDA] / [total revenue] in %"],
    "pre-tax margin|pretax margin": ["[pre-tax income] / [total revenue] in %"],
    "contribution margin": ["[contribution] / [total revenue] in %"],
    "free cash flow margin|FCF margin": ["[free cash flow] / [total revenue] in %"],
    "tax rate|effective tax rate|ETR": [
        "[income tax] / [pre-tax income] in %",
        "[income tax] / ([net income] + [income tax]) in %",
    ],
    "cost-to-income ratio|cost ratio|expense ratio": ["[total costs] / [total revenue] in %"],
    "opex ratio|operating expense ratio": ["[total operating expenses] / [total revenue] in %"],
    "R&D intensity": ["[research and development] / [total revenue] in %"],
    "payout ratio|dividend payout ratio": ["[dividends paid] / [net income] in %"],
    "EBITDA": [
        "[operating income] + [depreciation and amortization]",
        "[pre-tax income] + [interest expense] + [depreciation and amortization]",
    ],
    "free cash flow|FCF": ["[operating cash flow] - [capital expenditures]"],
    "unit margin|profit per unit|margin per unit": ["[average price] - [cost per unit]"],
    "interest cover|interest coverage|interest coverage ratio": ["[operating income] / [interest expense]"],
    "ROE|return on equity": ["[net income] / [total equity] in %"],
    "ROA|return on assets": ["[net income] / [total assets] in %"],
    "ROCE|return on capital employed": ["[operating income] / ([total assets] - [total current liabilities]) in %"],
    "asset turnover": ["[total revenue] / [total assets]"],
    "inventory turnover": ["[total cost of sales] / [inventories]"],
    "net debt to EBITDA": ["[net debt] / [EBITDA]"],
    "current ratio": ["[total current assets] / [total current liabilities]"],
    "quick ratio|acid-test ratio": ["([total current assets] - [inventories]) / [total current liabilities]"],
    "cash ratio": ["[cash and cash equivalents] / [total current liabilities]"],
    "working capital|net working capital|NWC": ["[total current assets] - [total current liabilities]"],
    "net debt": ["[total debt] - [cash and cash equivalents]"],
    "net assets|net worth": ["[total assets] - [total liabilities]"],
    "debt to equity|debt-to-equity ratio|D/E|gearing": ["[total debt] / [total equity]"],
    "liabilities to equity|liabilities-to-equity ratio": ["[total liabilities] / [total equity]"],
    "debt ratio|liabilities to assets|liabilities-to-assets ratio": ["[total liabilities] / [total assets]"],
    "equity ratio": ["[total equity] / [total assets] in %"],
    "days": ["365"],
    "DSO|days sales outstanding|debtor days": ["[accounts receivable] / [total revenue] * [days]"],
    "DIO|days inventory outstanding|inventory days": ["[inventories] / [total cost of sales] * [days]"],
    "DPO|days payable outstanding|creditor days": ["[accounts payable] / [total cost of sales] * [days]"],
    "cash conversion cycle|CCC": ["[DSO] + [DIO] - [DPO]"],
}

# These set a period's flow against a balance, and are usually quoted for a whole year.
ANNUAL = ("ROE", "ROA", "ROCE", "asset turnover", "inventory turnover", "net debt to EBITDA")
