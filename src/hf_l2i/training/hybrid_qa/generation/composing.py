"""Puts a question and its assumption together into one example, and checks it by execution."""

import random
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Span, call
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, Sketch, SketchOp, operands
from hf_l2i.hybrid_qa.parsers.translating import run_sketch

from ..examples import Example
from .asking import Question, word
from .assumptions import AssumptionWriter, Given
from .charts import Chart
from .clauses import ClauseWriter
from .naming import Speaker
from .phrasing import Phrasing, Unwordable
from .questions import QuestionWriter
from .script import CLOSE, OPEN, Script, capitalised
from .targets import choose_targets, part_and_total

# The share of examples in TAT-HQA's manner, for a data set's question and for a written one.
_FORMAL = {True: 0.7, False: 0.2}
_MOODS = {"clause": 6, "order": 2.5, "noun": 2, "had": 0.7}
# Rewrites of a factual question's opening into the conditional.
_CONDITIONALS = (
    (
        r"^(what|how much) (?:is|was|were|are) (.*)",
        (r"\1 would be \2",) * 4 + (r"\1 would \2 be",) * 2 + (r"\1 will be \2", r"\1 would have been \2"),
    ),
    (r"^(how many \w+) (?:did|does|do) (.*)", (r"\1 would \2",)),
    (r"^(.*which \w+) (?:was|is|were) (.*?) ((?:the )?\w+(?:er|est)|(?:less|more) than .*)$", (r"\1 would \2 be \3",)),
    (r"^(which \w+) (?:has|had) (.*)", (r"\1 would have \2",)),
)
_SHORTHAND = {"what is": "what's", "percentage": "%", "percent": "%", "average": "avg", "versus": "vs", " and ": " & "}


@dataclass(frozen=True)
class Request:
    """
    Attributes:
        max_changes: 0 for a factual question.
        nested: Whether changes may go beyond the paper's.
        unanswerable: Whether to name something that the document lacks.
        operator: The deriving operator that its change must have.
    """

    max_changes: int = 4
    nested: bool = True
    unanswerable: bool = False
    operator: StrEnum | None = None


def compose(chart: Chart, rng: random.Random, request: Request, base: Example | None = None) -> Example | None:
    """A written question, or else `base`, with any assumption. None if this draw cannot be worded or executed."""
    try:
        return _Composer(chart, rng, request, base).example()
    except (Unwordable, ZeroDivisionError, ProgramError):
        return None


class _Composer:
    def __init__(self, chart: Chart, rng: random.Random, request: Request, base: Example | None) -> None:
        self.chart, self.rng, self.request, self.base = chart, rng, request, base
        self.formal = rng.random() < _FORMAL[base is not None]
        self.phrasing, self.script = Phrasing(rng), Script()
        self.speaker = Speaker(chart, self.phrasing, self.formal, base.question if base else "")
        self.mood = "plain" if self.formal else rng.choices(list(_MOODS), list(_MOODS.values()))[0]

    def example(self) -> Example:
        imagined = self.request.max_changes > 0
        question = (
            Question("", self.base.sketch) if self.base else QuestionWriter(self.speaker, self.script).write(imagined)
        )
        text, sketch = self._imagined(question) if imagined else (self._factual(question), question.sketch)
        example, lacking = self.script.finish(self._typed(text), self.chart.document, sketch)
        outcome = run_sketch(example.sketch, example.document)
        if question.kind in ("effect_up", "effect_down") and isinstance(outcome.answer, Decimal) and outcome.answer < 0:
            raise Unwordable("the effect goes the other way")
        example = replace(example, made_from=self.base.question) if self.base else example
        return self._without_answer(example, lacking) if self.request.unanswerable else example

    def _factual(self, question: Question) -> str:
        if self.request.unanswerable:
            self._misname(question, [])
        dated = not (self._may_go_undated(question) and self.rng.random() < 0.2)
        asked = word(question, self.speaker, False, names_period=dated)
        return self.phrasing.say("frame.factual" if not self.formal else "frame.bare", q=asked, Q=capitalised(asked))

    def _imagined(self, question: Question) -> tuple[str, Sketch]:
        rng, answer, most = self.rng, question.sketch.answer, self.request.max_changes
        clauses = ClauseWriter(self.speaker, self.script, self.mood, self.request.nested, self.request.operator)
        read = operands(answer, self.chart.document)
        targets = choose_targets(answer, clauses, most, flows=not self.base)
        if 1 < len(question.lines) == len(read) <= most and question.kind.startswith("plus") and rng.random() < 0.4:
            targets = read
        total = None
        if self.request.operator == SketchOp.SWAP_MIN_NUM:
            targets, total = part_and_total(read, self.chart.document)
        if self.request.unanswerable:
            self._misname(question, targets)

        # What both halves are about needs naming in only one of them.
        one_line, one_period = self._share("subject", [*read, *targets]), self._share("period", [*read, *targets])
        one_period &= bool(self.base or len(question.periods) == 1)
        all_named = (
            len(question.lines) > 1 and set(targets) == set(read) and self.phrasing.has(f"terse.{question.kind}")
        )
        leads = rng.random() < (0.4 if self.formal else 0.62)
        terse = (
            bool(leads and not self.base and ((one_line and len(question.lines) == 1) or all_named))
            and rng.random() < 0.45
        )
        names_line = bool(self.base or question.lines) and not terse
        line_given = one_line and names_line and rng.random() < (0.45 if self.formal else 0 if leads else 0.45)
        style = rng.random() if one_period else 1
        undated = not self.base and style < 0.12 and self._may_go_undated(question)
        names_period = not (undated or (0.12 <= style < 0.36 and not self.base))
        given = Given(line_given, undated or 0.36 <= style < 0.68 or self._means_the_later(question, targets))

        writer = AssumptionWriter(clauses, answer, given, most)
        assumption, changes = writer.write(targets)
        if (terse or not names_period) and [change.target for change in changes] != targets:
            raise Unwordable("the question would lose its subject")
        if total:
            [premise] = changes[0].steps[0].arguments
            changes = [Intervention(targets[0], (call(SketchOp.SWAP_MIN_NUM, premise, total),))]
        held, holds = writer.hold(changes)
        asked = self._adopted() if self.base else word(question, self.speaker, True, not terse, names_period)
        text = self._framed(assumption, held, asked, leads)
        return text, replace(question.sketch, changes=(*changes, *holds))

    def _framed(self, assumption: str, held: str, asked: str, leads: bool) -> str:
        say, rng, afterword = self.phrasing.say, self.rng, ""
        if not self.formal and rng.random() < 0.2:
            assumption += say("aside")
        if held and (self.formal or rng.random() < 0.65):
            assumption += say("hold.plain" if self.formal else "hold.joined", t=held)
        elif held:
            afterword = f" {OPEN}{capitalised(say('hold.apart', t=held))}{CLOSE}."
        fields = {
            "a": assumption,
            "A": capitalised(assumption),
            "q": asked[:1].lower() + asked[1:],
            "Q": capitalised(asked),
        }
        # "<" and ">" in a frame enclose the assumption, but may also occur in labels.
        mood = self.mood
        if mood == "noun" and assumption.startswith("no ") and rng.random() < 0.6:
            mood, fields["a"] = "without", assumption.removeprefix("no ")
        frame = say(f"frame.{mood}.{'before' if leads else 'after'}", **{name: f"{{{name}}}" for name in fields})
        return frame.replace("<", OPEN).replace(">", CLOSE).format(**fields) + afterword

    def _adopted(self) -> str:
        assert self.base
        question = self.script.adopt(self.base).strip().rstrip("?. ")
        for pattern, rewrites in _CONDITIONALS if self.rng.random() < 0.7 else ():
            question = re.sub(pattern, self.rng.choice(rewrites), question, flags=re.IGNORECASE)
        return question

    def _typed(self, text: str) -> str:
        """As people type in a hurry."""
        if not self.formal and self.rng.random() < 0.14:
            text = f"{capitalised(self.phrasing.say('preamble'))} {text}"
        if not self.formal and self.rng.random() < 0.1:
            text = re.sub(r"\b(?:the|our|is|are) ", lambda word: word[0] * (self.rng.random() < 0.3), text)
        for long, short in () if self.formal else _SHORTHAND.items():
            if self.rng.random() < (0.04 if long == " and " else 0.3):
                text = re.sub(rf"(?<!\d ){long}(?! point)\b", short, text, flags=re.IGNORECASE)
        if self.rng.random() < (0.04 if self.formal else 0.25):
            text = text.lower()
        return text.rstrip("?.") if self.rng.random() < (0.04 if self.formal else 0.2) else text

    def _share(self, what: str, facts: list[Fact]) -> bool:
        places = [self.chart.places.get(fact) for fact in facts]
        return len({getattr(place, what) if place else fact for place, fact in zip(places, facts, strict=True)}) == 1

    def _may_go_undated(self, question: Question) -> bool:
        return len(question.periods) == 1 and self.chart.is_default(question.periods[0])

    def _means_the_later(self, question: Question, targets: list[Fact]) -> bool:
        """In "what is the 2024 growth if sales were 5", the assumption is about 2024."""
        if not question.kind.endswith("on_last") or not self._share("period", [*question.periods, *targets]):
            return False
        return self.rng.random() < 0.5

    def _misname(self, question: Question, targets: list[Fact]) -> None:
        speaker, rng, style = self.speaker, self.rng, self.rng.random()
        lines = [
            fact for fact in (targets[:1] if targets and style < 0.65 else question.lines) if fact in self.chart.places
        ]
        periods = [fact for fact in (*question.periods, *targets) if fact in self.chart.places]
        if style > 0.92 and periods:
            speaker.misname_period(rng.choice(periods))
        elif style > 0.8 and lines and self.chart.measure:
            speaker.misname_measure(rng.choice(lines))
        elif lines:
            speaker.misname_line(rng.choice(lines))

    def _without_answer(self, example: Example, lacking: Span | None) -> Example:
        """The program runs as far as the first thing that it cannot find."""
        if not lacking:
            raise Unwordable("the name was not used")
        sketch, document = example.sketch, example.document

        def finds(change: Intervention) -> bool:
            return not any(self.speaker.is_misnamed(f) for node in change.nodes for f in operands(node, document))

        in_assumption = any(start <= lacking.start < end for start, end in example.assumption)
        lacking_names = example.question.lower().count(lacking.text.lower())
        reads_it = any(map(self.speaker.is_misnamed, operands(sketch.answer, document)))
        if not in_assumption or lacking_names > 1 or (reads_it and len(operands(sketch.answer, document)) < 3):
            return replace(example, sketch=Sketch(lacking, absent=lacking))
        found = next((index for index, change in enumerate(sketch.changes) if not finds(change)), len(sketch.changes))
        return replace(example, sketch=replace(sketch, changes=sketch.changes[:found], absent=lacking))
