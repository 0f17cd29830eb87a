"""Words an assumption: the clauses of its changes, joined, and any fact that it holds."""

from dataclasses import dataclass

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Op, call
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, SketchOp, members, operands
from hf_l2i.hybrid_qa.relations.flow import flow_of

from .clauses import ClauseWriter
from .phrasing import Unwordable, pick

_HELD, _NEEDLESSLY_HELD = 0.3, 0.07


@dataclass(frozen=True)
class Given:
    """What the question leaves no doubt about, so that the assumption may leave it out."""

    line: bool = False
    period: bool = False


class AssumptionWriter:
    def __init__(self, clauses: ClauseWriter, answer: Node, given: Given, most: int) -> None:
        self.clauses, self.answer, self.given, self.most = clauses, answer, given, most
        self.speaker, self.chart, self.rng = clauses.speaker, clauses.chart, clauses.rng
        self.say = clauses.speaker.phrasing.say
        self.read = operands(answer, self.chart.document)

    def write(self, targets: list[Fact]) -> tuple[str, list[Intervention]]:
        special = (
            (self._whole_line, self._whole_section, self._moved) if len(targets) == 1 else (self._alike, self._listed)
        )
        odds = (0.05, 0.02, 0.04) if len(targets) == 1 else (0.25, 0.3)
        for draw, chance in zip(special, odds, strict=True):
            if self.rng.random() < chance and self.clauses.nested and (written := draw(targets)):
                return written
        if self.rng.random() < 0.05 and self.given.line and (written := self._the_sum()):
            return written
        return self._each(targets)

    def hold(self, changes: list[Intervention]) -> tuple[str, list[Intervention]]:
        """A clause that keeps a cell as it is, if any. Holding a cell that would not have moved needs no change."""
        chart, rng = self.chart, self.rng
        targets = [fact for change in changes for fact in operands(change.target, chart.document)]
        if not self.clauses.nested or len(changes) >= self.most:
            return "", []
        bearing = {*self.read, *flow_of(chart.document).upstream(self.read)} - {self.answer}
        moving = flow_of(chart.document).downstream(targets)
        held = [fact for fact in moving if fact in bearing and fact in chart.nameable]
        if held and rng.random() < (_HELD if len(self.read) > 1 and not set(targets).isdisjoint(self.read) else 0.05):
            fact = rng.choice(held)
            name = (
                "the total"
                if fact in self.read and "otal" in fact.name and rng.random() < 0.45
                else self._held(fact, targets)
            )
            return name, [Intervention(fact, ())]
        still = [f for f in chart.nameable if f.column == targets[0].column and f not in moving and f not in targets]
        return (self._held(rng.choice(still), targets), []) if still and rng.random() < _NEEDLESSLY_HELD else ("", [])

    def _held(self, fact: Fact, targets: list[Fact]) -> str:
        same_period = targets[0].row and self.chart.places[fact].period == self.chart.places[targets[0]].period
        same_period = same_period and all(self._subject(fact) != self._subject(target) for target in targets)
        return self.speaker.line(fact) if same_period and self.rng.random() < 0.8 else self.speaker.cell(fact)

    def _each(self, targets: list[Fact]) -> tuple[str, list[Intervention]]:
        rng = self.rng
        # A period that all the targets share may stand once, before or after their clauses.
        periods = {self._period_key(fact) for fact in targets}
        apart = len(periods) == 1 and not self.given.period and rng.random() < (0.18 if len(targets) == 1 else 0.55)
        texts, changes = [], []
        for index, target in enumerate(targets):
            if not target.row and not self.chart.notes and rng.random() < 0.3:
                name = f"the {target.text}"
            else:
                repeats = index and self._subject(target) == self._subject(targets[index - 1]) and rng.random() < 0.5
                dated = not (apart or self.given.period) and (not index or len(periods) > 1 or rng.random() < 0.5)
                name = self._name(target, not (repeats or self.given.line), dated)
            # A period after "the same as Q1" would be read as part of it.
            step = (
                self.clauses.step(target, ("set", "amount", "percent", "factor"))
                if apart
                else self.clauses.step(target)
            )
            text, calls = self.clauses.clause(target, step, name, may_go_on=len(targets) == 1)
            texts.append(text)
            changes.append(Intervention(target, calls))
        text = ", ".join(texts[:-1]) + self.say(f"join.{self.clauses.mood}") * (len(texts) > 1) + texts[-1]
        if apart and (when := self.speaker.when(targets[0])):
            text = (
                f"{when.strip()}{pick('[,|,|]', rng)} {text}"
                if rng.random() < 0.25 and not self.clauses.formal
                else text + when
            )
        return text, changes

    def _alike(self, targets: list[Fact]) -> tuple[str, list[Intervention]] | None:
        """One clause for all of them."""
        if set(targets) == set(self.read) and self.given.line and self.rng.random() < 0.6:
            name = self.say("name.both" if len(targets) == 2 else "name.all", u=self.chart.period_word(targets[0]))
        elif not (name := self._together(targets)):
            return None
        step = self.clauses.step(targets[0], ("amount", "percent", "factor"))
        text, calls = self.clauses.clause(targets[0], step, name, may_go_on=False)
        each = pick("[ each| each| apiece]", self.rng) * (step.calls[0].op in (Op.ADD, Op.MINUS))
        return text + each, [Intervention(target, calls) for target in targets]

    def _listed(self, targets: list[Fact]) -> tuple[str, list[Intervention]] | None:
        """New values in a list: "5 and 6 respectively", or "5 in Q1 and 6 in Q2"."""
        texts, premises = zip(*map(self.clauses.value, targets), strict=True)
        if len({self._subject(fact) for fact in targets}) == 1 and self.rng.random() < 0.7:
            name = self._name(targets[0], not self.given.line, False)
            values = _and([text + self.speaker.when(fact) for text, fact in zip(texts, targets, strict=True)])
        elif name := self._together(targets):
            values = _and(list(texts)) + pick("[ respectively|, respectively| respectively|]", self.rng)
        else:
            return None
        text = self.say(f"set_list.{self.clauses.mood}", t=name, v=values)
        return text, [
            Intervention(target, (call(Op.SWAP, premise),)) for target, premise in zip(targets, premises, strict=True)
        ]

    def _whole_line(self, targets: list[Fact]) -> tuple[str, list[Intervention]] | None:
        (target,) = targets
        if target not in self.chart.nameable or self.given.period or len(series := self.chart.series(target)) < 3:
            return None
        group = call(SketchOp.COLUMN if self.chart.sideways else SketchOp.ROW, series[0])
        if (
            set(members(group, self.chart.document)) != set(series)
            or len({f.column for f in self.read}) < 2 - self._is_whole()
        ):
            return None
        step = self.clauses.step(target, ("set", "amount", "percent", "percent", "factor"))
        step.fields.pop("old", None)
        text, calls = self.clauses.clause(target, step, self._name(target, not self.given.line, False), may_go_on=False)
        every = self.say("span.every", u=self.chart.period_word(target), n=str(len(series)))
        return f"{text} {every}", [Intervention(_anchored(group, self.chart.document), calls)]

    def _whole_section(self, targets: list[Fact]) -> tuple[str, list[Intervention]] | None:
        (target,) = targets
        if target not in self.chart.nameable or self.chart.sideways or not target.section or self.given.line:
            return None
        group = call(SketchOp.SECTION, target)
        if len(members(group, self.chart.document)) < 2 or (target.row and target.row.is_total):
            return None
        name = self.say("name.whole_section", s=target.section.lower().strip(": ")[:40])
        name += self.speaker.when(target) * (not self.given.period)
        text, calls = self.clauses.clause(target, self.clauses.step(target, ("percent",)), name, may_go_on=False)
        return text, [Intervention(_anchored(group, self.chart.document), calls)]

    def _moved(self, targets: list[Fact]) -> tuple[str, list[Intervention]] | None:
        (target,) = targets
        if target not in self.chart.nameable or target.scale == "percent" or self.most < 2 or self.given.line:
            return None
        along = self.rng.random() < 0.4 and not self.given.period
        others = self.chart.series(target) if along else [*self.chart.peers(target), *self.chart.facets(target)]
        if not (others := [f for f in others if f != target and not ((f.row and f.row.is_total) or f.in_total_column)]):
            return None
        source, sink = self.rng.sample((target, self.rng.choice(others)), 2)
        text, premise = self.clauses.amount(source)
        if along:
            fields = {
                "v": f"{text} of {self.speaker.line(source)}",
                "t": self.speaker.period(source),
                "o": self.speaker.period(sink),
            }
        else:
            when = self.speaker.when(sink) * (not self.given.period)
            fields = {"v": text, "t": self.speaker.line(source), "o": self.speaker.line(sink) + when}
        mood = "clause" if self.clauses.formal else self.clauses.mood
        changes = [Intervention(source, (call(Op.MINUS, premise),)), Intervention(sink, (call(Op.ADD, premise),))]
        return self.say(f"move.{mood}", **fields), changes

    def _the_sum(self) -> tuple[str, list[Intervention]] | None:
        """A change to a sum that the question forms: a factor applies to each part, and an amount to one."""
        parts = self.read
        if not isinstance(self.answer, Call) or self.answer.op != Op.SUM or not 1 < len(parts) <= self.most:
            return None
        step = self.clauses.step(parts[0], ("percent", "factor"))
        text, calls = self.clauses.clause(parts[0], step, self.say("name.the_sum"))
        scaling = tuple(step for step in calls if step.op not in (Op.ADD, Op.MINUS))
        if not scaling or step.kind == "zero" or not self.clauses.nested:
            return None
        return text, [Intervention(part, calls if part == parts[-1] else scaling) for part in parts]

    def _together(self, targets: list[Fact]) -> str:
        if any(fact not in self.chart.nameable for fact in targets):
            return ""
        if len({self._subject(fact) for fact in targets}) == 1:
            periods = _and([self.speaker.period(fact) for fact in targets])
            both = pick("[|both ]", self.rng) * (len(targets) == 2)
            return f"{self._name(targets[0], not self.given.line, False)} in {both}{periods}"
        if len({self._period_key(fact) for fact in targets}) == 1:
            lines = _and([self.speaker.line(fact) for fact in targets])
            return lines if self.given.period else self.speaker.cell(targets[0], lines)
        return ""

    def _name(self, fact: Fact, line: bool, period: bool) -> str:
        if not fact.row and not self.chart.notes:
            # A data set's text has no names for its numbers, so only the period can tell them apart.
            if sum(other.period == fact.period for other in self.read) > 1 or (len(self.read) > 1 and not fact.period):
                raise Unwordable("the number cannot be told from the others")
            line, period = False, len(self.read) > 1
        elif fact.row and fact not in self.chart.nameable:
            places = [self.chart.places.get(other) for other in self.read]
            if places.count(self.chart.places[fact]) != 1 or fact not in self.read:
                raise Unwordable("the cell cannot be told from the others")
        stand_in = "name.stand_in" if self.clauses.formal else "name.stand_in_dated" if period else "name.pronoun"
        name = self.speaker.line(fact) if line else self.say(stand_in)
        cell = next((note.cell for note in self.chart.notes if note.fact == fact), fact)
        if cell != fact and sum(note.concept == self.chart.concept(fact) for note in self.chart.notes) == 1:
            period &= self.rng.random() < 0.3
        return self.speaker.cell(cell, name) if period else name

    def _subject(self, fact: Fact) -> object:
        return self.chart.places[fact].subject if fact.row else fact

    def _period_key(self, fact: Fact) -> object:
        return self.chart.places[fact].period if fact.row else fact

    def _is_whole(self) -> bool:
        return any(fact.row and self.chart.places[fact].unit == "total" for fact in self.read)


def _and(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}"


def _anchored(group: Call, document: Document) -> Call:
    """A group is always named by its first member."""
    return call(group.op, members(group, document)[0])
