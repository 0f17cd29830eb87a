"""The written questions as examples to train on."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.language.parsing import parse_program
from hf_l2i.hybrid_qa.parsers.outline.encoding import FOLLOW_UP

from ..outline.choices import WordedExample
from .documents import Library
from .notation import ABSENT, FOLDER, WrittenQuestion, read_reports


def written_examples(data_dir: Path | None, skipped: Counter[str], folder: Path = FOLDER) -> Iterator[WordedExample]:
    """Those about a real document that `data_dir` lacks are counted in `skipped`."""
    library = Library(data_dir)
    for path in sorted(folder.glob("*.txt")):
        for report in read_reports(path):
            try:
                document = library.source(report).document
            except (FileNotFoundError, KeyError):
                skipped[f"its {report.origin} document is not there"] += len(report.questions)
                continue
            yield from (_example(question, document) for question in report.questions)


def _example(question: WrittenQuestion, document: AnyDocument) -> WordedExample:
    text, mentions = question.text, question.mentions
    earlier = question.previous
    while earlier:
        shift = len(earlier.text) + len(FOLLOW_UP)
        mentions = (*earlier.mentions, *(replace(m, start=m.start + shift, end=m.end + shift) for m in mentions))
        text, earlier = earlier.text + FOLLOW_UP + text, earlier.previous
    program = None if question.program == ABSENT else parse_program(question.program)
    return WordedExample(document, text, program, mentions)
