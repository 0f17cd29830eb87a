"""A generated question before it is put in words, and the putting."""

from dataclasses import dataclass, field

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.parsers.sketches import Sketch

from .naming import Speaker, bare

_EVERY = {"year": "annual", "quarter": "quarterly", "month": "monthly"}


@dataclass(frozen=True)
class Question:
    """
    Attributes:
        kind: Names its templates: "np.KIND" for noun phrases, "ask.KIND" for sentences, and "terse.KIND" for
            sentences that leave the subject to the assumption.
        lines: The cells whose lines it names, as {x}, {y} and {z}.
        periods: The cells whose periods it names: one as {p}, or several as {a}, {b} and {c}.
        fields: Any others.
    """

    kind: str
    sketch: Sketch
    lines: tuple[Fact, ...] = ()
    periods: tuple[Fact, ...] = ()
    fields: dict[str, str] = field(default_factory=dict)


def word(
    question: Question, speaker: Speaker, imagined: bool, names_line: bool = True, names_period: bool = True
) -> str:
    """Without its question mark."""
    phrasing, rng = speaker.phrasing, speaker.rng
    fields = _fields(question, speaker, names_line, names_period)
    if not names_line and phrasing.has(f"terse.{question.kind}") and (len(question.lines) > 1 or rng.random() < 0.7):
        return phrasing.say(f"terse.{question.kind}", **fields)
    has_phrase, has_sentence = (phrasing.has(f"{form}.{question.kind}") for form in ("np", "ask"))
    if has_phrase and (not has_sentence or rng.random() < (0.85 if speaker.formal else 0.5)):
        phrase = phrasing.say(f"np.{question.kind}", **fields)
        frame = f"{'formal' if speaker.formal else 'casual'}.{'imagined' if imagined else 'factual'}"
        return phrasing.say(f"wrap.{frame}", np=phrase, bare=bare(phrase))
    return phrasing.say(f"ask.{question.kind}", **fields)


def _fields(question: Question, speaker: Speaker, names_line: bool, names_period: bool) -> dict[str, str]:
    chart, phrasing = speaker.chart, speaker.phrasing
    anchor = next((fact for fact in (*question.periods, *question.lines) if fact.row), None)
    unit = chart.places[anchor].unit if anchor else ""
    fields = {"i": chart.item if chart.item and speaker.rng.random() < 0.7 else phrasing.say("name.item")}
    fields["u"] = unit if unit in ("year", "quarter", "month") and speaker.rng.random() < 0.93 else "period"
    fields["u"] = chart.category or fields["u"]
    fields |= {"e": _EVERY[unit]} if unit in _EVERY else {}
    fields |= {"yoy": phrasing.say("name.yoy")} if unit == "year" else {}
    lines = {
        slot: speaker.line(fact) if names_line else phrasing.say("name.pronoun")
        for slot, fact in zip("xyz", question.lines, strict=False)
    }
    fields |= lines | {slot.upper(): bare(name) for slot, name in lines.items()}
    if len(question.periods) != 1:
        for slot, fact in zip("abc", question.periods, strict=False):
            fields[slot] = speaker.period(fact)
            fields |= {f"x{slot}": speaker.cell(fact, lines["x"])} if lines else {}
        return fields | question.fields
    (period,) = question.periods
    fields["p"] = speaker.when(period) if names_period else ""
    fields["P"] = f"{speaker.period(period).removeprefix('the ')} " if fields["p"] and unit != "total" else ""
    if fields["p"] and not fields["P"]:
        del fields["P"]
    if not names_period and fields["u"] != "period" and speaker.rng.random() < 0.3:
        fields["p"] = " " + phrasing.say("name.that_period", u=unit)
    for slot, name in lines.items():
        fields[f"{slot}p"] = speaker.cell(period, name) if names_period else name + fields["p"]
    return fields | question.fields
