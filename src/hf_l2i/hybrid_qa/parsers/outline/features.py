"""What string matching and the calendar already know, handed to the network so that it need not learn it."""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...document.fiscal_years import fiscal_years_of
from ...document.periods import Match, Period, match_period
from ...document.synonyms import usual_term
from ...document.words import content_words, phrase_of, stems
from ..decoding.columns import Floats
from .encoding import FOLLOW_UP, OutlineEncoding, is_measure
from .feature_names import CONTEXT_LINK, LABEL_LINK, LINKS, MATCH_FEATURES, MATCHED_KINDS, OWN_LINK, TOKEN_FEATURES
from .glossary_lines import statement_rows, term_of
from .items import Item, Kind
from .made_periods import is_next, parts_of
from .own_features import own_features

# What a word counts for when it is only a synonym of the label's, or fits its period only loosely.
_LOOSE = 0.6
# In tokens.
_FADING = 5


class Features:
    """
    Attributes:
        tokens: [tokens, TOKEN_FEATURES]
        links: [items, LINKS, tokens]
        items: [items, OWN_FEATURES + MATCH_FEATURES]
        in_sentences: [items, sentences], how much of a row's label a sentence has; 1 for a number in its own sentence.
        asked_dates: How well each period of the rows' cells fits one that the question names, from 0 to 1.
    """

    def __init__(self, encoding: OutlineEncoding) -> None:
        self._encoding = encoding
        count = len(encoding.items)
        self.tokens = np.zeros((len(encoding.tokens), len(TOKEN_FEATURES)), np.float32)
        self.links = np.zeros((count, LINKS, len(encoding.tokens)), np.float32)
        self.matches = np.zeros((count, len(MATCH_FEATURES)), np.float32)
        self.in_sentences = np.zeros((count, len(encoding.sentences)), np.float32)
        self.asked_dates: dict[Period, float] = {}
        self._asked: dict[str, list[int]] = {}
        for word in encoding.words:
            self._asked.setdefault(word.stem, []).extend(encoding.positions(word.start, word.end))
        self._match_words()
        self._match_terms()
        self._match_periods()
        self._match_numbers()
        self._mark_question()
        self._mark_text()
        self._match_text()
        self.own = own_features(encoding)
        self.items = np.concatenate([self.own, self.matches], axis=1)

    @cached_property
    def premises(self) -> list[int]:
        """The question's numbers that are no part of a period, in order."""
        items, by_kind = self._encoding.items, self._encoding.by_kind
        periods = [items[index] for index in by_kind[Kind.PERIOD]]
        numbers = by_kind[Kind.NUMBER]
        return [i for i in numbers if not any(own.start <= items[i].start < own.end for own in periods)]

    @cached_property
    def sizes(self) -> list[float]:
        return [abs(float(self._encoding.items[index].facts[0].value)) for index in self.premises]

    def closeness(self, size: float) -> float:
        """Near 1 for a figure of the size of one of the question's, as a value and the one that replaces it are."""
        return max((min(size, other) / max(size, other) for other in self.sizes if size or other), default=0.0)

    def _set(self, positions: Any, name: str, value: Any = 1) -> None:
        self.tokens[positions, TOKEN_FEATURES[name]] = value

    def _match_words(self) -> None:
        encoding, matches = self._encoding, self.matches
        usual = {usual_term(stem): positions for stem, positions in self._asked.items()}
        phrase, known = phrase_of(encoding.question), {}

        def match(text: str) -> tuple[Floats, tuple[float, float, float]]:
            if text not in known:
                weights, shared = np.zeros(len(encoding.tokens), np.float32), 0.0
                for stem in stems(text):
                    weight = 1 if stem in self._asked else _LOOSE if usual_term(stem) in usual else 0
                    if weight:
                        weights[self._asked.get(stem) or usual.get(usual_term(stem), [])] = weight
                        shared += weight
                share, count = shared / max(1, len(stems(text))), math.log1p(shared) / 2
                known[text] = weights * (0.4 + 0.6 * share), (share, count, count * (phrase_of(text) in phrase))
            return known[text]

        for index, (item, label) in enumerate(zip(encoding.items, encoding.labels, strict=True)):
            if item.kind < Kind.NUMBER:
                self.links[index, LABEL_LINK], matches[index, MATCH_FEATURES["label_overlap"]] = match(label)
                self.links[index, CONTEXT_LINK], matches[index, MATCH_FEATURES["context_overlap"]] = match(item.context)
            else:
                self.links[index, OWN_LINK, encoding.positions(item.start, item.end)] = 1
        for kind in (*MATCHED_KINDS, Kind.TEXT_NUMBER):
            if own := encoding.by_kind[kind]:
                overlaps = matches[own, MATCH_FEATURES["label_overlap"]]
                matches[own, MATCH_FEATURES["has_best_overlap"]] = (overlaps >= overlaps.max(axis=0)) & (overlaps > 0)
                if kind in MATCHED_KINDS:
                    self._set(slice(None), f"occurs_in.{kind.name.lower()}", self.links[own, LABEL_LINK].max(axis=0))
        if rows := encoding.by_kind[Kind.ROW]:
            tables = np.array([id(encoding.items[index].table) for index in rows])
            named = self.links[rows, LABEL_LINK] + self.links[rows, CONTEXT_LINK] / 2
            covered = {table: named[tables == table].max(axis=0).sum() for table in set(tables.tolist())}
            best = max(covered.values()) or 1
            matches[rows, MATCH_FEATURES["in_best_table"]] = [covered[table] / best for table in tables.tolist()]

    def _match_terms(self) -> None:
        encoding = self._encoding
        rows = [(i, encoding.items[i]) for i in encoding.by_kind[Kind.ROW]] if encoding.terms else []
        terms = [(i, term_of(encoding.labels[i], row, encoding.glossary)) for i, row in rows]
        for term, start, end in encoding.terms:
            positions = encoding.positions(start, end)
            self._set(positions, "names_measure" if is_measure(term) and not term.statement else "names_line")
            named = [index for index, own in terms if own and own.names[0] == term.names[0]]
            stated = [encoding.index[row] for row in statement_rows(term, encoding.document) if row in encoding.index]
            named = stated or named
            for index in named:
                self.links[index, LABEL_LINK, positions] = 1
                self.matches[index, MATCH_FEATURES["is_named_by_glossary"]] = 1
            for index in encoding.by_kind[Kind.MEASURE]:
                if named and encoding.items[index].start == start:
                    self.matches[index, MATCH_FEATURES["has_its_own_row_or_column"]] = 1

    def _match_periods(self) -> None:
        encoding, column = self._encoding, MATCH_FEATURES
        mentions = [
            (index, period) for index in encoding.by_kind[Kind.PERIOD] if (period := encoding.items[index].period)
        ]
        if not mentions:
            return
        years = fiscal_years_of(encoding.document)
        first, last = (pick((period for _, period in mentions), key=lambda p: p.order) for pick in (min, max))
        dated = [(index, period) for index, item in enumerate(encoding.items) if (period := _period_of(item))]
        for place, wanted in mentions:
            positions, best = self.links[place, OWN_LINK] > 0, Match.NONE
            for index, period in dated:
                if match := match_period(wanted, years.named(period), years.end):
                    best = max(best, match if encoding.items[index].kind != Kind.TEXT_NUMBER else Match.NONE)
                    self.links[index, LABEL_LINK, positions] = 1 if match == Match.EXACT else _LOOSE
                    self.matches[index, column[f"period_is_{'' if match == Match.EXACT else 'loosely_'}asked"]] = 1
                    self.matches[index, column["period_is_first_asked"]] += wanted is first
                    self.matches[index, column["period_is_last_asked"]] += wanted is last
            self.matches[place, column["has_its_own_row_or_column"]] = best / Match.EXACT
            if best != Match.EXACT:
                self._mark_made_period(place, wanted, is_absent=best == Match.NONE)
            alike = [index for index, period in dated if 0 < period.months == wanted.months < 12]
            self.matches[alike, column["period_has_asked_length"]] = 1
            self._set(positions, "is_period")
            self._set(positions, "is_absent_period", best == Match.NONE)
            self._set(positions, "is_earliest_period", wanted is first and first != last)
            self._set(positions, "is_latest_period", wanted is last and first != last)
        for index, period in dated:
            self.matches[index, column["period_is_between_asked"]] = first.order < period.order < last.order
            self.matches[index, column["period_precedes_asked"]] = period.named_year == (first.named_year or 0) - 1
        self._match_dates_of_rows([period for _, period in mentions])

    def _match_dates_of_rows(self, asked: list[Period]) -> None:
        """A row is chosen before its column, and a label may recur for another period, as in a 10-Q."""
        encoding, years = self._encoding, fiscal_years_of(self._encoding.document)
        rows = encoding.by_kind[Kind.ROW]
        dates = [encoding.outline.dates[encoding.items[index]] for index in rows]
        self.asked_dates = {
            own: max(match_period(wanted, years.named(own), years.end) for wanted in asked) / Match.EXACT
            for own in frozenset().union(*dates)
        }
        fits = np.array([max(map(self.asked_dates.__getitem__, own), default=0) for own in dates])
        self.matches[rows, MATCH_FEATURES["has_cell_of_asked_period"]] = fits
        self.matches[rows, MATCH_FEATURES["lacks_asked_period"]] = fits.max(initial=0) - fits

    def _mark_made_period(self, place: int, wanted: Period, is_absent: bool) -> None:
        encoding, positions = self._encoding, self.links[place, OWN_LINK] > 0
        parts = [encoding.index[item] for item in parts_of(wanted, encoding.document) if item in encoding.index]
        follows = is_absent and not parts and is_next(wanted, encoding.document)
        self.matches[parts, MATCH_FEATURES["period_is_part_of_asked"]] = 1
        self.matches[place, MATCH_FEATURES["period_is_made_of_others"]] = bool(parts)
        self.matches[place, MATCH_FEATURES["period_is_next"]] = follows
        self._set(positions, "is_made_period", bool(parts))
        self._set(positions, "is_next_period", follows)

    def _match_numbers(self) -> None:
        encoding, column = self._encoding, MATCH_FEATURES
        for index in self.premises:
            self._set(self.links[index, OWN_LINK] > 0, "is_number")
        stated: set[float] = set()
        for index in (*encoding.by_kind[Kind.ROW], *encoding.by_kind[Kind.TEXT_NUMBER]) if self.sizes else ():
            sizes = [abs(float(fact.value)) for fact in encoding.items[index].facts[:16]]
            stated.update(sizes)
            closeness = max(map(self.closeness, sizes), default=0)
            self.matches[index, column["closeness_to_number"]] = closeness
            self.matches[index, column["equals_a_number"]] = closeness == 1
        self.matches[self.premises, column["equals_a_number"]] = [size in stated for size in self.sizes]

    def _mark_question(self) -> None:
        encoding = self._encoding
        self._set(slice(encoding.question_length), "in_question")
        self._set(encoding.positions(0, max(0, encoding.question.rfind(FOLLOW_UP))), "in_earlier_question")
        for stem, positions in self._asked.items():
            self._set(positions, "has_meaning", stem.isalpha())
            if stem in encoding.text_stems:
                self._set(positions, "occurs_in.text")

    def _mark_text(self) -> None:
        encoding, first = self._encoding, self._encoding.question_length
        self._set(slice(first, None), "in_text")
        places = {}
        for sentence in encoding.sentences:
            starts = np.array([token.start for token in encoding.tokens[first:] if token.sentence is sentence])
            ends = np.array([token.end for token in encoding.tokens[first : first + len(starts)]])
            own, places[id(sentence)] = np.arange(first, first + len(starts)), (first, starts, ends)
            asked = np.zeros(len(own), np.bool_)
            for word in content_words(sentence.text):
                if word.stem in self._asked:
                    asked |= (starts < word.end) & (word.start < ends)
            self._set(own, "is_asked", asked)
            self._set(own[:1], "starts_sentence")
            self._set(own, "in_best_sentence", sentence is encoding.sentences[0])
            shared = sum(stem in self._asked for stem in stems(sentence.text))
            self._set(own, "share_of_question_in_sentence", shared / max(1, len(self._asked)))
            self._set(own, "nearness_to_asked", np.exp(-abs(own[:, None] - own[asked]) / _FADING).sum(axis=1) / 3)
            first += len(starts)
        for index in encoding.by_kind[Kind.TEXT_NUMBER]:
            fact = encoding.items[index].facts[0]
            if holder := encoding.sentence_at(fact.paragraph, fact.start):
                first, starts, ends = places[id(holder)]
                inside = (starts < fact.end - holder.start) & (fact.start - holder.start < ends)
                self.links[index, OWN_LINK, first + np.flatnonzero(inside)] = 1
                self._set(first + np.flatnonzero(inside), "is_number")
                self.in_sentences[index, encoding.sentences.index(holder)] = 1

    def _match_text(self) -> None:
        """A question may name a one-off item, and only the text the row that holds it."""
        encoding, rows = self._encoding, self._encoding.by_kind[Kind.ROW]
        if not (rows and encoding.sentences):
            return
        labels = [_usual_words(encoding.labels[index]) for index in rows]
        for place, sentence in enumerate(encoding.sentences):
            said = _usual_words(sentence.text)
            for index, label in zip(rows, labels, strict=True):
                if 2 * len(label & said) >= len(label) > 0:
                    self.in_sentences[index, place] = share = len(label & said) / len(label)
                    for word in content_words(sentence.text):
                        if usual_term(word.stem) in label:
                            self.links[index, OWN_LINK, encoding.positions(word.start, word.end, sentence)] = share
        # The words that no row has are those that the text must account for.
        open_words = _usual_words(encoding.question).difference(*labels)
        fits = np.array([len(open_words & _usual_words(sentence.text)) for sentence in encoding.sentences])
        named = self.in_sentences[rows]
        asked = (named * fits / max(1, fits.max())).max(axis=1)
        self.matches[rows, MATCH_FEATURES["named_in_text"]] = named.max(axis=1)
        self.matches[rows, MATCH_FEATURES["named_in_asked_sentence"]] = asked
        self.matches[rows, MATCH_FEATURES["best_named_in_text"]] = (asked >= asked.max()) & (asked > 0)


@lru_cache(maxsize=50_000)
def _usual_words(text: str) -> frozenset[str]:
    return frozenset(usual_term(stem) for stem in stems(text) if stem.isalpha())


def _period_of(item: Item) -> Period | None:
    if item.kind == Kind.TEXT_NUMBER:
        return Period(year=item.facts[0].period) if item.facts[0].period else None
    return item.period if item.kind < Kind.NUMBER else None
