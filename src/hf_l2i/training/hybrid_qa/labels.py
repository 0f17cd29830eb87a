"""The label builder: a program for each labelled question, checked by execution, and an account of the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.records import Record, with_documents

from .arithmetic_labels import arithmetic_sketch
from .change_labels import hypothetical_example
from .derivations import parse_derivation, values
from .examples import Example, Skipped
from .program_rows import example_of
from .span_labels import span_sketch


@dataclass
class Labels:
    examples: list[tuple[Record, Example]] = field(default_factory=list)
    skipped: list[tuple[Record, str]] = field(default_factory=list)

    def report(self) -> dict[str, Any]:
        """For each kind of question: how many there are, how many have a program, and why the others do not."""
        labelled = Counter(_kind(record) for record, _ in self.examples)
        reasons: dict[str, Counter[str]] = defaultdict(Counter)
        for record, reason in self.skipped:
            reasons[_kind(record)][reason] += 1
        return {
            kind: {
                "questions": labelled[kind] + reasons[kind].total(),
                "labelled": labelled[kind],
                "skipped": dict(reasons[kind].most_common()),
            }
            for kind in sorted({*labelled, *reasons})
        }


def build_labels(records: Iterable[Record]) -> Labels:
    """Label records of `tat_qa` or `tat_hqa`.

    A hypothetical question needs its factual one among them or, if it is arithmetic, that one's derivation.
    """
    labels = Labels()
    factual: dict[str, Example] = {}
    # A factual question may come after its hypothetical one, so all of them go first.
    for record, document in sorted(with_documents(records), key=lambda pair: bool(pair[0].get("hypothetical"))):
        try:
            example = _example(record, document, factual)
        except Skipped as reason:
            labels.skipped.append((record, str(reason)))
        else:
            labels.examples.append((record, example))
            if not example.assumption:
                factual[record["uid"]] = example
    return labels


def _example(record: Record, document: Document, factual: dict[str, Example]) -> Example:
    if "program" in record:
        return example_of(record, document)
    if not record["answer"]:
        raise Skipped("it has no answer")
    if not record.get("hypothetical"):
        find = arithmetic_sketch if record["answer_type"] == "arithmetic" else span_sketch
        return Example(document, record["question"], find(record, document))
    if record["factual_uid"] in factual:
        return hypothetical_example(record, factual[record["factual_uid"]])
    return hypothetical_example(record, _from_factual_derivation(record, document))


def _from_factual_derivation(record: Record, document: Document) -> Example:
    expression = parse_derivation(record["factual_derivation"])
    if expression is None or record["answer_type"] != "arithmetic":
        raise Skipped("its factual question has no program")
    question = record["factual_question"] or record["question"]
    twin = {**record, "question": question, "derivation": record["factual_derivation"]}
    for value in values(expression, record["scale"]):
        with suppress(Skipped):
            return Example(document, question, arithmetic_sketch(twin | {"answer": [f"{value:.2f}"]}, document))
    raise Skipped("its factual question has no program")


def _kind(record: Record) -> str:
    return "hypothetical" if record.get("hypothetical") else record["answer_type"] or "unanswered"
