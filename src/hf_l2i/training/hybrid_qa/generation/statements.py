"""The lines of made-up reports, with the sums and ratios between them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .lexicon import named, pools
from .phrasing import pick


@dataclass(eq=False)
class Item:
    """A line: a heading; an amount of about `size`; a signed sum of `parts`; or a ratio or product of two of them."""

    label: str
    size: float = 0
    parts: Sequence[tuple[int, "Item"]] = ()
    form: str = "sum"


@dataclass
class Statement:
    """`columns` lists the layouts that suit it. Sizes are shares of the report's own size."""

    rng: random.Random
    title: str = ""
    columns: str = "years"
    measure: str = ""
    item: str = ""
    is_money: bool = True
    items: list[Item] = field(default_factory=list)

    def add(self, name: str, size: float) -> Item:
        return self._append(Item(self._label(name), size * self.rng.uniform(0.7, 1.3)))

    def some(self, pool: str, fewest: int, most: int, size: float) -> list[Item]:
        concepts = self.rng.sample(pools()[pool], min(self.rng.randint(fewest, most), len(pools()[pool])))
        weights = [self.rng.lognormvariate(0, 0.7) for _ in concepts]
        pairs = zip(concepts, weights, strict=True)
        return [self._append(Item(self.rng.choice(c.labels), size * weight / sum(weights))) for c, weight in pairs]

    def heading(self, options: str) -> None:
        if self.rng.random() < 0.65:
            self._append(Item(pick(f"[{options}][|:]", self.rng)))

    def total(self, name: str, added: Sequence[Item], taken: Sequence[Item] = ()) -> Item:
        parts = [*((1, item) for item in added), *((-1, item) for item in taken)]
        return self._append(Item(self._label(name, total=not taken), parts=parts))

    def combine(self, name: str, form: str, first: Item, second: Item) -> Item:
        return self._append(Item(self._label(name), parts=[(1, first), (1, second)], form=form))

    def maybe(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _label(self, name: str, total: bool = False) -> str:
        """A name in brackets is a choice of labels; any other is a concept's."""
        if name.startswith("["):
            return pick(name, self.rng)
        labels = named(name).labels
        fitting = [label for label in labels if label.startswith("Total") == total]
        return self.rng.choice(fitting or labels)

    def _append(self, item: Item) -> Item:
        self.items.append(item)
        return item


def _income(s: Statement) -> None:
    s.title, s.columns = (
        "[income statement|statement of operations|profit and loss|P&L]",
        "years years years years quarters quarters plan business",
    )
    if s.maybe(0.5):
        s.heading("Revenue|Revenues|Net sales")
        revenue = s.total("revenue", s.some("stream", 2, 3, 1))
    else:
        revenue = s.add("revenue", 1)
    gross = s.total("gross profit", [revenue], [s.add("cost of sales", 0.45)])
    if s.maybe(0.15):
        s.combine("gross margin", "percent", gross, revenue)
    s.heading("Operating expenses|Expenses|Overheads")
    expenses = s.some(s.rng.choice(("expense", "expense", "outlay")), 2, 4, 0.3)
    expenses = [s.total("total operating expenses", expenses)] if s.maybe(0.65) else expenses
    if s.maybe(0.2):
        gross, expenses = s.total("ebitda", [gross], expenses), [s.add("depreciation", 0.04)]
    operating = s.total("operating income", [gross], expenses)
    if s.maybe(0.15):
        s.combine("operating margin", "percent", operating, revenue)
    if s.maybe(0.75):
        interest = s.add("interest expense", 0.02)
        before, taken = (
            (s.total("income before taxes", [operating], [interest]), []) if s.maybe(0.7) else (operating, [interest])
        )
        net = s.total("net income", [before], [*taken, s.add("income tax", 0.035)])
        if s.maybe(0.1):
            s.combine("net margin", "percent", net, revenue)


def _budget(s: Statement) -> None:
    s.title, s.columns = (
        "[budget|operating budget|forecast|income and spending]",
        "quarters quarters months plan years site",
    )
    s.heading("Income|Revenue|Sales|Money in")
    income = s.total(s.rng.choice(("revenue", "total income")), s.some(s.rng.choice(("takings", "stream")), 2, 4, 1))
    s.heading("Expenses|Costs|Spending|Money out")
    costs = s.total("total costs", s.some("outlay", 3, 6, 0.88))
    s.total(s.rng.choice(("net income", "net income", "surplus", "operating income")), [income], [costs])


def _balance(s: Statement) -> None:
    s.title, s.columns = "[balance sheet|statement of financial position]", "years"
    s.heading("Assets|Current assets")
    current = [s.add(name, 0.12) for name in ("cash", "accounts receivable", "inventory")]
    current = [
        s.total("total current assets", current + [s.add("prepaid expenses", 0.02) for _ in range(s.maybe(0.4))])
    ]
    s.total("total assets", current + s.some("fixed_asset", 1, 3, 0.6))
    s.heading("Liabilities|Liabilities and equity")
    due = s.total("total current liabilities", s.some("current_liability", 2, 3, 0.2))
    owed = s.total("total liabilities", [due, s.add("long-term debt", 0.3)])
    equity = s.total("total equity", s.some("equity", 2, 2, 0.45)) if s.maybe(0.5) else s.add("total equity", 0.45)
    if s.maybe(0.4):
        s.total("total liabilities and equity", [owed, equity])


def _cash(s: Statement) -> None:
    s.title, s.columns = "[cash flow|cash forecast|cash flow summary]", "years quarters months"
    if s.maybe(0.4):
        operating, capex = s.add("operating cash flow", 1), s.add("capex", 0.4)
        free = s.total("free cash flow", [operating], [capex])
        s.total("net cash flow", [free], [s.add("dividends paid", 0.15), *s.some("outflow", 1, 2, 0.25)])
        return
    opening = s.add("opening balance", 0.6)
    added, taken = s.some("inflow", 1, 2, 1), s.some(s.rng.choice(("outflow", "outlay")), 2, 4, 0.9)
    s.total("closing balance", [opening, *added], taken)


# What rolls forward, whether it is money, its layouts, and the labels of what is added to it and taken from it.
_ROLLS = (
    (
        "stock",
        True,
        "product site months",
        "Purchases|Receipts|Production",
        "Cost of sales|Issues|Usage",
        "Write-offs|Shrinkage",
    ),
    (
        "balance",
        True,
        "loan years quarters",
        "Drawdowns|New borrowings|Advances",
        "Repayments|Principal paid",
        "Conversions|Amounts waived",
    ),
    (
        "carrying amount",
        True,
        "fixed_asset years",
        "Additions|Purchases|Capex",
        "Depreciation|Amortisation",
        "Disposals|Impairment",
    ),
    (
        "provision",
        True,
        "business years",
        "Charged to income|New provisions",
        "Utilised|Payments",
        "Released|Reversals",
    ),
    (
        "funds",
        True,
        "region business years",
        "Contributions|Deposits|Money in",
        "Withdrawals|Redemptions|Money out",
        "Fees|Charges",
    ),
    (
        "backlog",
        True,
        "business region quarters",
        "New orders|Bookings|Wins",
        "Delivered|Work completed",
        "Cancellations",
    ),
    (
        "headcount",
        False,
        "department quarters years",
        "Hires|Joiners|Starters",
        "Leavers|Resignations",
        "Retirements|Transfers out",
    ),
    (
        "subscribers",
        False,
        "product region months",
        "Sign-ups|New members|Gross adds",
        "Cancellations|Churn",
        "Suspensions",
    ),
)


def _roll_forward(s: Statement) -> None:
    what, s.is_money, s.columns, added, taken, other = s.rng.choice(_ROLLS)
    s.title = f"[{what} movements|{what} roll-forward|changes in {what}]"
    start, end = pick("[Opening,Closing|Opening,Closing|Beginning,Ending|Starting,Ending]", s.rng).split(",")
    is_named = s.maybe(0.6)
    opening = s.add(f"[{start} {what if is_named else 'balance'}]", 1)
    gains, losses = [s.add(f"[{added}]", 0.35)], [s.add(f"[{taken}]", 0.25)]
    gains += [s.add("[Transfers in|Acquisitions|Revaluation|Other additions]", 0.06) for _ in range(s.maybe(0.35))]
    losses += [s.add(f"[{other}]", 0.05) for _ in range(s.maybe(0.5))]
    s.total(f"[{end} {what if is_named else 'balance'}]", [opening, *gains], losses)


def _results(s: Statement) -> None:
    s.title, s.columns = "[results|performance|summary|scorecard]", "business region site product months years"
    revenue = s.add("revenue", 1)
    if s.maybe(0.5):
        s.total(
            s.rng.choice(("operating income", "net income", "contribution")), [revenue], s.some("outlay", 1, 3, 0.8)
        )
    elif s.maybe(0.6):
        s.total("gross profit", [revenue], [s.add("cost of sales", 0.6)])
    else:
        s.add(s.rng.choice(("operating income", "net income", "ebitda")), 0.15)


def _units(s: Statement) -> None:
    s.title, s.columns = "[unit economics|sales plan|operating summary]", "years quarters product product"
    units, price = s.add("units sold", 0.02), s.add("average price", 50)
    price.form = "price"
    if s.maybe(0.5):
        s.add("cost per unit", 25).form = "price"
        return
    revenue = s.combine("revenue", "product", units, price)
    s.total(s.rng.choice(("operating income", "contribution", "net income")), [revenue], s.some("outlay", 2, 4, 0.75))


# A list's pool, what its lines are, what they measure, and its layouts.
_LISTS = (
    ("business", "segment|division|business unit", "revenue|sales|operating profit", "years years quarters measures"),
    ("region", "region|market|country", "revenue|sales|bookings", "years quarters channels measures"),
    (
        "site",
        "store|branch|site|location",
        "sales|revenue|takings|visitors",
        "years months quarters plan channels measures",
    ),
    ("product", "product|category|product line", "sales|units sold|inventory", "years quarters months site channels"),
    ("department", "department|team|function", "headcount|headcount|staff", "years staff staff site"),
    ("department", "department|team|cost centre", "spend|budget|costs", "plan quarters years"),
    ("loan", "loan|facility|instrument", "repayments|principal|debt|maturities", "future future years measures"),
    ("outlay", "expense|category|cost line", "spend|costs|expenses", "years months plan site"),
    ("takings", "source|stream|department", "revenue|income|takings", "months months quarters site"),
)


def _list(s: Statement) -> None:
    pool, item, measure, s.columns = s.rng.choice(_LISTS)
    s.item, s.measure = pick(f"[{item}]", s.rng), pick(f"[{measure}]", s.rng)
    s.title, s.is_money = f"{s.measure} by {s.item}", s.measure not in ("visitors", "units sold", "headcount", "staff")
    s.columns = s.columns if s.is_money else s.columns.removesuffix(" measures")
    lines = s.some(pool, 3, 6, 1)
    if s.maybe(0.1):
        for line, number in zip(lines, sorted(s.rng.sample(range(1, 999), len(lines))), strict=True):
            line.label = f"{s.item.capitalize()} {number}"
    if len(lines) > 3 and s.maybe(0.25):
        s.items, groups = [], []
        names = pick("[Core,Other|Domestic,International|Current,Legacy|Fixed,Variable|Direct,Indirect]", s.rng)
        for name, members in zip(names.split(","), (lines[:2], lines[2:]), strict=True):
            s.items += [Item(name + pick("[|:]", s.rng)), *members]
            groups.append(s.total(f"[Total {name.lower()}|Total {name.lower()}|{name} subtotal]", members))
        lines = groups
    if s.maybe(0.8):
        s.total(f"[Total|Total|Total {s.measure}|Group total]", lines)


_KINDS: dict[Callable[[Statement], None], int] = {
    _income: 5,
    _budget: 5,
    _balance: 3,
    _cash: 2,
    _units: 2,
    _list: 10,
    _roll_forward: 3,
    _results: 2,
}


def draw_statement(rng: random.Random) -> Statement:
    statement = Statement(rng)
    rng.choices(list(_KINDS), list(_KINDS.values()))[0](statement)
    return statement
