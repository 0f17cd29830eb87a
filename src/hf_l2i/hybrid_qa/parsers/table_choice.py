"""Chooses the tables and paragraphs of a report that a model is to read for a question."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from ..document.abbreviations import Vocabulary
from ..document.documents import Document
from ..document.excerpts import Excerpt
from ..document.periods import Match, Period, find_periods, fiscal_year_end, match_period
from ..document.reports import Report, per_document
from ..document.synonyms import label_terms, terms, usual_term
from ..document.tables import Row

_MOST_TABLES, _MOST_PARAGRAPHS, _EXCERPTS_KEPT = 3, 2, 32
# Notes repeat the statements' labels for a segment or a subsidiary, so a statement wins unless a note says more.
_STATEMENT_WEIGHTS = {
    "income": 1.6,
    "balance sheet": 1.55,
    "cash flow": 1.5,
    "comprehensive income": 1.3,
    "equity": 1.2,
}
# What a word of the question counts for where it is in a title or a header, and not in a row's name.
_IN_HEADINGS = 0.35
# What a table counts for when it has none of the question's periods, and when it only loosely has its part of a year.
_OTHER_PERIODS, _LOOSE_PERIOD = 0.4, 0.9
# Words that a label has and a question leaves out, and what they count for in the label.
_MINOR, _MINOR_WEIGHT = terms("net provided used activities expense provision attributable common"), 0.25
# A further table must explain this much more of the question, as a share of its rarest word that is explained.
_LEAST_GAIN = 0.45
# Words that say what to do with a figure. A label that has them too is no likelier to be meant.
OPERATIONS = terms(
    "average percent change growth grew grow ratio difference increase decrease rose rise fell fall higher lower more "
    "less than over million billion thousand year quarter month ended fiscal versus compared divided"
)


def excerpt_for(report: Report, question: str) -> Excerpt:
    return _index(report).excerpt(question)


def choose_tables(report: Report, question: str) -> list[Document]:
    """The best first."""
    return _index(report).tables(question)


def choose_paragraphs(report: Report, question: str) -> list[int]:
    return _index(report).paragraphs(question, choose_tables(report, question))


def question_terms(report: Report, question: str) -> frozenset[str]:
    return _index(report).asked(question)


class _Index:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._rows: dict[str, list[tuple[Document, Row]]] = defaultdict(list)
        self._headings: dict[Document, frozenset[str]] = {}
        self._periods = {part: {cell.dates for cell in part.cells if cell.dates} for part in report.parts}
        self._year_end = fiscal_year_end(period for own in self._periods.values() for period in own)
        for part in report.parts:
            rows = [row for row in part.table.rows if part.cells_in_row(row.index)]
            headers = {cell.text for row in rows for path in row.headers for cell in path}
            self._headings[part] = terms(" ".join([part.title, report.statements.get(part.number, ""), *headers]))
            for row in rows:
                for term in _name_terms(row) | _section_terms(row):
                    self._rows[term].append((part, row))
        tables_with = Counter(term for term, rows in self._rows.items() for _ in {part for part, _ in rows})
        # Tempered, since the words that name the main lines are in many tables.
        self._weights = {term: 1 + math.log(len(report.parts) / count) / 4 for term, count in tables_with.items()}
        self._vocabulary = Vocabulary(
            {cell.text for rows in self._rows.values() for _, row in rows for cell in (row.cells[0], *row.sections)}
        )
        self._excerpt = lru_cache(_EXCERPTS_KEPT)(lambda parts, paragraphs: Excerpt(report, parts, paragraphs))

    def excerpt(self, question: str) -> Excerpt:
        parts = self.tables(question)
        return self._excerpt(tuple(parts), tuple(self.paragraphs(question, parts)))

    def tables(self, question: str) -> list[Document]:
        asked, periods = self.asked(question), [mention.period for mention in find_periods(question)]
        explained = self._explained(asked)
        priors = {part: self._prior(part, periods) for part in self._report.parts}
        chosen: list[Document] = []
        covered: dict[str, float] = defaultdict(float)

        def gain(part: Document) -> float:
            return sum(max(0, value - covered[term]) for term, value in explained[part].items())

        while len(chosen) < min(_MOST_TABLES, len(priors)):
            best = max((part for part in priors if part not in chosen), key=lambda p: (gain(p) * priors[p], priors[p]))
            if chosen and gain(best) * min(1, priors[best]) < _LEAST_GAIN * max(covered.values(), default=1):
                break
            chosen.append(best)
            for term, value in explained[best].items():
                covered[term] = max(covered[term], value)
        return chosen

    def asked(self, question: str) -> frozenset[str]:
        """Its words but for its dates, with the labels' words that its initials stand for."""
        for mention in reversed(find_periods(question)):
            question = f"{question[: mention.start]} {question[mention.end :]}"
        spelled = [word.stem for word in self._vocabulary.read(question) if question[word.start : word.end].isupper()]
        return frozenset(filter(str.isalpha, terms(question) | set(map(usual_term, spelled))))

    def _explained(self, asked: frozenset[str]) -> dict[Document, dict[str, float]]:
        """For each table, how well it accounts for each word: best by a row whose whole name is in the question."""
        explained: dict[Document, dict[str, float]] = {part: {} for part in self._report.parts}
        for term in asked:
            for part, row in self._rows.get(term, ()):
                name = _name_terms(row)
                fit = self._weight(name & asked) / (self._weight(name) or 1)
                if term in OPERATIONS and (fit < 1 or name <= OPERATIONS):
                    continue
                value = self._weights[term] * (0.2 + 0.8 * fit**2) * (1 if term in name else 0.9)
                explained[part][term] = max(explained[part].get(term, 0), value)
        for part, own in explained.items():
            for term in (self._headings[part] & asked) - OPERATIONS if own else ():
                own[term] = max(own.get(term, 0), _IN_HEADINGS * self._weights.get(term, 2))
        return explained

    def _weight(self, words: frozenset[str]) -> float:
        return math.fsum(self._weights[word] * (_MINOR_WEIGHT if word in _MINOR else 1) for word in words)

    def _prior(self, part: Document, wanted: Sequence[Period]) -> float:
        prior = _STATEMENT_WEIGHTS.get(self._report.statements.get(part.number, ""), 1)
        matches = (match_period(one, own, self._year_end) for one in wanted for own in self._periods[part])
        best = max(matches, default=Match.NONE) if wanted else Match.EXACT
        if best == Match.LOOSE and any(0 < period.months < 12 for period in wanted):
            return prior * _LOOSE_PERIOD
        return prior * _OTHER_PERIODS if best == Match.NONE else prior

    def paragraphs(self, question: str, parts: Sequence[Document]) -> list[int]:
        """Prose restates the tables and would only distract, unless it has the words that they lack."""
        asked = self.asked(question) - OPERATIONS
        known = {term for term in asked for part, _ in self._rows.get(term, ()) if part in parts}
        lacking = asked - known - frozenset().union(*(self._headings[part] for part in parts))
        if not lacking:
            return []
        frequency = {term: sum(term in own for own in self._paragraph_terms) for term in asked}
        scores = {
            index: sum(math.log(1 + len(self._paragraph_terms) / frequency[term]) for term in asked & own)
            for index, own in enumerate(self._paragraph_terms)
            if 2 * len(lacking & own) > len(lacking) and 2 * len(asked & own) > len(asked)
        }
        return sorted(sorted(scores, key=lambda index: -scores[index])[:_MOST_PARAGRAPHS])

    @cached_property
    def _paragraph_terms(self) -> list[frozenset[str]]:
        return list(map(terms, self._report.paragraphs))


@per_document
def _index(report: Report) -> _Index:
    return _Index(report)


def _name_terms(row: Row) -> frozenset[str]:
    """A row that is only "Total" is named by its section."""
    return label_terms(row.label) or _section_terms(row)


def _section_terms(row: Row) -> frozenset[str]:
    return frozenset().union(*(label_terms(cell.text) for cell in row.sections))
