"""Questions that set one line against others."""

from collections.abc import Sequence

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Op, call
from hf_l2i.hybrid_qa.parsers.sketches import Sketch
from hf_l2i.hybrid_qa.relations.flow import flow_of
from hf_l2i.hybrid_qa.relations.peers import column_of, row_of, section_of

from ..arithmetic_labels import gathered
from .asking import Question
from .charts import tidy
from .comparisons import comparison
from .naming import Speaker
from .phrasing import Unwordable
from .script import Script


class LineQuestions:
    def __init__(self, speaker: Speaker, script: Script) -> None:
        self.speaker, self.script = speaker, script
        self.chart, self.rng = speaker.chart, speaker.rng

    def two_lines(self, fact: Fact) -> Question:
        other = self._choice([peer for peer in self.chart.peers(fact) if peer.value])
        kinds = {"gap": 2, "exceeds": 3, "minus": 3, "plus": 4, "ratio": 2.5, "percent_of": 2, "percent_above": 1}
        kinds |= {"defined_sum": 1, "defined_difference": 1, "defined_ratio": 0.7, "which_of_two_lines": 1}
        kind = self.rng.choices(list(kinds), list(kinds.values()))[0]
        if kind in ("gap", "exceeds") and fact.value < other.value:
            fact, other = other, fact
        op, word = self.rng.choice(((Op.LARGEST, "more"), (Op.SMALLEST, "less")))
        sketch = {
            **dict.fromkeys(("plus", "defined_sum"), Sketch(call(Op.SUM, fact, other), fact.scale)),
            **dict.fromkeys(("ratio", "defined_ratio"), Sketch(call(Op.RATIO, fact, other))),
            "percent_of": Sketch(call(Op.RATIO, fact, other), "percent"),
            "percent_above": Sketch(call(Op.CHANGE_RATIO, fact, other), "percent"),
            "which_of_two_lines": Sketch(call(op, fact, other)),
        }.get(kind, Sketch(call(Op.DIFFERENCE, fact, other), fact.scale))
        return Question(kind, sketch, (fact, other), (fact,), {"m": self.speaker.phrasing.say(f"word.{word}")})

    def share(self, fact: Fact) -> Question:
        totals = [total for total in flow_of(self.chart.document).downstream([fact]) if total in self.chart.nameable]
        totals = [t for t in totals if t.scale == fact.scale and t.value > fact.value > 0]
        whole = self._choice([t for t in totals if t.column == fact.column or t.row_index == fact.row_index][:2])
        if self.chart.places[whole].period != self.chart.places[fact].period:
            return Question("share_of_periods", Sketch(call(Op.RATIO, fact, whole), "percent"), (fact,), (fact, whole))
        style = self.rng.random()
        earlier = [
            (a, b)
            for a in self.chart.series(fact)
            for b in self.chart.series(whole)
            if a.column == b.column != fact.column
        ]
        if style < 0.1 and earlier and (earlier[0][0].period or 0) < (fact.period or 0):
            shares = call(Op.RATIO, fact, whole), call(Op.RATIO, *earlier[0])
            return Question(
                "share_change", Sketch(call(Op.DIFFERENCE, *shares), "percent"), (fact, whole), (earlier[0][0], fact)
            )
        if style < 0.25:
            return Question("excluding", Sketch(call(Op.DIFFERENCE, whole, fact), fact.scale), (whole, fact), (fact,))
        kind = "bare_share" if style < 0.4 and len(totals) < 3 and whole == totals[0] else "percent_of"
        lines = (fact,) if kind == "bare_share" else (fact, whole)
        return Question(kind, Sketch(call(Op.RATIO, fact, whole), "percent"), lines, (fact,))

    def many_lines(self, fact: Fact) -> Question:
        alike, group = self._alike(fact)
        style = self.rng.random()
        if style < 0.2:
            sketch = Sketch(gathered(Op.AVERAGE, alike, self.chart.document), fact.scale)
            return Question("average_line", sketch, (), (fact,), {"g": group})
        if style < 0.4:
            totals = flow_of(self.chart.document).downstream([fact])
            stated = (
                t for t in totals for r in flow_of(self.chart.document).relations[t] if set(r.operands) == set(alike)
            )
            answer = next(stated, None) or gathered(Op.SUM, alike, self.chart.document)
            return Question("sum_lines", Sketch(answer, fact.scale), (), (fact,), {"g": group})
        chosen = self.rng.sample(alike, min(len(alike), 3 if style < 0.75 else 2))
        if len(chosen) == 3:
            return Question("plus_three", Sketch(call(Op.SUM, *chosen), fact.scale), tuple(chosen), (fact,))
        whole = self._choice(
            [t for t in flow_of(self.chart.document).downstream(chosen)[:2] if t in self.chart.peers(fact)]
        )
        sketch = Sketch(call(Op.RATIO, call(Op.SUM, *chosen), whole), "percent")
        return Question("share_of_two", sketch, (*chosen, whole), (fact,))

    def compare_lines(self, fact: Fact) -> Question:
        alike, group = self._alike(fact)
        facet = self.speaker.facet(fact) or self.chart.measure
        return comparison(
            self.speaker,
            self.script,
            "lines",
            alike,
            Question("", Sketch(fact), (), (fact,), {"g": group} | ({"f": facet} if facet else {})),
        )

    def two_facets(self, fact: Fact) -> Question:
        other = self._choice([f for f in self.chart.facets(fact) if f.value and not f.in_derived_column])
        fields = {
            "l": self.speaker.line(fact, facet=False),
            "f": self.speaker.facet(fact),
            "g": self.speaker.facet(other),
        }
        if fact.in_derived_column or not fields["f"] or not fields["g"]:
            raise Unwordable("a total is not a facet")
        if abs(fact.value) < abs(other.value) and self.rng.random() < 0.6:
            return Question("facet_percent", Sketch(call(Op.RATIO, fact, other), "percent"), (), (fact,), fields)
        if self.rng.random() < 0.5:
            return Question("facet_ratio", Sketch(call(Op.RATIO, fact, other)), (), (fact,), fields)
        return Question("facet_gap", Sketch(call(Op.DIFFERENCE, fact, other), fact.scale), (), (fact,), fields)

    def _alike(self, fact: Fact) -> tuple[list[Fact], str]:
        """The items that a cell is listed with, and words for them, such as "operating expense "."""
        document = self.chart.document
        listed = row_of(fact, document) if self.chart.sideways else section_of(fact, document)
        alike = [
            f for f in listed if f in self.chart.nameable and not (f.row and f.row.is_total and not self.chart.sideways)
        ]
        everything = self.chart.sideways or listed == column_of(fact, document)
        totals = [total for total in flow_of(document).downstream([fact])[:2] if total.column == fact.column]
        name = tidy(fact.section) if self.rng.random() < 0.5 else ""
        name = name or next((tidy(t.row_label).lower().removeprefix("total").strip() for t in totals), "")
        computed = any(r.operands[0].column == f.column for f in alike for r in flow_of(document).relations.get(f, ()))
        if len(alike) < 3 or fact not in alike or (computed and not self.chart.sideways) or not (everything or name):
            raise Unwordable("the cell is not one of a list")
        name = name.lower()[:40] if not everything or self.rng.random() < 0.2 else ""
        return alike, f"{name.removesuffix('s') if self.rng.random() < 0.6 else name} " * bool(name)

    def _choice(self, facts: Sequence[Fact]) -> Fact:
        if not facts:
            raise Unwordable("no second cell fits")
        return self.rng.choice(facts)
