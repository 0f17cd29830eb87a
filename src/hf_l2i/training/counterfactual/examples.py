"""Training sentences, from SemEval's two subtasks and from the package's own everyday ones."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hf_l2i.counterfactual.spans import Spans
from hf_l2i.counterfactual.windows import Span
from hf_l2i.dataset_scripts.semeval_files import OFFSETS
from hf_l2i.records import Record
from hf_l2i.submissions.semeval import official_offsets

EVERYDAY = Path(__file__).parent / "everyday.txt"
_MARKED = re.compile(r"\[(?P<antecedent>[^]]+)]|\{(?P<consequent>[^}]+)}")


@dataclass(frozen=True)
class Example:
    """Without an `antecedent`, the spans are unknown. A `soft_label` has a teacher's score in it."""

    sentence: str
    counterfactual: bool
    antecedent: Span | None = None
    consequent: Span | None = None
    soft_label: float | None = None

    @property
    def target(self) -> float:
        return float(self.counterfactual) if self.soft_label is None else self.soft_label

    @property
    def reference(self) -> Record:
        """As the span scorer takes it."""
        offsets = official_offsets(Spans(self.antecedent, self.consequent))
        return {"sentence": self.sentence} | dict(zip(OFFSETS, offsets, strict=True))


def from_records(detection: Iterable[Record], spans: Iterable[Record]) -> list[Example]:
    """Every sentence with spans is counterfactual. One that is in both subtasks becomes one example."""
    examples = {row["sentence"]: Example(row["sentence"], bool(row["label"])) for row in detection}
    for row in spans:
        antecedent, consequent = (
            (row[f"{name}_startid"], row[f"{name}_endid"] + 1) if row[f"{name}_startid"] >= 0 else None
            for name in ("antecedent", "consequent")
        )
        examples[row["sentence"]] = Example(row["sentence"], True, antecedent, consequent)
    return list(examples.values())


def read_marked(path: Path) -> list[Example]:
    """One sentence a line, with [the antecedent] and {the consequent} marked. Lines that start with # are comments."""
    examples = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            spans = {
                str(match.lastgroup): (match.start() - 2 * earlier, match.end() - 2 * earlier - 2)
                for earlier, match in enumerate(_MARKED.finditer(line))
            }
            sentence = _MARKED.sub(lambda match: match[0][1:-1], line)
            examples.append(Example(sentence, bool(spans), spans.get("antecedent"), spans.get("consequent")))
    return examples
