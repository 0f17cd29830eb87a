"""Questions that take a formula for granted: the ratios that analysts know by name, and those with a text's numbers."""

from typing import NamedTuple

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Node, Op, call
from hf_l2i.hybrid_qa.parsers.sketches import Sketch

from .asking import Question
from .charts import Chart
from .lexicon import named
from .naming import Speaker
from .phrasing import Unwordable, pick


class _Metric(NamedTuple):
    """`form` is "percent" or "ratio" for a / b, "less" for a - b, "plus" for a + b, "times" for a * b, or "quick"
    for (a - c) / b."""

    names: str
    form: str
    operands: tuple[str, ...]


_METRICS = (
    _Metric("gross margin|gross margin|gross profit margin|GM", "percent", ("gross profit", "revenue")),
    _Metric("operating margin|operating margin|EBIT margin|op margin", "percent", ("operating income", "revenue")),
    _Metric("net margin|net profit margin|profit margin|margin", "percent", ("net income", "revenue")),
    _Metric("profit margin|net margin|margin", "percent", ("net income", "total income")),
    _Metric("EBITDA margin", "percent", ("ebitda", "revenue")),
    _Metric("pre-tax margin|pretax margin", "percent", ("income before taxes", "revenue")),
    _Metric("contribution margin", "percent", ("contribution", "revenue")),
    _Metric("effective tax rate|tax rate|ETR", "percent", ("income tax", "income before taxes")),
    _Metric("cost-to-income ratio|cost ratio|expense ratio", "percent", ("total costs", "revenue")),
    _Metric("opex ratio|operating expense ratio", "percent", ("total operating expenses", "revenue")),
    _Metric("R&D intensity", "percent", ("research and development", "revenue")),
    _Metric("equity ratio", "percent", ("total equity", "total assets")),
    _Metric("return on equity|ROE", "percent", ("net income", "total equity")),
    _Metric(
        "interest cover|interest coverage|interest coverage ratio", "ratio", ("operating income", "interest expense")
    ),
    _Metric("current ratio", "ratio", ("total current assets", "total current liabilities")),
    _Metric("cash ratio", "ratio", ("cash", "total current liabilities")),
    _Metric("quick ratio|acid-test ratio", "quick", ("total current assets", "total current liabilities", "inventory")),
    _Metric("debt-to-equity ratio|debt to equity|D/E|gearing", "ratio", ("long-term debt", "total equity")),
    _Metric("liabilities-to-equity ratio|leverage", "ratio", ("total liabilities", "total equity")),
    _Metric("liabilities-to-assets ratio|debt ratio", "ratio", ("total liabilities", "total assets")),
    _Metric("working capital|net working capital|NWC", "less", ("total current assets", "total current liabilities")),
    _Metric("net debt", "less", ("long-term debt", "cash")),
    _Metric("net assets|net worth", "less", ("total assets", "total liabilities")),
    _Metric("gross profit", "less", ("revenue", "cost of sales")),
    _Metric("free cash flow|FCF", "less", ("operating cash flow", "capex")),
    _Metric("revenue|total sales|the sales value|gross takings", "times", ("units sold", "average price")),
    _Metric(
        "total cost|the total cost|the cost of all units|the overall bill", "times", ("units sold", "cost per unit")
    ),
    _Metric("unit margin|profit per unit|margin per unit|the markup", "less", ("average price", "cost per unit")),
    _Metric("EBITDA", "plus", ("operating income", "depreciation")),
)


def named_metric(fact: Fact, speaker: Speaker) -> Question:
    chart, rng = speaker.chart, speaker.rng
    options = [(metric, cells) for metric in _METRICS if (cells := _operands(metric, fact, chart))]
    if not options:
        raise Unwordable("no metric fits")
    metric, cells = rng.choice(options)
    fields = {"n": pick(f"[{metric.names}]", rng)}
    scale = {"percent": "percent", "ratio": "", "quick": ""}.get(metric.form, cells[0].scale)
    magnitudes = any(cell.negated for cell in cells)
    series = chart.series(cells[0])
    if (
        rng.random() < 0.15
        and cells[0] in series[1:]
        and (old := _operands(metric, series[series.index(cells[0]) - 1], chart))
    ):
        answer = call(Op.DIFFERENCE, _formula(metric, cells), _formula(metric, old))
        kind = "metric_points" if scale == "percent" else "metric_change"
        return Question(kind, Sketch(answer, scale, magnitudes), (), (old[0], cells[0]), fields)
    sketch = Sketch(_formula(metric, cells), scale, magnitudes)
    if metric.form != "quick" and rng.random() < 0.25:
        return Question(f"metric_{metric.form}", sketch, tuple(cells), (cells[0],), fields)
    fields["n"] += pick("[|||| %| percentage]", rng) * (scale == "percent")
    return Question("metric", sketch, (), (cells[0],), fields)


def about_a_note(speaker: Speaker) -> Question:
    chart, rng = speaker.chart, speaker.rng
    if not chart.notes:
        raise Unwordable("the report has no text")
    note = rng.choice(chart.notes)
    number, cell, style = note.fact, note.cell, rng.random()
    twins = sorted(
        (other for other in chart.notes if other.fact.paragraph == number.paragraph), key=lambda n: n.cell.period or 0
    )
    if style < 0.08:
        return Question("value", Sketch(number, number.scale), (number,), (cell,))
    if style < 0.3 and len(twins) == 2 and twins[0].cell.period != twins[1].cell.period:
        old, new = twins
        grows = note.kind != "rate" and rng.random() < 0.5
        sketch = Sketch(
            call(Op.CHANGE_RATIO if grows else Op.DIFFERENCE, new.fact, old.fact), "percent" if grows else number.scale
        )
        return Question("growth" if grows else "change", sketch, (number,), (old.cell, new.cell))
    extras = [other.fact for other in chart.notes if other.kind == "extra" and other.label != note.label]
    if note.kind == "extra" and extras and style > 0.7:
        op, kind = rng.choice(((Op.DIFFERENCE, "minus"), (Op.DIFFERENCE, "left_after"), (Op.SUM, "plus")))
        return Question(kind, Sketch(call(op, number, extras[0]), number.scale), (number, extras[0]), (cell,))
    if note.kind in ("count", "extra") and rng.random() < 0.5:
        cell = rng.choice([cell, *(peer for peer in chart.peers(cell) if peer.value > 0)])
    singular = {"k": note.label.removesuffix("es" if note.label.endswith("ches") else "s")}
    match note.kind, rng.choice(("less", "less", "plus", "plus", "percent", "ratio")):
        case "count", _:
            return Question("per", Sketch(call(Op.RATIO, cell, number), cell.scale), (cell, number), (cell,), singular)
        case "rate", _:
            fields = {"k": speaker.phrasing.say(f"yield.{note.concept.name.split()[0]}")}
            return Question(
                "rate_on", Sketch(call(Op.TIMES, number, cell), cell.scale), (cell, number), (cell,), fields
            )
        case "part", "less":
            return Question("excluding", Sketch(call(Op.DIFFERENCE, cell, number), cell.scale), (cell, number), (cell,))
        case ("part", _) | (_, "percent"):
            return Question("percent_of", Sketch(call(Op.RATIO, number, cell), "percent"), (number, cell), (cell,))
        case _, "less":
            kind = rng.choice(("minus", "left_after", "left_after", "defined_difference"))
            return Question(kind, Sketch(call(Op.DIFFERENCE, cell, number), cell.scale), (cell, number), (cell,))
        case _, "plus":
            kind = rng.choice(("plus", "defined_sum"))
            return Question(kind, Sketch(call(Op.SUM, cell, number), cell.scale), (cell, number), (cell,))
    return Question("ratio", Sketch(call(Op.RATIO, number, cell)), (number, cell), (cell,))


def _operands(metric: _Metric, fact: Fact, chart: Chart) -> list[Fact]:
    """In the fact's period. None if the table has the metric as a line of its own."""
    cells = {chart.concept(cell): cell for cell in (fact, *chart.peers(fact)) if cell.scale != "percent"}
    own = metric.names.split("|")[0].lower()
    stated = (concept for cell in chart.nameable if (concept := chart.concept(cell)))
    if all(named(name) in cells for name in metric.operands) and not any(c.name == own for c in stated):
        return [cells[named(name)] for name in metric.operands]
    return []


def _formula(metric: _Metric, cells: list[Fact]) -> Node:
    if metric.form == "quick":
        return call(Op.RATIO, call(Op.DIFFERENCE, cells[0], cells[2]), cells[1])
    return call({"less": Op.DIFFERENCE, "plus": Op.SUM, "times": Op.TIMES}.get(metric.form, Op.RATIO), *cells)
