"""Keeps track of places in a question while it is put together, through private-use characters in its text."""

import re
from dataclasses import replace
from decimal import Decimal

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact, question_facts
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Span, substitute, walk
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, Sketch, leaves

from ..examples import Example
from .phrasing import Unwordable

# The ends of a piece of the assumption, the ends of a name that the document lacks, and then each number's start.
OPEN, CLOSE, _ABSENT, _ABSENT_END, _FIRST_NUMBER = "\ue000", "\ue001", "\ue002", "\ue003", 0xE004
_MARK = re.compile("[\ue000-\ue0ff]")


class Script:
    def __init__(self) -> None:
        # Stand-ins for the question's numbers, until the finished text gives them their offsets.
        self._numbers: list[Fact] = []

    def number(self, text: str) -> tuple[str, Fact]:
        """The text to put in the question, and the fact to put in the program."""
        stand_in = Fact(f"premise:{len(self._numbers)}", "question", text, Decimal(0), "")
        return self._mark(stand_in) + text, stand_in

    def adopt(self, example: Example) -> str:
        """A data set's question, with the numbers that its program uses marked."""
        question = example.question
        if _MARK.search(question):
            raise Unwordable("the question has marks of its own")
        used = {node for node in walk(example.sketch.answer) if isinstance(node, Fact) and node.source == "question"}
        for fact in sorted(used, key=lambda fact: -fact.start):
            question = question[: fact.start] + self._mark(fact) + question[fact.start :]
        return question

    def finish(self, marked: str, document: Document, sketch: Sketch) -> tuple[Example, Span | None]:
        """The example, and the first name in it that the document lacks."""
        marked = " ".join(marked.split())
        offsets: dict[str, list[int]] = {}
        for index, match in enumerate(_MARK.finditer(marked)):
            offsets.setdefault(match[0], []).append(match.start() - index)
        question = _MARK.sub("", marked)
        facts, used = question_facts(question), leaves(sketch)
        found: dict[Node, Node] = {}
        for index, number in enumerate(self._numbers):
            if number in used:
                start = offsets.get(chr(_FIRST_NUMBER + index), [-9])[0]
                if not (fact := next((f for f in facts if f.start <= start + 1 and start < f.end), None)):
                    raise Unwordable("a number cannot be read back")
                found[number] = fact
        changes = tuple(
            Intervention(
                change.target, tuple(Call(s.op, tuple(substitute(a, found) for a in s.arguments)) for s in change.steps)
            )
            for change in sketch.changes
        )
        sketch = replace(sketch, answer=substitute(sketch.answer, found), changes=changes)
        assumption = tuple(zip(offsets.get(OPEN, []), offsets.get(CLOSE, []), strict=True))
        names = zip(offsets.get(_ABSENT, []), offsets.get(_ABSENT_END, []), strict=True)
        lacking = next((Span("q", start, end, question[start:end]) for start, end in names), None)
        return Example(document, question, sketch, assumption), lacking

    def _mark(self, number: Fact) -> str:
        self._numbers.append(number)
        return chr(_FIRST_NUMBER + len(self._numbers) - 1)


def absent(name: str) -> str:
    return _ABSENT + name + _ABSENT_END


def capitalised(text: str) -> str:
    return re.sub(r"[^\W\d_]|\d", lambda match: match[0].upper(), text, count=1)
