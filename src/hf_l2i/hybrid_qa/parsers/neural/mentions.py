"""Where in the question each fact is named, which ties a number to the line and the period that it is said of."""

import numpy as np

from ...document.facts import Fact
from ...document.quantities import is_year
from ...document.words import stems
from ..clause_ties import clause_ties
from ..decoding.columns import Floats
from ..encoding.tokens import Encoding
from .features import labels_of


def premises(encoding: Encoding) -> list[int]:
    """The question's numbers, in order, but for its years and for those that only repeat what the document says."""
    stated = {abs(fact.value) for fact in encoding.facts if fact.source != "question"}
    numbers = [i for i, fact in enumerate(encoding.facts) if fact.source == "question" and not _dates(fact, encoding)]
    return [index for index in numbers if abs(encoding.facts[index].value) not in stated] or numbers


def nearness(encoding: Encoding) -> Floats:
    """[facts, facts, 2]: how near a number of the question is to the words for another fact's row, and its column."""
    facts, question = encoding.facts, encoding.question
    numbers = [index for index, fact in enumerate(facts) if fact.source == "question"]
    near = np.zeros((len(facts), len(facts), 2), np.float32)
    if not numbers or not encoding.words:
        return near
    ties = clause_ties(question, [facts[index].start for index in numbers], [word.start for word in encoding.words])
    distinct: dict[str, int] = {}
    labels = [[distinct.setdefault(label, len(distinct)) for label in labels_of(encoding, fact)[:2]] for fact in facts]
    shared = np.array([[word.stem in own for word in encoding.words] for own in map(stems, distinct)])
    near[numbers] = (ties[:, None] * shared).max(axis=2)[:, labels]
    return near + near.transpose(1, 0, 2)


def _dates(number: Fact, encoding: Encoding) -> bool:
    periods = {fact.period for fact in encoding.facts if fact.period}
    return is_year(number.text) and any(abs(period - int(number.text)) <= 2 for period in periods)
