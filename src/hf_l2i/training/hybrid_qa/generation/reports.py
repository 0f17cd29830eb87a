"""Made-up reports in the layouts that TAT-QA lacks: budgets, quarters, headcounts, and years down the side."""

import random
from dataclasses import dataclass
from decimal import Decimal

from hf_l2i.hybrid_qa.document.documents import Document

from .charts import MONTHS, Chart
from .lexicon import named, pools
from .notes import with_notes
from .phrasing import pick
from .statements import Item, Statement, draw_statement

_UNIT_LINES = {
    "": "[|||(in dollars)|(USD)|(£)|All figures in euros]",
    "thousand": "[(in thousands)|($ in thousands)|£'000|$000s|(thousands of euros)]",
    "million": "[(in millions)|($ in millions)|€m|($m)|USD millions]",
    "billion": "[(in billions)|$bn]",
}
_FACETS = {
    "staff": "[Full-time,Part-time|Permanent,Temporary|Salaried,Hourly|Onsite,Remote|Staff,Interns|Senior,Junior]",
    "channels": "[Online,In-store|New,Renewal|Direct,Partner|Domestic,Export|Retail,Trade]",
}
# Two things measured of each line, and the second's size beside the first's.
_MEASURES = {
    "Revenue,Profit|Sales,Gross profit|Sales,Returns|Income,Tax|Billed,Overdue|Sales,Discounts|Fees,Commission": 0.12,
    "Revenue,Costs|Budget,Spent|Target,Achieved|Invoiced,Collected|Limit,Drawn|Gross,Net|Cost,Market value": 0.8,
    "Balance,Provision|Principal,Interest|Assets,Impairment|Spend,Savings|Premiums,Fees|Exposure,Reserve": 0.04,
}
# Layouts whose columns are a pool's concepts, and the words for one of them.
_CATEGORIES = {
    "site": "[store|site|branch|location|shop]",
    "product": "[product|product line|category|range]",
    "region": "[region|market|country|territory]",
    "business": "[segment|division|business|unit]",
    "department": "[team|department]",
    "loan": "[loan|facility]",
    "fixed_asset": "[asset class|class|asset type]",
}


@dataclass(frozen=True)
class _Column:
    """A column of its own numbers, or a signed sum of earlier ones."""

    headers: tuple[str, ...]
    parts: tuple[tuple[int, int], ...] = ()
    size: float = 1


def draw_report(rng: random.Random) -> Chart:
    statement = draw_statement(rng)
    layout = rng.choice(statement.columns.split())
    columns = _columns(layout, rng)
    scale = rng.choice(("", "", "thousand", "thousand", "million", "million", "billion"))
    scale *= statement.is_money and not any(item.form == "price" for item in statement.items)
    size = 10 ** rng.uniform(
        *{"": (4.3, 6.3), "thousand": (3.3, 5.5), "million": (2.2, 4), "billion": (1.5, 2.3)}[scale]
    )
    size = size if statement.is_money else 10 ** rng.uniform(2, 2.9 if "staff" in statement.columns else 4.5)
    places = int(statement.is_money and size < 2000 and rng.random() < 0.7)
    values = _values(statement, columns, size, places, rng)
    if layout not in _CATEGORIES:
        _carry_balances(values, columns)
    grid = _grid(statement, columns, values, rng)
    flat = all(item.size or item.parts for item in statement.items) and len(columns[0].headers) == 1
    category = pick(_CATEGORIES.get(layout, ""), rng)
    can_turn = flat and len(grid) < 9 and layout in ("years", "quarters", "months", "future", *_CATEGORIES)
    if turned := can_turn and rng.random() < (0.8 if len(columns) > 7 else 0.45):
        grid = [list(row) for row in zip(*grid, strict=True)]
        grid[0][0] = {"quarters": "Quarter", "months": "Month"}.get(layout, category.capitalize() or "Year")
    unit = pick(_UNIT_LINES[scale], rng) if statement.is_money else ""
    in_corner = not grid[0][0] and rng.random() < 0.7
    grid[0][0] = (unit if in_corner else grid[0][0]) or statement.item.capitalize() * (rng.random() < 0.6)
    is_titled = layout != "measures" and rng.random() < (0.75 if statement.measure else 0.5)
    titles = [pick(statement.title, rng).capitalize() * is_titled, unit * (not in_corner)]
    grid = [*([title] + [""] * (len(grid[0]) - 1) for title in titles if title), *grid]
    chart = Chart(
        Document(grid), (), statement.measure * (layout != "measures"), statement.item, category, turned, is_titled
    )
    return with_notes(chart, grid, rng) if statement.is_money and rng.random() < 0.5 else chart


def _columns(layout: str, rng: random.Random) -> list[_Column]:
    latest = rng.randint(2016, 2029)
    style = pick("[{y}|{y}|{y}|{y}|FY{y}|FY{s}|FY {y}|Fiscal {y}]", rng)
    years = [
        style.format(y=year, s=year % 100) for year in range(latest - rng.choice((1, 1, 2, 2, 2, 3, 4)), latest + 1)
    ]
    if layout == "years":
        return [_Column((year,)) for year in (years if rng.random() < 0.5 else years[::-1])]
    if layout == "plan":
        names = pick("[Budget,Actual|Plan,Actual|Actual,Budget|Forecast,Actual]", rng).split(",")
        return [
            *(_Column((name,)) for name in names),
            *[_Column(("Variance",), ((1, 1), (-1, 0)))] * (rng.random() < 0.6),
        ]
    if layout in _FACETS:
        names, columns = pick(_FACETS[layout], rng).split(","), []
        for above in [(year,) for year in years[-2:][:: rng.choice((1, -1))]] if rng.random() < 0.7 else [()]:
            columns += [_Column((*above, name)) for name in names]
            columns.append(_Column((*above, "Total"), ((1, len(columns) - 2), (1, len(columns) - 1))))
        return columns
    if layout == "measures":
        options, size = rng.choice(list(_MEASURES.items()))
        sizes = dict(zip(pick(f"[{options}]", rng).split(","), (1, size), strict=True))
        dates = [(year,) for year in years[-2:][:: rng.choice((1, -1))]] if rng.random() < 0.7 else [()]
        return [_Column((*above, name), size=own) for above in dates for name, own in sizes.items()]
    total = "[Total|Total|Full year|Full year|FY|Year]" if layout == "quarters" else "Total"
    if layout == "quarters":
        names = [f"Q{number}{year}" for year in [pick(f"[||| {latest}]", rng)] for number in range(1, 5)]
    elif layout == "months":
        first, length = rng.choice((0, 0, 3, 6)), rng.choice((3, 3, None))
        months = MONTHS if rng.random() < 0.2 else MONTHS[first : first + rng.choice((3, 4, 6))]
        names, total = [month[:length] for month in months], "[Total|Total|Total|YTD|Year]"
    elif layout == "future":
        names = [*map(str, range(latest, latest + rng.randint(3, 5))), *["Thereafter"] * (rng.random() < 0.5)]
    else:
        names = [rng.choice(concept.labels) for concept in rng.sample(pools()[layout], rng.randint(2, 5))]
    whole = _Column((pick(total, rng),), tuple((1, index) for index in range(len(names))))
    return [*(_Column((name,)) for name in names), *[whole] * (rng.random() < 0.8)]


def _values(
    statement: Statement, columns: list[_Column], size: float, places: int, rng: random.Random
) -> dict[Item, list[Decimal]]:
    step = Decimal(1).scaleb(-places) * (rng.choice((1, 10, 50, 100)) if size > 20_000 else 1)
    levels = [rng.uniform(0.85, 1.15) * column.size for column in columns]
    values: dict[Item, list[Decimal]] = {}
    for item in (item for item in statement.items if item.size or item.parts):
        line = values[item] = []
        for index, column in enumerate(columns):
            operands = [values[part][index] for _, part in item.parts]
            if item.form == "percent":
                line.append(round(100 * operands[0] / (operands[1] or 1), 1))
            elif item.form == "price":
                line.append(round(Decimal(item.size * levels[index]), 2))
            elif column.parts:
                line.append(sum((sign * line[other] for sign, other in column.parts), Decimal(0)))
            elif item.parts:
                signed = (sign * value for (sign, _), value in zip(item.parts, operands, strict=True))
                line.append(
                    round(operands[0] * operands[1], places) if item.form == "product" else sum(signed, Decimal(0))
                )
            else:
                drawn = Decimal(item.size * size * levels[index] * rng.lognormvariate(0, 0.15))
                line.append(round(drawn / step) * step * (item.size > 0.2 or rng.random() > 0.05))
    return values


def _carry_balances(values: dict[Item, list[Decimal]], columns: list[_Column]) -> None:
    opening = next((line for item, line in values.items() if item.label in named("opening balance").labels), None)
    if opening:
        closing = list(values.values())[-1]
        order = [index for index, column in enumerate(columns) if not column.parts]
        order = (
            order[::-1] if columns[0].headers[0][-2:].isdigit() and columns[0].headers > columns[1].headers else order
        )
        starts = [*zip(order[1:], order, strict=False), *((i, -1) for i, column in enumerate(columns) if column.parts)]
        for index, before in starts:
            start = closing[before] if before >= 0 else opening[order[0]]
            closing[index] += start - opening[index]
            opening[index] = start


def _grid(
    statement: Statement, columns: list[_Column], values: dict[Item, list[Decimal]], rng: random.Random
) -> list[list[str]]:
    grid = [["", *(column.headers[level] for column in columns)] for level in range(len(columns[0].headers))]
    if len(grid) == 2:
        grid[0] = [text * (text != before) for text, before in zip(grid[0], ["", *grid[0]], strict=False)]
    # Some reports show what they subtract in parentheses.
    taken = {part for item in statement.items for sign, part in item.parts if sign < 0 and not part.parts}
    bracketed, sign = rng.random() < 0.38, pick("[|||$|£]", rng) * statement.is_money
    for item in statement.items:
        line = [-value if bracketed and item in taken else value for value in values.get(item, [])]
        mark = sign * (item.form != "percent" and (len(grid) < 3 or bool(item.parts)))
        cells = [_cell(value, mark, "%" * (item.form == "percent")) for value in line]
        grid.append([item.label, *(cells or [""] * len(columns))])
    return grid


def _cell(value: Decimal, before: str, after: str) -> str:
    digits = f"{abs(value):,f}{after}"
    return "-" if not value else f"{before}({digits})" if value < 0 else before + digits
