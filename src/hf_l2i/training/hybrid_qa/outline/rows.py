"""A user's rows as targets for the outline grammar, which takes a row's program as it was written."""

from collections.abc import Sequence

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.records import Record

from ..examples import Example
from ..labels import build_labels
from .choices import WordedExample
from .targets import OutlineTargets, checked, worded


def outline_examples(records: Sequence[Record]) -> tuple[list[Example | WordedExample], list[tuple[Record, str]]]:
    """The examples, and the records for which the label builder found no program, with the reason."""
    labels = build_labels(record for record in records if "program" not in record)
    given = [WordedExample(own["document"], own["question"], own["unbound"]) for own in records if "program" in own]
    return [*given, *(example for _, example in labels.examples)], labels.skipped


def outline_targets(example: Example | WordedExample, processor: L2IProcessor, config: L2IConfig) -> OutlineTargets:
    """Raises `Unreachable`, or `ValueError` for a question that is too long."""
    return checked(worded(example) if isinstance(example, Example) else example, processor, config)[1]
