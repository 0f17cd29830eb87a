"""Orders a document's tables, rows and sentences by how well they match a question."""

import math
from collections import Counter
from collections.abc import Sequence

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.prose import Sentence
from hf_l2i.hybrid_qa.document.reports import AnyDocument, Report, per_document
from hf_l2i.hybrid_qa.document.synonyms import terms
from hf_l2i.hybrid_qa.document.tables import Row
from hf_l2i.hybrid_qa.parsers.table_choice import choose_tables

_MAIN_STATEMENTS = ("income", "balance sheet", "cash flow")
_MOST_PARAGRAPHS = 30


def ranked_tables(document: AnyDocument, question: str) -> list[Document]:
    """Those that the bundled model would read, then the main statements, which named measures need, then the rest."""
    if not isinstance(document, Report):
        return [document]
    lines = _table_terms(document)
    weights = _weights(question, [frozenset().union(*own) for own in lines])

    def score(own: Sequence[frozenset[str]]) -> float:
        """The words that are anywhere in the table, and again those that are together in its best line."""
        return _score(frozenset().union(*own), weights) + max(_score(line, weights) for line in own)

    others = [part for part, _ in sorted(zip(document.parts, lines, strict=True), key=lambda pair: -score(pair[1]))]
    main = [document.by_number[number] for number, kind in document.statements.items() if kind in _MAIN_STATEMENTS]
    return list(dict.fromkeys([*choose_tables(document, question), *main, *others]))


def ranked_sentences(document: AnyDocument, question: str) -> list[Sentence]:
    """The best first. Of a long text, only those of the best paragraphs."""
    paragraphs = _paragraph_terms(document)
    weights = _weights(question, paragraphs)
    best = sorted(range(len(paragraphs)), key=lambda index: -_score(paragraphs[index], weights))[:_MOST_PARAGRAPHS]

    def score(sentence: Sentence) -> float:
        own = _score(terms(sentence.text), weights) + _score(paragraphs[sentence.paragraph], weights) / 4
        return own * (1.25 if sentence.facts else 1)

    return sorted((sentence for index in best for sentence in document.sentences_in(index)), key=score, reverse=True)


def row_relevance(row: Row, question: str) -> float:
    return len(terms(question) & _row_terms(row))


def _row_terms(row: Row) -> frozenset[str]:
    words = (cell.text for cell in (*row.sections, *row.cells) if not (cell.column and cell.quantity))
    return frozenset().union(*map(terms, words))


@per_document
def _table_terms(report: Report) -> list[list[frozenset[str]]]:
    """For each table, the words of its title and headers, and those of each row."""
    found = []
    for part in report.parts:
        blocks = {id(row.headers): row.headers for row in part.table.rows}.values()
        headings = terms(" ".join([part.title, *(cell.text for block in blocks for path in block for cell in path)]))
        found.append([headings, *map(_row_terms, part.table.rows)])
    return found


@per_document
def _paragraph_terms(document: AnyDocument) -> list[frozenset[str]]:
    return list(map(terms, document.paragraphs))


def _weights(question: str, texts: Sequence[frozenset[str]]) -> dict[str, float]:
    """A word of the question counts for more the fewer texts have it."""
    # The 5 of "rose by 5%" says nothing for "Note 5".
    asked = frozenset(term for term in terms(question) if len(term) > 2 or not term.isdigit())
    counts = Counter(term for own in texts for term in own & asked)
    return {term: math.log(1 + len(texts) / count) for term, count in counts.items()}


def _score(words: frozenset[str], weights: dict[str, float]) -> float:
    return math.fsum(weight for term, weight in weights.items() if term in words)
