"""Varies a written question at each draw, so that the network learns its sense and not its words."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from hf_l2i.hybrid_qa.calculator.label_names import folded
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.words import content_words
from hf_l2i.hybrid_qa.language.glossary import built_in_glossary
from hf_l2i.hybrid_qa.parsers.outline.items import Item, Kind, outline_of
from hf_l2i.hybrid_qa.parsers.outline.symbols import MEASURES, Act
from hf_l2i.hybrid_qa.relations.flow import flow_of

from ..written.notation import Mention
from .choices import Choice, Measure, WordedExample, Words
from .figures import Edit, other_numbers, other_period

# The chance that a mention gets another row or measure, and that it gets other words for the same one.
_OTHER_SUBJECT, _OTHER_WORDS = 0.35, 0.25
_OTHER_NUMBERS, _OTHER_PERIOD, _TYPO = 0.6, 0.4, 0.06
# A filing repeats its rows, so there one can be neither renamed nor hidden.
_MOST_TABLES = 3


@dataclass(frozen=True)
class Variation:
    question: str
    choices: tuple[Choice, ...]
    renamed: dict[Item, str] = field(default_factory=dict)
    hidden: tuple[Item, ...] = ()


class Variations:
    """It gathers, from all the examples, the words that rows and measures were called by."""

    def __init__(self, examples: Iterable[tuple[WordedExample, Sequence[Choice]]]) -> None:
        self._words: dict[str, list[str]] = defaultdict(list)
        # Plain rows' labels with the words for them: amounts, and then rates.
        self._plain: tuple[list[tuple[str, str]], ...] = ([], [])
        for example, choices in examples:
            for mention, subject in _subjects(example, choices):
                words = example.question[mention.start : mention.end]
                # "Them" or "it" would name nothing in another question.
                if not content_words(words) or words.lower().endswith(("them", " one", " ones")):
                    continue
                self._words[_name(subject)].append(words)
                if isinstance(subject, Item) and _is_plain(subject):
                    self._plain[_is_rate(subject)].append((subject.label, words))

    def draw(self, example: WordedExample, choices: Sequence[Choice], rng: random.Random, hides: bool) -> Variation:
        """If it `hides`, a row that the question names leaves the table, and the right choice is to say so."""
        subjects = _subjects(example, choices)
        labels = {_name(row) for row in outline_of(example.document).rows} if subjects else set()
        is_small = len(example.document.parts) <= _MOST_TABLES
        edits: list[Edit] = []
        renamed: dict[Item, str] = {}
        for subject in dict.fromkeys(subject for _, subject in subjects):
            chance, words = rng.random(), ""
            if chance < _OTHER_SUBJECT and isinstance(subject, Item) and is_small and _is_plain(subject):
                label, other = rng.choice(self._plain[_is_rate(subject)])
                if folded(label) not in labels:
                    renamed[subject], words = label, other
                    labels.add(folded(label))
            elif chance < _OTHER_SUBJECT and isinstance(subject, Measure) and Act.CHANGE not in choices:
                if (name := rng.choice(MEASURES[5:])) not in labels and self._words.get(name):
                    choices, words = (
                        [Measure(name) if c == subject else c for c in choices],
                        rng.choice(self._words[name]),
                    )
            elif chance > 1 - _OTHER_WORDS and self._words.get(_name(subject)):
                words = rng.choice(self._words[_name(subject)])
            edits += [(own.start, own.end, words) for own, other in subjects if words and other == subject]
        if rng.random() < _OTHER_NUMBERS:
            edits += _outside(other_numbers(example, choices, rng), example.mentions)
        if rng.random() < _OTHER_PERIOD:
            own, others = other_period(example, choices, rng)
            if _outside(own, example.mentions):
                edits, choices = edits + own, others
        hidden: tuple[Item, ...] = ()
        rows = [(mention, row) for mention, row in subjects if isinstance(row, Item) and _is_input(row)]
        if hides and is_small and rows and Act.ROWS not in choices:
            mention, row = rng.choice(rows)
            choices, hidden = [*choices[: choices.index(row)], Act.ABSENT, Words(mention.start, mention.end)], (row,)
        if rng.random() < _TYPO:
            edits += _typo(example.question, edits, rng)
        edits.sort()
        moved = tuple(_moved(choice, edits) for choice in choices)
        return Variation(_edited(example.question, edits), moved, renamed, hidden)


def _subjects(example: WordedExample, choices: Sequence[Choice]) -> list[tuple[Mention, Item | Measure]]:
    """The mentions whose row or measure is among the choices, unless the text is read, which names rows too."""
    if any(isinstance(choice, Fact) for choice in choices):
        return []
    known: dict[str, Item | Measure] = {}
    for choice in choices:
        if not isinstance(choice, Item | Measure) or (isinstance(choice, Item) and choice.kind != Kind.ROW):
            continue
        # Two rows with one label cannot be told apart by a mark.
        if known.setdefault(_name(choice), choice) != choice:
            return []
    names = ((mention, _key(mention.name.rpartition(": ")[2])) for mention in example.mentions)
    return [(mention, known[name]) for mention, name in names if name in known]


def _outside(edits: list[Edit], mentions: Sequence[Mention]) -> list[Edit]:
    return [edit for edit in edits if all(edit[1] <= own.start or own.end <= edit[0] for own in mentions)]


def _name(subject: Item | Measure) -> str:
    return subject.name if isinstance(subject, Measure) else _key(subject.label)


def _key(label: str) -> str:
    term = built_in_glossary().get(label)
    return term.names[0] if term else folded(label)


def _is_input(row: Item) -> bool:
    assert row.table and row.row
    relations = (own for fact in row.facts for own in flow_of(row.table).relations.get(fact, ()))
    return bool(row.facts) and not (row.period or row.row.is_total or any(not own.across for own in relations))


def _is_plain(row: Item) -> bool:
    """Whether any other label would do as well. A question may lean on what revenue or a total is."""
    assert row.cell
    return _is_input(row) and not built_in_glossary().get(row.label) and not row.cell.parts and len(row.label) < 60


def _is_rate(row: Item) -> bool:
    return row.facts[0].scale == "percent"


def _typo(question: str, edits: list[Edit], rng: random.Random) -> list[Edit]:
    words = [w for w in re.finditer(r"[a-z]{5,}", question) if all(w.end() <= s or e <= w.start() for s, e, _ in edits)]
    if not words:
        return []
    word = rng.choice(words)
    place = rng.randrange(word.start() + 1, word.end() - 1)
    pair = question[place : place + 2]
    return [(place, place + 2, rng.choice([pair[1], pair[::-1], pair[0] + pair, rng.choice("aeiorstn") + pair[1]]))]


def _edited(question: str, edits: list[Edit]) -> str:
    for start, end, words in reversed(edits):
        question = question[:start] + words + question[end:]
    return question


def _moved(choice: Choice, edits: list[Edit]) -> Choice:
    def moved(offset: int) -> int:
        return offset + sum(len(words) - (end - start) for start, end, words in edits if end <= offset)

    if isinstance(choice, Words) and choice.paragraph is None:
        return Words(moved(choice.start), moved(choice.end))
    if isinstance(choice, Item) and choice.kind >= Kind.NUMBER:
        return replace(choice, start=moved(choice.start), end=moved(choice.end))
    return choice
