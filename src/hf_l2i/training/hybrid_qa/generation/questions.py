"""Draws a question about a report, with its program."""

from collections.abc import Callable
from dataclasses import replace

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Call, Op, call
from hf_l2i.hybrid_qa.parsers.sketches import Sketch, operands
from hf_l2i.hybrid_qa.relations.flow import flow_of

from .asking import Question
from .line_questions import LineQuestions
from .metrics import about_a_note, named_metric
from .naming import Speaker
from .period_questions import PeriodQuestions
from .phrasing import Unwordable
from .script import Script

_SIGNED = ("change", "filter_sign", "count_sign")


class QuestionWriter:
    def __init__(self, speaker: Speaker, script: Script) -> None:
        self.speaker, self.script = speaker, script
        self.chart, self.rng = speaker.chart, speaker.rng

    def write(self, imagined: bool) -> Question:
        """Raises `Unwordable` if the report does not lend itself to the kinds that are drawn."""
        periods, lines = PeriodQuestions(self.speaker, self.script), LineQuestions(self.speaker, self.script)
        kinds: dict[Callable[[Fact], Question], float] = {
            self._value: 22 if imagined else 6,
            self._effect: 9 * imagined,
            periods.two_periods: 22,
            periods.many_periods: 13,
            periods.compare_periods: 9,
            lines.two_lines: 13,
            lines.share: 7,
            lines.many_lines: 6,
            lines.compare_lines: 6,
            lines.two_facets: 12,
            lambda fact: named_metric(fact, self.speaker): 22,
            lambda _: about_a_note(self.speaker): 36,
        }
        cells = [fact for fact in self.chart.nameable if fact.value and self.chart.places[fact].line]
        cells = [
            fact for fact in cells if fact.in_total_column or not fact.in_derived_column or self.rng.random() < 0.1
        ]
        computed = [fact for fact in cells if fact in flow_of(self.chart.document).relations]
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
        answer = question.sketch.answer
        if not isinstance(answer, Call) or answer.op in (Op.SUM, Op.AVERAGE) or question.kind.startswith(_SIGNED):
            return question
        read = operands(answer, self.chart.document)
        if any(fact.negated for fact in read) and all(fact.negated or fact.value >= 0 for fact in read):
            return replace(question, sketch=replace(question.sketch, magnitudes=True))
        return question

    def _effect(self, fact: Fact) -> Question:
        before = call(Op.REPORTED, fact)
        kinds = {"effect": 6, "effect_up": 2, "effect_down": 2, "effect_percent": 3 * (fact.scale != "percent")}
        kind = self.rng.choices(list(kinds), list(kinds.values()))[0]
        sketch = {
            "effect_down": Sketch(call(Op.DIFFERENCE, before, fact), fact.scale),
            "effect_percent": Sketch(call(Op.CHANGE_RATIO, fact, before), "percent"),
        }.get(kind, Sketch(call(Op.DIFFERENCE, fact, before), fact.scale))
        return Question(kind, sketch, (fact,), (fact,))

    def _value(self, fact: Fact) -> Question:
        concept = self.chart.concept(fact)
        kind = f"value_{concept.kind}" if concept and self.rng.random() < 0.2 else "value"
        kind = kind if self.speaker.phrasing.has(f"ask.{kind}") else "value"
        return Question(kind, Sketch(fact, fact.scale), (fact,), (fact,))
