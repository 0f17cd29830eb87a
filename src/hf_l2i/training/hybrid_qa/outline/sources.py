"""The examples that come with a program: the written questions, and FinQA's."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from hf_l2i.data import load_splits
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.outline.typos import words_in

from ..finqa_labels import finqa_programs
from ..written.examples import written_examples
from .choices import WordedExample
from .spelling import choices_of
from .variations import Variation

_LEAST_COUNT = 3

logger = logging.getLogger(__name__)


def spelled_sources(
    mix: Mapping[str, float], data_dir: Path | None, skipped: Counter[str]
) -> dict[str, list[tuple[WordedExample, Variation]]]:
    """Those that the mix asks for, by kind. The reasons for leaving any out are counted in `skipped`."""
    sources = {}
    if mix.get("worded"):
        sources["worded"] = list(_spelled(written_examples(data_dir, skipped), skipped))
    if mix.get("finqa"):
        programs, reasons = finqa_programs(load_splits("finqa", data_dir).get("train", []))
        skipped.update(reasons)
        sources["finqa"] = list(_spelled((WordedExample(*own) for own in programs), skipped))
    for kind, examples in sources.items():
        logger.info("%s: %d questions.", kind, len(examples))
    for reason, count in skipped.most_common():
        logger.info("  %d skipped: %s.", count, reason)
    return sources


def lexicon_of(questions: Iterable[str]) -> str:
    """The words that are in several questions, the commonest first. A rarer one may be a data set's own typo."""
    counts = Counter(word for question in questions for word in dict.fromkeys(words_in(question)))
    return " ".join(word for word, count in counts.most_common() if count >= _LEAST_COUNT)


def _spelled(examples: Iterable[WordedExample], skipped: Counter[str]) -> Iterator[tuple[WordedExample, Variation]]:
    for example in examples:
        try:
            yield example, Variation(example.question, choices_of(example))
        except (Unreachable, ProgramError) as error:
            skipped[f"its program {error if isinstance(error, Unreachable) else 'does not run'}"] += 1
