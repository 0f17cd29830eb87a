"""The names of common line items, from lines.txt: synonyms for questions, and labels for made-up reports."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hf_l2i.hybrid_qa.document.words import stems

from .phrasing import read_sections


@dataclass(frozen=True)
class Concept:
    """A table may use any of `labels`; a question may also use `spoken`. `kind` chooses verbs such as "hire"."""

    labels: tuple[str, ...]
    spoken: tuple[str, ...]
    pool: str
    kind: str

    @property
    def name(self) -> str:
        return self.labels[0].lower()

    @property
    def names(self) -> tuple[str, ...]:
        return self.labels + self.spoken


@cache
def pools() -> dict[str, list[Concept]]:
    found: dict[str, list[Concept]] = {}
    for section, line in read_sections(Path(__file__).parent / "lines.txt"):
        pool, _, kind = section.partition(" ")
        labels, _, spoken = line.partition(" ~ ")
        found.setdefault(pool, []).append(
            Concept(tuple(labels.split("|")), tuple(filter(None, spoken.split("|"))), pool, kind)
        )
    return found


def concept_of(label: str) -> Concept | None:
    return _by_stems().get(stems(label))


def named(name: str) -> Concept:
    return _by_stems()[stems(name)]


@cache
def _by_stems() -> dict[frozenset[str], Concept]:
    """Where concepts share a label, the first has it."""
    concepts = [concept for pool, members in pools().items() if pool != "synonym" for concept in members]
    return {stems(label): concept for concept in reversed(concepts) for label in concept.labels}
