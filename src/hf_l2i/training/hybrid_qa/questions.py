"""Writes factual questions about a training table, for the kinds that TAT-QA has few of."""

import random
from dataclasses import dataclass

from hf_l2i.hybrid_qa.documents import Document
from hf_l2i.hybrid_qa.facts import Fact, question_facts
from hf_l2i.hybrid_qa.programs import Node, Op, Program, call
from hf_l2i.hybrid_qa.words import years

from .arithmetic_labels import gathered
from .examples import Example
from .naming import column_name, line_name, near, written
from .phrasing import pick

_WHAT = "[What is|What was|What is|What was|What's]"
_SPAN = "[from {a} to {b}|from {a} to {b}|between {a} and {b}|in {b} from {a}|in {b} compared to {a}]"
_CHANGE = "[change|change|change|increase / (decrease)|increase|movement|growth]"
_REVISED = "[revised |new |]"
_ABOVE = "[more than|greater than|above|higher than|over]"
_BELOW = "[less than|less than|lower than|below|under]"


@dataclass(frozen=True)
class Question:
    """A `terse` question leaves out its subject ("What is the new average?"), for an assumption to supply."""

    example: Example
    terse: bool = False


def write_question(document: Document, rng: random.Random, may_be_terse: bool) -> Question | None:
    """A question about a random cell's row or column, or None if that cell does not lend itself to one."""
    if not document.cells:
        return None
    fact = rng.choice(document.cells)
    if not fact.row_label or not fact.value or years(fact.row_label):
        return None
    if rng.random() < 0.25:
        return _down_a_column(fact, document, rng)
    return _across_periods(fact, document, rng, brief=may_be_terse and rng.random() < 0.55)


def _across_periods(fact: Fact, document: Document, rng: random.Random, brief: bool) -> Question | None:
    row = document.row_of(fact)
    if len(row) < 2 or len({cell.period for cell in row} - {None}) < len(row):
        return None
    ordered = sorted(row, key=lambda cell: cell.period or 0)
    index = rng.randrange(len(row) - 1)
    old, new = ordered[index], ordered[index + 1] if rng.random() < 0.85 else ordered[-1]
    whole = call(Op.ROW, row[0])
    line = line_name(fact, document, rng)
    if len(document.cells_in_row(fact.row_index or 0)) >= 2 * len(row):
        line += f" for {column_name(fact, [c for c in document.cells if c.period == fact.period], rng)}"
    names = {"x": line, "a": column_name(old, row, rng), "b": column_name(new, row, rng)}
    names |= {"first": str(ordered[0].period), "last": str(ordered[-1].period)}
    names["n"] = written(near(rng.choice(row).value, 0.2, rng), fact.scale, rng)
    up = rng.random() < 0.6
    terse = None
    scale = fact.scale
    answer: Node
    text: tuple[str, ...]
    match rng.choices(
        ("change", "growth", "pair", "all", "extreme", "filter", "count", "cell"), (4, 4, 3, 3, 2, 3, 2, 1)
    )[0]:
        case "change":
            answer = call(Op.DIFFERENCE, new, old)
            text = (f"{_WHAT} the {_CHANGE} in {{x}} {_SPAN}",) * 3 + (
                f"[By how much|How much] did {{x}} change {_SPAN}",
            )
            terse = (
                f"What is the {_REVISED}{_CHANGE} {_SPAN}" if len(row) > 2 or up else f"What is the {_REVISED}change"
            )
        case "growth" if scale != "percent":
            answer, scale = call(Op.CHANGE_RATIO, new, old), "percent"
            text = (f"{_WHAT} the [percentage|percentage|%] {_CHANGE} in {{x}} {_SPAN}",) * 3
            text += (f"{_WHAT} the [growth rate|year-on-year growth|percentage change] of {{x}} {_SPAN}",)
            terse = f"What is the {_REVISED}percentage {_CHANGE} {_SPAN}"
        case "pair":
            answer = gathered(Op.AVERAGE if up else Op.SUM, [old, new], document)
            verb = "[average|average|mean]" if up else "[total|sum of|combined]"
            text = (f"{_WHAT} the {verb} {{x}} [for|in|over|across] {{a}} and {{b}}",)
            terse = f"What is the {_REVISED}{'average' if up else 'total'} for {{a}} and {{b}}"
        case "all":
            answer = gathered(Op.AVERAGE if up else Op.SUM, row, document)
            verb, period = "average" if up else "total", "[from {first} to {last}|for {first}-{last}|across all years]"
            text = (f"{_WHAT} the {verb} {{x}} {period}",) + (f"{_WHAT} the average {{x}}",) * up
            terse = f"What is the {_REVISED}{verb}" + (f" {period}" if rng.random() < 0.4 else "")
        case "extreme":
            answer, scale = call(Op.LARGEST if up else Op.SMALLEST, whole), ""
            most = "[larger|higher|the largest|the highest]" if up else "[smaller|lower|the smallest|the lowest]"
            text = (f"In which year was {{x}} {most}", f"Which year had {most} {{x}}")
            terse = f"In which year was it {most}"
        case "filter":
            above = rng.random() < 0.45
            text = (f"In which [year|years] was {{x}} {_ABOVE if above else _BELOW} {{n}}",)
            text += ("Which years did {x} exceed {n}",) * above
            short = f"In which [year|years|period] was it {_ABOVE if above else _BELOW} {{n}}"
            return _threshold(document, pick(short if brief else text, rng), names, above, whole, counted=False)
        case "count":
            text = (f"[How many|In how many] years was {{x}} {_ABOVE if up else _BELOW} {{n}}",)
            text += ("How many years did {x} exceed {n}",) * up
            return _threshold(document, pick(text, rng), names, up, whole, counted=True)
        case _:
            answer, text = new, (f"{_WHAT} [the |]{{x}} [in|for] {{b}}", "How much was {x} in {b}")
    question = pick(terse if brief and terse else text, rng).format(**names) + "?"
    return Question(Example(document, question, Program(answer, scale)), terse=brief and bool(terse))


def _down_a_column(fact: Fact, document: Document, rng: random.Random) -> Question | None:
    column = document.column_of(fact)
    others = [cell for cell in column if cell != fact and cell.row_label and cell.value]
    if not others or not fact.row or fact.row.is_total:
        return None
    other = rng.choice(others)
    when = column_name(fact, document.cells_in_row(fact.row.index), rng)
    names = {
        "x": line_name(fact, document, rng),
        "y": line_name(other, document, rng),
        "c": f" in {when}" if when else "",
    }
    names["n"] = written(near(rng.choice(column).value, 0.3, rng), fact.scale, rng)
    up = rng.random() < 0.7
    scale = fact.scale
    answer: Node
    match rng.choices(("gap", "sum", "ratio", "share", "extreme", "count"), (2, 2, 2, 3, 2, 2))[0]:
        case "gap" if fact.value > other.value:
            answer = call(Op.DIFFERENCE, fact, other)
            text = (
                f"{_WHAT} the difference between {{x}} and {{y}}{{c}}" if up else "How much higher was {x} than {y}{c}"
            )
        case "ratio":
            answer, scale, text = call(Op.RATIO, fact, other), "", f"{_WHAT} the ratio of {{x}} to {{y}}{{c}}"
        case "share":
            below = [c for c in document.cells if c.column == fact.column and c.row and c.row.index > fact.row.index]
            whole = next((cell for cell in below if cell.row and cell.row.is_total and cell.row_label), other)
            names["y"] = line_name(whole, document, rng)
            answer, scale = call(Op.RATIO, fact, whole), "percent"
            text = (
                f"{_WHAT} {{x}} as a [percentage|%|percent] of {{y}}{{c}}" if up else "What percentage of {y} is {x}{c}"
            )
        case "extreme" if len(column) > 2 and column == document.section_of(fact):
            answer, scale = call(Op.LARGEST if up else Op.SMALLEST, call(Op.COLUMN, column[0])), ""
            most = "[largest|highest|biggest]" if up else "[smallest|lowest]"
            text = "Which [item|component|category|line|segment] [was the {m}|had the {m} amount]{c}"
            names["m"] = pick(most, rng)
        case "count" if len(column) > 2 and column == document.section_of(fact):
            text = f"How many [items|components|categories|lines] were {_ABOVE if up else _BELOW} {{n}}{{c}}"
            return _threshold(document, pick(text, rng), names, up, call(Op.COLUMN, column[0]), counted=True)
        case _:
            answer = gathered(Op.SUM, [fact, other], document)
            text = f"{_WHAT} the [sum of|total of|combined amount of] {{x}} and {{y}}{{c}}"
    return Question(Example(document, pick(text, rng).format(**names) + "?", Program(answer, scale)))


def _threshold(
    document: Document, template: str, names: dict[str, str], above: bool, group: Node, counted: bool
) -> Question | None:
    text = template.format(**names) + "?"
    start = len(template.split("{n}")[0].format(**names))
    limit = next((fact for fact in question_facts(text) if fact.end > start), None)
    if limit is None:
        return None
    answer = call(Op.ABOVE if above else Op.BELOW, limit, group)
    example = Example(document, text, Program(call(Op.COUNT, answer) if counted else answer))
    return Question(example, terse=" it " in template)
