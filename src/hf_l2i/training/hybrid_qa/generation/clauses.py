"""One change to one fact, and the clause that states it."""

from collections.abc import Callable
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Op, call, constant
from hf_l2i.hybrid_qa.parsers.sketches import SketchOp

from .amounts import near, percentage, points, written
from .naming import Speaker, bare
from .phrasing import Unwordable, pick
from .script import Script

# How often each kind of step is drawn: in TAT-HQA's manner, and otherwise.
_KINDS = {"set": (62, 30), "amount": (15, 26), "percent": (11, 22), "factor": (8, 12), "other": (4, 14)}
_FACTORS = {"double": (Op.MULTIPLY, 2), "triple": (Op.MULTIPLY, 3), "halve": (Op.DIVISION, 2), "zero": (Op.SWAP, 0)}
_FRACTIONS = {"half": 2, "a third": 3, "a quarter": 4, "a fifth": 5, "a tenth": 10}
_MULTIPLES = {"twice": 2, "double": 2, "triple": 3}
_MULTIPLIERS = "[2|3|4|5|1.5|1.2|1.1|10|three|four]"
_SECOND_STEP, _STORY = 0.09, 0.16


class Step(NamedTuple):
    """`kind` names the templates, and `fields` fill them."""

    kind: str
    calls: tuple[Call, ...]
    fields: dict[str, str]


class ClauseWriter:
    """`mood` is "plain" as in TAT-HQA, a "clause" ("rent rises"), an "order" ("raise rent"), a "noun" ("a rise") or
    what follows "had" ("rent risen"). With an `operator`, every step has that deriving operator."""

    def __init__(self, speaker: Speaker, script: Script, mood: str, nested: bool, operator: StrEnum | None) -> None:
        self.speaker, self.script, self.mood, self.nested, self.operator = speaker, script, mood, nested, operator
        self.chart, self.rng, self.formal = speaker.chart, speaker.rng, mood == "plain"

    def step(self, target: Fact, kinds: tuple[str, ...] = tuple(_KINDS)) -> Step:
        if self.operator:
            return self._with_operator(target, self.operator)
        draws: dict[str, Callable[[Fact], Step]] = {
            "set": self._set,
            "amount": self._amount,
            "percent": self._percent,
            "factor": self._factor,
            "other": self._from_another_fact,
        }
        kinds = tuple(kind for kind in kinds if kind != "other" or self.nested)
        for kind in self.rng.choices(kinds, [_KINDS[kind][not self.formal] for kind in kinds], k=4):
            try:
                return draws[kind](target)
            except Unwordable:
                continue
        raise Unwordable("no change fits")

    def clause(self, target: Fact, step: Step, name: str, may_go_on: bool = True) -> tuple[str, tuple[Call, ...]]:
        phrasing, concept = self.speaker.phrasing, self.chart.concept(target)
        mood = self.mood if phrasing.has(f"{step.kind}.{self.mood}") else "clause"
        kind = "people" if self.chart.measure in ("headcount", "staff") else concept.kind if concept else ""
        section = f"{step.kind}.{mood}"
        if phrasing.has(f"{section}.{kind}") and name != "it" and self.rng.random() < 0.35:
            section += f".{kind}"
        if "n" in step.fields and target.scale != "percent" and not self.formal and self.rng.random() < _STORY:
            section = f"{step.kind}_story.{'clause' if mood == 'had' else mood}"
        text = phrasing.say(section, t=name, T=bare(name), **step.fields)
        is_set = step.kind.startswith("set") or step.kind == "zero"
        odds = _SECOND_STEP * (0.15 if is_set else 3 if step.kind in ("double", "halve", "same", "multiple") else 1)
        if not (self.nested and may_go_on and self.rng.random() < odds):
            return text, step.calls
        then = self.step(target, ("amount", "percent"))
        section = f"then_{then.kind}.{'order' if mood in ('order', 'noun') else 'clause'}"
        return text + phrasing.say(section, **then.fields), step.calls + then.calls

    def value(self, target: Fact) -> tuple[str, Fact]:
        drawn = near(target.value, self.rng.choice((0.05, 0.1, 0.2, 0.2, 0.5, 1.0)), self.rng)
        drawn = Decimal(0) if self.rng.random() < 0.01 else drawn
        return self._number(abs(drawn) if target.negated and self.rng.random() < 0.6 else drawn, target)

    def amount(self, target: Fact) -> tuple[str, Fact]:
        if target.scale == "percent":
            return self.script.number(points(self.rng))
        places = max(0, -int(target.value.as_tuple().exponent))
        return self._number(near(abs(target.value) / self.rng.choice((2, 5, 10, 20)), 0.6, self.rng, places), target)

    def _number(self, value: Decimal, target: Fact) -> tuple[str, Fact]:
        concept = self.chart.concept(target)
        counted = self.chart.measure in ("headcount", "staff", "visitors", "units sold") or (
            concept and concept.pool == "count"
        )
        return self.script.number(written(value, target, self.rng, self.formal, money=not counted))

    def _with_operator(self, target: Fact, op: StrEnum) -> Step:
        """SWAP_MIN_NUM is worded as a SWAP."""
        if op in (Op.SWAP, SketchOp.SWAP_MIN_NUM):
            return self._set(target)
        if op in (Op.MULTIPLY, Op.DIVISION):
            text, premise = self.script.number(pick(_MULTIPLIERS, self.rng))
            return Step("times" if op == Op.MULTIPLY else "divide", (call(op, premise),), {"v": text})
        is_amount = op in (Op.ADD, Op.MINUS)
        text, premise = self.amount(target) if is_amount else self.script.number(percentage(self.rng))
        return Step("rise" if op in (Op.ADD, SketchOp.PERCENT_INC) else "fall", (call(op, premise),), {"v": text})

    def _set(self, target: Fact) -> Step:
        text, premise = self.value(target)
        old = target.text if self.rng.random() < 0.6 else written(target.value, target, self.rng, self.formal)
        return Step(
            "set",
            (call(Op.SWAP, premise),),
            {"v": text, "old": old if target.value else pick("[zero|nil|nothing]", self.rng)},
        )

    def _amount(self, target: Fact) -> Step:
        text, premise = self.amount(target)
        kind, op = self.rng.choice((("rise", Op.ADD), ("fall", Op.MINUS)))
        return Step(kind, (call(op, premise),), {"v": text, "n": text})

    def _percent(self, target: Fact) -> Step:
        kind, op = self.rng.choice((("rise", SketchOp.PERCENT_INC), ("fall", SketchOp.PERCENT_DEC)))
        if self.nested and self.rng.random() < 0.07:
            text, parts = self.rng.choice([pair for pair in _FRACTIONS.items() if pair[1] > 2 or kind == "rise"])
            return Step(kind, (call(op, call(Op.RATIO, constant(1), constant(parts))),), {"v": text})
        if target.scale == "percent" and self.rng.random() < 0.6:
            return self._amount(target)
        text, premise = self.script.number(percentage(self.rng))
        return Step(kind, (call(op, premise),), {"v": text})

    def _factor(self, target: Fact) -> Step:
        kind = self.rng.choices((*_FACTORS, "times", "divide", "part", "fraction"), (7, 1.5, 6, 8, 2, 0.4, 1.2, 1.5))[0]
        if kind == "fraction":
            text, parts = self.rng.choice(list(_FRACTIONS.items()))
            return Step(kind, (call(Op.DIVISION, constant(parts)),), {"v": text})
        if kind in _FACTORS:
            return Step(kind, (call(_FACTORS[kind][0], constant(_FACTORS[kind][1])),), {})
        number = pick("[60|70|75|80|85|90|95|110|120]%" if kind == "part" else _MULTIPLIERS, self.rng)
        text, premise = self.script.number(number)
        return Step(kind, (call(Op.DIVISION if kind == "divide" else Op.MULTIPLY, premise),), {"v": text})

    def _from_another_fact(self, target: Fact) -> Step:
        if target not in self.chart.nameable:
            raise Unwordable("the cell has no place")
        rng, series = self.rng, self.chart.series(target)
        earlier = series[: series.index(target)] if target in series and self.chart.places[target].unit else []
        if earlier and target.scale != "percent" and rng.random() < 0.3:
            return self._growth(target, earlier)
        other, name = self._another(target, series, earlier)
        same, style = call(Op.SWAP, other), rng.random()
        if style < 0.42:
            return Step("same", (same,), {"o": name})
        if style < 0.6:
            text, premise = self.script.number(percentage(rng))
            return Step("share", (same, call(Op.MULTIPLY, premise)), {"o": name, "v": text})
        if style < 0.72:
            text, factor = rng.choice([*_MULTIPLES.items(), *_FRACTIONS.items(), ("half", 2)])
            step = call(Op.MULTIPLY if text in _MULTIPLES else Op.DIVISION, constant(factor))
            of = " of" if text in _FRACTIONS and (text != "half" or rng.random() < 0.5) else ""
            return Step("multiple", (same, step), {"o": name, "v": text + of})
        then = self.step(target, ("amount", "percent"))
        return Step("above" if then.kind == "rise" else "below", (same, *then.calls), then.fields | {"o": name})

    def _another(self, target: Fact, series: list[Fact], earlier: list[Fact]) -> tuple[Fact, str]:
        say, speaker = self.speaker.phrasing.say, self.speaker
        others = [fact for fact in series if fact != target]
        if others and self.rng.random() < 0.6:
            other = earlier[-1] if earlier and self.rng.random() < 0.6 else self.rng.choice(others)
            if earlier[-1:] == [other] and self.rng.random() < 0.25:
                return other, say("name.period_before", u=self.chart.places[target].unit)
            return other, say("name.other_period", p=speaker.period(other), c=speaker.cell(other))
        if not (peers := [peer for peer in self.chart.peers(target) if peer.value]):
            raise Unwordable("the cell has no peer")
        sales = [peer for peer in peers if (concept := self.chart.concept(peer)) and concept.name == "revenue"]
        other = sales[0] if sales and self.rng.random() < 0.4 else self.rng.choice(peers)
        return other, speaker.cell(other) if self.rng.random() < 0.3 else speaker.line(other)

    def _growth(self, target: Fact, earlier: list[Fact]) -> Step:
        speaker, last, style = self.speaker, earlier[-1], self.rng.random()
        start = call(Op.SWAP, last)
        fields = {"a": speaker.period(last), "u": self.chart.places[target].unit}
        pace: tuple[Node, Node] | None = None
        if style < 0.3 and len(earlier) > 1:
            kind, pace = "pace", (last, earlier[-2])
        elif style < 0.5 and (peers := [peer for peer in self.chart.peers(target) if peer.value > 0]):
            peer = self.rng.choice(peers)
            if before := [fact for fact in self.chart.series(peer) if fact in self.chart.peers(last)]:
                kind, pace, fields["o"] = "pace_of", (peer, before[0]), speaker.line(peer)
        if pace:
            return Step(kind, (start, call(Op.MULTIPLY, call(Op.RATIO, *pace))), fields)
        if style > 0.88:
            return Step("flat", (start,), fields)
        fields["v"], premise = self.script.number(percentage(self.rng))
        kind, op = ("grown", SketchOp.PERCENT_INC) if self.rng.random() < 0.8 else ("shrunk", SketchOp.PERCENT_DEC)
        return Step(kind, (start, call(op, premise)), fields)
