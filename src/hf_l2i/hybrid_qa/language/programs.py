"""A program: what is asked, in which unit, and under which changes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from .expressions import Node, Op, walk


class ProgramError(ValueError):
    """A program that cannot be read, or makes no sense on its document. `offset` is the place in its text, if known."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset


class NoSolution(ProgramError):
    """The program is sound, but no value, or more than one, does what it asks."""


class OutOfRange(ProgramError):
    """Arithmetic whose result is too long, or is no real number."""


@dataclass(frozen=True)
class Change:
    """Its target is a fact, several, or a formula of them. A hold and an exclusion have no premise."""

    target: Node
    op: Op
    premise: Node | None = None
    offset: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Unit:
    """The answer's scale. "in millions" `converts` the number; "labelled million" only says what it already is."""

    scale: str
    converts: bool = True


@dataclass(frozen=True)
class Program:
    """Without a `unit`, the answer takes that of its facts. Without `recompute`, nothing follows the changes."""

    answer: Node
    unit: Unit | None = None
    changes: tuple[Change, ...] = ()
    recompute: bool = True

    def nodes(self) -> Iterator[Node]:
        """Every node of the answer and of the changes."""
        yield from walk(self.answer)
        for change in self.changes:
            yield from walk(change.target)
            if change.premise is not None:
                yield from walk(change.premise)

    def mapped(self, rewrite: Callable[[Node], Node]) -> "Program":
        """With each of its expressions rewritten."""
        answer = rewrite(self.answer)
        changes = tuple(
            replace(change, target=rewrite(change.target), premise=change.premise and rewrite(change.premise))
            for change in self.changes
        )
        return replace(self, answer=answer, changes=changes)
