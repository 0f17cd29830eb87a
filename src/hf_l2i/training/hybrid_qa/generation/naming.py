"""How people refer to a line, a period and a cell in generated questions."""

import re

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import MONTH
from hf_l2i.hybrid_qa.document.tables import names_total
from hf_l2i.hybrid_qa.document.words import Word, content_words, stems, years

from .charts import MONTHS, Chart
from .lexicon import concept_of, pools
from .phrasing import Phrasing, Unwordable, pick
from .script import absent

_VAGUE = stems("total net other expense cost revenue income sales current amount all gross operating less activities")
_FOREIGN_POOLS = ("outlay", "outlay", "expense", "stream", "takings", "business", "region", "loan", "current_liability")
_ORDINALS = ("first", "second", "third", "fourth")


class Speaker:
    """Names things for one example, mostly in the same way each time.

    Args:
        formal: Keeps close to the table's own words, as TAT-HQA's annotators do.
        question: A data set's question, whose words for a line are reused.
    """

    def __init__(self, chart: Chart, phrasing: Phrasing, formal: bool, question: str = "") -> None:
        self.chart, self.phrasing, self.rng = chart, phrasing, phrasing.rng
        self.formal, self.question = formal, question
        self._said: dict[object, str] = {}
        # Lines and periods that are called by a name which the document lacks.
        self._foreign: dict[object, str] = {}
        self._relative_years = not formal and self.rng.random() < 0.1

    def line(self, fact: Fact, facet: bool = True) -> str:
        if not fact.row:
            return self._note(fact)
        place = self.chart.places[fact]
        key = place.line, place.section
        if key not in self._said or self.rng.random() < 0.2:
            self._said[key] = self._line(fact)
        name = self._foreign.get(key) or self._said[key]
        if facet and place.facet:
            section = "name.total_facet" if place.facet.lower() == "total" else "name.facet"
            return self.phrasing.say(section, l=bare(name), f=self.facet(fact))
        return name

    def facet(self, fact: Fact) -> str:
        return self._cased(self.chart.places[fact].facet)

    def period(self, fact: Fact) -> str:
        if not fact.row:
            return self._year(fact.period, "") if fact.period else ""
        place, rng = self.chart.places[fact], self.rng
        if place.period in self._foreign:
            return self._foreign[place.period]
        if place.unit == "total":
            by_year = any(other.unit in ("quarter", "month") for other in self.chart.places.values())
            return self.phrasing.say("name.whole_year" if by_year else "name.all_columns", p=place.period)
        if place.unit == "year" and fact.period and len(place.period) < 8:
            return self._year(fact.period, place.period)
        if (quarter := re.fullmatch(r"Q([1-4])", place.period)) and rng.random() < 0.25:
            return pick(f"[the {_ORDINALS[int(quarter[1]) - 1]} quarter|quarter {quarter[1]}]", rng)
        if re.fullmatch(MONTH, place.period, re.IGNORECASE) and rng.random() < 0.4:
            month = next(name for name in MONTHS if name[:3].lower() == place.period[:3].lower())
            return rng.choice((month, month, month[:3]))
        return place.period if place.unit else self._cased(place.period)

    def when(self, fact: Fact) -> str:
        """The period with its preposition and a space before it, or nothing."""
        if not (period := self.period(fact)):
            return ""
        if re.match("(?:this|last) year", period) and self.rng.random() < 0.8:
            return f" {period}"
        unit = self.chart.places[fact].unit if fact.row else "year"
        section = {"": "name.in_category", "total": "name.in_total"}.get(unit, "name.in_period")
        return " " + self.phrasing.say(section, p=period)

    def cell(self, fact: Fact, line: str | None = None) -> str:
        """A line, by default the cell's own name for it, with its period."""
        line = line or self.line(fact)
        period = self.period(fact)
        if (
            not period
            or line.split()[0] in ("it", "that", "what")
            or len(line) > 45
            or self.rng.random() > (0.18 if self.formal else 0.45)
        ):
            return line + self.when(fact)
        if fact.row and self.chart.places[fact].unit == "total":
            whole = "[annual|full-year|yearly|full year]" if "year" in period else "[total|overall]"
            return f"{pick(whole, self.rng)} {bare(line)}"
        if re.match("(?:this|last) year", period) or self.rng.random() < 0.06:
            return f"{period}'s {bare(line)}"
        article = "the " * (line.startswith("the ") or period.startswith("the ") or self.rng.random() < 0.2)
        return f"{article}{period.removeprefix('the ').removeprefix('all ')} {bare(line)}"

    def misname_line(self, fact: Fact) -> None:
        place, rng = self.chart.places[fact], self.rng
        concept = self.chart.concept(fact)
        alike = concept and concept.pool != "statement" and rng.random() < 0.75
        own = {concept_of(other.line) for other in self.chart.places.values()}
        others = rng.choices(pools()[concept.pool if concept and alike else rng.choice(_FOREIGN_POOLS)], k=6)
        names = (rng.choice(other.names) for other in others if other not in own)
        if not (name := next(filter(self._lacks, names), "")):
            raise Unwordable("the document has those lines")
        if rng.random() < 0.15 and len(place.line) < 25:
            name = f"{rng.choice(pools()['modifier'][0].labels)} {place.line.lower().removeprefix('total ')}"
            if not self._lacks(name.split()[0]):
                raise Unwordable("the document has that word")
        self._foreign[place.line, place.section] = self._dressed(absent(self._cased(name).removeprefix("the ")), fact)

    def misname_measure(self, fact: Fact) -> None:
        """Ask a table of one measure for another."""
        place, measure = self.chart.places[fact], self.phrasing.say("name.foreign_measure")
        if not self.chart.measure or not self.chart.is_titled or not self._lacks(measure):
            raise Unwordable("the document has that measure")
        self._foreign[place.line, place.section] = f"{self._cased(place.line)} {absent(measure)}"

    def misname_period(self, fact: Fact) -> None:
        document = self.chart.document
        known = {cell.period for cell in document.cells if cell.period}
        known |= {
            year for text in (*document.paragraphs, *(n.text for n in document.table.notes)) for year in years(text)
        }
        if self.chart.places[fact].unit != "year" or not known:
            raise Unwordable("the periods are not years")
        year = self.rng.choice((max(known) + 1, max(known) + 2, min(known) - 1, min(known) - 2))
        self._foreign[self.chart.places[fact].period] = absent(
            pick(f"[{year}|{year}|{year}|FY{year % 100:02}]", self.rng)
        )

    def is_misnamed(self, fact: Fact) -> bool:
        place = self.chart.places.get(fact)
        return place is not None and not self._foreign.keys().isdisjoint([(place.line, place.section), place.period])

    def _lacks(self, name: str) -> bool:
        words = {word.stem for word in self.chart.document.vocabulary.read(name)} - _VAGUE
        document = self.chart.document
        known = stems(" ".join([*document.paragraphs, *(cell.text for cell in document.table.notes)]))
        known |= stems(" ".join(cell.text for row in document.table.rows for cell in row.cells_with_headings))
        return bool(words) and words.isdisjoint(known)

    def _line(self, fact: Fact) -> str:
        place, rng = self.chart.places[fact], self.rng
        name = place.line
        if (quoted := _as_asked(name, self.question)) and rng.random() < 0.6:
            name = quoted
        elif rng.random() < (0.25 if self.formal else 0.6):
            options = [other for other in self._other_names(name) if self._points_at(other, name)]
            name = rng.choice(options) if options else name
        if place.section:
            name = self.phrasing.say("name.section", l=name, s=place.section)
        elif place.line.lower() in ("total", "total company", "group total") and self.chart.measure:
            return self.phrasing.say("name.grand_total", m=self.chart.measure)
        return self._dressed(self._cased(name), fact)

    def _other_names(self, label: str) -> list[str]:
        rng, concept = self.rng, concept_of(label)
        core = re.sub(r"\s*\(.*?\)|, net\b.*", "", label)
        words = [core[word.start : word.end] for word in content_words(core)]
        names = [core, re.sub(r"(?i)^total (?=\w)| (?:expenses?|costs?|revenues?)$", "", core)]
        if concept and not self.formal:
            names += rng.choices(concept.names, k=5)
        if len(words) > 4:
            names += [" ".join(core.split(",")[0].split()[: rng.randint(3, 6)])] * 2
        if len(words) > 1 and (telling := [word for word in words if not stems(word) <= _VAGUE and word.isalpha()]):
            names += [rng.choice(telling), " ".join(words[-2:])]
        if self.formal:
            return names
        if 1 < len(words) < 5 and all(map(str.isalpha, words)) and rng.random() < 0.4:
            names.append("".join("&" if w in ("and", "&") else w[0] for w in core.split()).upper())
        for group in pools()["synonym"]:
            if word := next((word for word in core.split() if word.lower() in group.labels), None):
                names.append(core.replace(word, rng.choice(group.labels)))
        return names

    def _points_at(self, name: str, label: str) -> bool:
        """Whether a reader would take the name for this line rather than another. A bare name means the total."""
        words, concept = stems(name), concept_of(name)
        for other in {place.line for place in self.chart.places.values()} - {label}:
            if words == stems(other) or (concept and concept == concept_of(other)):
                return False
            if words <= stems(other) and words | {"total"} != stems(label) and concept_of(label) != (concept or 0):
                return False
        return bool(words) and words != {"total"}

    def _dressed(self, name: str, fact: Fact) -> str:
        """With an article, or a word such as "spend" that adds nothing."""
        concept = self.chart.concept(fact)
        if self.formal:
            return self.phrasing.say("name.formal", l=bare(name))
        place = self.chart.places[fact]
        if self.chart.measure and not place.facet and not names_total(place.line) and self.rng.random() < 0.5:
            measure, others = self.chart.measure, f"measure.{self.chart.measure.split()[0]}"
            measure = self.phrasing.say(others) if self.phrasing.has(others) and self.rng.random() < 0.4 else measure
            return self.phrasing.say("name.measured", l=name, m=measure, i=self.chart.item or "line")
        kind = concept.kind if concept and concept.pool != "statement" and stems(name).isdisjoint(_VAGUE) else ""
        section = f"name.{kind}" if self.phrasing.has(f"name.{kind}") and self.rng.random() < 0.3 else "name.any"
        return name if name.startswith("the ") else self.phrasing.say(section, l=name)

    def _note(self, fact: Fact) -> str:
        note = next((note for note in self.chart.notes if note.fact == fact), None)
        if note is None:
            raise Unwordable("a number in the text has no name")
        name = self._cased(note.label if self.rng.random() < 0.7 else self.rng.choice(note.concept.names))
        name = self._said.setdefault(note.label, name)
        rates = {self.chart.places[other.cell].line for other in self.chart.notes if other.kind == "rate"}
        if note.kind == "rate" and (len(rates) > 1 or self.rng.random() < 0.5):
            return self.phrasing.say("name.rate_of", r=bare(name), l=bare(self.line(note.cell)))
        return name if name.startswith("the ") else self.phrasing.say(f"name.note_{note.kind}", l=name)

    def _year(self, year: int, written: str) -> str:
        latest = max(fact.period or 0 for fact in self.chart.document.cells)
        if self._relative_years and latest - year in (0, 1):
            return self.phrasing.say("name.last_year" if latest - year else "name.this_year")
        fiscal = written.upper().startswith("F")
        section = "name.fiscal_year" if fiscal or (not self.formal and self.rng.random() < 0.15) else "name.year"
        return self.phrasing.say(section, y=str(year), s=f"{year % 100:02}")

    def _cased(self, name: str) -> str:
        lower = self.rng.random() < (0.5 if self.formal else 0.7)
        return " ".join(word if word.isupper() or not lower else word.lower() for word in name.split())


def bare(name: str) -> str:
    return re.sub(r"^(?:the|our|my) ", "", name)


def _as_asked(label: str, question: str) -> str:
    """The stretch of the question that names a label, if one does."""
    wanted = stems(label)
    best = (0, 0, 0)
    run: list[Word] = []
    for word in content_words(question):
        run = [*run, word] if word.stem in wanted else []
        best = max(best, (len(run), run[0].start, word.end)) if run else best
    return question[best[1] : best[2]] if 2 * best[0] >= len(wanted) else ""
