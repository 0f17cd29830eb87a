"""Questions that follow one line across periods."""

from collections.abc import Sequence

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Node, Op, call
from hf_l2i.hybrid_qa.parsers.sketches import Sketch

from ..arithmetic_labels import gathered
from .asking import Question
from .comparisons import comparison
from .naming import Speaker
from .phrasing import Unwordable
from .script import Script

_QUARTERS = {"Jan": "first", "Apr": "second", "Jul": "third", "Oct": "fourth"}


class PeriodQuestions:
    def __init__(self, speaker: Speaker, script: Script) -> None:
        self.speaker, self.script = speaker, script
        self.chart, self.rng = speaker.chart, speaker.rng

    def two_periods(self, fact: Fact) -> Question:
        series = self._series(fact)
        first = self.rng.randrange(len(series) - 1)
        old, new = series[first], series[first + 1] if self.rng.random() < 0.8 else series[-1]
        adjacent = series[first + 1] == new
        by_period = {self.chart.places[cell].period.lower(): cell for cell in series}
        plan = next((name for name in ("budget", "plan", "forecast") if name in by_period), None)
        if plan and "actual" in by_period and self.rng.random() < 0.8:
            actual, planned = by_period["actual"], by_period[plan]
            kind, sketch = self.rng.choice(
                (
                    ("over_plan", Sketch(call(Op.DIFFERENCE, actual, planned), fact.scale)),
                    ("under_plan", Sketch(call(Op.DIFFERENCE, planned, actual), fact.scale)),
                    ("percent_over_plan", Sketch(call(Op.CHANGE_RATIO, actual, planned), "percent")),
                    ("percent_of_plan", Sketch(call(Op.RATIO, actual, planned), "percent")),
                )
            )
            return Question(kind, sketch, (fact,), (), {"n": plan})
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
            sketch = Sketch(call(Op.CHANGE_RATIO, new, old), "percent")
        elif kind == "times":
            sketch = Sketch(call(Op.RATIO, new, old))
        else:
            sketch = Sketch(
                call(Op.DIFFERENCE, *((old, new) if kind in ("drop", "less_than") else (new, old))), fact.scale
            )
        return Question(kind, sketch, (fact,), (new,) if kind.endswith("on_last") else (old, new))

    def many_periods(self, fact: Fact) -> Question:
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
        return Question("sum" if op == Op.SUM else "average", Sketch(answer, fact.scale), (fact,), (), fields)

    def compare_periods(self, fact: Fact) -> Question:
        series, rng = self._series(fact), self.rng
        if not self.chart.places[fact].unit:
            fields = {"g": "", "p": "", "i": self.chart.category or "one"}
            if self.chart.category and rng.random() < 0.6:
                return comparison(
                    self.speaker, self.script, "periods", series, Question("", Sketch(fact), (fact,), (), {"s": ""})
                )
            return comparison(
                self.speaker, self.script, "lines", series, Question("", Sketch(fact), (), (), fields), fact
            )
        chosen, span, named = self._stretch(series) if rng.random() < 0.3 else (series, "", ())
        if rng.random() < 0.1:
            old, new = sorted(rng.sample(series, 2), key=series.index)
            op, word = rng.choice(((Op.LARGEST, "more"), (Op.SMALLEST, "less")))
            fields = {"m": self.speaker.phrasing.say(f"word.{word}")}
            return Question("which_of_two_periods", Sketch(call(op, old, new)), (fact,), (old, new), fields)
        fields = {
            "s": " " + self._span(span, named, fact, len(chosen)) if span else "",
            "u": self.chart.period_word(fact),
        }
        return comparison(self.speaker, self.script, "periods", chosen, Question("", Sketch(fact), (fact,), (), fields))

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
        return self.speaker.phrasing.say(section, u=self.chart.period_word(fact), n=number, **periods)

    def _is_total_of(self, total: Fact, fact: Fact) -> bool:
        place = self.chart.places[total]
        return place.unit == "total" and place.subject == self.chart.places[fact].subject
