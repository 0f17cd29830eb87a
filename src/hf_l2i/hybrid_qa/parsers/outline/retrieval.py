"""Chooses the rows and the sentences that the network is shown. The calculator always sees everything."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable

from ...document.documents import Document
from ...document.prose import Sentence
from ...document.reports import AnyDocument, Report, per_document
from ...document.synonyms import label_terms, terms
from ...document.words import stems
from ...language.glossary import built_in_glossary
from ..relevance import relevance
from ..table_choice import OPERATIONS, choose_paragraphs, choose_tables, question_terms
from .glossary_lines import term_of
from .items import MAIN_STATEMENTS, Item, outline_of

MOST_ROWS = 100
# Beside a filing's main statements, which are always shown.
_OTHER_ROWS = 32
# In characters and in paragraphs.
_SHORT_TEXT, _FEW_PARAGRAPHS = 600, 40
# Low, since a sentence does not go through the encoder again for each question.
_SHARES_OF_BEST = (0.6, 0.3)


def choose_rows(document: AnyDocument, question: str) -> list[Item]:
    """In the document's order."""
    rows = outline_of(document).rows
    if len(rows) <= MOST_ROWS:
        return rows
    if isinstance(document, Report):
        asked, tables = question_terms(document, question), choose_tables(document, question)
        main = {number for number, kind in document.statements.items() if kind in MAIN_STATEMENTS}
    else:
        asked, tables, main = terms(question), [], set()
    rows = [row for row in rows if row.facts]
    frequency = Counter(term for row in rows for term in terms(f"{row.label} {row.context}") & asked)

    def score(row: Item) -> float:
        name, around = label_terms(row.label), terms(row.context)
        rarity = sum(math.log(1 + len(rows) / frequency[term]) for term in (name | around) & asked if frequency[term])
        # A table's other rows come with it, as a question need not name the total that it asks for.
        chosen = 1 / (1 + tables.index(row.table)) if row.table in tables else 0
        return rarity / 6 + len(name & asked) / max(1, len(name)) + chosen + 0.2 * bool(row.row and row.row.is_total)

    always = [row for row in rows if row.table and row.table.number in main]
    # A workbook's "statements" may be whole sheets.
    kept = set(always) if len(always) <= 2 * MOST_ROWS else set()
    if kept and isinstance(document, Report):
        rows = _without_needless_notes(document, rows, kept, asked)
    ranked = sorted((row for row in rows if row not in kept), key=lambda row: -score(row))
    kept.update(ranked[: max(_OTHER_ROWS, MOST_ROWS - len(kept))])
    return [row for row in rows if row in kept]


def _without_needless_notes(report: Report, rows: list[Item], main: set[Item], asked: frozenset[str]) -> list[Item]:
    """Notes repeat the statements' labels for a segment or a purchase. One is shown only if it has a further word."""
    names, words = _words_of(report)
    named = frozenset().union(*(name for row in main for name in names[row] if name <= asked))
    if not named:
        return rows
    further = asked - named - OPERATIONS
    return [row for row in rows if row in main or words[row.table] & further]


@per_document
def _words_of(report: Report) -> tuple[dict[Item, list[frozenset[str]]], dict[Document | None, set[str]]]:
    """The words of each name that a row goes by, and all the words of each table."""
    names: dict[Item, list[frozenset[str]]] = {}
    words: dict[Document | None, set[str]] = defaultdict(set)
    for row in outline_of(report).rows:
        term = term_of(row.label, row, built_in_glossary())
        names[row] = [label_terms(name) for name in (row.label, *(term.names if term else ()))]
        words[row.table].update(*names[row], terms(row.context), *(terms(fact.column_label) for fact in row.facts))
    return names, words


def choose_sentences(
    document: AnyDocument, question: str, rows: list[Item], length: Callable[[str], int], budget: int
) -> list[Sentence]:
    """The best first, within a `budget` of tokens."""
    sentences = _candidates(document, question)
    headers = frozenset().union(*(stems(fact.column_label) for row in rows[:3] for fact in row.facts))
    row_words = [stems(row.label) | stems(row.context) | headers for row in rows] if sentences else []
    _, scores, floor = relevance(stems(question), row_words, sentences, _SHORT_TEXT, _SHARES_OF_BEST)
    chosen = []
    for index in sorted(range(len(sentences)), key=lambda index: -scores[index]):
        if scores[index] >= floor and (cost := length(sentences[index].text)) <= budget:
            chosen.append(sentences[index])
            budget -= cost
    return chosen


def _candidates(document: AnyDocument, question: str) -> list[Sentence]:
    if not isinstance(document, Report):
        return list(document.sentences)
    count = len(document.paragraphs)
    paragraphs = range(count) if count <= _FEW_PARAGRAPHS else choose_paragraphs(document, question)
    return [sentence for index in paragraphs for sentence in document.sentences_in(index)]
