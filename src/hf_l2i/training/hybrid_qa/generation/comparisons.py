"""Questions for the largest or smallest of some cells, or for those past a threshold."""

from collections.abc import Sequence

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Node, Op, call, constant
from hf_l2i.hybrid_qa.parsers.sketches import GROUPS, Sketch, members

from .amounts import near, written
from .asking import Question
from .naming import Speaker, bare
from .phrasing import Unwordable
from .script import Script

_MOST_LISTED = 6


def comparison(
    speaker: Speaker, script: Script, among: str, facts: Sequence[Fact], base: Question, line: Fact | None = None
) -> Question:
    rng, say = speaker.rng, speaker.phrasing.say
    groups = (call(op, facts[0]) for op in GROUPS)
    group = next((g for g in groups if set(members(g, speaker.chart.document)) == set(facts)), None)
    if not group and len(facts) > _MOST_LISTED:
        raise Unwordable("too many cells to list")
    candidates: Sequence[Node] = [group] if group else facts
    up, kind = (
        rng.random() < 0.62,
        rng.choices(("extreme", "filter", "count", "peak", "negative"), (9, 5, 5, 1.2, 1))[0],
    )
    fields = base.fields | {"m": say("word.most" if up else "word.least")}
    fields |= {"f": bare(speaker.line(line))} if line else {}
    sketch = Sketch(call(Op.LARGEST if up else Op.SMALLEST, *candidates))
    if kind == "peak":
        sketch = Sketch(call(Op.MAX if up else Op.MIN, *candidates), facts[0].scale)
    elif kind == "negative":
        if among == "lines" or not (concept := speaker.chart.concept(facts[0])) or concept.kind != "result":
            raise Unwordable("only a result makes a loss")
        kind, fields["t"] = rng.choice(("filter", "count")), say("word.positive" if up else "word.negative")
        answer = call(Op.ABOVE if up else Op.BELOW, constant(0), *candidates)
        return Question(
            f"{kind}_sign", Sketch(call(Op.COUNT, answer) if kind == "count" else answer), base.lines, (), fields
        )
    elif kind != "extreme":
        like = rng.choice(facts)
        value = near(abs(like.value) if like.negated else like.value, 0.2, rng)
        text, limit = script.number(written(value, facts[0], rng, speaker.formal))
        side = "above" if up else "below"
        fields |= {"t": f"{say(f'word.{side}')} {text}", "v": f"{say(f'verb.{side}')} {text}"}
        answer = call(Op.ABOVE if up else Op.BELOW, limit, *candidates)
        sketch = Sketch(call(Op.COUNT, answer) if kind == "count" else answer)
    return Question(f"{kind}_{among}", sketch, base.lines, base.periods, fields)
