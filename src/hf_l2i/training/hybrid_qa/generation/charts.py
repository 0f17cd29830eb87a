"""A report as people talk about it: each cell is a line, perhaps a facet of that line, and a period."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import MONTH, stated_scale
from hf_l2i.hybrid_qa.document.tables import names_total
from hf_l2i.hybrid_qa.document.words import stems, years

from .lexicon import Concept, concept_of

MONTHS = re.findall(r"\w+", "January February March April May June July August September October November December")
_FOOTNOTE = re.compile(
    r"\s*\((?:\d|[a-z]|note \d+)\)|(?<=[a-z]{3})\d\b|^(?:less|add):\s*|^[-–•]\s*|[*:.\s]+$", re.IGNORECASE
)
_UNITS = {
    "quarter": re.compile(r"\bq[1-4]\b|^(?:first|second|third|fourth|1st|2nd|3rd|4th)(?: quarter)?$", re.IGNORECASE),
    "month": re.compile(rf"^{MONTH}(?:[ -]\d{{2,4}})?$", re.IGNORECASE),
    "period": re.compile(r"^(?:week|wk|year|h) ?\d$|^thereafter$|^\d{4}\s*[-–]\s*\d{4}$", re.IGNORECASE),
}
_YEAR_ONLY = re.compile(r"(?:fiscal |fy ?)?\d{4}[abef]?|fy ?\d\d", re.IGNORECASE)
_CAPTION = re.compile(
    rf"\b(?:ended|(?:year|period|month|week)s? ending|as (?:of|at))\b"
    rf"|^(?:at )?{MONTH} \d+,?$|^(?:fiscal ?)?(?:years?)?$",
    re.I,
)
_WHOLE = re.compile(r"^(?:fy|year|ytd|annual|all)$", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    """`unit` is what the period is: a year, a quarter, a month, a period, a `total` of them, or "" for a category."""

    line: str
    section: str
    facet: str
    period: str
    unit: str

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.line, self.section, self.facet


@dataclass(frozen=True)
class Note:
    """A number in the text: a "count", a "part" of the cell, an "extra" amount beside it, or a "rate" on it."""

    fact: Fact
    kind: str
    label: str
    concept: Concept
    cell: Fact


@dataclass(frozen=True, eq=False)
class Chart:
    """`measure` is what every cell counts, such as "revenue", and `item` what each line is, such as "segment".

    `category` is what each period is where they are not times, such as "store". With `turned` those run down the side.
    """

    document: Document
    notes: tuple[Note, ...] = ()
    measure: str = ""
    item: str = ""
    category: str = ""
    turned: bool = False
    # False where the report does not say what it measures.
    is_titled: bool = True

    @cached_property
    def sideways(self) -> bool:
        """Whether the periods run down the side."""
        labels = [tidy(row.label) for row in self.document.table.rows]
        dated = sum(bool(_YEAR_ONLY.fullmatch(label) or _part_of_year(label)) for label in labels)
        return self.turned or 2 * dated > len(labels)

    @cached_property
    def places(self) -> dict[Fact, Place]:
        cells = self.document.cells
        headings = {fact: _headings(fact) for fact in cells}
        counts = Counter(heading for own in headings.values() for heading in set(own))
        repeated = Counter(stems(row.label) for row in self.document.table.rows)
        dates = {heading for heading in counts if years(heading)}
        # "2019" will do for "December 31, 2019" unless another column has that year too.
        by_year = Counter(tuple(years(date)) for date in dates)
        short = {d: str(years(d)[0]) for d in dates if by_year[tuple(years(d))] == len(years(d)) == 1 and len(d) > 7}
        short = {date: year for date, year in short.items() if not _part_of_year(date)}
        has_periods = any(counts[heading] < len(cells) and _unit(heading) for heading in counts)
        return {
            fact: self._place(
                fact,
                [short.get(heading, heading) for heading in headings[fact] if counts[heading] < len(cells)],
                has_periods,
                repeated[stems(fact.row_label)] > 1,
            )
            for fact in cells
        }

    @cached_property
    def nameable(self) -> list[Fact]:
        """The cells that no other shares a place with."""
        counts = Counter(self.places.values())
        has_periods = any(place.period for place in counts)
        return [
            fact
            for fact, place in self.places.items()
            if counts[place] == 1 and len(place.line) < 90 and (place.period or place.facet or not has_periods)
        ]

    def series(self, fact: Fact) -> list[Fact]:
        """A cell's line over its periods, oldest first and without their total."""
        place = self.places[fact]
        found = [f for f in self.nameable if self.places[f].subject == place.subject and self.places[f].period]
        found = [f for f in found if self.places[f].unit != "total" and f.scale == fact.scale]
        found = [f for f in found if self.places[f].unit or not f.in_derived_column]
        units = {self.places[f].unit for f in found} - {""}
        found = [f for f in found if self.places[f].unit or not units]
        return sorted(found, key=lambda f: f.period or 9999)

    def peers(self, fact: Fact) -> list[Fact]:
        """The other lines in a cell's period and facet."""
        return [f for f in self._same_period(fact) if self.places[f].facet == self.places[fact].facet]

    def facets(self, fact: Fact) -> list[Fact]:
        """The other facets of a cell's line and period."""
        return [f for f in self._same_period(fact) if f.row_index == fact.row_index and not self.sideways]

    def period_word(self, fact: Fact) -> str:
        """What to call one of the fact's periods, such as "quarter"."""
        unit = self.places[fact].unit if fact.row else ""
        return unit.replace("total", "") or self.category or "period"

    def concept(self, fact: Fact) -> Concept | None:
        return (
            concept_of(self.places[fact].line)
            if fact.row
            else next((n.concept for n in self.notes if n.fact == fact), None)
        )

    def is_default(self, fact: Fact) -> bool:
        """Whether a question that names no period means this cell's: the total, the actual, or the latest year."""
        if self.places[fact].period.lower() == "actual":
            return True
        if any(place.unit == "total" for place in self.places.values()):
            return self.places[fact].unit == "total"
        return self.places[fact].unit == "year" and fact.period == max(f.period or 0 for f in self.places)

    def _same_period(self, fact: Fact) -> list[Fact]:
        period = self.places[fact].period
        return [f for f in self.nameable if f != fact and self.places[f].period == period and f.scale == fact.scale]

    def _place(self, fact: Fact, headings: list[str], has_periods: bool, repeated: bool) -> Place:
        label = tidy(fact.row_label) or "total"
        if self.sideways:
            line = " ".join(headings[-2:] or _headings(fact)[-1:]) or "amount"
            return Place(line, "", "", label, "total" if _is_whole(label) else _unit(label))
        plain_sections = [tidy(cell.text) for cell in fact.row.sections if not years(cell.text)] if fact.row else []
        section = plain_sections[-1][:60] if plain_sections and (repeated or label.lower() == "total") else ""
        dated, others = [h for h in headings if _unit(h)], [h for h in headings if not _unit(h)]
        if dated:
            # "Q1 2024" is a quarter.
            unit = next((_unit(h) for h in dated if _unit(h) != "year"), "year")
            return Place(label, section, " ".join(others[-2:])[:60], " ".join(reversed(dated[-2:])), unit)
        if others and _is_whole(others[-1]):
            return Place(label, section, " ".join(others[-2:-1]), others[-1], "total")
        if has_periods:
            return Place(label, section, " ".join(others[-2:])[:60], "", "")
        return Place(label, section, " ".join(others[-2:-1])[:60], " ".join(others[-1:])[:60], "")


def tidy(label: str) -> str:
    return _FOOTNOTE.sub("", label).strip()


def _headings(fact: Fact) -> list[str]:
    """The dated sections and the headers above a cell, without units and captions."""
    above = [*(cell for cell in fact.row.sections if years(cell.text)), *fact.header_path] if fact.row else []
    texts = [tidy(cell.text) for cell in above]
    return [text for text in texts if years(text) or not (stated_scale(text) or _CAPTION.search(text))]


def _part_of_year(heading: str) -> str:
    return next((unit for unit, pattern in _UNITS.items() if pattern.search(heading)), "")


def _unit(heading: str) -> str:
    return _part_of_year(heading) or ("year" if len(years(heading)) == 1 else "")


def _is_whole(heading: str) -> bool:
    return (names_total(heading) and len(heading) < 12) or _WHOLE.match(heading) is not None
