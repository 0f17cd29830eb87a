"""Questions about a report's periods and lines, each with its program."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from hf_l2i.hybrid_qa.facts import Fact
from hf_l2i.hybrid_qa.groups import members, operands
from hf_l2i.hybrid_qa.programs import GROUPS, Call, Node, Op, Program, call

from ..arithmetic_labels import gathered
from .amounts import near, written
from .asking import Question
from .charts import tidy
from .metrics import about_a_note, named_metric
from .naming import Speaker, bare
from .phrasing import Unwordable
from .script import Script

_MOST_LISTED = 6
_QUARTERS = {"Jan": "first", "Apr": "second", "Jul": "third", "Oct": "fourth"}
_SIGNED = ("change", "filter_sign", "count_sign")


class QuestionWriter:
    def __init__(self, speaker: Speaker, script: Script) -> None:
        self.speaker, self.script = speaker, script
        self.chart, self.rng = speaker.chart, speaker.rng

    def write(self, imagined: bool) -> Question:
        """Raises `Unwordable` if the report does not lend itself to the kinds that are drawn."""
        kinds: dict[Callable[[Fact], Question], float] = {
            self._value: 22 if imagined else 6,
            self._effect: 9 * imagined,
            self._two_periods: 22,
            self._many_periods: 13,
            self._compare_periods: 9,
            self._two_lines: 13,
            self._share: 7,
            self._many_lines: 6,
            self._compare_lines: 6,
            self._two_facets: 12,
            lambda fact: named_metric(fact, self.speaker): 22,
            lambda _: about_a_note(self.speaker): 36,
        }
        cells = [fact for fact in self.chart.nameable if fact.value and self.chart.places[fact].line]
        cells = [
            fact for fact in cells if fact.in_total_column or not fact.in_derived_column or self.rng.random() < 0.1
        ]
        computed = [fact for fact in cells if fact in self.chart.document.flow.relations]
        for draw in self.rng.choices(list(kinds), list(kinds.values()), k=6 * bool(cells)):
            wants_total = computed and self.rng.random() < (
                0.6 if imagined and draw in (self._value, self._effect) else 0.12
            )
            try:
                return self._by_size(draw(self.rng.choice(computed if wants_total else cells)))
            except Unwordable:
                continue
        raise Unwordable("no question fits")

    def _by_size(self, question: Question) -> Question:
        """A cost in parentheses is compared, deducted and divided by its size. A sum or a change keeps its sign."""
        answer = question.program.answer
        if not isinstance(answer, Call) or answer.op in (Op.SUM, Op.AVERAGE) or question.kind.startswith(_SIGNED):
            return question
        read = operands(answer, self.chart.document)
        if any(fact.negated for fact in read) and all(fact.negated or fact.value >= 0 for fact in read):
            return replace(question, program=replace(question.program, magnitudes=True))
        return question

    def _effect(self, fact: Fact) -> Question:
        before = call(Op.REPORTED, fact)
        kinds = {"effect": 6, "effect_up": 2, "effect_down": 2, "effect_percent": 3 * (fact.scale != "percent")}
        kind = self.rng.choices(list(kinds), list(kinds.values()))[0]
        program = {
            "effect_down": Program(call(Op.DIFFERENCE, before, fact), fact.scale),
            "effect_percent": Program(call(Op.CHANGE_RATIO, fact, before), "percent"),
        }.get(kind, Program(call(Op.DIFFERENCE, fact, before), fact.scale))
        return Question(kind, program, (fact,), (fact,))

    def _value(self, fact: Fact) -> Question:
        concept = self.chart.concept(fact)
        kind = f"value_{concept.kind}" if concept and self.rng.random() < 0.2 else "value"
        kind = kind if self.speaker.phrasing.has(f"ask.{kind}") else "value"
        return Question(kind, Program(fact, fact.scale), (fact,), (fact,))

    def _two_periods(self, fact: Fact) -> Question:
        series = self._series(fact)
        first = self.rng.randrange(len(series) - 1)
        old, new = series[first], series[first + 1] if self.rng.random() < 0.8 else series[-1]
        adjacent = series[first + 1] == new
        by_period = {self.chart.places[cell].period.lower(): cell for cell in series}
        plan = next((name for name in ("budget", "plan", "forecast") if name in by_period), None)
        if plan and "actual" in by_period and self.rng.random() < 0.8:
            actual, planned = by_period["actual"], by_period[plan]
            kind, program = self.rng.choice(
                (
                    ("over_plan", Program(call(Op.DIFFERENCE, actual, planned), fact.scale)),
                    ("under_plan", Program(call(Op.DIFFERENCE, planned, actual), fact.scale)),
                    ("percent_over_plan", Program(call(Op.CHANGE_RATIO, actual, planned), "percent")),
                    ("percent_of_plan", Program(call(Op.RATIO, actual, planned), "percent")),
                )
            )
            return Question(kind, program, (fact,), (), {"n": plan})
        if not self.chart.places[fact].unit:
            old, new = self.rng.sample((old, new), 2)
            kind = self.rng.choice(("more_than", "more_than", "less_than", "times"))
        else:
            kinds = {"change": 7, "growth": 9, "more_than": 3, "less_than": 1, "drop": 1.5, "times": 0.7}
            kinds |= {"change_on_last": 1.5, "growth_on_last": 3.5} if adjacent else {}
            kind = self.rng.choices(list(kinds), list(kinds.values()))[0]
        if kind in ("more_than", "less_than") and self.rng.random() < 0.3:
            old, new = new, old
        if kind.startswith("growth"):
            if fact.scale == "percent":
                raise Unwordable("a rate's growth is ambiguous")
            program = Program(call(Op.CHANGE_RATIO, new, old), "percent")
        elif kind == "times":
            program = Program(call(Op.RATIO, new, old))
        else:
            program = Program(
                call(Op.DIFFERENCE, *((old, new) if kind in ("drop", "less_than") else (new, old))), fact.scale
            )
        return Question(kind, program, (fact,), (new,) if kind.endswith("on_last") else (old, new))

    def _many_periods(self, fact: Fact) -> Question:
        series, rng = self._series(fact), self.rng
        if len(series) == 2 and not self.chart.places[fact].unit:
            raise Unwordable("a budget and its actual do not add up")
        op, style = rng.choice((Op.SUM, Op.AVERAGE)) if fact.scale != "percent" else Op.AVERAGE, rng.random()
        named: Sequence[Fact] = ()
        if style < 0.35:
            first = rng.randrange(len(series) - 1)
            chosen = series[first : first + rng.choice((2, 2, 2, 3))] if rng.random() < 0.8 else rng.sample(series, 2)
            span, named = f"span.{len(chosen)}", chosen
        elif style < 0.5 and (quarter := self._quarter(series)):
            chosen, span = quarter
        elif style < 0.42 and self.chart.places[fact].unit == "quarter" and len(series) == 4:
            half = rng.randrange(2)
            chosen, span = series[2 * half : 2 * half + 2], f"span.half_{half + 1}"
        else:
            chosen, span, named = self._stretch(series)
        answer: Node = gathered(op, list(chosen), self.chart.document)
        whole = next((f for f in self.chart.nameable if self._is_total_of(f, fact)), None)
        if op == Op.SUM and whole and span == "span.all":
            answer = whole
        fields = {"s": self._span(span, named, fact, len(chosen))}
        return Question("sum" if op == Op.SUM else "average", Program(answer, fact.scale), (fact,), (), fields)

    def _compare_periods(self, fact: Fact) -> Question:
        series, rng = self._series(fact), self.rng
        if not self.chart.places[fact].unit:
            fields = {"g": "", "p": "", "i": self.chart.category or "one"}
            if self.chart.category and rng.random() < 0.6:
                return self._comparison("periods", series, Question("", Program(fact), (fact,), (), {"s": ""}))
            return self._comparison("lines", series, Question("", Program(fact), (), (), fields), fact)
        chosen, span, named = self._stretch(series) if rng.random() < 0.3 else (series, "", ())
        if rng.random() < 0.1:
            old, new = sorted(rng.sample(series, 2), key=series.index)
            op, word = rng.choice(((Op.LARGEST, "more"), (Op.SMALLEST, "less")))
            fields = {"m": self.speaker.phrasing.say(f"word.{word}")}
            return Question("which_of_two_periods", Program(call(op, old, new)), (fact,), (old, new), fields)
        fields = {"s": " " + self._span(span, named, fact, len(chosen)) if span else "", "u": self._unit(fact)}
        return self._comparison("periods", chosen, Question("", Program(fact), (fact,), (), fields))

    def _two_lines(self, fact: Fact) -> Question:
        other = self._choice([peer for peer in self.chart.peers(fact) if peer.value])
        kinds = {"gap": 2, "exceeds": 3, "minus": 3, "plus": 4, "ratio": 2.5, "percent_of": 2, "percent_above": 1}
        kinds |= {"defined_sum": 1, "defined_difference": 1, "defined_ratio": 0.7, "which_of_two_lines": 1}
        kind = self.rng.choices(list(kinds), list(kinds.values()))[0]
        if kind in ("gap", "exceeds") and fact.value < other.value:
            fact, other = other, fact
        op, word = self.rng.choice(((Op.LARGEST, "more"), (Op.SMALLEST, "less")))
        program = {
            **dict.fromkeys(("plus", "defined_sum"), Program(call(Op.SUM, fact, other), fact.scale)),
            **dict.fromkeys(("ratio", "defined_ratio"), Program(call(Op.RATIO, fact, other))),
            "percent_of": Program(call(Op.RATIO, fact, other), "percent"),
            "percent_above": Program(call(Op.CHANGE_RATIO, fact, other), "percent"),
            "which_of_two_lines": Program(call(op, fact, other)),
        }.get(kind, Program(call(Op.DIFFERENCE, fact, other), fact.scale))
        return Question(kind, program, (fact, other), (fact,), {"m": self.speaker.phrasing.say(f"word.{word}")})

    def _share(self, fact: Fact) -> Question:
        totals = [total for total in self.chart.document.flow.downstream([fact]) if total in self.chart.nameable]
        totals = [t for t in totals if t.scale == fact.scale and t.value > fact.value > 0]
        whole = self._choice([t for t in totals if t.column == fact.column or t.row_index == fact.row_index][:2])
        if self.chart.places[whole].period != self.chart.places[fact].period:
            return Question("share_of_periods", Program(call(Op.RATIO, fact, whole), "percent"), (fact,), (fact, whole))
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
                "share_change", Program(call(Op.DIFFERENCE, *shares), "percent"), (fact, whole), (earlier[0][0], fact)
            )
        if style < 0.25:
            return Question("excluding", Program(call(Op.DIFFERENCE, whole, fact), fact.scale), (whole, fact), (fact,))
        kind = "bare_share" if style < 0.4 and len(totals) < 3 and whole == totals[0] else "percent_of"
        lines = (fact,) if kind == "bare_share" else (fact, whole)
        return Question(kind, Program(call(Op.RATIO, fact, whole), "percent"), lines, (fact,))

    def _many_lines(self, fact: Fact) -> Question:
        alike, group = self._alike(fact)
        style = self.rng.random()
        if style < 0.2:
            program = Program(gathered(Op.AVERAGE, alike, self.chart.document), fact.scale)
            return Question("average_line", program, (), (fact,), {"g": group})
        if style < 0.4:
            totals = self.chart.document.flow.downstream([fact])
            stated = (t for t in totals for r in self.chart.document.flow.relations[t] if set(r.operands) == set(alike))
            answer = next(stated, None) or gathered(Op.SUM, alike, self.chart.document)
            return Question("sum_lines", Program(answer, fact.scale), (), (fact,), {"g": group})
        chosen = self.rng.sample(alike, min(len(alike), 3 if style < 0.75 else 2))
        if len(chosen) == 3:
            return Question("plus_three", Program(call(Op.SUM, *chosen), fact.scale), tuple(chosen), (fact,))
        whole = self._choice(
            [t for t in self.chart.document.flow.downstream(chosen)[:2] if t in self.chart.peers(fact)]
        )
        program = Program(call(Op.RATIO, call(Op.SUM, *chosen), whole), "percent")
        return Question("share_of_two", program, (*chosen, whole), (fact,))

    def _compare_lines(self, fact: Fact) -> Question:
        alike, group = self._alike(fact)
        facet = self.speaker.facet(fact) or self.chart.measure
        return self._comparison(
            "lines", alike, Question("", Program(fact), (), (fact,), {"g": group} | ({"f": facet} if facet else {}))
        )

    def _two_facets(self, fact: Fact) -> Question:
        other = self._choice([f for f in self.chart.facets(fact) if f.value and not f.in_derived_column])
        fields = {
            "l": self.speaker.line(fact, facet=False),
            "f": self.speaker.facet(fact),
            "g": self.speaker.facet(other),
        }
        if fact.in_derived_column or not fields["f"] or not fields["g"]:
            raise Unwordable("a total is not a facet")
        if abs(fact.value) < abs(other.value) and self.rng.random() < 0.6:
            return Question("facet_percent", Program(call(Op.RATIO, fact, other), "percent"), (), (fact,), fields)
        if self.rng.random() < 0.5:
            return Question("facet_ratio", Program(call(Op.RATIO, fact, other)), (), (fact,), fields)
        return Question("facet_gap", Program(call(Op.DIFFERENCE, fact, other), fact.scale), (), (fact,), fields)

    def _comparison(self, among: str, facts: Sequence[Fact], base: Question, line: Fact | None = None) -> Question:
        rng, say = self.rng, self.speaker.phrasing.say
        groups = (call(op, facts[0]) for op in GROUPS)
        group = next((g for g in groups if set(members(g, self.chart.document)) == set(facts)), None)
        if not group and len(facts) > _MOST_LISTED:
            raise Unwordable("too many cells to list")
        candidates: Sequence[Node] = [group] if group else facts
        up, kind = (
            rng.random() < 0.62,
            rng.choices(("extreme", "filter", "count", "peak", "negative"), (9, 5, 5, 1.2, 1))[0],
        )
        fields = base.fields | {"m": say("word.most" if up else "word.least")}
        fields |= {"f": bare(self.speaker.line(line))} if line else {}
        program = Program(call(Op.LARGEST if up else Op.SMALLEST, *candidates))
        if kind == "peak":
            program = Program(call(Op.MAX if up else Op.MIN, *candidates), facts[0].scale)
        elif kind == "negative":
            if among == "lines" or not (concept := self.chart.concept(facts[0])) or concept.kind != "result":
                raise Unwordable("only a result makes a loss")
            kind, fields["t"] = rng.choice(("filter", "count")), say("word.positive" if up else "word.negative")
            answer = call(Op.ABOVE if up else Op.BELOW, Decimal(0), *candidates)
            return Question(
                f"{kind}_sign", Program(call(Op.COUNT, answer) if kind == "count" else answer), base.lines, (), fields
            )
        elif kind != "extreme":
            like = rng.choice(facts)
            value = near(abs(like.value) if like.negated else like.value, 0.2, rng)
            text, limit = self.script.number(written(value, facts[0], rng, self.speaker.formal))
            side = "above" if up else "below"
            fields |= {"t": f"{say(f'word.{side}')} {text}", "v": f"{say(f'verb.{side}')} {text}"}
            answer = call(Op.ABOVE if up else Op.BELOW, limit, *candidates)
            program = Program(call(Op.COUNT, answer) if kind == "count" else answer)
        return Question(f"{kind}_{among}", program, base.lines, base.periods, fields)

    def _series(self, fact: Fact) -> list[Fact]:
        if len(series := self.chart.series(fact)) < 2 or fact not in series:
            raise Unwordable("the line has one period")
        return series

    def _stretch(self, series: list[Fact]) -> tuple[list[Fact], str, Sequence[Fact]]:
        """Some periods in a row, the section that words them, and those that it names."""
        places, style = self.chart.places, self.rng.random()
        dated = [fact for fact in series if places[fact].unit == places[series[0]].unit != ""]
        if len(dated) < 3 or style < 0.35:
            return series, "span.all", ()
        if style < 0.45 and places[dated[0]].unit == "year" and len(dated) == len(series):
            return dated[-self.rng.randint(2, len(dated) - 1) :], "span.last", ()
        first = self.rng.randrange(len(dated) - 2)
        chosen = dated[first : self.rng.choice((len(dated), self.rng.randint(first + 3, len(dated))))]
        return chosen, "span.range", (chosen[0], chosen[-1])

    def _quarter(self, series: list[Fact]) -> tuple[list[Fact], str] | None:
        """Three months that make a quarter, and the section that words it."""
        months = [self.chart.places[fact].period[:3] for fact in series]
        first = self.rng.choice([i for i, month in enumerate(months[:-2]) if month in _QUARTERS] or [-1])
        return None if first < 0 else (series[first : first + 3], f"span.{_QUARTERS[months[first]]}")

    def _span(self, section: str, named: Sequence[Fact], fact: Fact, count: int) -> str:
        periods = {slot: self.speaker.period(own) for slot, own in zip("abc", named, strict=False)}
        number = (
            ("two", "three", "four", "five", "six")[count - 2] if count < 7 and self.rng.random() < 0.7 else str(count)
        )
        return self.speaker.phrasing.say(section, u=self._unit(fact), n=number, **periods)

    def _unit(self, fact: Fact) -> str:
        return self.chart.places[fact].unit.replace("total", "") or self.chart.category or "period"

    def _alike(self, fact: Fact) -> tuple[list[Fact], str]:
        """The items that a cell is listed with, and words for them, such as "operating expense "."""
        document = self.chart.document
        listed = document.row_of(fact) if self.chart.sideways else document.section_of(fact)
        alike = [
            f for f in listed if f in self.chart.nameable and not (f.row and f.row.is_total and not self.chart.sideways)
        ]
        everything = self.chart.sideways or listed == document.column_of(fact)
        totals = [total for total in document.flow.downstream([fact])[:2] if total.column == fact.column]
        name = tidy(fact.section) if self.rng.random() < 0.5 else ""
        name = name or next((tidy(t.row_label).lower().removeprefix("total").strip() for t in totals), "")
        computed = any(r.operands[0].column == f.column for f in alike for r in document.flow.relations.get(f, ()))
        if len(alike) < 3 or fact not in alike or (computed and not self.chart.sideways) or not (everything or name):
            raise Unwordable("the cell is not one of a list")
        name = name.lower()[:40] if not everything or self.rng.random() < 0.2 else ""
        return alike, f"{name.removesuffix('s') if self.rng.random() < 0.6 else name} " * bool(name)

    def _is_total_of(self, total: Fact, fact: Fact) -> bool:
        place = self.chart.places[total]
        return place.unit == "total" and place.subject == self.chart.places[fact].subject

    def _choice(self, facts: Sequence[Fact]) -> Fact:
        if not facts:
            raise Unwordable("no second cell fits")
        return self.rng.choice(facts)
